// The draft method: extended position-based dynamics (Macklin, Mueller and Chentanez, 2016), with
// many small steps of one sweep each. The membrane, ties and contacts are projected. Bending,
// pressure and air are far softer, so they are explicit forces that are renewed every few substeps.
#pragma once

#include "deformable/brace_sweep.h"
#include "deformable/pass.h"
#include "deformable/projections.h"
#include "deformable/xpbd_sweep.h"

namespace rumple {

class Xpbd {
public:
    explicit Xpbd(const SheetView& surface);

    /// To be called when masses, stiffnesses or the set of pinned points have changed.
    void invalidate(bool pins_changed) {
        substep_ = 0;
        tethers_stale_ |= pins_changed;
    }

    PassResult advance(const SheetView& surface, const Pass& pass);

    /// Works out the constants for substeps like this pass's.
    void prepare(const SheetView& surface, const Pass& pass);
    [[nodiscard]] const SweepData& constants() const { return data_; }
    [[nodiscard]] int hold() const { return hold_; }

    void transfer(Archive& archive, const SheetView& surface);

private:
    void prepare_membrane(const SheetView& surface);
    void prepare_bending(const SheetView& surface, const Pass& pass);
    void renew_forces(const SheetView& surface, const Pass& pass);
    void predict_and_sweep(const SheetView& surface, SweepKind first, int sweeps);
    void finish(const SheetView& surface, const Pass& pass);
    float residual(const SheetView& surface);

    SweepData data_;
    std::vector<Record> forces_, air_;  ///< N.
    std::vector<Record> elastic_;       ///< m/s^2: from bending and pressure, as last renewed.
    BraceSweep brace_sweep_;
    Projections projections_;
    std::vector<float> partial_sums_;
    float substep_ = 0;  ///< s: what the constants were worked out for.
    double unit_error_ = 0;
    int hold_ = 1;  ///< Substeps for which the explicit forces are held.
    int until_renewal_ = 0;
    bool tethers_stale_ = true;
    bool started_ = false;
};

}  // namespace rumple
