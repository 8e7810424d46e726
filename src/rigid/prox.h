// The `prox` method: proximal iteration on every contact point (Erleben, 2017).
// Theory: docs/rigid-methods.md.
#pragma once

#include "rigid/plain_bodies.h"

namespace rumple {

class Prox {
public:
    /// Finds the bodies' velocities at the end of the pass, and lists the sweeps that it took.
    void solve(const RigidPass& pass, std::span<const ContactLink> links,
               std::vector<ProxSweep>& sweeps);

    /// Moves the bodies out of the overlap that the last solve's contacts are left with, once the
    /// new velocities have acted for `duration` (s).
    void stabilize(const RigidPass& pass, double duration);

private:
    struct Point {
        Spot spot;
        Basis axes;  ///< Along, across, normal.
        Vec3 coefficients;
        double separation = 0, width = 0;  ///< m.
        double target = 0;                 ///< m/s: the least normal speed.
        double normal_mobility = 0;        ///< 1 / R, like the next.
        Vec3 mobility;
        Symmetric<double> block;  ///< For RFactor::blocked: R of the three friction rows.
    };
    struct Impulse {
        double normal = 0;
        Vec3 friction;
    };
    struct Change {
        double impulse = 0;  ///< N*s.
        double excess = 0;   ///< Of a speed, over what would not matter.
    };

    void add_points(const RigidPass& pass, const RigidContact& contact);
    void set_targets(const RigidPass& pass, std::span<const ContactLink> links);
    void choose_r(const ProxSettings& settings);
    void apply(const Point& point, const Impulse& impulse);
    [[nodiscard]] Impulse next_impulse(const ProxSettings& settings, std::size_t index,
                                       double scale) const;
    Change sweep(const RigidPass& pass, const ProxSettings& settings, double scale);
    void iterate(const RigidPass& pass, const ProxSettings& settings, bool with_joints,
                 std::vector<ProxSweep>& sweeps);
    void remember(const RigidPass& pass, std::span<const ContactLink> links) const;

    PlainBodies bodies_;
    std::vector<Point> points_;
    std::vector<Impulse> impulses_, kept_impulses_;
    std::vector<Twist> kept_velocities_;
    std::vector<double> approaches_;  ///< m/s: each point's normal speed before the pass.
    std::vector<ProxSweep> unreported_;
};

}  // namespace rumple
