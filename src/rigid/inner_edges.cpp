#include "rigid/inner_edges.h"

#include <algorithm>

#include "solids/convex.h"
#include "solids/solid_mesh.h"

namespace rumple {
namespace {

/// Sine: a contact that leans more is a side or an edge, and not a top under a body that rocks.
constexpr double steep = 0.05;
/// Of the body's width, in a pass. At 240 passes a second, this lifts a 20 cm body by 0.01 mm.
constexpr double least_lift = 3e-4;

/// m: how far a solid reaches along a unit direction, or `least` if that is more. It may stop short
/// once past `enough`.
double extent(const Solid& solid, const Placement& place, const Vec3& direction,
              double least = -HUGE_VAL, double enough = HUGE_VAL) {
    double farthest = least;
    for (const SolidPart& part : solid.parts) {
        const Placement own = place * part.place;
        if (!part.mesh) {
            const Convex convex(part, own);
            farthest = max(farthest, dot(direction, convex.support(direction)) + convex.skin());
            continue;
        }
        const Vec3 local = along(own.axes, direction);
        const double origin = dot(direction, own.position);
        part.mesh->tree.for_each_where(
            [&](const Bounds& box) {
                const double half = dot(magnitudes(local), box.size()) / 2;
                return farthest <= enough && origin + dot(local, box.center()) + half > farthest;
            },
            [&](std::uint32_t triangle) {
                for (const Vec3& corner : part.mesh->corners(triangle))
                    farthest = max(farthest, origin + dot(local, corner));
            });
    }
    return farthest;
}

}  // namespace

Floor::Floor(const Solid& body, const Course& course, const Manifold& contact,
             const Course& obstacle_course)
    : body_(body),
      course_(course),
      obstacle_course_(obstacle_course),
      down_(normalized(vector_cast<double>(contact.normal))),
      gap_(std::ranges::min(std::span(contact.separations).first(contact.count))) {
    // A plane that is just missed has been moved out of the way, by up to a pass's descent.
    const double descent = dot(down_, course.travel - obstacle_course.travel);
    gap_ = min(gap_, max(descent, gap_ - descent));
}

bool Floor::covers(const Solid& other, const Course& other_course) const {
    if (other.is(SolidPart::Kind::ground)) return false;
    // Heights are along the way up. The other's top may rise in the pass, as the plane sees it.
    const double rise = max(dot(down_, obstacle_course_.travel - other_course.travel), 0.0) +
                        length(other_course.turn - obstacle_course_.turn) * other.reach +
                        other_course.allowance;
    const double plane = -extent(body_, course_.place, down_) - gap_;
    const double highest = plane + graze * body_.width - rise;
    return extent(other, other_course.place, -down_, highest, highest) <= highest;
}

bool Floor::would_trip(const Manifold& contact) const {
    const Vec3 normal = vector_cast<double>(contact.normal);
    const double cosine = dot(normal, down_);
    return cosine < sqrt(1 - square(steep)) ||
           dot(normal - down_ * cosine, course_.travel - obstacle_course_.travel) >
               least_lift * body_.width;
}

}  // namespace rumple
