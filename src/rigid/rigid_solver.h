// Steps the rigid bodies, by any of the methods. Theory: docs/rigid.md.
#pragma once

#include "rigid/impact_waves.h"
#include "rigid/prox.h"
#include "rigid/rigid_search.h"
#include "rigid/soft_step.h"

namespace rumple {

class RigidSolver {
public:
    /// Takes the bodies through a part of a step, in passes of its own. The obstacles and the
    /// joints must have begun the step. `substeps` is 0 to let it choose.
    RigidReport advance(const RigidPass& part, int substeps);

    [[nodiscard]] std::span<const ContactLink> links() const { return contacts_.links(); }

    void transfer(Archive& archive);

private:
    void search(const RigidPass& pass, double rate);
    void run_soft_pass(const RigidPass& pass, int substeps, RigidReport& report);
    void run_prox_pass(RigidPass pass, RigidReport& report);
    void run_lab_pass(const RigidPass& pass);

    double thinnest_ = 0;  ///< m: the least width of a body.

    RigidSearch contacts_;
    Islands islands_;
    ImpactWaves waves_;
    SoftStep soft_step_;
    Prox prox_;
    PlainBodies plain_bodies_;
};

}  // namespace rumple
