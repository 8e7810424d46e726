#include <algorithm>
#include <numbers>

#include "core/rotation.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

Vec3 times(const Vec3& a, const Vec3& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}

Quat rotation_of(const Vec3& degrees) {
    const Vec3 radians = degrees * (std::numbers::pi / 180);
    return rotation_about({0, 0, 1}, radians.z) * rotation_about({0, 1, 0}, radians.y) *
           rotation_about({1, 0, 0}, radians.x);
}

struct Mapping {
    Vec3 scale, pivot, translation;
    Quat rotation;

    [[nodiscard]] Vec3 operator()(const Vec3& point) const {
        return rotate(rotation, times(point - pivot, scale)) + pivot + translation;
    }
};

/// At every time, so that a collider never has to change from a shape into a mesh.
bool is_always_uniform(const Curve& scale) {
    if (!scale.formulas.empty()) return scale.formulas.size() == 1;
    const Vec3 first = scale.keys[0].value;
    return std::ranges::all_of(scale.keys, [&](const Curve::Key& key) {
        const Vec3& now = key.value;
        const Vec3 signs = times(now, first);
        return abs(now.x) == abs(now.y) && abs(now.x) == abs(now.z) && signs.x > 0 && signs.y > 0 &&
               signs.z > 0;
    });
}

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
    const Vec3 after = normalized(times(before, {1 / scale.x, 1 / scale.y, 1 / scale.z}));
    const Vec3 axis = cross(before, after);
    const Vec3 across = rotate(pose.orientation, {1, 0, 0});
    const Quat tilt = rotation_about(length(axis) > 1e-12 ? normalized(axis) : across,
                                     std::atan2(length(axis), dot(before, after)));
    return {mapping(pose.position), normalized(mapping.rotation * tilt * pose.orientation)};
}

Stream cook_transform(Cook& cook) {
    const Mapping mapping{cook.vector("scale"), cook.vector("pivot"), cook.vector("translate"),
                          rotation_of(cook.vector("rotate"))};
    const bool keeps_shapes = is_always_uniform(*cook.arguments.find<Curve>("scale"));
    std::vector<Object> objects = cook.input.objects();
    edit_meshes(objects, [&](Part& part, Mesh& mesh, std::size_t first_point) {
        for (Vec3& point : mesh.points) point = mapping(point);
        check_points(mesh.points, first_point);
        if (!keeps_shapes) part.exact.reset();
        if (part.exact) part.exact = map_solid(*part.exact, mapping);
    });
    for (Object& object : objects) {
        if (object.is_ground()) {
            Pose& pose = object.parts[0].exact->pose;
            pose = map_plane(pose, mapping);
        }
        if (auto& view = object.view) {
            *view = {mapping(view->eye), mapping(view->target), rotate(mapping.rotation, view->up),
                     view->field_of_view};
        }
    }
    return Stream(std::move(objects));
}

}  // namespace

NodeType transform_node() {
    return {
        .name = "transform",
        .help =
            "Scales, then rotates, then translates geometry, the ground or a camera. Exact shapes "
            "stay exact unless the scale differs by axis.",
        .parameters =
            {
                {.name = "scale",
                 .size = 3,
                 .one_for_all = true,
                 .initial = "1",
                 .keyed = true,
                 .help = "Along each axis. A negative one mirrors."},
                {.name = "rotate",
                 .size = 3,
                 .unit = "degrees",
                 .initial = "[0, 0, 0]",
                 .keyed = true,
                 .help = "About the fixed X, Y and Z axes, in that order."},
                position_parameter("translate", "[0, 0, 0]", "How far it moves."),
                position_parameter("pivot", "[0, 0, 0]",
                                   "The point that scaling and rotation leave in place."),
            },
        .cook = cook_transform,
    };
}

}  // namespace rumple::graph
