// Assertions about points and about errors.
#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "core/error.h"
#include "core/vector.h"

namespace rumple::testing {

inline ::testing::AssertionResult near(const Vec3& actual, const Vec3& expected,
                                       double tolerance = 1e-12) {
    if (length(actual - expected) <= tolerance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not within "
           << tolerance << " of (" << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

/// Whether `body` throws a Failure of this kind, whose message has these words.
template <class Body>
::testing::AssertionResult fails_with(std::string_view words, const Body& body,
                                      ErrorKind kind = ErrorKind::input) {
    const auto result = attempt(body);
    if (result) return ::testing::AssertionFailure() << "no failure; expected: " << words;
    const Error& error = result.error();
    if (error.kind == kind && error.message.find(words) != std::string::npos) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "expected: " << words << "\ngot: " << error.message
                                         << " (kind " << static_cast<int>(error.kind) << ")";
}

}  // namespace rumple::testing
