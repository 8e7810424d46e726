#include "graph/mapping.h"

#include "core/error.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// A mirror is a half turn and then a reflection through the centre, which leaves each shape as it
/// is.
PlacedShape map_solid(PlacedShape solid, const Mapping& mapping) {
    const Vec3& scale = mapping.scale;
    Quat half_turn;
    if (scale.x * scale.y < 0 || scale.x * scale.z < 0) {
        const auto is_axis = [](double a, double b) { return a * b > 0 ? 1.0 : 0.0; };
        half_turn = {is_axis(scale.y, scale.z), is_axis(scale.x, scale.z),
                     is_axis(scale.x, scale.y), 0};
    }
    const double factor = abs(scale.x);
    solid.shape.radius *= factor;
    solid.shape.height *= factor;
    solid.shape.size = solid.shape.size * factor;
    solid.pose = {mapping(solid.pose.position),
                  normalized(mapping.rotation * half_turn * solid.pose.orientation)};
    return solid;
}

/// A plane stays a plane under any scale: its normal is divided by it.
Pose map_plane(const Pose& pose, const Mapping& mapping) {
    const Vec3& scale = mapping.scale;
    if (scale.x * scale.y * scale.z == 0) fail("a scale of zero leaves the ground no upper side");
    const Vec3 up{0, 1, 0};
    const Vec3 before = rotate(pose.orientation, up);
    const Vec3 after = normalized(row_product(before, {1 / scale.x, 1 / scale.y, 1 / scale.z}));
    const Vec3 axis = cross(before, after);
    const Vec3 across = rotate(pose.orientation, {1, 0, 0});
    const Quat tilt = rotation_about(length(axis) > 1e-12 ? normalized(axis) : across,
                                     std::atan2(length(axis), dot(before, after)));
    return {mapping(pose.position), normalized(mapping.rotation * tilt * pose.orientation)};
}

}  // namespace

Vec3 Mapping::operator()(const Vec3& point) const {
    return rotate(rotation, row_product(point - pivot, scale)) + pivot + translation;
}

void map_outlines(std::span<Object> objects, const Mapping& mapping) {
    const Affine map = mapping.affine();
    for (Object& object : objects) {
        object.carried = map * object.carried;
        if (auto& view = object.view) {
            *view = {mapping(view->eye), mapping(view->target), rotate(mapping.rotation, view->up),
                     view->field_of_view};
        }
        if (object.is_ground()) {
            Pose& pose = object.parts[0].exact->pose;
            pose = map_plane(pose, mapping);
            continue;
        }
        for (Part& part : object.parts) {
            part.placing = map * part.placing;

            if (!mapping.keeps_shapes) part.exact.reset();
            if (part.exact) part.exact = map_solid(*part.exact, mapping);
        }
    }
}

void map_objects(std::span<Object> objects, const Mapping& mapping) {
    map_outlines(objects, mapping);
    std::size_t first_point = 0;
    for (const Object& object : objects) {
        for (const Part& part : object.parts) {
            check_points(part.mesh->points, first_point, part.placing);
            first_point += part.mesh->points.size();
        }
    }
}

}  // namespace rumple::graph
