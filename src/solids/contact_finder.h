// The narrow phase: the contact manifolds of any two solids.
#pragma once

#include "solids/manifold.h"

namespace rumple {

/// Holds the room to work in, so each thread needs its own. No result depends on an earlier call.
class ContactFinder {
public:
    /// The contacts whose separation is at most `margin` (m). They last until the next call.
    /// `hint` is the normal that two convex solids last had, or zero.
    std::span<const Manifold> find(const Solid& a, const Placement& at_a, const Solid& b,
                                   const Placement& at_b, double margin, const Vec3& hint = {});

private:
    struct Placed {
        const SolidPart& part;
        Placement place;

        [[nodiscard]] Convex convex() const { return {part, place}; }
    };

    // Each appends to `points_`, with the earlier kind first.
    void collide(const Placed& a, const Placed& b);
    void collide_with_ground(const Placed& a, const Placement& ground);
    void collide_boxes(const Placed& a, const Placed& b);
    void collide_convex(const Placed& a, const Placed& b);
    void collide_with_mesh(const Placed& a, const SolidMesh& mesh);
    void collide_with_triangle(const Convex& a, const Basis& axes, double size,
                               const SolidMesh& mesh, std::uint32_t triangle);

    double margin_ = 0;
    Vec3 hint_;
    FaceClipper clipper_;
    Face face_;
    std::vector<ContactPoint> points_;
    std::vector<Manifold> manifolds_;
};

}  // namespace rumple
