// The elements of a whole model at once: for its set-up, and for the classic methods, which take
// their forces and have no use for an energy.
#pragma once

#include "deformable/aerodynamics.h"
#include "deformable/state.h"

namespace rumple {

/// Takes the edges from the anchors. It comes first in every pass.
void begin_pass(const ModelView& view);

/// Takes the present strains and angles as the last ones, so that damping sees no motion.
void remember_shape(const ModelView& view);
/// The same, but for the tetrahedra that only the GPU steps. `scratch` has room for each point.
void remember_shape(const ModelView& view, Float4* scratch);

/// Has bending act in full, damped over a substep (s).
void set_bending_response(const ModelView& view, double substep);

/// Adds the forces of bending and pressure (N) to each point's. Bending follows the state's
/// `response`.
void add_bending_and_pressure(const ModelView& view, Float4* forces);

/// Adds those of all the elements, damped over a step of 1 / `frequency` seconds.
void add_all_forces(const ModelView& view, float frequency, Float4* forces);

/// Adds the air's force (N) on these triangles and rods to each point's, and its resistance (N*s/m)
/// to w. `velocities` (m/s) stand in for the points' own.
void add_air_forces(const ModelView& view, const Tasks& tasks, const Air& air, Float4* forces,
                    const Float4* velocities = nullptr);

}  // namespace rumple
