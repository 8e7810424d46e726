// Linear tetrahedra lock in bending where a part is only a few of them thick. There, each edge gets
// a point of the engine's own at its middle, which makes its tetrahedra quadratic.
#pragma once

#include "world/bodies.h"

namespace rumple {

/// For a soft body that has all else but its materials. The points and the pins that it adds come
/// after the given ones.
void add_middles(Deformable& body);

/// Appends a value for each middle, from those at its ends.
template <class Value, class Mix>
std::vector<Value> with_middles(std::span<const Value> given, std::span<const EdgeEnds> middles,
                                const Mix& mix) {
    std::vector<Value> all(given.begin(), given.end());
    for (const auto [a, b] : middles) all.push_back(mix(given[a], given[b]));
    return all;
}

inline Vec3 halfway(const Vec3& a, const Vec3& b) {
    return (a + b) / 2;
}

}  // namespace rumple
