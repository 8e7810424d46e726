// What the rods' kernels share: rows of records, and the solve for the edges' rolls.
// Like core/lanes.h, it is included once for each instruction set.

#if defined(RUMPLE_DEFORMABLE_ROD_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RUMPLE_DEFORMABLE_ROD_LANES_H
#undef RUMPLE_DEFORMABLE_ROD_LANES_H
#else
#define RUMPLE_DEFORMABLE_ROD_LANES_H
#endif

#include "core/lanes.h"
#include "deformable/rods.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {

/// Some lanes of one bundle.
struct RodLanes {
    const Rods& rods;
    const Bundle& bundle;
    std::size_t lane = 0;

    template <class Item>
    [[nodiscard]] auto get(const Item& item) const {
        return load(item, lane);
    }
    template <class Value, class Item>
    void put(const Value& value, Item& item) const {
        store(value, item, lane);
    }
    template <class Value, class Item>
    void add(const Value& value, Item& item) const {
        store(load(item, lane) + value, item, lane);
    }

    [[nodiscard]] Wide3 in_row(const Float4* records, std::size_t row) const {
        return load(records + rods.first_point(row) + lane).xyz;
    }
    /// From an edge's first record to its second.
    [[nodiscard]] Wide3 across(const Float4* records, std::size_t edge) const {
        return in_row(records, bundle.next(edge)) - in_row(records, edge);
    }
    void add_to_row(const Wide3& xyz, Wide w, Float4* records, std::size_t row) const {
        write_records<true>(to_rows(xyz, w), records + rods.first_point(row) + lane, Consecutive());
    }

    /// Zeroes the items of its edges and its clamps.
    template <class Value, class Item>
    void clear(std::vector<Item>& items) const {
        for (const Range frames : {bundle.edges, bundle.clamps}) {
            for (std::size_t frame = frames.begin; frame < frames.end; ++frame)
                put(Value{}, items[frame]);
        }
    }

    /// Adds a joint's part of the rolls' matrix. Until it is factored, `inverse` is the diagonal.
    void add_to_rolls(const RodJoint& joint, Wide before, Wide after, Wide between,
                      std::vector<Block<RollPivot>>& matrix) const {
        add(before, matrix[joint.before].fields[0]);
        add(after, matrix[joint.after].fields[0]);
        if (rods.is_edge(joint.after)) add(between, matrix[joint.before].fields[1]);
    }

    void factor_rolls(std::vector<Block<RollPivot>>& matrix) const {
        const auto held = [&](std::size_t edge) HWY_ATTR {
            return get(matrix[edge].fields[0]) * (1 + roll_anchor) + 1e-30F;
        };
        const std::size_t last = bundle.edges.end - 1;
        Wide corner = held(last), fill = get(matrix[last].fields[1]), taken = 0.0F;
        for (std::size_t edge = bundle.edges.begin; edge < last; ++edge) {
            Wide next = get(matrix[edge].fields[1]);
            if (edge + 1 == last) fill += std::exchange(next, 0.0F);
            const Wide inverse = 1.0F / (held(edge) - taken);
            put(RollPivot<Wide>{inverse, next * inverse, fill * inverse}, matrix[edge]);
            taken = next * next * inverse;
            corner = corner - fill * fill * inverse;
            fill = -(fill * next * inverse);
        }
        put(RollPivot<Wide>{1.0F / max(corner, held(last) * roll_anchor), 0.0F, 0.0F},
            matrix[last]);
    }

    /// Replaces torques by the rolls that they give. Returns the dot product of the two.
    Wide solve_rolls(const std::vector<Block<RollPivot>>& matrix,
                     std::vector<LaneFloats>& rolls) const {
        Wide carried = 0.0F, to_last = 0.0F, product = 0.0F, roll = 0.0F;
        for (std::size_t edge = bundle.edges.begin; edge < bundle.edges.end; ++edge) {
            const RollPivot<Wide> pivot = get(matrix[edge]);
            const Wide torque =
                get(rolls[edge]) - (edge + 1 == bundle.edges.end ? to_last : carried);
            carried = pivot.next * torque;
            to_last += pivot.last * torque;
            put(roll = torque * pivot.inverse, rolls[edge]);
            product += roll * torque;
        }
        const Wide last = roll;
        for (std::size_t edge = bundle.edges.end - 1; edge-- > bundle.edges.begin;) {
            const RollPivot<Wide> pivot = get(matrix[edge]);
            put(roll = get(rolls[edge]) - pivot.next * roll - pivot.last * last, rolls[edge]);
        }
        return product;
    }
};

/// Calls visit(lanes) for all the lanes of these bundles that hold a rod.
template <class Visit>
void for_rod_lanes(const Rods& rods, Range bundles, const Visit& visit) {
    for (std::size_t index = bundles.begin; index < bundles.end; ++index) {
        const Bundle& bundle = rods.bundles[index];
        const LaneFloats& lengths = rods.edges[bundle.rows.begin].fields[0];
        for (std::size_t lane = 0; lane < block_size && lengths[lane] > 0; lane += width)
            visit(RodLanes{rods, bundle, lane});
    }
}

}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
