// All of a scene's meshes as one list of vertices, so that any number of bodies is a few draws.
// A mesh that opaque drawables share is listed once, and drawn as instances.
#pragma once

#include <optional>

#include "geometry/smooth_surface.h"
#include "render/framing.h"

namespace rumple::gpu {
class Device;
}

namespace rumple::render {

using Bytes = std::array<std::uint8_t, 4>;

Bytes pack(const Color& color, double fourth);

/// As in shaders/frame.wgsl.
struct Vertex {
    Vec3f position;                     ///< In the scene's sphere, once its copy has placed it.
    Vec4f normal;                       ///< w: 1 for cloth, and -1 for water.
    Bytes front;                        ///< sRGB, and the opacity.
    Bytes back;                         ///< sRGB, and the roughness.
    std::array<float, 2> print{-1, 0};  ///< The UV in a printed pattern; or -1, and the strain.
};

/// An instance. The first leaves vertices as they are.
struct Copy {
    Vec3f x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, shift;
    Bytes front{}, back{};  ///< In place of the vertices', unless the opacity is zero.
};

struct Wire {
    Vec3f from, to;  ///< In the scene's sphere.
    Bytes color;
};

struct IndexRange {
    std::uint32_t first = 0, count = 0;
    std::uint32_t first_copy = 0, copies = 1;
};

class DeviceSurface;

class Batch {
public:
    /// What is kept of a drawable from one scene to the next.
    struct Shaded {
        std::optional<SmoothSurface> surface;
        std::shared_ptr<const Mesh> mesh;
        std::vector<Vec3> normals;  ///< Of that mesh, if they have been needed.
        std::shared_ptr<const DeviceSurface> on_device;
    };

    /// Vertices that the device is to write, after all of `vertices`.
    struct Resident {
        Shaded* shaded = nullptr;
        DevicePoints points;
        Affine to_stage;
        Vertex look;
        std::uint32_t first_vertex = 0;
    };

    /// `height` is the picture's, in pixels. Only points that are on `device` can be residents.
    void fill(const Scene& scene, const SceneSphere& sphere, int height,
              const gpu::Device* device = nullptr);

    std::vector<Vertex> vertices;
    std::vector<Resident> residents;
    std::size_t vertex_count = 0;  ///< With theirs.
    std::vector<Copy> copies;
    std::vector<std::uint32_t> indices;
    std::vector<IndexRange> opaque;  ///< Triangles.
    IndexRange translucent;          ///< Triangles, the farthest first.
    std::vector<Wire> wires;

private:
    Shaded& shaded(const Scene& scene, std::size_t index);
    /// Returns the first.
    std::uint32_t add_vertices(const Drawable& drawable, Shaded& shaded, const Affine& to_stage);
    void add_copies(const Scene& scene, const SceneSphere& sphere,
                    std::span<const std::size_t> sharers);
    IndexRange append(std::span<const std::uint32_t> more);

    std::vector<Shaded> shaded_;  ///< Of the last scene's drawables.
};

}  // namespace rumple::render
