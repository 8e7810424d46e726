// Writes a surface's vertices from points that are on the device already.
#pragma once

#include "gpu/cloud.h"
#include "render/batch.h"

namespace rumple::render {

class DeviceSurface {
public:
    DeviceSurface(gpu::Compute& gpu, const SmoothSurface& surface);

    /// `vertices` holds the words of one Vertex after another.
    void write(gpu::Compute& gpu, const Batch::Resident& resident,
               const gpu::Array<gpu::Word>& vertices) const;

private:
    gpu::Array<gpu::Word> points_;
    gpu::Fans fans_;
};

}  // namespace rumple::render
