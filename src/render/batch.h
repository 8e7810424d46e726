// All of a scene's meshes as one list of vertices, so that any number of bodies is a few draws.
#pragma once

#include <optional>

#include "render/smooth_surface.h"
#include "render/stage.h"

namespace rumple::render {

/// As in shaders/frame.wgsl.
struct Vertex {
    Vec3f position;                      ///< On the stage.
    Vec4f normal;                        ///< w: 1 for cloth, and -1 for water.
    std::array<std::uint8_t, 4> front;   ///< sRGB, and the opacity.
    std::array<std::uint8_t, 4> back;    ///< sRGB, and the roughness.
    std::array<float, 2> print{-1, -1};  ///< The UV in a printed pattern; negative for none.
};

struct IndexRange {
    std::uint32_t first = 0, count = 0;
};

class Batch {
public:
    void fill(const Scene& scene, const Stage& stage);

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    IndexRange opaque;       ///< Triangles.
    IndexRange translucent;  ///< Triangles, straight after the opaque ones, the farthest first.
    IndexRange wires;        ///< Lines.

private:
    IndexRange append(std::span<const std::uint32_t> more);

    std::vector<std::optional<SmoothSurface>> surfaces_;  ///< Of the last scene's drawables.
};

}  // namespace rumple::render
