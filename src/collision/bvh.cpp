#include "collision/bvh.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/bvh.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

using Node = Bvh::Node;
using Leaf = Bvh::Leaf;
constexpr unsigned all_children = 0xFF;

/// Finds a node's own box, and hands it to its parent.
void close_node(Bvh& tree, std::size_t level, std::size_t index) {
    Node& node = tree.levels[level][index];
    std::array<float, Block<MovingBox>::field_count> whole{};
#pragma GCC unroll 12
    for (std::size_t field = 0; field < whole.size(); ++field) {
        const Wide first = load(node.children.fields[field], 0);
        const Wide last = load(node.children.fields[field], block_size - width);
        whole[field] =
            field / 3 % 2 == 0 ? least_of(min(first, last)) : greatest_of(max(first, last));
    }
    node.whole = std::bit_cast<MovingBox<float>>(whole);
    if (level + 1 == tree.levels.size()) return;
    tree.levels[level + 1][index / block_size].children.set(index % block_size, node.whole);
}

void fit_leaf(const Leaf& leaf, std::size_t arity, const Forecast& forecast, Node& node) {
    for (std::size_t lane = 0; lane < block_size; lane += width) {
        MovingBox<Wide> box{};
        for (std::size_t k = 0; k < arity; ++k) {
            const Wide3 start = gather(forecast.particles.anchor.data(), leaf.points[k], lane).xyz;
            const Wide4 motion = gather(forecast.motion.data(), leaf.points[k], lane);
            const Wide3 end = start + motion.xyz;
            const Wide3 reach{motion.w, motion.w, motion.w};
            const MovingBox<Wide> own{start - reach, start + reach, end - reach, end + reach};
            box = k == 0
                      ? own
                      : MovingBox<Wide>{
                            min(box.start_low, own.start_low), max(box.start_high, own.start_high),
                            min(box.end_low, own.end_low), max(box.end_high, own.end_high)};
        }
        store(box, node.children, lane);
    }
}

unsigned stray_lanes(const Leaf& leaf, std::size_t arity, std::span<const std::uint8_t> strays) {
    if (strays.empty()) return all_children;
    unsigned lanes = 0;
    for (std::size_t k = 0; k < arity; ++k) {
        for (unsigned lane = 0; lane < block_size; ++lane) {
            lanes |= unsigned{strays[leaf.points[k][lane]]} << lane;
        }
    }
    return lanes;
}

/// Notes which of a node's children are fresh, and closes it if any is.
void close_parent(Bvh& tree, std::size_t level, std::size_t index) {
    const std::vector<Node>& below = tree.levels[level - 1];
    unsigned fresh = 0;
    for (unsigned k = 0; k < block_size && index * block_size + k < below.size(); ++k) {
        fresh |= (below[index * block_size + k].fresh != 0 ? 1U : 0U) << k;
    }
    tree.levels[level][index].fresh = fresh;
    if (fresh != 0) close_node(tree, level, index);
}

HWY_FLATTEN void fit_chunks(Bvh& tree, const Forecast& forecast, Range chunks) {
    for (std::size_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
        const std::size_t end = std::min(tree.leaves.size(), (chunk + 1) * block_size);
        for (std::size_t index = chunk * block_size; index < end; ++index) {
            Node& node = tree.levels[0][index];
            node.fresh = stray_lanes(tree.leaves[index], tree.arity, forecast.strays);
            if (node.fresh == 0) continue;
            fit_leaf(tree.leaves[index], tree.arity, forecast, node);
            close_node(tree, 0, index);
        }
        close_parent(tree, Bvh::chunk_level, chunk);
    }
}

HWY_FLATTEN void fit_top(Bvh& tree) {
    for (std::size_t level = Bvh::chunk_level + 1; level < tree.levels.size(); ++level) {
        for (std::size_t k = 0; k < tree.levels[level].size(); ++k) close_parent(tree, level, k);
    }
}

Mask beyond(const Wide3& start_low, const Wide3& end_low, const Wide3& start_high,
            const Wide3& end_high) {
    return (start_low.x > start_high.x && end_low.x > end_high.x) ||
           (start_low.y > start_high.y && end_low.y > end_high.y) ||
           (start_low.z > start_high.z && end_low.z > end_high.z);
}

/// Bit k: child k may meet the box.
unsigned meeting(const Node& node, const MovingBox<float>& box) {
    unsigned apart = 0;
    for (std::size_t lane = 0; lane < block_size; lane += width) {
        const MovingBox<Wide> child = load(node.children, lane);
        apart |= bits_of(beyond(child.start_low, child.end_low, broadcast(box.start_high),
                                broadcast(box.end_high)) ||
                         beyond(broadcast(box.start_low), broadcast(box.end_low), child.start_high,
                                child.end_high))
                 << lane;
    }
    return ~apart & all_children;
}

MovingBox<float> child_box(const Node& node, unsigned lane) {
    const auto& f = node.children.fields;
    return {{f[0][lane], f[1][lane], f[2][lane]},
            {f[3][lane], f[4][lane], f[5][lane]},
            {f[6][lane], f[7][lane], f[8][lane]},
            {f[9][lane], f[10][lane], f[11][lane]}};
}

unsigned take_lowest(unsigned& bits) {
    const auto lowest = static_cast<unsigned>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

/// The children of b that child `lane` of a may meet. Within one node, each pair comes once.
unsigned partners(const Node& a, unsigned lane, const Node& b) {
    const unsigned fresh = (a.fresh >> lane & 1U) != 0 ? all_children : b.fresh;
    return meeting(b, child_box(a, lane)) & fresh &
           (&a == &b ? all_children << lane : all_children);
}

unsigned seekers(const Node& a, const Node& b) {
    return meeting(a, b.whole) & (b.fresh != 0 ? all_children : a.fresh);
}

struct Place {
    const Bvh* tree;
    std::size_t level;
    std::uint32_t index;

    [[nodiscard]] const Node& node() const { return tree->levels[level][index]; }
    [[nodiscard]] Place child(unsigned lane) const {
        return {tree, level - 1, static_cast<std::uint32_t>(index * block_size + lane)};
    }
};

void descend(Place a, Place b, std::vector<IndexPair>& chunks) {
    if (std::max(a.level, b.level) == Bvh::chunk_level) {
        chunks.push_back({a.index, b.index});
    } else if (a.level < b.level) {
        for (unsigned lanes = seekers(b.node(), a.node()); lanes != 0;) {
            descend(a, b.child(take_lowest(lanes)), chunks);
        }
    } else {
        for (unsigned lanes = seekers(a.node(), b.node()); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            unsigned others = partners(a.node(), lane, b.node());
            if (a.level > b.level && others != 0) descend(a.child(lane), b, chunks);
            while (a.level == b.level && others != 0) {
                descend(a.child(lane), b.child(take_lowest(others)), chunks);
            }
        }
    }
}

void pair_chunks(const Bvh& a, const Bvh& b, std::vector<IndexPair>& chunks) {
    descend({&a, a.levels.size() - 1, 0}, {&b, b.levels.size() - 1, 0}, chunks);
}

template <std::size_t arity_a, std::size_t arity_b>
unsigned sharing(const Leaf& a, unsigned own, const Leaf& b) {
    unsigned shared = 0;
    for (std::size_t lane = 0; lane < block_size; lane += width) {
        Mask same = equals(b.points[0], lane, a.points[0][own]);
#pragma GCC unroll 6
        for (std::size_t k = 1; k < arity_a * arity_b; ++k) {
            same = same || equals(b.points[k % arity_b], lane, a.points[k / arity_b][own]);
        }
        shared |= bits_of(same) << lane;
    }
    return shared;
}

template <std::size_t arity_a, std::size_t arity_b>
void pair_leaves(Place a, Place b, std::vector<IndexPair>& primitives) {
    const Leaf& first = a.tree->leaves[a.index];
    const Leaf& second = b.tree->leaves[b.index];
    const Node& first_node = a.node();
    const Node& second_node = b.node();
    // All 64 pairs are gathered into one word first: branches on each lane would be mispredicted.
    std::uint64_t found = 0;
    for (unsigned lanes = seekers(first_node, second_node) & ((1U << first.count) - 1);
         lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const unsigned others = partners(first_node, lane, second_node) &
                                ((1U << second.count) - 1) &
                                ~sharing<arity_a, arity_b>(first, lane, second);
        found |= std::uint64_t{others} << (lane * block_size);
    }
    for (; found != 0; found &= found - 1) {
        const auto pair = static_cast<std::size_t>(std::countr_zero(found));
        primitives.push_back(
            {first.primitive[pair / block_size], second.primitive[pair % block_size]});
    }
}

template <std::size_t arity_a, std::size_t arity_b>
void pair_within(Place a, Place b, std::vector<IndexPair>& primitives) {
    std::uint64_t found = 0;
    for (unsigned lanes = seekers(a.node(), b.node()); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        found |= std::uint64_t{partners(a.node(), lane, b.node())} << (lane * block_size);
    }
    for (; found != 0; found &= found - 1) {
        const auto pair = static_cast<unsigned>(std::countr_zero(found));
        pair_leaves<arity_a, arity_b>(a.child(pair / block_size), b.child(pair % block_size),
                                      primitives);
    }
}

HWY_FLATTEN void pair_primitives(const Bvh& a, const Bvh& b, IndexPair chunks,
                                 std::vector<IndexPair>& primitives) {
    const Place first{&a, Bvh::chunk_level, chunks[0]};
    const Place second{&b, Bvh::chunk_level, chunks[1]};
    if (a.arity == 1) {
        pair_within<1, 3>(first, second, primitives);
    } else if (b.arity == 2) {
        pair_within<2, 2>(first, second, primitives);
    } else {
        pair_within<2, 3>(first, second, primitives);
    }
}

/// Bit k: primitive k comes within its reach of the plane.
unsigned reaching(const Leaf& leaf, std::size_t arity, const Forecast& forecast,
                  const MovingPlane& plane) {
    unsigned near = 0;
    for (std::size_t lane = 0; lane < block_size; lane += width) {
        for (std::size_t k = 0; k < arity; ++k) {
            const Wide3 start = gather(forecast.particles.anchor.data(), leaf.points[k], lane).xyz;
            const Wide4 motion = gather(forecast.motion.data(), leaf.points[k], lane);
            const Wide before = dot(broadcast(plane.start.xyz()), start) - plane.start.w;
            const Wide after = dot(broadcast(plane.end.xyz()), start + motion.xyz) - plane.end.w;
            near |= bits_of(min(before, after) < motion.w) << lane;
        }
    }
    return near;
}

void list_in_chunk(const Bvh& tree, std::size_t chunk, const Forecast& forecast,
                   const MovingBox<float>& box, FunctionRef<MovingPlane(const Vec3f&)> plane_facing,
                   std::vector<std::uint32_t>& primitives) {
    const Node& top = tree.levels[Bvh::chunk_level][chunk];
    for (unsigned leaves = meeting(top, box) & top.fresh; leaves != 0;) {
        const std::size_t index = chunk * block_size + take_lowest(leaves);
        const Node& node = tree.levels[0][index];
        const Leaf& leaf = tree.leaves[index];
        unsigned lanes = meeting(node, box) & node.fresh & ((1U << leaf.count) - 1);
        if (lanes == 0) continue;
        const MovingPlane plane =
            plane_facing((node.whole.start_low + node.whole.start_high) * 0.5F);
        lanes &= reaching(leaf, tree.arity, forecast, plane);
        while (lanes != 0) primitives.push_back(leaf.primitive[take_lowest(lanes)]);
    }
}

HWY_FLATTEN void list_primitives(const Bvh& tree, Range chunks, const Forecast& forecast,
                                 const MovingBox<float>& box,
                                 FunctionRef<MovingPlane(const Vec3f&)> plane_facing,
                                 std::vector<std::uint32_t>& primitives) {
    for (std::size_t parent = chunks.begin / block_size; parent * block_size < chunks.end;
         ++parent) {
        // A lone chunk is the root.
        unsigned lanes =
            tree.chunk_count() == 1 ? 1 : meeting(tree.levels[Bvh::chunk_level + 1][parent], box);
        while (lanes != 0) {
            const std::size_t chunk = parent * block_size + take_lowest(lanes);
            if (chunk >= chunks.begin && chunk < chunks.end)
                list_in_chunk(tree, chunk, forecast, box, plane_facing, primitives);
        }
    }
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {

HWY_EXPORT(fit_chunks);
HWY_EXPORT(fit_top);
HWY_EXPORT(pair_chunks);
HWY_EXPORT(pair_primitives);
HWY_EXPORT(list_primitives);

Bvh::Bvh(std::size_t points_in_primitive, std::span<const Primitive> primitives,
         std::span<const std::uint32_t> order)
    : arity(points_in_primitive), leaves(blocks_for(order.size())) {
    if (order.empty()) return;
    // The last leaf repeats its last primitive.
    for (std::size_t slot = 0; slot < leaves.size() * block_size; ++slot) {
        Leaf& leaf = leaves[slot / block_size];
        const std::uint32_t primitive = order[std::min(slot, order.size() - 1)];
        leaf.primitive[slot % block_size] = primitive;
        for (std::size_t k = 0; k < 3; ++k)
            leaf.points[k][slot % block_size] = primitives[primitive][k];
        leaf.count += slot < order.size() ? 1 : 0;
    }
    // A child that does not exist has a box that is inside out, and meets nothing.
    Node vacant;
    constexpr Vec3f far{HUGE_VALF, HUGE_VALF, HUGE_VALF};
    for (std::size_t lane = 0; lane < block_size; ++lane) {
        vacant.children.set(lane, MovingBox<float>{far, -far, far, -far});
    }
    levels.emplace_back(leaves.size(), vacant);
    while (levels.size() <= chunk_level || levels.back().size() > 1) {
        levels.emplace_back(blocks_for(levels.back().size()), vacant);
    }
}

void refit(Bvh& tree, const Forecast& forecast, const Workers& workers) {
    // A task holds whole nodes of the next level, which its chunks write their boxes to.
    workers.for_ranges(tree.chunk_count(), 2 * block_size, [&](Range chunks) {
        HWY_DYNAMIC_DISPATCH(fit_chunks)(tree, forecast, chunks);
    });
    HWY_DYNAMIC_DISPATCH(fit_top)(tree);
}

void find_chunk_pairs(const Bvh& a, const Bvh& b, std::vector<IndexPair>& chunks) {
    if (!a.empty() && !b.empty()) HWY_DYNAMIC_DISPATCH(pair_chunks)(a, b, chunks);
}

void find_primitive_pairs(const Bvh& a, const Bvh& b, IndexPair chunks,
                          std::vector<IndexPair>& primitives) {
    HWY_DYNAMIC_DISPATCH(pair_primitives)(a, b, chunks, primitives);
}

void find_primitives(const Bvh& tree, Range chunks, const Forecast& forecast,
                     const MovingBox<float>& box,
                     FunctionRef<MovingPlane(const Vec3f&)> plane_facing,
                     std::vector<std::uint32_t>& primitives) {
    HWY_DYNAMIC_DISPATCH(list_primitives)(tree, chunks, forecast, box, plane_facing, primitives);
}

}  // namespace rumple
#endif
