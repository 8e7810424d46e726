// Turns nearness into contacts: with exact shapes, and between triangle meshes.
#pragma once

#include <optional>

#include "collision/contact.h"
#include "collision/near_pairs.h"

namespace rumple {

/// A contact before the colliders' motion and the undoing of overlap are put into it.
struct Candidate {
    Contact contact;
    float distance = 0;  ///< m, at the start of the pass; negative inside a shape, or the room.
    float room = 0;      ///< m: a mesh collider's offset. A pinch takes it before anything else.
    float give = 0;      ///< m: how much of the offset is waived, because the cloth is pinched.
    float retreat = 0;   ///< m: how far a mesh collider steps back for the same reason.
    float haste = recovery_speed;  ///< m/s: the fastest that its overlap is undone.
    Jacobian collider;             ///< The mesh collider's points, if it has any.
    std::uint32_t other_body = 0;  ///< The collider's, or the second side's.
    bool with_ground = false;
    bool with_cloth = false;  ///< Whether both sides are cloth.

    [[nodiscard]] bool with_shape() const { return !with_cloth && collider.count == 0; }
};

/// m: how far apart a pair's surfaces are meant to stay.
float pair_offset(const Surfaces& surfaces, const std::array<std::uint32_t, 4>& points,
                  const std::array<float, 4>& weights);

/// Whether a pair may pass through itself: it is of a cloth with no self-collision, or loose, or
/// about to share a point by being sewn.
bool is_exempt(const Surfaces& surfaces, const Particles& particles, const NearPair& pair);

/// Nothing if the solver has no need of the pair. Closer than `touching` (m), a pair has no side.
/// One that was `pushing` in the last pass is kept, so that no load is dropped on a borderline.
std::optional<Candidate> pair_candidate(const Surfaces& surfaces, const Forecast& forecast,
                                        const NearPair& pair, float touching, bool pushing);

/// Between two layers of cloth, points keep the full thickness and edges this part of it. Layers
/// then rest on their points, and the solver is spared several times as many pairs of edges.
inline constexpr float edge_offset = 0.75F;
/// Such edges have a contact only if they are expected within this part of it.
inline constexpr float edge_interest = 0.9F;

/// A quick test for most of the pairs that pair_candidate refuses, pushing or not: on a fine mesh,
/// each edge has several neighbours within its reach. `rounding` is in m.
inline bool is_far_backstop(const Surfaces& surfaces, const NearPair& pair, float rounding) {
    if (pair.kind != PairKind::edge_edge) return false;
    const auto skin = [&](std::size_t k) -> const Skin& { return surfaces.skins[pair.points[k]]; };
    const float radii = max(skin(0).radius, skin(1).radius) + max(skin(2).radius, skin(3).radius);
    return skin(0).is_cloth && skin(3).is_cloth &&
           pair.least_distance > edge_interest * radii + 8 * rounding;
}

inline std::uint64_t pair_key(const NearPair& pair) {
    return contact_key(pair.kind == PairKind::edge_edge ? 1 : 0, pair.primitives[0],
                       pair.primitives[1]);
}

/// Puts a weighted point into the cloth's Jacobian or the collider's.
void add_point(Candidate& candidate, const Particles& particles, std::uint32_t point, float weight);

/// Whether enough of a Jacobian is free of pins for a push on it to stay in bounds.
bool can_yield(const Jacobian& jacobian, const Particles& particles, bool needed = false);

}  // namespace rumple
