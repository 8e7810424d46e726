// Fills in what a scene leaves unsaid about its pictures: colours, the floor and the camera.
#pragma once

#include "graph/graph.h"
#include "render/scene.h"

namespace rumple::staging {

/// The room that a whole shot takes.
struct ShotBounds {
    Bounds all;
    Bounds props;  ///< Of all but cloth.
    Bounds walls;  ///< Of a penalty box.

    void grow(const graph::Frame& frame);
};

/// Turned so that its Z is the renderer's Y.
graph::Frame stood_on_z(graph::Frame frame);

/// Only such a ground can be a picture's floor.
bool is_level(const Pose& ground);

/// Whether it has a camera and a floor of its own, and so can be drawn before the shot is known.
bool stages_itself(const graph::Frame& frame);

render::Scene stage_frame(const graph::Frame& frame, const ShotBounds& shot, double aspect);

}  // namespace rumple::staging
