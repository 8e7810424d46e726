// The rods' part of what element_forces.h does for all elements.
#pragma once

#include "deformable/state.h"

namespace rumple {

/// Takes the edges of some bundles from the anchors.
void take_rod_edges(const ModelView& view, const std::vector<Task>& bundles);

/// As add_air_forces.
void add_air_on_rods(const ModelView& view, const std::vector<Task>& bundles, const Air& air,
                     const Float4* velocities, Float4* forces);

/// J: of some bundles, between passes.
double elastic_energy(const ModelView& view, const std::vector<Task>& bundles);

}  // namespace rumple
