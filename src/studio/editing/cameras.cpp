#include "studio/editing/cameras.h"

#include <algorithm>

#include "graph/parts.h"
#include "studio/editing/layout.h"
#include "studio/editing/picking.h"
#include "studio/editing/view.h"

namespace rumple::studio {
namespace {

render::Camera drawn_back(render::Camera camera, double factor) {
    camera.eye = lerp(camera.target, camera.eye, factor);
    return camera;
}

}  // namespace

std::optional<render::Camera> own_camera(const Workbench& bench, double aspect) {
    if (!bench.shown()) return {};
    const graph::Scene& scene = bench.scene();
    const graph::Frame shown = frame_in_view(bench.shown()->frame, scene.z_up);
    if (const auto& view = shown.view) {
        // A scene's camera is set for a wide picture.
        const bool is_wide = bench.heritage() != Heritage::jello && !scene.z_up;
        return drawn_back({view->eye, view->target, view->up, view->field_of_view},
                          is_wide ? max(1.0, 1.4 / aspect) : 1);
    }
    const std::vector<graph::Part> parts = graph::surface_parts(shown.surfaces);
    Bounds bounds = bounds_of(parts);
    if (bounds.empty()) return {};
    // With room for things to fall: to the ground, or else by half their size.
    double low = bounds.low.y - length(bounds.size()) / 2;
    if (!shown.grounds.empty()) low = max(shown.grounds[0].position.y, low - length(bounds.size()));
    const bool may_fall =
        std::ranges::count(scene.nodes, "simulate", &graph::SceneNode::type) > 0 ||
        scene.nodes.size() == 1;
    const bool is_held_up =
        std::ranges::any_of(parts, graph::water_depths) ||
        (shown.grounds.empty() &&
         std::ranges::count(scene.nodes, "collider", &graph::SceneNode::type) > 0);
    if (may_fall && !is_held_up) bounds.grow({bounds.center().x, low, bounds.center().z});
    return drawn_back(render::framing_camera(bounds, aspect), 1.2);
}

render::Camera framing_selection(const Workbench& bench, render::Camera camera, double aspect) {
    if (!bench.shown()) return camera;
    std::vector<graph::Object> surfaces =
        frame_in_view(bench.shown()->frame, bench.scene().z_up).surfaces;
    const auto is_other = [&](const graph::Object& surface) {
        return !bench.selected.contains(node_of_surface(bench.scene(), surface.name));
    };
    if (!std::ranges::all_of(surfaces, is_other)) std::erase_if(surfaces, is_other);
    const Bounds bounds = bounds_of(graph::surface_parts(surfaces));
    if (bounds.empty()) return camera;
    const double radius = length(bounds.size()) / 2,
                 slope = render::view_slope(camera.field_of_view) * min(aspect, 1.0);
    Vec3 arm = camera.eye - camera.target;
    if (radius > 0) arm = normalized(arm) * (1.1 * radius * std::hypot(1, 1 / slope));
    return {bounds.center() + arm, bounds.center(), camera.up, camera.field_of_view};
}

void place_camera_node(graph::Scene& scene, const render::Camera& view) {
    const auto found = std::ranges::find(scene.nodes, "camera", &graph::SceneNode::type);
    graph::SceneNode& node =
        scene.node(found != scene.nodes.end() ? found->name : add_node(scene, "camera", {}));
    if (node.parameters.empty()) node.layout.reset();
    node.parameters = {{"position", graph::value_of(from_view(view.eye, scene.z_up))},
                       {"target", graph::value_of(from_view(view.target, scene.z_up))},
                       {"up", graph::value_of(from_view(view.up, scene.z_up))},
                       {"fov", {view.field_of_view}}};
    place_new_nodes(scene);
}

}  // namespace rumple::studio
