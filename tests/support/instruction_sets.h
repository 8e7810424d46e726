#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace rumple::testing {

/// Runs `body` once for each instruction set that was built and that this processor has, with
/// every kernel sent to that one.
template <class Body>
void for_each_instruction_set(const Body& body) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        body();
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace rumple::testing
