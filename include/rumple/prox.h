// The settings of the `prox` method for rigid bodies. Theory: docs/rigid-methods.md.
#pragma once

#include <cstdint>
#include <optional>

namespace rumple {

/// Contact impulses are the fixed point of impulse = prox(impulse - R * velocity).
struct ProxSettings {
    enum class Stepper : std::uint8_t {
        moreau,         ///< Finds contacts and solves half way through each time step.
        semi_implicit,  ///< Does both at its start.
        empty,          ///< Finds contacts, and moves nothing.
    };
    enum class Solver : std::uint8_t {
        gauss_seidel,  ///< Each contact sees the updates of those before it.
        jacobi,        ///< Each contact sees only the sweep before.
    };
    /// How R is chosen.
    enum class RFactor : std::uint8_t {
        local,    ///< For each contact, from its own effective masses.
        global,   ///< One value for all.
        blocked,  ///< For each contact, from its whole friction block.
    };
    enum class Normal : std::uint8_t {
        nonnegative,  ///< Contacts push, and never pull.
        origin,       ///< No normal force: bodies pass through each other.
        infinity,     ///< Contacts pull as well as push.
    };
    enum class Friction : std::uint8_t {
        numerical_ellipsoid,   ///< The matchstick model in full.
        analytical_ellipsoid,  ///< The same, with `along` in both sliding directions.
        analytical_sphere,     ///< `along` in both sliding directions, and for spin.
        box_model,             ///< Each sliding direction is limited alone; spin is free.
        origin,                ///< No friction.
        infinity,              ///< No slip.
    };

    Stepper stepper = Stepper::moreau;
    Solver solver = Solver::gauss_seidel;
    RFactor r_factor = RFactor::local;
    Normal normal = Normal::nonnegative;
    Friction friction = Friction::numerical_ellipsoid;

    /// s. The last one is shortened to land on the end of each `step`. 0 takes the world's
    /// `substeps`, or else chooses.
    double time_step = 0;
    int max_iterations = 0;  ///< Sweeps in a solve; 0 takes the world's `iterations`, or chooses.
    /// N*s: a solve ends once no impulse changes by this much in a sweep. Without it, a solve ends
    /// once no velocity changes by enough to matter.
    std::optional<double> absolute_tolerance;
    /// A solve ends once that change differs from the last sweep's by less than this part of it.
    double relative_tolerance = 0;
    bool warm_start = true;  ///< Whether a solve starts from the impulses of the one before.

    bool pre_stabilization = false;  ///< Undoes overlap through the velocities.
    bool post_stabilization = true;  ///< Undoes overlap through the poses, which adds no speed.
    /// m: pre-stabilisation leaves shallower overlap alone. Without it, the bodies' size decides.
    std::optional<double> min_gap;
    /// m: the most overlap that one time step undoes. Without it, the bodies' size decides.
    std::optional<double> max_gap;
    double gap_reduction = 0.5;  ///< The part of the overlap that one time step undoes.

    bool bounce = true;          ///< Whether restitution acts.
    double linear_damping = 0;   ///< N*s/m, whatever the body's mass.
    double angular_damping = 0;  ///< N*m*s.
    bool operator==(const ProxSettings&) const = default;
};

/// One sweep of a `prox` solve.
struct ProxSweep {
    double change = 0;       ///< N*s: the greatest change of any impulse.
    double r_scale = 1;      ///< What is left of R, after the sweeps that diverged before this one.
    bool discarded = false;  ///< Whether it diverged, and was taken back.
};

}  // namespace rumple
