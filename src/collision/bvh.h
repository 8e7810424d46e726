// A flat tree of moving boxes over points, edges or triangles. It is built once, and refitted.
//
// A node holds its 8 children's boxes, which one SIMD test checks. Leaves are in Morton order, and
// the tree is cut into chunks of 64 primitives, two of which fit in 8 kB; pairs of chunks are the
// parallel tasks (after Schmidtke and Erleben, 2018).
//
// A box is kept at both ends of the pass. Two are apart if one lies to the same side of the other
// at both ends, so unlike boxes swept over the pass, they do not grow with motion that is shared.
#pragma once

#include <span>
#include <vector>

#include "collision/particles.h"
#include "core/workers.h"

namespace rumple {

template <class T>
struct MovingBox {
    Vector3<T> start_low, start_high, end_low, end_high;
};

/// A point or an edge repeats its last index.
using Primitive = Triangle;

/// What a search assumes: each point moves by `motion`, and reaches as far as that record's w.
struct Forecast {
    const Particles& particles;
    std::span<const Float4> motion;
    /// If not empty, only primitives with a point that is marked here are refitted and searched.
    std::span<const std::uint8_t> strays;
};

struct Bvh {
    struct Node {
        Block<MovingBox> children;
        MovingBox<float> whole;
        unsigned fresh = 0;  ///< Bit k: child k holds a primitive that the last refit took.
    };
    struct Leaf {
        std::array<LaneIndices, 3> points{};
        LaneIndices primitive{};
        std::uint32_t count = 0;
    };
    static constexpr std::size_t chunk_level = 1;

    std::size_t arity = 1;
    std::vector<Leaf> leaves;  ///< Level 0's primitives.
    std::vector<std::vector<Node>>
        levels;  ///< Node k has children 8k to 8k + 7 on the level below.

    Bvh() = default;
    /// `order` lists the primitives to hold, with neighbours together.
    Bvh(std::size_t points_in_primitive, std::span<const Primitive> primitives,
        std::span<const std::uint32_t> order);

    [[nodiscard]] bool empty() const { return leaves.empty(); }
    [[nodiscard]] std::size_t chunk_count() const {
        return empty() ? 0 : levels[chunk_level].size();
    }
};

void refit(Bvh& tree, const Forecast& forecast, const Workers& workers);

using IndexPair = std::array<std::uint32_t, 2>;

// These append what overlaps and is fresh on either side. The two trees may be the same one.

void find_chunk_pairs(const Bvh& a, const Bvh& b, std::vector<IndexPair>& chunks);

/// Leaves out primitives that share a point.
void find_primitive_pairs(const Bvh& a, const Bvh& b, IndexPair chunks,
                          std::vector<IndexPair>& primitives);

/// What lies behind a plane at the start of the pass, and behind another at its end.
/// A point p is in front where xyz . p > w.
struct MovingPlane {
    Float4 start, end;
};

/// Those that may reach a convex solid, which has this box, and lies behind the plane that
/// `plane_facing` gives for any place.
void find_primitives(const Bvh& tree, Range chunks, const Forecast& forecast,
                     const MovingBox<float>& box,
                     FunctionRef<MovingPlane(const Vec3f&)> plane_facing,
                     std::vector<std::uint32_t>& primitives);

}  // namespace rumple
