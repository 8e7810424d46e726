// A step minimises one sum of terms. This is what a term is. Theory: docs/solver.md.
#pragma once

#include "deformable/solver/linear_system.h"

namespace rumple {

class Archive;

/// J.
struct Energy {
    float stored = 0;  ///< What the bodies can get back as motion.
    float other = 0;   ///< The rest of a term: damping, friction, and the work of what drives them.
};

/// Where the terms add what they find at an iterate.
struct Evaluation {
    /// N, for each point. In w, the elements add the stiffness (N/m) that tension gives it.
    Float4* forces = nullptr;
    // The Hessian, if it is wanted. ElementSet write blocks, and the other terms add springs.
    EdgeBlocks* edges = nullptr;
    LinearSystem* system = nullptr;
    bool foresee = false;      ///< As in NewtonDevice::linearise.
    std::span<double> stored;  ///< J, for each piece; or empty.
    double objective = 0;      ///< J.

    void add(std::uint32_t piece, const Energy& energy) {
        objective += double{energy.stored} + energy.other;
        if (!stored.empty()) stored[piece] += energy.stored;
    }

    /// Runs kernel(range) on each task, and adds the energy that it returns.
    template <class Kernel>
    void add(const Workers& workers, const std::vector<Task>& tasks, const Kernel& kernel) {
        reduce_tasks(
            workers, tasks, [&](const Task& task) { return kernel(task.range); },
            [&](const Task& task, const Energy& energy) { add(task.piece, energy); });
    }

    template <class Kernel>
    void add(const Workers& workers, const Phases& phases, const Kernel& kernel) {
        for (const std::vector<Task>& phase : phases) add(workers, phase, kernel);
    }
};

/// Some pieces, as their elements see them.
struct ElementSet {
    const ModelView& view;
    const Tasks& tasks;
    float frequency = 0;  ///< 1/s: damping acts over the inverse of this.
    /// m, for each point, or null: the straight path over which work is counted. It ends here.
    const Float4* path = nullptr;
    float fraction = 0;          ///< How much of the pass has gone by there.
    bool follows_solve = false;  ///< Whether the points are where the last Hessian has led them.
};

/// A term that is a sum over the mesh's elements, and runs in SIMD lanes. What it remembers is in
/// ElementState. The classic methods take its forces too.
struct ElementTerm {
    void (*evaluate)(const ElementSet& elements, Evaluation& out) = nullptr;
    /// The step is accepted: the last evaluation is what the next one's damping starts from.
    void (*accept)(const ElementSet& elements) = nullptr;
    /// J: the work that it does along the path, if it drives the bodies.
    double (*work)(const ElementSet& elements) = nullptr;
    /// Adds the Hessian times a direction, if it is matrix-free: `evaluate` then writes only the
    /// diagonal blocks. That is quicker for an element of many points.
    void (*multiply)(const ElementSet& elements, const Float4* direction,
                     Float4* product) = nullptr;
};

/// One island's step. Its points are at the iterate: `view.particles.shift`.
struct Step {
    const ModelView& view;
    const Pass& pass;
    const Island& island;
    Float4* trails = nullptr;       ///< m/s: see Inertia.
    Vec3f* tie_forces = nullptr;    ///< N: after the last step.
    float from = 0, to = 0;         ///< Fractions of the pass.
    float duration = 0;             ///< s: h.
    float beta = 1;                 ///< The weight of the step's end: see Inertia.
    float gamma = 1;                ///< Its weight in the change of velocity.
    bool is_first = false;          ///< Whether the points have no history.
    double mass = 0;                ///< kg: of all the island.
    bool settles_friction = true;   ///< As in Tolerance.
    const Float4* start = nullptr;  ///< m: the shifts as it began.
};

/// J: what a force on a Jacobian gives its cloth and soft bodies in the step. It takes nothing.
inline float work_on_points(const Step& step, Jacobian jacobian, const Vec3f& force) {
    if (std::exchange(jacobian.angular, nullptr) != nullptr) --jacobian.count;
    const Float4 motion =
        jacobian.combine(step.view.particles.shift.data()) - jacobian.combine(step.start);
    return max(dot(force, motion.xyz()), 0.0F);
}

/// Any other term. Islands are stepped at once, so a call may change only what is its island's.
class Term {
public:
    virtual ~Term() = default;

    /// Before any island's steps.
    virtual void begin_pass(const ModelView& /*view*/, const Pass& /*pass*/) {}

    /// The pass is to be taken again, from the state that `begin_pass` found.
    virtual void rewind() {}

    /// Fixes what stays the same through the step. The system holds the elements and the inertia.
    virtual void begin_step(const Step& /*step*/, const LinearSystem& /*system*/) {}

    /// Adds its energy and its forces, and with `out.system`, springs that are never negative.
    virtual void evaluate(const Step& step, Evaluation& out) = 0;

    /// Whether it has a stored energy, which `evaluate` can find without `begin_step`.
    [[nodiscard]] virtual bool stores_energy() const { return true; }

    /// As NewtonDevice::revise. It adds the change in its forces.
    virtual bool revise(const Step& /*step*/, Float4* /*forces*/) { return false; }

    /// J: the work that it does on the bodies in the step, if it drives them.
    [[nodiscard]] virtual double work(const Step& /*step*/) const { return 0; }

    /// The step has failed, and the forces that it found are not to be handed on.
    virtual void forget(const Step& /*step*/) {}

    /// The step is accepted, and the particles have their new velocities.
    virtual void accept(const Step& /*step*/) {}

    /// Whatever one pass hands on to the next.
    virtual void transfer(Archive& /*archive*/) {}
};

}  // namespace rumple
