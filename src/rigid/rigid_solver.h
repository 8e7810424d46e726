// Steps the rigid bodies, by any of the methods. Theory: docs/rigid.md.
#pragma once

#include "rigid/impact_waves.h"
#include "rigid/neighbourhoods.h"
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

    void remove(std::uint32_t index) { contacts_.remove(index); }

    void transfer(Archive& archive);

private:
    Lists forecast(const RigidPass& pass, bool has_moved);
    void search(const RigidPass& pass, const Lists& near, double rate);
    // These two return the most substeps that any body took.
    int run_soft_pass(const RigidPass& pass, const Lists& near);
    /// Each neighbourhood takes passes of its own.
    int run_tick(const RigidPass& tick);
    void run_prox_pass(RigidPass pass, RigidReport& report);
    void run_lab_pass(const RigidPass& pass);
    /// All the bodies take the same passes.
    void run_together(RigidPass part, int given_substeps, RigidReport& report);

    RigidSearch contacts_;
    Neighbourhoods neighbourhoods_;
    Islands islands_;
    ImpactWaves waves_;
    SoftStep soft_step_;
    Prox prox_;
    PlainBodies plain_bodies_;
};

}  // namespace rumple
