// The final method: implicit steps, solved by Newton's method. Theory: docs/cloth.md.
//
// With d the change of a point's displacement from one substep to the next, a substep solves
//     (1 + c) d_new - c d_old = h^2 force(x_new) / mass.
// c = 1 is Houbolt's method: second order, so swings keep their energy, while vibrations too fast
// for the substep die at once. It would make impacts bounce, so a point that is near
// anything takes c = 0, which is backward Euler. Both are exact under a constant force.
#pragma once

#include "deformable/newton_contacts.h"

namespace rumple {

/// A loose piece's guess keeps as much of gravity as it last showed, so free fall needs no solving.
float falling_part(const SheetView& surface, Range piece, const Vec3f& gravity);

class Newton {
public:
    explicit Newton(const SheetView& surface);

    /// To be called when masses, stiffnesses or the set of pinned points have changed.
    void invalidate(bool /*pins_changed*/) { substep_ = 0; }

    PassResult advance(const SheetView& surface, const Pass& pass);

    void transfer(Archive& archive, const SheetView& surface);

private:
    void prepare(const SheetView& surface, float substep);
    void find_falling(const SheetView& surface, const Pass& pass);
    void predict(const SheetView& surface, const Pass& pass);
    void find_forces(const SheetView& surface, EdgeBlocks* hessian);
    void solve_substep(const SheetView& surface, const Pass& pass, PassResult& result);
    void finish(const SheetView& surface, const Pass& pass);
    void lower_linked_orders(const Sheets& sheets, const Pass& pass);

    LinearSolver solver_;
    ContactSprings springs_;
    std::vector<Record> start_;    ///< m: the shifts before this substep.
    std::vector<Record> guess_;    ///< m: the first guess at the substep's displacement.
    std::vector<Record> solved_;   ///< m: what the Newton steps have added to that.
    std::vector<Record> inertia_;  ///< The force (N) at the guess, and in w its stiffness (N/m).
    std::vector<Record> forces_;   ///< N.
    std::vector<Record> change_;   ///< m.
    std::vector<float> order_;     ///< c, for each point.
    std::vector<bool> lowered_;    ///< For each piece: whether c is 0 all over.
    std::vector<float> falling_;   ///< For each block of points, the part of gravity in the guess.
    float substep_ = 0;            ///< s: what the constants were worked out for.
    double unit_error_ = 0;
};

}  // namespace rumple
