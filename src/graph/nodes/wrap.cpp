#include "geometry/wrap.h"

#include <algorithm>

#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// Beside the bodies that a simulation moves, its colliders and its water drive nothing.
std::vector<Part> driving_parts(const Stream& driver) {
    std::vector<Part> parts = surface_parts(driver.objects());
    const auto is_scenery = [](const Part& part) {
        return part.look.substance == Substance::prop || part.look.substance == Substance::water;
    };
    if (!std::ranges::all_of(parts, is_scenery)) std::erase_if(parts, is_scenery);
    return parts;
}

Stream cook_wrap(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    if (cook.inputs.size() != 2) {
        fail("{}: it takes two inputs, [detail, driver], and has {}; join several with a merge",
             arguments.place("in"), cook.inputs.size());
    }
    std::vector<Object> objects = cook.inputs[0].objects();
    const std::vector<Part> driver = driving_parts(cook.inputs[1]);
    const Wrap& wrap = cook.remember([&] {
        return arguments.about("in", [&] {
            const std::vector<Vec3> detail = joined_points(surface_parts(objects));
            if (detail.empty()) fail("the detail, which comes first, has no points");
            const JoinedTriangles joined = joined_triangles(driver);
            return Wrap(detail, joined_points(driver), joined.triangles, joined.weld_groups,
                        arguments.flag("smooth"));
        });
    });
    set_points(objects, wrap.follow(joined_points(driver)));
    for (Object& object : objects) {
        if (driver[0].look.substance == Substance::water) break;
        for (Part& part : object.parts) part.look.substance = driver[0].look.substance;
    }
    return Stream(std::move(objects));
}

}  // namespace

NodeType wrap_node() {
    return {
        .name = "wrap",
        .help =
            "Takes [detail, driver], and gives the detail moving with the driver's surface. It is "
            "bound at frame 0, before any preroll. Of a simulation, only the bodies that it moves "
            "drive.",
        .timing = Timing::before_preroll,
        .parameters = {flag_parameter("smooth", true,
                                      "Rounds off the driver's facets. If false, detail that lies "
                                      "on the driver's triangles stays on them.")},
        .cook = cook_wrap,
        .least = [](const Arguments&, std::span<const Amount> inputs, const Amount&) {
            return inputs[0];
        }};
}

}  // namespace rumple::graph
