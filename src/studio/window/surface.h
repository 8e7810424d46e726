// Joins a window to WebGPU, which each platform does in its own way.
#pragma once

#include "gpu/handles.h"

struct GLFWwindow;

namespace rumple::studio {

using Surface = gpu::Owned<WGPUSurface, wgpuSurfaceRelease>;

Surface make_surface(WGPUInstance instance, GLFWwindow* window);

}  // namespace rumple::studio
