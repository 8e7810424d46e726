// How the rods' kernels reach their data on the CPU.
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
    using Number = Wide;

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
    static bool any(Mask mask) { return bits_of(mask) != 0; }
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
