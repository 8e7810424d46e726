#include "graph/common_parameters.h"
#include "graph/cook.h"

namespace rumple::graph {
namespace {

Stream cook_camera(Cook& cook) {
    View view{cook.vector("position"), cook.vector("target"), normalized(cook.vector("up")),
              cook.number("fov")};
    if (view.eye == view.target) {
        fail("its position and its target are the same point at {:g} s; move one", cook.time());
    }
    const Vec3 forward = normalized(view.target - view.eye);
    // Straight down or up, the picture has no top of its own: put -Z, or else +Y, there.
    if (length(cross(forward, view.up)) < 1e-9) {
        view.up = abs(forward.y) > 0.5 ? Vec3{0, 0, -1} : Vec3{0, 1, 0};
    }
    return stream_of(Object{.name = cook.arguments.node_name(), .view = view});
}

}  // namespace

NodeType camera_node() {
    return {
        .name = "camera",
        .family = Family::look,
        .help =
            "The view that pictures show. It needs no wire. Of several, the one in `output` is "
            "used, or else the first. Without one, the view frames the whole shot.",
        .inputs = Inputs::none,
        .needs_no_wire = true,
        .parameters =
            {
                position_parameter("position", "[2, 2, 4]", "Where the camera is."),
                position_parameter("target", "[0, 0.5, 0]", "What it looks at."),
                {.name = "up",
                 .size = 3,
                 .initial = "[0, 1, 0]",
                 .keyed = true,
                 .help = "The direction of the picture's top."},
                {.name = "fov",
                 .unit = "degrees",
                 .range = {0.1, 170},
                 .initial = "30",
                 .keyed = true,
                 .help = "The vertical field of view."},
            },
        .cook = cook_camera,
    };
}

}  // namespace rumple::graph
