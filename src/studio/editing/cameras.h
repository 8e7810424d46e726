// Where the viewport's camera goes when it is asked to show something. Y is up.
#pragma once

#include "render/scene.h"
#include "studio/editing/workbench.h"

namespace rumple::studio {

/// The scene's own camera, or as `run` would choose. Nothing while there is nothing to look at.
std::optional<render::Camera> own_camera(const Workbench& bench, double aspect);

/// From the same direction, on the selected nodes' surfaces; or if they have none, on all.
render::Camera framing_selection(const Workbench& bench, render::Camera camera, double aspect);

/// Gives the scene's camera node this view, and adds one if there is none.
void place_camera_node(graph::Scene& scene, const render::Camera& view);

}  // namespace rumple::studio
