#include "graph/simulation/drive.h"

#include <algorithm>

#include "graph/mapping.h"
#include "graph/parts.h"
#include "world/validation.h"

namespace rumple::graph {
namespace {

Vec3 middle_of_collider(const Object& collider) {
    if (collider.parts.size() == 1 && collider.parts[0].exact)
        return collider.parts[0].exact->pose.position;
    Bounds bounds;
    for (const Vec3& point : joined_points(collider.parts)) bounds.grow(point);
    return bounds.center();
}

}  // namespace

void Drive::send(const Object& now, const Pose& pose) {
    check_shape(now.name, {Shape::Kind::sphere, 1}, pose);
    if (!pivot_) {
        from_ = {pivot_.emplace(middle_of_collider(now))};
        to_points_ = from_points_;
    }
    to_ = {pose.position, normalized(pose.orientation)};
}

void Drive::send(const Object& now, std::span<const Vec3> points) {
    if (std::ranges::any_of(now.parts, [](const Part& part) { return part.exact.has_value(); }))
        fail("{}: it is an exact shape, which has no points to move; give it a center", now.name);
    check_count(now.name, "points", points.size(), count_points(now.parts));
    rumple::check_points(now.name, "points", points);
    pivot_.reset();
    from_points_ = joined_points(now.parts);
    to_points_.assign(points.begin(), points.end());
}

void Drive::apply(Object& input, double gone) {
    if (gone == 1) {
        from_ = to_;
        from_points_ = to_points_;
    }
    if (!to_points_.empty()) {
        std::vector<Vec3> points = from_points_;
        for (std::size_t k = 0; k < points.size(); ++k)
            points[k] += (to_points_[k] - points[k]) * gone;
        set_points({&input, 1}, points);
    }
    if (!pivot_) return;
    const Pose pose = from_ == to_ ? to_
                                   : Pose{lerp(from_.position, to_.position, gone),
                                          slerp(from_.orientation, to_.orientation, gone)};
    map_outlines(
        {&input, 1},
        {.pivot = *pivot_, .translation = pose.position - *pivot_, .rotation = pose.orientation});
}

}  // namespace rumple::graph
