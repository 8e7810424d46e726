// How the rods' templates reach their data on the device, where each rod has a thread. The names
// are those of RodLanes, Rods and RodState.
#pragma once

#include "deformable/rods.h"
#include "gpu/solver/elements.h"

namespace rumple::gpu {

/// An array that has a block for each row, edge, frame or joint.
template <class Value>
struct Rows {
    Rows(Heap& heap, const auto& size_or_items) : lanes(heap, size_or_items) {}

    Lanes<Value> lanes;

    struct Item {
        const Lanes<Value>& array;
        Word block;
    };
    Item operator[](Word block) const { return {lanes, block}; }

    /// As a pointer to one block.
    struct From {
        const Rows& rows;
        Word first;
        Item operator[](Word block) const { return rows[first + block]; }
    };
};

struct RodHistoryRows {
    Rows<Versor<Real>> frames;
    Rows<Real> lengths, tensions;
    Rows<Real3> angles;
};

struct RodStateRows {
    RodStateRows(Heap& heap, const RodState& host)
        : last{{heap, host.last.frames},
               {heap, host.last.lengths},
               {heap, host.last.tensions},
               {heap, host.last.angles}},
          clamp_starts(heap, host.clamp_starts),
          clamp_ends(heap, host.clamp_ends),
          frames(heap, host.frames),
          start_edges(heap, host.start_edges),
          angles(heap, host.angles),
          moments(heap, host.moments),
          spins(heap, host.spins),
          poses(heap, host.poses),
          tangents(heap, host.tangents),
          slopes(heap, host.slopes),
          pivots(heap, host.pivots),
          roll_pivots(heap, host.roll_pivots),
          diagonals(heap, host.diagonals),
          rolls(heap, host.rolls) {}

    RodHistoryRows last;
    Rows<Versor<Real>> clamp_starts, clamp_ends, frames;
    Rows<Real3> start_edges, angles, moments, spins;
    Rows<EdgePose<Real>> poses;
    Rows<EdgeTangent<Real>> tangents;
    Rows<Triad<Real>> slopes;
    Rows<RollPivot<Real>> pivots, roll_pivots;
    Rows<Symmetric<Real>> diagonals;
    Rows<Real> rolls;
};

struct RodModelRows {
    struct Joints {
        Records<Words<2>> frames;
        Rows<JointMaterial<Real>> materials;

        struct Joint {
            Word before, after;
            Rows<JointMaterial<Real>>::Item material;
        };
        Joint operator[](Word k) const {
            const auto [before, after] = frames[k];
            return {before, after, materials[k]};
        }
    };

    Rows<RodEdge<Real>> edges;
    Joints joints;
    std::size_t edge_count = 0, first_point = 0;

    [[nodiscard]] Truth is_edge(Word frame) const { return frame < constant(edge_count); }
};

template <class Index>
struct BundleOf {
    struct Span {
        Index begin{}, end{};
    };
    Span rows, edges, clamps, joints;
    Index first_factor{}, first_value{};  ///< Its place in the band's arrays.
};

/// One rod.
struct RodThread {
    using Number = Real;

    struct Bundle : BundleOf<Word> {
        [[nodiscard]] Truth is_closed() const { return equal(edges.end, rows.end); }
        [[nodiscard]] Word next(Word edge) const {
            return select(edge + 1U < rows.end, edge + 1U, rows.begin);
        }
    };

    const RodModelRows& rods;
    Bundle bundle;
    Word lane;

    /// Among the rods' points.
    [[nodiscard]] Word slot(Word row) const { return row * std::uint32_t{block_size} + lane; }
    [[nodiscard]] Word point(Word row) const { return constant(rods.first_point) + slot(row); }

    [[nodiscard]] auto get(const auto& item) const { return item.array[slot(item.block)]; }
    void put(const auto& value, const auto& item) const { item.array.set(slot(item.block), value); }
    void add(const auto& value, const auto& item) const { put(get(item) + value, item); }
    static Truth any(Truth condition) { return condition; }

    [[nodiscard]] Real3 in_row(const Vectors& records, Word row) const {
        return records[point(row)].xyz;
    }
    [[nodiscard]] Real3 across(const Vectors& records, Word edge) const {
        return in_row(records, bundle.next(edge)) - in_row(records, edge);
    }
    [[nodiscard]] Word place(const Elements& elements, Word row) const {
        return elements.place(Element::rod, {}, slot(row));
    }
    void add_to_row(const Real3& xyz, Real w, const Elements& elements, Word row) const {
        const Word own = place(elements, row);
        elements.pushes.set(own, elements.pushes[own] + Real4{xyz, w});
    }
};

}  // namespace rumple::gpu
