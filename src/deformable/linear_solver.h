// Solves one Newton step by conjugate gradients, with the multilevel preconditioner.
// Errors are r . z, in J: about twice the energy that a perfect solve would still gain.
#pragma once

#include "core/disjoint_sets.h"
#include "deformable/aggregates.h"
#include "deformable/linear_kernels.h"

namespace rumple {

class LinearSolver {
public:
    explicit LinearSolver(const Sheets& sheets);

    /// See StiffnessMatrix::set_constants.
    void set_constants(const SheetView& surface, float substep);

    /// Cleared, for add_all_forces to fill.
    EdgeBlocks& fresh_edges(const Workers& workers);

    /// Builds the rows from the edges, and from each point's mass over h^2 in `inertia`'s w.
    void assemble(const SheetView& surface, std::span<const Record> inertia);

    /// m/N: how far a link gives along a unit direction if its points' neighbours hold still.
    [[nodiscard]] float compliance(const Link& link, const Vec3f& direction) const;

    /// Adds a spring (N/m) on a link's motion. Ask for every compliance first.
    void add_spring(const Link& link, const Symmetric<float>& stiffness,
                    const Particles& particles);

    struct Progress {
        int iterations = 0;
        double first_error = 0, error = 0;
    };

    /// Iterates until `done` says so, and writes the change of each point (m). `motion` is how far
    /// each has moved in the substep so far; it may be the same array as `change`.
    Progress solve(const SheetView& surface, std::span<const Record> forces,
                   std::span<const Record> motion, FunctionRef<bool(const Progress&)> done,
                   std::span<Record> change);

    /// The error that these forces stand for, by the finest level of the last preconditioner.
    double measure(const Workers& workers, std::span<const Record> forces);

private:
    struct Coupling {
        std::array<std::uint32_t, 4> points{};
        std::array<float, 4> weights{};
        Columns stiffness;
    };

    /// A piece, and for the first piece of a linked group, the group's sums.
    struct Group {
        Symmetric<float> held, stiffness;  ///< N/m.
        Vec3f force;
        bool pinned = false;
        Record translation;
    };

    void find_translations();
    double sum_over_patches(const Workers& workers, FunctionRef<float(Range)> part);
    /// Steps along the direction, applies the preconditioner, and returns the error.
    double descend(const Workers& workers, float step);
    /// Returns the curvature along the direction.
    double multiply(const Workers& workers);
    void balance(const Workers& workers, std::span<const Record> motion, std::span<Record> change);

    LinearKernels kernels_ = linear_kernels();
    LinearData data_;
    Aggregates aggregates_;
    std::vector<Coupling> couplings_;
    std::vector<float> partial_sums_;
    std::vector<std::uint32_t> piece_of_slice_;
    std::vector<bool> pinned_pieces_;
    std::vector<Group> groups_;
    DisjointSets linked_pieces_;
};

}  // namespace rumple
