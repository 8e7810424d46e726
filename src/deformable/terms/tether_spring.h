// One tether in one step, for any scalar: k d^2 / 2, where d is how far its thread is stretched.
// The stiffness k follows the load. Were it far greater, a point could not swing round its anchor
// within a Newton step. `tether` and `step` are a Tether and a Step, or a GPU's forms of them.
#pragma once

#include "core/symmetric.h"
#include "deformable/terms/normal_spring.h"
#include "deformable/terms/restart.h"
#include "deformable/tether.h"

namespace rumple {

template <class T>
struct TetherSpring {
    /// Times the inertia of its points over a step: the least stiffness. Times their whole
    /// stiffness: the greatest, which is also that of a tether with no slack.
    static constexpr float tether_ratio = 50;
    /// m: however short a thread is, it may stretch by this.
    static constexpr float least_stretch = 5e-5F;
    /// The part of its stiffness that a thread keeps from one step to the next.
    static constexpr float lasting_stiffness = 0.97F;

    struct Pull {
        T energy{};        ///< J.
        Vector3<T> force;  ///< N.
        Symmetric<T> hessian;
    };

    T reach{};                  ///< m: the thread's length.
    T stiffness{}, stiffest{};  ///< N/m.
    TruthOf<T> has_slack{};
    Vector3<T> span;  ///< m: at the last iterate.
    Pull solved;      ///< As the last linear solve had it.
    Vector3<T> solved_span;

    /// `mobility` is in 1/kg, and compliance(direction) is the tether's whole one (m/N).
    static TetherSpring of(const auto& step, const auto& tether, const TetherMemoryOf<T>& memory,
                           T mobility, const auto& compliance) {
        const T reach = tether.first_length + (tether.last_length - tether.first_length) * step.to;
        const Vector3<T> way = select(slides(tether), tether.normal,
                                      normalized(tether.span + Vector3<T>{1e-9F, 1e-9F, 1e-9F}));
        const T stiffest = tether_ratio / compliance(way);
        const T inertia = 1.0F / (mobility * square(step.beta * step.duration));
        const TruthOf<T> has_slack = !slides(tether) && reach > 0.0F;
        const T needed = min(max(tether_ratio * inertia, memory.stiffness), stiffest);
        return {reach, select(has_slack, needed, stiffest), stiffest, has_slack};
    }

    /// N: what that solve has made its point feel.
    [[nodiscard]] Vector3<T> felt_force() const {
        return solved.force - solved.hessian * (span - solved_span);
    }

    [[nodiscard]] Pull pull(const auto& tether) const {
        const auto on_plane = [&] {
            const T off = dot(tether.normal, span) - reach;
            return Pull{stiffness * square(off) / 2.0F, tether.normal * (-stiffness * off),
                        outer(tether.normal) * stiffness};
        };
        const auto at_anchor = [&] {
            return Pull{stiffness * length_squared(span) / 2.0F, span * -stiffness,
                        scaled_identity(stiffness)};
        };
        return choose(
            has_slack, [&] { return thread_pull(); },
            [&] { return choose(slides(tether), on_plane, at_anchor); });
    }

    /// One that a sudden load has stretched too far is stiffened, and the step is solved again.
    /// Returns whether it is to be, and sets the `change` in its force (N).
    TruthOf<T> revise(Vector3<T>& change) {
        const TruthOf<T> is_far = has_slack && !(length(span) - reach < 2.0F * give());
        const T needed = min(length(felt_force()) / give(), stiffest);
        const TruthOf<T> stiffens = is_far && !(needed < 2.0F * stiffness);
        const auto stiffen = [&] {
            const Vector3<T> before = thread_pull().force;
            stiffness = needed;
            change = thread_pull().force - before;
        };
        when(stiffens, stiffen, stiffness, change);
        return stiffens || (is_far && equal(solved.energy, 0.0F));
    }

    /// The step is accepted. A thread that goes taut stops its point, and does not throw it back.
    Stop<T> remember(TetherMemoryOf<T>& memory) const {
        const Vector3<T> force = felt_force();
        memory = {force, max(memory.stiffness * lasting_stiffness, length(force) / give())};
        return {normalized(force),
                select(has_slack && dot(force, span) < 0.0F, length(force), T())};
    }

private:
    static TruthOf<T> slides(const auto& tether) { return length_squared(tether.normal) > 0.0F; }

    /// m: how far it may stretch.
    [[nodiscard]] T give() const { return max(tether_stretch * reach, least_stretch); }

    [[nodiscard]] Pull thread_pull() const {
        const T distance = length(span), stretch = distance - reach;
        const auto taut = [&] {
            const NormalSpring<T> spring{stiffness, give()};
            // Its tension also resists a swing.
            const T swing = spring.push(stretch) / distance;
            return Pull{
                spring.energy(stretch), span * -swing,
                scaled_identity(swing) + outer(span / distance) * (spring.slope(stretch) - swing)};
        };
        return choose(stretch <= 0.0F, [] { return Pull{}; }, taut);
    }
};

}  // namespace rumple
