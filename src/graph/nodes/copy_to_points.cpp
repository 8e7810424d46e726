#include <algorithm>

#include "graph/device_chain.h"
#include "graph/parts.h"
#include "graph/shared_points.h"

namespace rumple::graph {
namespace {

std::vector<double> attribute_or(std::span<const Part> parts, std::string_view name,
                                 double missing) {
    if (has_attribute(parts, name)) return joined_attribute(parts, "attribute", name, missing);
    return std::vector(count_points(parts), missing);
}

std::vector<Mapping> mappings_of(std::span<const Part> targets) {
    const std::vector<double> scales = attribute_or(targets, "pscale", 1),
                              more = attribute_or(targets, "scale", 1);
    const std::array stretches{attribute_or(targets, "scale_x", 1),
                               attribute_or(targets, "scale_y", 1),
                               attribute_or(targets, "scale_z", 1)};
    const bool is_uniform =
        std::ranges::none_of(std::array{"scale_x", "scale_y", "scale_z"},
                             [&](const char* name) { return has_attribute(targets, name); });
    const std::array turns{
        attribute_or(targets, "orient_x", 0), attribute_or(targets, "orient_y", 0),
        attribute_or(targets, "orient_z", 0), attribute_or(targets, "orient_w", 1)};
    std::vector<Mapping> mappings;
    for (const Vec3& point : joined_points(targets)) {
        const std::size_t k = mappings.size();
        const Quat turn = normalized(Quat{turns[0][k], turns[1][k], turns[2][k], turns[3][k]});
        if (!std::isfinite(turn.w))
            fail("the orient attributes of point {} are all zero; give a quaternion", k);
        mappings.push_back(
            {Vec3{stretches[0][k], stretches[1][k], stretches[2][k]} * (scales[k] * more[k]),
             {},
             point,
             turn,
             is_uniform});
    }
    return mappings;
}

Stream cook_copy_to_points(Cook& cook) {
    if (cook.inputs.size() != 2) {
        fail("it takes two inputs, not {}; give \"in\": [what to copy, the points]",
             cook.inputs.size());
    }
    const Stream &originals = cook.inputs[0], &targets = cook.inputs[1];
    refuse_tears(targets.outline());
    const auto copies = static_cast<double>(targets.point_count());
    check_shared_point_count(copies * static_cast<double>(originals.point_count()));
    check_part_count(copies * static_cast<double>(surface_parts(originals.outline()).size()));
    std::vector<Mapping> mappings = mappings_of(surface_parts(targets.outline()));
    if (auto copied = copy_on_device(cook, originals, targets, mappings)) return *copied;
    if (targets.resident()) mappings = mappings_of(surface_parts(targets.objects()));

    std::vector<Object> objects, surfaces;
    for (const Object& object : originals.objects())
        (object.has_surface() ? surfaces : objects).push_back(object);
    for (const Mapping& mapping : mappings) {
        objects.insert(objects.end(), surfaces.begin(), surfaces.end());
        map_objects(std::span(objects).last(surfaces.size()), mapping);
    }
    return Stream(std::move(objects));
}

}  // namespace

NodeType copy_to_points_node() {
    return {
        .name = "copy_to_points",
        .help =
            "A copy of its first input at each point of its second. The points' attributes "
            "`pscale` and `scale` both scale a copy; `scale_x`, `scale_y` and `scale_z` stretch "
            "it; and `orient_x`, `orient_y`, `orient_z` and `orient_w`, a quaternion, turn it. "
            "Copies are never welded, so each is a rigid body of its own.",
        .cook = cook_copy_to_points,
        .least =
            [](const Arguments&, std::span<const Amount> inputs, const Amount&) {
                const double copies = inputs.size() == 2 ? inputs[1].points : 0;
                return Amount{inputs[0].points * copies, inputs[0].faces * copies,
                              inputs[0].meshes * copies};
            },
    };
}

}  // namespace rumple::graph
