// Picks, from the pairs whose boxes meet, those that may really come within reach.
#pragma once

#include "collision/surfaces.h"

namespace rumple {

struct NearPair {
    std::array<std::uint32_t, 4> points{};
    Vec3f normal;              ///< From the second side toward the first, at the start of the pass.
    float distance = 0;        ///< m: their separation along it.
    float least_distance = 0;  ///< m: the least of that, all through the forecast.
    IndexPair primitives{};
    float s = 0, t = 0;  ///< See Proximity.
    PairKind kind = PairKind::point_triangle;
    bool is_weighed = false;  ///< Whether it has had its chance to become a contact.
};

/// Appends each pair that its starting normal does not keep out of reach all through the forecast.
void find_near_pairs(const Surfaces& surfaces, const Forecast& forecast, PairKind kind,
                     std::span<const IndexPair> pairs, std::vector<NearPair>& near);

}  // namespace rumple
