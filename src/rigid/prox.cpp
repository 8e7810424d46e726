#include "rigid/prox.h"

#include "core/cancel.h"
#include "rigid/prox_operators.h"

namespace rumple {
namespace {

using Settings = ProxSettings;

constexpr int default_sweeps = 200;
/// Of sqrt(gravity * width): a sweep that changes no speed by this much ends a solve.
constexpr double negligible_speed = 1e-6;
// Of the width: the defaults of min_gap and max_gap.
constexpr double least_gap = 1e-3;
constexpr double greatest_gap = 1e-2;

Vec3 center_of(const Manifold& manifold, const std::array<float, 4>& weights, double total) {
    Vec3 sum;
    for (std::size_t k = 0; k < manifold.count; ++k)
        sum += vector_cast<double>(manifold.arms[k]) * (weights[k] / total);
    return sum;
}

/// m: how much of an overlap one time step undoes.
double gap_to_undo(const Settings& settings, double separation, double width) {
    return min(settings.max_gap.value_or(greatest_gap * width),
               -settings.gap_reduction * separation);
}

}  // namespace

// A contact remembers the sum of its friction, and the torque about the centre of its load. Shared
// out by load, they are near enough to start from.
void Prox::add_points(const RigidPass& pass, const RigidContact& contact) {
    const Manifold& manifold = contact.manifold;
    const Vec3 normal = vector_cast<double>(manifold.normal);
    const Vec3 direction = vector_cast<double>(contact.along);
    const Basis axes{direction, cross(normal, direction), normal};
    const double load = pass.def.prox.warm_start ? contact.load() : 0;
    const Vec3 center = load > 0 ? center_of(manifold, contact.loads, load) : Vec3{};
    double spread = square(contact.lever) + square(1e-3 * contact.width);
    for (std::size_t k = 0; k < manifold.count && load > 0; ++k) {
        spread += length_squared(cross(normal, vector_cast<double>(manifold.arms[k]) - center)) *
                  contact.loads[k] / load;
    }
    for (std::size_t k = 0; k < manifold.count; ++k) {
        const Vec3 arm = vector_cast<double>(manifold.arms[k]);
        points_.push_back(
            {bodies_.spot(contact, arm), axes,
             row_product(vector_cast<double>(contact.coefficients), {1, 1, contact.lever}),
             manifold.separations[k], contact.width});
        approaches_.push_back(dot(normal, bodies_.relative(points_.back().spot).linear));
        Impulse& impulse = impulses_.emplace_back();
        if (load <= 0) continue;
        const double turning = contact.twist / spread;
        const Vec3 force = along(
            axes, vector_cast<double>(contact.friction) + cross(normal, arm - center) * turning);
        impulse.normal = contact.loads[k] * pass.duration;
        impulse.friction =
            Vec3{force.x, force.y, square(contact.lever) * turning} * (impulse.normal / load);
    }
}

void Prox::remember(const RigidPass& pass, std::span<const ContactLink> links) const {
    std::size_t first = 0;
    for (const ContactLink& link : links) {
        if (pass.scene.paces[link.a].asleep) continue;
        RigidContact& contact = *link.contact;
        const std::size_t count = contact.manifold.count;
        for (std::size_t k = 0; k < count; ++k)
            contact.loads[k] =
                static_cast<float>(max(impulses_[first + k].normal, 0.0) / pass.duration);
        const Vec3 center = center_of(contact.manifold, contact.loads, contact.load() + 1e-30);
        Vec3 force;
        double torque = 0;
        for (const std::size_t end = first + count; first < end; ++first) {
            const Point& point = points_[first];
            const Vec3 own = impulses_[first].friction / pass.duration;
            const Vec3 sliding = point.axes * Vec3{own.x, own.y, 0};
            force += sliding;
            torque += own.z + dot(point.axes.z, cross(point.spot.arm_a - center, sliding));
        }
        contact.friction = vector_cast<float>(force);
        contact.twist = static_cast<float>(torque);
    }
}

void Prox::set_targets(const RigidPass& pass, std::span<const ContactLink> links) {
    const Settings& settings = pass.def.prox;
    std::size_t index = 0;
    for (const ContactLink& link : links) {
        if (pass.scene.paces[link.a].asleep) continue;
        for (const std::size_t end = index + link.contact->manifold.count; index < end; ++index) {
            Point& point = points_[index];
            const double free = dot(point.axes.z, bodies_.relative(point.spot).linear);
            point.target = least_speed(pass, point.separation, approaches_[index], free,
                                       settings.bounce ? link.contact->restitution : 0);
            if (settings.pre_stabilization && approaches_[index] <= 0 &&
                -point.separation >= settings.min_gap.value_or(least_gap * point.width)) {
                point.target +=
                    gap_to_undo(settings, point.separation, point.width) / pass.duration;
            }
        }
    }
}

void Prox::choose_r(const Settings& settings) {
    // Under Jacobi, the points on a body all answer the same error, so each takes its share.
    std::vector<double> sharing(bodies_.velocities.size(), 0.0);
    for (const Point& point : points_) {
        ++sharing[point.spot.a];
        ++sharing[point.spot.b];
    }
    sharing.back() = 0;
    double greatest = 0;
    for (Point& point : points_) {
        const double share = settings.solver == Settings::Solver::jacobi
                                 ? max(sharing[point.spot.a], sharing[point.spot.b])
                                 : 1;
        const auto rows = [&](const Twist& push) {
            const Twist response = bodies_.response(point.spot, push * share);
            return Vec3{dot(point.axes.x, response.linear), dot(point.axes.y, response.linear),
                        dot(point.axes.z, response.angular)};
        };
        const Vec3 s = rows({point.axes.x, {}}), t = rows({point.axes.y, {}}),
                   spin = rows({{}, point.axes.z});
        point.normal_mobility =
            share * dot(point.axes.z, bodies_.response(point.spot, {point.axes.z, {}}).linear);
        point.mobility = {s.x, t.y, spin.z};
        point.block = inverse(Symmetric<double>{point.mobility, {t.z, s.z, s.y}}, 1e-14);
        greatest = std::max({greatest, point.normal_mobility, s.x, t.y, spin.z});
    }
    if (settings.r_factor != Settings::RFactor::global) return;
    for (Point& point : points_) {
        point.normal_mobility = greatest;
        point.mobility = {greatest, greatest, greatest};
    }
}

void Prox::apply(const Point& point, const Impulse& impulse) {
    bodies_.apply(point.spot,
                  {point.axes * Vec3{impulse.friction.x, impulse.friction.y, impulse.normal},
                   point.axes.z * impulse.friction.z});
}

Prox::Impulse Prox::next_impulse(const Settings& settings, std::size_t index, double scale) const {
    const Point& point = points_[index];
    const Impulse& last = impulses_[index];
    const Twist relative = bodies_.relative(point.spot);
    const Vec3 speed = along(point.axes, relative.linear);
    // A point that is open neither pulls nor grips, whatever the operator.
    const bool open = point.separation > least_gap * point.width;
    const double trial = last.normal - scale * (speed.z - point.target) / point.normal_mobility;
    Impulse next{prox_normal(settings.normal, open ? max(trial, 0.0) : trial)};
    const double load = settings.solver == Settings::Solver::jacobi ? last.normal : next.normal;
    if (load <= 0 && (open || settings.friction != Settings::Friction::infinity)) return next;

    const Vec3 slip = Vec3{speed.x, speed.y, dot(point.axes.z, relative.angular)} * scale;
    const auto project = [&](const Vec3& friction) {
        return prox_friction(settings.friction, friction, point.coefficients, load, point.mobility);
    };
    if (settings.r_factor == Settings::RFactor::blocked) {
        // The block is exact if the point sticks. If it slides, it would not oppose the slip.
        next.friction = last.friction - point.block * slip;
        if (project(next.friction) == next.friction) return next;
    }
    next.friction =
        project(last.friction - Vec3{slip.x / point.mobility.x, slip.y / point.mobility.y,
                                     slip.z / point.mobility.z});
    return next;
}

Prox::Change Prox::sweep(const RigidPass& pass, const Settings& settings, double scale) {
    const bool jacobi = settings.solver == Settings::Solver::jacobi;
    for (std::size_t k = 0; jacobi && k < points_.size(); ++k)
        impulses_[k] = next_impulse(settings, k, scale);
    const double negligible = square(negligible_speed * scale) * pass.weight();
    Change most;
    for (std::size_t k = 0; k < points_.size(); ++k) {
        if (!jacobi) impulses_[k] = next_impulse(settings, k, scale);
        const Impulse change{impulses_[k].normal - kept_impulses_[k].normal,
                             impulses_[k].friction - kept_impulses_[k].friction};
        const Vec3 sizes = magnitudes(change.friction);
        const double size = std::max({abs(change.normal), sizes.x, sizes.y, sizes.z});
        if (size == 0) continue;
        const Point& point = points_[k];
        apply(point, change);
        most = {max(most.impulse, size),
                max(most.excess, square(size * point.normal_mobility) - negligible * point.width)};
    }
    return most;
}

void Prox::iterate(const RigidPass& pass, const Settings& settings, bool with_joints,
                   std::vector<ProxSweep>& sweeps) {
    int most = settings.max_iterations > 0 ? settings.max_iterations : pass.def.iterations;
    if (most == 0) most = default_sweeps;
    const double shrink = settings.r_factor == Settings::RFactor::global ? 0.5 : 0.9;
    double scale = 1;
    double last = HUGE_VAL;
    double last_of_contacts = HUGE_VAL;
    sweeps.clear();
    while (std::ssize(sweeps) < most && (!points_.empty() || !pass.scene.joints.empty())) {
        check_cancelled();
        const Joint::Change joints = with_joints ? bodies_.solve_joints(pass) : Joint::Change{};
        kept_impulses_ = impulses_;
        kept_velocities_ = bodies_.velocities;
        const Change contacts = sweep(pass, settings, scale);
        const double change = max(contacts.impulse, joints.impulse);
        const bool diverged =
            contacts.impulse > max(last_of_contacts, joints.impulse) && contacts.excess > 0;
        sweeps.push_back({change, scale, diverged});
        if (diverged) {
            impulses_.swap(kept_impulses_);
            bodies_.velocities.swap(kept_velocities_);
            scale *= shrink;
            continue;
        }
        const bool settled =
            contacts.excess <= 0 && joints.speed < negligible_speed * pass.weight() * pass.duration;
        if (change == 0 ||
            (settings.absolute_tolerance ? change < *settings.absolute_tolerance : settled))
            break;
        if (abs(change - last) < settings.relative_tolerance * last) break;
        last = change;
        last_of_contacts = max(contacts.impulse, joints.impulse);
    }
}

void Prox::solve(const RigidPass& pass, std::span<const ContactLink> links,
                 std::vector<ProxSweep>& sweeps) {
    const Settings& settings = pass.def.prox;
    bodies_.gather(pass.scene);
    points_.clear();
    impulses_.clear();
    approaches_.clear();
    for (const ContactLink& link : links) {
        if (!pass.scene.paces[link.a].asleep) add_points(pass, *link.contact);
    }
    // Damping is implicit, so that it cannot turn a light body round.
    for (std::size_t k = 0; k < pass.scene.bodies.size(); ++k) {
        const RigidBody& body = pass.scene.bodies[k];
        Twist& velocity = bodies_.velocities[k];
        const Vec3 own = rotate(inverse(body.pose.orientation), velocity.angular);
        const double braking = settings.angular_damping * pass.duration;
        velocity.linear =
            velocity.linear / (1 + settings.linear_damping * pass.duration / body.mass);
        velocity.angular -= rotate(body.pose.orientation, Vec3{own.x / (braking + body.moments.x),
                                                               own.y / (braking + body.moments.y),
                                                               own.z / (braking + body.moments.z)} *
                                                              braking);
    }
    bodies_.accelerate(pass);
    set_targets(pass, links);
    choose_r(settings);
    bodies_.begin_joints(pass, settings.warm_start);
    for (std::size_t k = 0; k < points_.size(); ++k) apply(points_[k], impulses_[k]);
    iterate(pass, settings, true, sweeps);
    remember(pass, links);
    bodies_.scatter(pass.scene);
}

void Prox::stabilize(const RigidPass& pass, double duration) {
    Settings settings = pass.def.prox;
    if (!settings.post_stabilization) return;
    settings.friction = Settings::Friction::origin;
    settings.absolute_tolerance.reset();
    bool overlaps = false;
    for (Point& point : points_) {
        const double left =
            point.separation + duration * dot(point.axes.z, bodies_.relative(point.spot).linear);
        const double slack = 0.01 * least_gap * point.width;
        point.target =
            (left < -slack ? gap_to_undo(settings, left + slack, point.width) : -left - slack) /
            pass.duration;
        point.spot.drive = {};
        overlaps |= left < -2 * slack;
    }
    if (!overlaps) return;
    std::ranges::fill(bodies_.velocities, Twist{});
    std::ranges::fill(impulses_, Impulse{});
    iterate(pass, settings, false, unreported_);
    for (std::size_t k = 0; k < pass.scene.bodies.size(); ++k) {
        Pose& pose = pass.scene.bodies[k].pose;
        pose = Motion{pose, bodies_.velocities[k]}.after(pass.duration);
    }
}

}  // namespace rumple
