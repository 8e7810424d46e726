#include "core/instruction_set.h"

#include <hwy/highway.h>

namespace rumple {

std::string instruction_set_name() {
    if (HWY_TARGETS == HWY_STATIC_TARGET) return hwy::TargetName(HWY_STATIC_TARGET);
    // The lowest bit is the best target.
    const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
    const std::int64_t best = usable & -usable;
    return best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
}

}  // namespace rumple
