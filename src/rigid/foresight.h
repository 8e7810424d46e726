// Contacts ahead of time, so that nothing tunnels and nothing is stopped by what it would miss.
// Theory: docs/rigid.md.
#pragma once

#include "rigid/occupant.h"
#include "solids/contact_finder.h"

namespace rumple {

/// Where a solid is expected to go in a pass.
struct Course {
    Placement place;
    Vec3 travel;           ///< m.
    Vec3 turn;             ///< rad.
    double allowance = 0;  ///< m: how far it may stray from that.

    double swing = 0;  ///< rad: the part of the turn that moves its surface.

    Course() = default;
    Course(const Solid& solid, const Pose& pose, const Twist& move, double stray = 0);

    [[nodiscard]] Placement at(double fraction) const;
};

class Foresight {
public:
    struct Meeting {
        /// As the two first touch, with the separations that these planes have at the start.
        std::span<const Manifold> manifolds;
        Vec3 offset;  ///< m: from the first's origin to the second's, at that time.
    };

    /// It lasts until the next call. `hint` is as for ContactFinder.
    Meeting look(const Solid& a, const Course& course_a, const Solid& b, const Course& course_b,
                 const Vec3& hint);

    /// The part of its course that a body can go before it would sink deep into an obstacle.
    double clear_fraction(const Solid& a, const Course& course_a, const Solid& b,
                          const Course& course_b);

private:
    ContactFinder finder_;
    std::vector<Manifold> kept_;
};

}  // namespace rumple
