// Repeatable random numbers for tests, the same with every standard library.
#pragma once

#include <random>

#include "core/vector.h"

namespace rumple::testing {

class Random {
public:
    /// From -size to size.
    double number(double size = 1) {
        return size * (static_cast<double>(engine_()) / std::mt19937::max() * 2 - 1);
    }
    Vec3 vector(double size = 1) { return {number(size), number(size), number(size)}; }

private:
    std::mt19937 engine_{1};
};

}  // namespace rumple::testing
