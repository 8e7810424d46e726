// What the kernels of every kind of element share. Each element writes to places of its own, and
// each point gathers from those in a fixed order.
#pragma once

#include "gpu/solver/groups.h"
#include "gpu/solver/points.h"

namespace rumple::gpu {

/// Those from `cell` on are matrix-free.
enum class Element : std::uint8_t { triangle, tetrahedron, rider, cell, quadratic, rod };
inline constexpr std::size_t element_kinds = 6;

class Elements {
public:
    Elements(Heap& heap, Stages& stages, const Points& points, const ModelView& view,
             const StiffnessMatrix& matrix);

    Stages& stages;
    const Points& points;

    void send(const Island& island);

    /// Queues body(slot) for each of the island's elements of a kind. A rod's slot is 8 * its
    /// bundle + its lane.
    void for_each(Element kind, std::string_view name, FunctionRef<void(Word)> body) const;

    // In an element's kernel.

    /// 1/s.
    [[nodiscard]] Real frequency() const { return 1.0F / (*stages.orders).duration; }
    [[nodiscard]] Truth linearises() const { return stages.is_open(Stage::linearise); }
    /// Among the pushes. A rod's `corner` counts from the first point of all rods, at slot 0.
    [[nodiscard]] Word place(Element kind, Word slot, Word corner) const;
    void set_diagonal(Word place, const Symmetric<Real>& block) const {
        diagonals_.set(place - first_free(), block);
    }
    /// Of a triangle's side, or a tetrahedron's edge.
    void set_block(Element kind, Word slot, Word edge, const HessianBlock<Real>& block) const;
    void set_energy(Element kind, Word slot, const EnergySums& energy) const;

    /// What an element gives each of its points: a force (N) and its w, a part of the Hessian's
    /// product, or the air's load.
    Vectors pushes;

    // In a point's kernel.

    [[nodiscard]] Real4 force_on(Word point) const { return gather(pushes_at_, point); }
    [[nodiscard]] Real4 air_on(Word point) const { return gather(air_at_, point); }
    /// Of the matrix-free elements.
    [[nodiscard]] Real3 product_at(Word point) const { return gather(products_at_, point).xyz; }
    [[nodiscard]] Symmetric<Real> diagonal_at(Word point) const;
    /// Of the elements whose first point it is.
    [[nodiscard]] EnergySums energy_at(Word point) const;
    /// From an edge's lesser point to its greater. Edges count as the records of EdgeBlocks do, by
    /// threes.
    [[nodiscard]] HessianBlock<Real> edge_block(Word edge) const;

private:
    /// Where each kind starts in some array, and where the last ends.
    using Starts = std::array<std::size_t, element_kinds + 1>;
    struct Layout;
    Elements(Heap& heap, Stages& stages, const Points& points, const Layout& layout);

    [[nodiscard]] Real4 gather(const DeviceLists& lists, Word point) const;
    [[nodiscard]] Word first_free() const;

    Starts first_pushes_, first_energies_;
    std::size_t first_edge_block_;  ///< Of the tetrahedra.
    Quads<Symmetric<Real>> diagonals_;
    Quads<HessianBlock<Real>> blocks_;
    Quads<EnergySums> energies_;
    DeviceLists pushes_at_, air_at_, products_at_, energies_at_;
    DeviceLists blocks_at_;  ///< For each edge: 2 * block, and 1 more if that runs the other way.
    /// The island's: each is a block of eight, or one rider.
    Records<Word> chosen_;
    Starts first_chosen_{};
};

}  // namespace rumple::gpu
