// Where simulations run, in builds with and without a GPU back end.
#pragma once

#include <rumple/gpu.h>

#include "graph/graph.h"

namespace rumple::graph {

std::vector<Adapter> adapters();

/// Fails if it names a GPU that this machine lacks.
void check_device(Device device);

/// While the result lives, a GPU that is asked for stays open, with its kernels compiled. Otherwise
/// each world that comes after another waits for both again.
std::shared_ptr<void> hold_device(Device device);

/// Fails if the GPU is asked for and cannot serve.
void choose_device(World& world, Device device);

}  // namespace rumple::graph
