// Solves one Newton step by conjugate gradients, with the multilevel preconditioner.
// Pieces that no spring links are solved apart, so that one never changes another's result.
// Errors are r . z, in J: about twice the energy that a perfect solve would still gain.
#pragma once

#include <algorithm>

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

    /// Of one group of linked pieces.
    struct Progress {
        int iterations = 0;
        double first_error = 0, error = 0;
        double unit_error = 0;  ///< As in pass.h.
    };

    /// Takes the masses, which for rigid bodies change from pass to pass.
    void weigh(const SheetView& surface, float substep);

    /// Opens every piece. A group is solved while any of its pieces is open.
    void begin_substep();

    /// Iterates each group until `done` says so, and writes the change of each point (m). `motion`
    /// is how far each has moved in the substep so far; it may be the same array as `change`.
    /// Returns the most iterations.
    int solve(const SheetView& surface, std::span<const Record> forces,
              std::span<const Record> motion, FunctionRef<bool(const Progress&)> done,
              std::span<Record> change);

    /// Leaves open the groups that are `far` from balance. It is given the error that these forces
    /// stand for, by the finest level of the last preconditioner, and the substep's first.
    void judge(const Workers& workers, std::span<const Record> forces,
               FunctionRef<bool(const Progress&)> far);
    void reopen(std::uint32_t piece) { pieces_[piece].open = true; }
    [[nodiscard]] double unit_error_at(std::uint32_t point) const {
        return pieces_[piece_of(point)].unit_error;
    }
    [[nodiscard]] bool is_open() const { return std::ranges::any_of(pieces_, &Piece::open); }

    [[nodiscard]] std::size_t piece_count() const { return pieces_.size(); }
    [[nodiscard]] std::uint32_t piece_of(std::uint32_t point) const {
        return piece_of_slice_[point / block_size];
    }

private:
    struct Coupling {
        std::array<std::uint32_t, 4> points{};
        std::array<float, 4> weights{};
        Columns stiffness;
    };

    struct Piece {
        bool pinned = false;
        bool turns = false;  ///< It is a rigid body's turn, which no translation moves.
        bool open = true;
        double unit_error = 0;
        double first_error = 0;  ///< Of its group, in the substep's first solve.
        std::uint32_t group = 0;
    };

    /// For the first piece of a linked group, the group's sums.
    struct Group {
        Symmetric<float> held, stiffness;  ///< N/m. The first is each piece's own.
        Vec3f force;
        bool pinned = false;
        Record translation;
        bool open = false, running = false;
        Progress progress;
        float step = 0, keep = 0;
        double sum = 0;
    };

    /// The points of one piece that lie in one patch.
    struct Run {
        Range points;
        std::uint32_t piece = 0;
        float sum = 0;
    };

    void find_groups();
    void find_translations();
    /// Calls part(points, group) for the running groups, and leaves each one's total in its `sum`.
    template <class Part>
    void sum_over_groups(const Workers& workers, const Part& part);
    /// Steps along the direction and applies the preconditioner. The sums are the errors.
    void descend(const Workers& workers);
    /// The sums are the curvatures along the direction.
    void multiply(const Workers& workers);
    void balance(const Workers& workers, std::span<const Record> motion, std::span<Record> change);

    LinearKernels kernels_ = linear_kernels();
    LinearData data_;
    Aggregates aggregates_;
    std::vector<Coupling> couplings_;
    std::vector<std::pair<const Link*, Columns>> levered_;  ///< The couplings of rigid bodies.
    std::vector<std::uint32_t> piece_of_slice_;
    std::vector<Piece> pieces_;
    std::vector<Group> groups_;
    std::vector<Run> runs_;
    std::vector<Range> patches_;  ///< The runs of each.
    DisjointSets linked_pieces_;
    int solves_ = 0;  ///< In this substep.
};

}  // namespace rumple
