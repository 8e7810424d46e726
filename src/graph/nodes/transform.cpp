#include <algorithm>
#include <numbers>

#include "graph/common_parameters.h"
#include "graph/device_chain.h"

namespace rumple::graph {
namespace {

Quat rotation_of(const Vec3& degrees) {
    const Vec3 radians = degrees * (std::numbers::pi / 180);
    return rotation_about({0, 0, 1}, radians.z) * rotation_about({0, 1, 0}, radians.y) *
           rotation_about({1, 0, 0}, radians.x);
}

/// At every time, so that a collider never has to change from a shape into a mesh.
bool is_always_uniform(const Curve& scale) {
    if (!scale.formulas.empty()) return scale.formulas.size() == 1;
    // A key of zero has no signs, and so goes with any others.
    const Vec3 largest = std::ranges::max(scale.keys, {}, [](const Curve::Key& key) {
                             return abs(key.value.x);
                         }).value;
    return std::ranges::all_of(scale.keys, [&](const Curve::Key& key) {
        const Vec3& now = key.value;
        const Vec3 signs = row_product(now, largest);
        return largest.x != 0 && abs(now.x) == abs(now.y) && abs(now.x) == abs(now.z) &&
               signs.x >= 0 && signs.y >= 0 && signs.z >= 0;
    });
}

Stream cook_transform(Cook& cook) {
    const Mapping mapping{cook.vector("scale"), cook.vector("pivot"), cook.vector("translate"),
                          rotation_of(cook.vector("rotate")),
                          is_always_uniform(*cook.arguments.find<Curve>("scale"))};
    if (auto mapped = map_on_device(cook, mapping)) return *mapped;
    std::vector<Object> objects = cook.input.objects();
    map_objects(objects, mapping);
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
