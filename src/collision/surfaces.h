// The triangles of all cloth and all mesh colliders, and the edges of all rods, as contact sees
// them.
#pragma once

#include "collision/bvh.h"
#include "collision/proximity.h"
#include "core/lists.h"
#include "geometry/mesh.h"

namespace rumple {

/// What contact needs to know of one point.
struct Skin {
    float radius = 0;    ///< m: half the thickness; 0 on a collider.
    float thinning = 0;  ///< m: how much of that is missing, where the start left no room for it.
    float least_thinning = 0;  ///< m: how much of it never grows back.
    float room = 0;            ///< m: a collider's offset.
    float friction = 0;
    float sliding = 1;   ///< The part of a contact's friction that is left while it slides.
    float lag = 0;       ///< m: how far a collider's point has been pushed from where it should be.
    float spacing = 0;   ///< m: the mean length of its edges.
    float shortest = 0;  ///< m: the least of those.
    Vec3f first_place;   ///< m.
    std::uint32_t body = 0;  ///< An index that the world gives meaning to.
    std::uint32_t piece = 0;
    std::uint32_t triangle = 0;       ///< One of those that it is a corner of.
    std::uint32_t edge = no_index;    ///< The same, of edges.
    std::uint32_t stitch = no_index;  ///< Shared by points that are being sewn into one.
    std::uint32_t sunk_in =
        no_index;  ///< The mesh collider that it is inside, and may pass out of.
    std::uint32_t rooted_in = no_index;  ///< A body that it does not meet: see roots.h.
    int layer = 0;                       ///< As in ClothDef.
    bool is_cloth = false;               ///< And not of a soft body, springs or a collider.
    bool is_rod = false;
    bool is_root = false;  ///< It is of a rod, and pinned.
    bool self_collides = true;
    bool on_border = false;
    bool solid = false;    ///< It is of a soft body, and so may bear far more than its own weight.
    bool pinched = false;  ///< Exact shapes let it sink into them in this pass.
    bool loaded = false;   ///< It is pressed too hard for its thickness to grow back.
    std::uint8_t loose = 0;  ///< Loose bits: what it may pass through while a tangle is undone.
};

inline constexpr std::uint8_t loose_from_cloth = 1;
inline constexpr std::uint8_t loose_from_colliders = 2;

/// A point that is in no triangle, but may lie on one at rest. It meets only other bodies.
struct Support {
    std::uint32_t point = 0, triangle = 0;
};

struct SurfaceBvhs {
    Bvh points, edges, triangles;
};

struct Surfaces {
    std::vector<Skin> skins;  ///< For each particle.
    Lists neighbours;
    Curves rods;  ///< The points of each, in order, and with none twice.
    std::vector<Primitive> points, edges, triangles;
    std::size_t first_rod_edge = 0;         ///< Those of rods come last, and have no triangles.
    std::vector<IndexPair> edge_triangles;  ///< The first two at each edge, or no_index.
    std::vector<Triangle> triangle_edges;   ///< The edge opposite each corner.
    SurfaceBvhs cloth, colliders;
    /// Bodies from this one on are rigid. Cloth pushes them, so they never pinch it.
    std::uint32_t first_rigid_body = no_index;
    [[nodiscard]] bool is_rigid(std::uint32_t body) const { return body >= first_rigid_body; }

    Surfaces() = default;
    /// Leaves each skin's radius, friction, body and self_collides to the caller.
    Surfaces(const Particles& particles, std::vector<Triangle> all_triangles,
             std::span<const Support> supports = {}, std::span<const Triangle> rod_edges = {});

    /// That of a rod between two points, or no_index.
    [[nodiscard]] std::uint32_t rod_edge(std::uint32_t a, std::uint32_t b) const;

    /// The four points of a point and a triangle, or of two edges.
    [[nodiscard]] std::array<std::uint32_t, 4> pair_points(PairKind kind, IndexPair pair) const {
        if (kind == PairKind::edge_edge) {
            return {edges[pair[0]][0], edges[pair[0]][1], edges[pair[1]][0], edges[pair[1]][1]};
        }
        const Primitive& triangle = triangles[pair[1]];
        return {pair[0], triangle[0], triangle[1], triangle[2]};
    }

    /// The corner of a triangle that is not on one of its edges.
    [[nodiscard]] std::uint32_t wing(std::uint32_t triangle, std::uint32_t edge) const {
        const Primitive& corners = triangles[triangle];
        return corners[0] ^ corners[1] ^ corners[2] ^ edges[edge][0] ^ edges[edge][1];
    }
};

}  // namespace rumple
