#include "collision/shape_distance.h"
#include "collision/touches.h"
#include "core/rotation.h"

namespace rumple {

MovingShape::Frame::Frame(const State& state)
    : shape(state.shape),
      position(state.pose.position),
      axes{rotate(state.pose.orientation, {1, 0, 0}), rotate(state.pose.orientation, {0, 1, 0}),
           rotate(state.pose.orientation, {0, 0, 1})} {}

Vec3 MovingShape::Frame::to_local(const Vec3& point) const {
    const Vec3 away = point - position;
    return {dot(axes[0], away), dot(axes[1], away), dot(axes[2], away)};
}

Vec3 MovingShape::Frame::turn(const Vec3& local) const {
    return axes[0] * local.x + axes[1] * local.y + axes[2] * local.z;
}

Bounds MovingShape::Frame::bounds() const {
    constexpr double far = 1e30;
    if (shape.kind == Shape::Kind::ground) {
        return {{-far, -far, -far}, {far, axes[1] == Vec3{0, 1, 0} ? position.y : far, far}};
    }
    const auto extent = [&](const Vec3& direction) {
        return dot(direction, support(shape, direction));
    };
    const Vec3 half{extent({axes[0].x, axes[1].x, axes[2].x}),
                    extent({axes[0].y, axes[1].y, axes[2].y}),
                    extent({axes[0].z, axes[1].z, axes[2].z})};
    return {position - half, position + half};
}

MovingShape::MovingShape(const State& start, const State& end, float friction, std::uint32_t body)
    : start_(start),
      end_(end),
      still_(start.shape == end.shape && start.pose == end.pose),
      friction_(friction),
      body_(body) {
    const Quat turn = end.pose.orientation * inverse(start.pose.orientation);
    const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * std::copysign(1.0, turn.w);
    turn_ = normalized(axis) * (2 * std::atan2(length(axis), abs(turn.w)));
    const Bounds first = start_.bounds();
    const Bounds last = end_.bounds();
    box_ = {vector_cast<float>(first.low), vector_cast<float>(first.high),
            vector_cast<float>(last.low), vector_cast<float>(last.high)};
}

/// Friction carries cloth along the chord of a surface point's path. But the chord of a spinning
/// ball dips inside it, so the push along the normal comes from the point's velocity instead.
Vec3 MovingShape::surface_motion(const Vec3& surface, const Vec3& normal) const {
    const Vec3 arm = start_.turn(surface);
    const Vec3 chord = end_.turn(surface) - arm;
    const double growth =
        -distance_to(end_.shape, surface).distance + distance_to(start_.shape, surface).distance;
    return end_.position - start_.position + chord +
           normal * (dot(normal, cross(turn_, arm) - chord) + growth);
}

std::optional<Touch> MovingShape::touch(const Surfaces& surfaces, const Forecast& forecast,
                                        std::span<const std::uint32_t> points,
                                        std::uint32_t id) const {
    const Particles& particles = forecast.particles;
    std::array<Vec3, 3> from;
    std::array<Vec3, 3> path;
    double reach = 0;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const Vec3 start = particles.start(points[k]);
        const Record& motion = forecast.motion[points[k]];
        from[k] = start_.to_local(start);
        path[k] = end_.to_local(start + vector_cast<double>(motion.xyz())) - from[k];
        reach = max(reach, double{motion.w});
    }
    const auto blend = [&](const std::array<Vec3, 3>& values,
                           const std::array<double, 3>& weights) {
        return values[0] * weights[0] + values[1] * weights[1] + values[2] * weights[2];
    };

    // The normal is taken where the primitive first comes within reach. Taken at the start, its
    // plane would stop cloth that is only flying past a corner.
    const Shape& shape = still_ ? start_.shape : end_.shape;
    std::optional<ShapeDistance> nearest;
    double time = 0;
    for (int jump = 0; jump < 4; ++jump) {
        const std::array now{from[0] + path[0] * time, from[1] + path[1] * time,
                             from[2] + path[2] * time};
        nearest = distance_to(shape, std::span(now).first(points.size()));
        if (!nearest) return std::nullopt;
        if (nearest->distance < 1.1 * reach) break;
        const double closing = -dot(nearest->normal, blend(path, nearest->weights));
        if (closing * (1 - time) <= nearest->distance - reach) return std::nullopt;
        time += (nearest->distance - reach) / closing;
    }

    const Vec3 local = blend(from, nearest->weights);
    Vec3 surface =
        local + blend(path, nearest->weights) * time - nearest->normal * nearest->distance;
    if (!(shape == start_.shape)) {
        surface -= nearest->normal * distance_to(start_.shape, surface).distance;
    }
    Touch touch;
    Contact& contact = touch.contact;
    const Vec3 normal = start_.turn(nearest->normal);
    float friction = 0;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const Skin& skin = surfaces.skins[points[k]];
        const auto weight = static_cast<float>(nearest->weights[k]);
        contact.link.add(points[k], weight);
        contact.offset += weight * (skin.radius - skin.thinning);
        friction += weight * skin.friction;
    }
    if (!can_yield(contact.link, particles)) return std::nullopt;
    if (!still_)
        contact.link.drive = to_record(vector_cast<float>(surface_motion(surface, normal)));
    contact.normal = vector_cast<float>(normal);
    contact.friction = pair_friction(friction, friction_);
    contact.key = contact_key(2 + points.size(), id, body_);
    touch.distance = static_cast<float>(dot(nearest->normal, local - surface));
    touch.other_body = body_;
    touch.with_ground = is_ground();
    return touch;
}

}  // namespace rumple
