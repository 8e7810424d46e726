// The order of the primitives in the device's tree, and what each looks for there.
#pragma once

#include "gpu/solver/search.h"

namespace rumple::gpu {

enum PairSort : std::uint8_t { with_triangle, with_edge, with_ground };

/// A node has this power of two of children.
inline constexpr std::uint32_t fan_bits = 3;

struct Search::Layout {
    std::vector<std::array<std::uint32_t, 4>> leaves;
    std::vector<std::array<std::uint32_t, 8>> queries;
    std::vector<std::array<std::uint32_t, 2>> levels;
    std::uint32_t first_ground = 0;

    Layout(const Outline& outline, std::size_t cloth_count);
};

}  // namespace rumple::gpu
