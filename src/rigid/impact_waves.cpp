#include "rigid/impact_waves.h"

#include <algorithm>

namespace rumple {
namespace {

/// Of the width: a wave crosses a gap this small at once. It is about as far as contacts are sought
/// between bodies at rest.
constexpr double touching = 0.01;
/// Of sqrt(gravity * width): anything slower is resting contact, and is left to the solver.
constexpr double least_impact = 0.05;
/// In a pass. Losses can make them endless, and the solver then takes what is left.
constexpr int most_waves = 256;
constexpr int sweeps = 16;

Vec3 normal_of(const RigidContact& contact) {
    return vector_cast<double>(contact.manifold.normal);
}

/// From the centres of its two bodies.
std::array<Vec3, 2> arms_of(const RigidContact& contact) {
    const Vec3f& arm = contact.manifold.arms[0];
    return {vector_cast<double>(arm), vector_cast<double>(arm - contact.offset)};
}

/// m/s.
double closing_speed(const RigidScene& scene, const RigidContact& contact) {
    const auto [own, far] = arms_of(contact);
    const Twist other = is_body(contact.b) ? scene.bodies[contact.b].velocity
                                           : Twist{vector_cast<double>(contact.drive),
                                                   vector_cast<double>(contact.drive_spin)};
    return dot(normal_of(contact),
               at_arm(scene.bodies[contact.a].velocity, own).linear - at_arm(other, far).linear);
}

bool is_impact(const RigidPass& pass, const RigidContact& contact) {
    return closing_speed(pass.scene, contact) > least_impact * sqrt(pass.weight() * contact.width);
}

/// 1/kg: the speed that a unit impulse takes from the contact.
double mobility(const RigidScene& scene, const RigidContact& contact) {
    const auto of = [&](std::uint32_t body, const Vec3& arm) {
        if (!is_body(body)) return 0.0;
        const Vec3 normal = normal_of(contact);
        return dot(normal,
                   at_arm(scene.bodies[body].yielding().response({normal, {}}, arm), arm).linear);
    };
    const auto [own, far] = arms_of(contact);
    return of(contact.a, own) + of(contact.b, far);
}

void push_apart(RigidScene& scene, const RigidContact& contact, double impulse) {
    const auto push = [&](std::uint32_t index, const Vec3& arm, double amount) {
        if (!is_body(index)) return;
        RigidBody& body = scene.bodies[index];
        body.velocity =
            body.velocity + body.yielding().response({normal_of(contact) * amount, {}}, arm);
    };
    const auto [own, far] = arms_of(contact);
    push(contact.a, own, -impulse);
    push(contact.b, far, impulse);
}

}  // namespace

// The contacts that are closing, and only those, take their impulses together, which keeps a
// symmetric break symmetric (Smith, Kaufman, Vouga, Tamstorf and Grinspun, 2012).
bool ImpactWaves::run_wave(const RigidPass& pass, std::span<Point> points) {
    RigidScene& scene = pass.scene;
    std::vector<std::pair<Point*, double>> front;  // With their closing speeds before it.
    double restitution = 1;
    for (Point& point : points) {
        if (!is_impact(pass, *point.contact)) continue;
        front.emplace_back(&point, closing_speed(scene, *point.contact));
        point.impulse = 0;
        restitution = min(restitution, double{point.contact->restitution});
    }
    for (int sweep = 0; sweep < (front.size() > 1 ? sweeps : 1); ++sweep) {
        for (const auto& [point, speed] : front) {
            const RigidContact& contact = *point->contact;
            const double more =
                max(closing_speed(scene, contact) / mobility(scene, contact), -point->impulse);
            point->impulse += more;
            push_apart(scene, contact, more);
        }
    }
    // With s times these impulses, the energy changes by s^2 taken / 2 - s offered. It is least at
    // s = offered / taken, and 1 + e times that is the bounce, which so can never gain.
    double offered = 0, taken = 0;
    for (const auto& [point, speed] : front) {
        offered += point->impulse * speed;
        taken += point->impulse * (speed - closing_speed(scene, *point->contact));
    }
    if (!(taken > 0)) return false;
    const double scale = (1 + restitution) * offered / taken;
    for (const auto& [point, speed] : front)
        push_apart(scene, *point->contact, (scale - 1) * point->impulse);
    return true;
}

void ImpactWaves::strike_cluster(const RigidPass& pass, std::span<Point> points) {
    RigidScene& scene = pass.scene;
    double wait = HUGE_VAL;
    for (const Point& point : points) {
        if (is_impact(pass, *point.contact)) wait = min(wait, point.wait);
    }
    if (wait == HUGE_VAL) return;
    const auto later = std::ranges::stable_partition(points, [&](const Point& point) {
        const RigidContact& contact = *point.contact;
        return point.wait == 0 ||
               (point.wait - wait) * closing_speed(scene, contact) < touching * contact.width;
    });
    points = points.first(points.size() - later.size());
    // An impact with no third body to pass to is the solver's, which also gives it friction.
    if (std::ranges::count_if(points,
                              [](const Point& point) { return is_body(point.contact->b); }) < 2)
        return;

    std::vector<std::uint32_t> bodies;
    for (const Point& point : points) {
        bodies.push_back(point.contact->a);
        if (is_body(point.contact->b)) bodies.push_back(point.contact->b);
    }
    std::ranges::sort(bodies);
    bodies.erase(std::ranges::unique(bodies).begin(), bodies.end());
    for (const std::uint32_t body : bodies) struck_.push_back({body, scene.bodies[body], wait});
    int waves = 0;
    while (waves < most_waves && run_wave(pass, points)) ++waves;
}

void ImpactWaves::strike(const RigidPass& pass, std::span<const ContactLink> links) {
    const RigidScene& scene = pass.scene;
    points_.clear();
    for (const ContactLink& link : links) {
        if (!link.single || scene.paces[link.a].asleep || link.contact->restitution == 0) continue;
        const RigidContact& contact = *link.contact;
        const double gap = max(double{contact.manifold.separations[0]}, 0.0);
        const double speed = closing_speed(scene, contact);
        if (gap < speed * pass.duration && is_impact(pass, contact)) {
            points_.push_back({&contact, gap / speed});
        } else if (gap < touching * contact.width) {
            points_.push_back({&contact});
        }
    }
    if (points_.size() < 2) return;
    clusters_.reset(scene.bodies.size());
    for (const Point& point : points_) {
        if (is_body(point.contact->b)) clusters_.join(point.contact->a, point.contact->b);
    }
    for (Point& point : points_) point.cluster = clusters_.find(point.contact->a);
    std::ranges::stable_sort(points_, {}, &Point::cluster);
    for (auto first = points_.begin(); first != points_.end();) {
        const auto end =
            std::ranges::upper_bound(first, points_.end(), first->cluster, {}, &Point::cluster);
        strike_cluster(pass, {first, end});
        first = end;
    }
}

void ImpactWaves::restore_approach(const RigidPass& pass) {
    for (const auto& [body, before, wait] : struck_) {
        Vec3& position = pass.scene.bodies[body].pose.position;
        position = before.pose.position + before.velocity.linear * wait +
                   (position - before.pose.position) * (1 - wait / pass.duration);
    }
    struck_.clear();
}

}  // namespace rumple
