#include "collision/moving_shape.h"
#include "collision/ccd.h"
#include "core/rotation.h"

namespace rumple {
namespace {

/// What goes less than this part of its reach in a pass does not slide far enough to turn.
constexpr double least_slide = 0.01;
/// A normal that turns by more than this in half a pass is going round a corner, and not a curve.
constexpr double least_chord_cosine = 0.98;

}  // namespace

MovingShape::Frame::Frame(const State& state)
    : shape(state.shape),
      position(state.pose.position),
      axes{rotate(state.pose.orientation, {1, 0, 0}), rotate(state.pose.orientation, {0, 1, 0}),
           rotate(state.pose.orientation, {0, 0, 1})} {}

inline Vec3 MovingShape::Frame::to_local(const Vec3& point) const {
    const Vec3 away = point - position;
    return {dot(axes[0], away), dot(axes[1], away), dot(axes[2], away)};
}

inline Vec3 MovingShape::Frame::turn(const Vec3& local) const {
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
      growth_(start.shape == end.shape ? Vec3{1, 1, 1} : growth_between(start.shape, end.shape)),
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
    if (is_ground()) ground_plane_ = plane_facing({});
}

/// Friction carries cloth along the chord of a surface point's path. But the chord of a spinning
/// ball dips inside it, so the push along the normal comes from the point's velocity instead.
Vec3 MovingShape::surface_motion(const Vec3& surface, const Vec3& normal, double growth) const {
    const Vec3 arm = start_.turn(surface);
    const Vec3 chord = end_.turn(surface) - arm;
    return end_.position - start_.position + chord +
           normal * (dot(normal, cross(turn_, arm) - chord) + growth);
}

inline Vec3 MovingShape::start_as_seen(const Vec3& point) const {
    return row_product(start_.to_local(point), growth_);
}

inline MovingShape::Path MovingShape::path_of(const ShapePair& pair, const Particles& particles,
                                              std::span<const Float4> motion) const {
    Path path;
    path.count = pair.count;
    for (std::size_t k = 0; k < pair.count; ++k) {
        const Vec3 start = particles.start(pair.points[k]);
        const Float4& moved = motion[pair.points[k]];
        const Vec3 from = start_as_seen(start);
        path.from[k] = from;
        path.by[k] = end_.to_local(start + vector_cast<double>(moved.xyz())) - from;
        path.reach = max(path.reach, double{moved.w});
    }
    return path;
}

std::optional<ShapeDistance> MovingShape::nearest_at(const Path& path, double time) const {
    std::array<Vec3, 3> corners;
    for (std::size_t k = 0; k < path.count; ++k) corners[k] = path.from[k] + path.by[k] * time;
    return distance_to(end_.shape, std::span(corners).first(path.count));
}

/// Between points that lie on a ball of radius R, and within a circle of radius r, a primitive dips
/// by r^2 / (2 R). Where that is small, it needs no contact of its own.
bool MovingShape::corners_suffice(const ShapePair& pair, const Surfaces& surfaces,
                                  const Particles& particles) const {
    if (pair.count == 1 || !is_round(end_.shape)) return false;
    const auto [a, b, c] = pair.points;
    const Vec3f first = (particles.anchor[b] - particles.anchor[a]).xyz();
    float circle = length_squared(first) / 4;
    if (pair.count == 3) {
        const Vec3f second = (particles.anchor[c] - particles.anchor[a]).xyz();
        const Vec3f sides{length_squared(first), length_squared(second),
                          length_squared(second - first)};
        circle =
            min(sides.x * sides.y * sides.z / (4 * length_squared(cross(first, second)) + 1e-36F),
                max(sides.x, max(sides.y, sides.z)) / 3);
    }
    const Skin& skin = surfaces.skins[a];
    return circle < 2 * end_.shape.radius * tolerated_overlap * (skin.radius - skin.thinning);
}

/// When the primitive first comes within about `gap`, by conservative advancement as in sweep.cpp.
std::optional<MovingShape::Approach> MovingShape::approach(const Path& path, double gap,
                                                           int most_jumps) const {
    double time = 0;
    for (int jump = 1;; ++jump) {
        const std::optional<ShapeDistance> nearest = nearest_at(path, time);
        if (!nearest) return std::nullopt;
        if (nearest->distance < gap || jump == most_jumps) return Approach{*nearest, time};
        const double plane = dot(nearest->normal, support(end_.shape, nearest->normal)) + 0.9 * gap;
        double safe = HUGE_VAL;
        for (std::size_t k = 0; k < path.count; ++k) {
            const double closing = -dot(nearest->normal, path.by[k]);
            const double room = dot(nearest->normal, path.from[k] + path.by[k] * time) - plane;
            if (closing > 0) safe = min(safe, max(room, 0.0) / closing);
        }
        time += safe;
        if (time >= 1) return std::nullopt;
    }
}

/// A corner can slide in under a triangle from its border, and so be missed by `approach`. These
/// are the shape's tips toward the triangle at either end of the pass, and their mirror images.
std::optional<MovingShape::Approach> MovingShape::corner_approach(const Path& path,
                                                                  double gap) const {
    std::optional<Approach> first;
    for (const double time : {0.0, 1.0}) {
        const auto corner = [&](int k) { return path.from[k] + path.by[k] * time; };
        const Vec3 tip =
            support(end_.shape, normalized(cross(corner(1) - corner(0), corner(2) - corner(0))));
        for (unsigned mirror = 0; mirror < 8; ++mirror) {
            const auto sign = [&](unsigned axis) { return (mirror >> axis & 1U) != 0 ? -1 : 1; };
            const auto hit = ccd(PairKind::point_triangle,
                                 {Vec3{tip.x * sign(0), tip.y * sign(1), tip.z * sign(2)},
                                  path.from[0], path.from[1], path.from[2]},
                                 {Vec3{}, path.by[0], path.by[1], path.by[2]}, gap);
            if (!hit || hit->time == 0 || (first && first->time < hit->time)) continue;
            first = {{gap, -hit->normal, {-hit->weights[1], -hit->weights[2], -hit->weights[3]}},
                     hit->time};
        }
        if (end_.shape.kind == Shape::Kind::box) break;  // Those were all of its corners.
    }
    return first;
}

std::optional<Candidate> MovingShape::make_candidate(const ShapePair& pair, const Path& path,
                                                     const Approach& approach,
                                                     const Surfaces& surfaces,
                                                     const Particles& particles) const {
    const ShapeDistance& nearest = approach.nearest;
    Candidate candidate;
    Contact& contact = candidate.contact;
    Vec3 start;
    Vec3 surface = nearest.normal * -nearest.distance;
    float friction = 0;
    for (std::size_t k = 0; k < pair.count; ++k) {
        const Skin& skin = surfaces.skins[pair.points[k]];
        const auto weight = static_cast<float>(nearest.weights[k]);
        add_point(candidate, particles, pair.points[k], weight);
        contact.offset += weight * (skin.radius - skin.thinning);
        friction += weight * skin.friction;
        start += path.from[k] * nearest.weights[k];
        surface += (path.from[k] + path.by[k] * approach.time) * nearest.weights[k];
    }
    if (!can_yield(contact.jacobian, particles) && !surfaces.is_rigid(body_)) return std::nullopt;
    start = {start.x / growth_.x, start.y / growth_.y, start.z / growth_.z};
    const Vec3 normal = start_.turn(nearest.normal);
    if (!still_) {
        // The tangent plane moves out as far as the shape's farthest point along the normal does.
        const double growth = dot(nearest.normal, support(end_.shape, nearest.normal) -
                                                      support(start_.shape, nearest.normal));
        surface -= nearest.normal * growth;
        contact.jacobian.drive =
            to_float4(vector_cast<float>(surface_motion(surface, normal, growth)));
    }
    contact.normal = vector_cast<float>(normal);
    contact.friction = pair_friction(friction, friction_);
    contact.key = key_of(pair);
    candidate.distance = static_cast<float>(dot(nearest.normal, start - surface));
    candidate.other_body = body_;
    candidate.with_ground = is_ground();
    return candidate;
}

MovingPlane MovingShape::plane_facing(const Vec3f& place) const {
    const Vec3 normal = distance_to(end_.shape, start_.to_local(vector_cast<double>(place))).normal;
    const double extent = dot(normal, support(end_.shape, normal));
    const auto seen_from = [&](const Frame& frame) {
        const Vec3 turned = frame.turn(normal);
        return to_float4(vector_cast<float>(turned),
                         static_cast<float>(dot(turned, frame.position) + extent));
    };
    const Float4 first = seen_from(start_);
    return {first, still_ ? first : seen_from(end_)};
}

bool MovingShape::is_near(ShapePair& pair, const Forecast& forecast) const {
    Float4 sum;
    float reach = 0;
    for (const std::uint32_t point : pair.used()) {
        sum += forecast.particles.anchor[point];
        reach = max(reach, forecast.motion[point].w);
    }
    pair.plane =
        is_ground() ? ground_plane_ : plane_facing(sum.xyz() / static_cast<float>(pair.count));
    return pair.clearance(forecast.particles, forecast.motion) < reach;
}

/// Whether an edge beside the primitive is nearer, on another side of the shape. That edge then
/// leads it round the corner, and its own plane would only trip a box that slides on cloth.
bool MovingShape::is_screened(const ShapePair& pair, const Path& path, const Vec3& normal,
                              const Surfaces& surfaces, const Particles& particles) const {
    if (pair.count == 3 || is_ground() || is_round(end_.shape)) return false;
    std::optional<ShapeDistance> own;
    for (std::size_t k = 0; k < pair.count; ++k) {
        for (const std::uint32_t other : surfaces.neighbours[pair.points[k]]) {
            const std::array ends{path.from[k], start_as_seen(particles.start(other))};
            if (dot(normal, ends[1] - ends[0]) > -0.05 * length(ends[1] - ends[0])) continue;
            if (!own) own = nearest_at(path, 0);
            const std::optional<ShapeDistance> beside = distance_to(end_.shape, ends);
            if (!own || !beside || beside->distance >= own->distance) continue;
            const Vec3 turn = beside->normal - normal;
            if ((end_.shape.kind == Shape::Kind::box ? length(turn) : abs(turn.y)) > 0.06)
                return true;
        }
    }
    return false;
}

// The normal is taken where the primitive first comes within reach. Taken at the start, its plane
// would stop cloth that is only flying past a corner.
std::optional<Candidate> MovingShape::candidate(const ShapePair& pair, const Surfaces& surfaces,
                                                const Forecast& forecast, bool pushing) const {
    if (corners_suffice(pair, surfaces, forecast.particles)) return std::nullopt;
    const Path path = path_of(pair, forecast.particles, forecast.motion);
    const std::optional<Approach> first = approach(path, path.reach, 16);
    if (!first || first->nearest.at_end) {
        const auto rim = pushing
                             ? distance_at_rim(end_.shape, std::span(path.from).first(path.count))
                             : std::nullopt;
        return rim ? make_candidate(pair, path, {*rim, 0}, surfaces, forecast.particles)
                   : std::nullopt;
    }
    if (!pushing && is_screened(pair, path, first->nearest.normal, surfaces, forecast.particles))
        return std::nullopt;
    std::optional<Candidate> found =
        make_candidate(pair, path, *first, surfaces, forecast.particles);
    if (!found || !pushing || first->time > 0 || is_ground() ||
        length_squared(path.by[0]) < square(least_slide * path.reach))
        return found;

    // What slides round a curve along the first tangent is braked by speed * pass / radius of its
    // load. Along the chord, whose normal is the one halfway, it is not.
    const std::optional<ShapeDistance> halfway = nearest_at(path, 0.5);
    if (!halfway || halfway->at_end ||
        dot(halfway->normal, first->nearest.normal) < least_chord_cosine)
        return found;
    std::optional<Candidate> chord =
        make_candidate(pair, path, {*halfway, 0.5}, surfaces, forecast.particles);
    if (!chord) return found;
    chord->distance = found->distance;
    return chord;
}

double MovingShape::final_distance(const ShapePair& pair, const Particles& particles) const {
    const std::optional<ShapeDistance> nearest =
        nearest_at(path_of(pair, particles, particles.shift), 1);
    return nearest ? nearest->distance : HUGE_VAL;
}

std::optional<Candidate> MovingShape::impact(const ShapePair& pair, const Surfaces& surfaces,
                                             const Particles& particles, double gap) const {
    const Path path = path_of(pair, particles, particles.shift);
    const std::optional<ShapeDistance> start = nearest_at(path, 0);
    std::optional<Approach> hit;
    if (start && start->distance <= 1e-9) {
        // It may not sink much deeper, though.
        const std::optional<ShapeDistance> end = nearest_at(path, 1);
        if (end && end->distance < start->distance - gap / 2) hit = {*start, 0};
    } else {
        if (start) gap = min(gap, start->distance / 2);
        // An edge that rocks on a corner advances in many short jumps, and a stop would hide a
        // later hit.
        hit = approach(path, gap, 4096);
        if (!hit && pair.count == 3) hit = corner_approach(path, gap);
    }
    return hit ? make_candidate(pair, path, *hit, surfaces, particles) : std::nullopt;
}

}  // namespace rumple
