// A polygon mesh as the user gave it. Copies share all but the points, so animation is cheap.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/vector.h"

namespace rumple {

/// Stands where an index has nothing to point at.
inline constexpr std::uint32_t no_index = UINT32_MAX;

/// Polylines. One that is closed names its first point again at its end.
struct Curves {
    std::vector<std::uint32_t> starts{0};  ///< Curve c has points[starts[c]] to [starts[c + 1]].
    std::vector<std::uint32_t> points;

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    [[nodiscard]] bool empty() const { return points.empty(); }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t curve) const {
        return std::span(points).subspan(starts[curve], starts[curve + 1] - starts[curve]);
    }
    void add(std::span<const std::uint32_t> through) {
        points.insert(points.end(), through.begin(), through.end());
        starts.push_back(static_cast<std::uint32_t>(points.size()));
    }
};

/// The attribute in which a curve's points have the radius that it is drawn with, m.
inline constexpr const char* curve_radius = "radius";

struct Faces {
    std::vector<std::uint32_t> starts{0};  ///< Face f has corners starts[f] to starts[f + 1].
    std::vector<std::uint32_t> corners;    ///< The point at each corner.
    std::vector<Vec2> uvs;
    std::vector<std::uint32_t> corner_uvs;  ///< Each corner's UV, or no_index. Empty without UVs.
    /// If the points are those of a grid or a lattice: how many along each axis, the slowest first.
    std::array<std::uint32_t, 3> rows{};
    Curves curves;

    // Filled by make_mesh. A face of n corners gives n - 2 triangles, in the order of the faces.
    std::vector<Triangle> triangles;         ///< As points.
    std::vector<Triangle> triangle_corners;  ///< The same triangles, as corners.

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t face) const {
        return std::span(corners).subspan(starts[face], starts[face + 1] - starts[face]);
    }
    void add(std::span<const std::uint32_t> points) {
        corners.insert(corners.end(), points.begin(), points.end());
        starts.push_back(static_cast<std::uint32_t>(corners.size()));
    }
};

/// One number for each point. A group is an attribute that is 1 inside and 0 outside.
using Attribute = std::shared_ptr<const std::vector<double>>;

using Attributes = std::map<std::string, Attribute, std::less<>>;

/// Whether files carry its points' normals, and whether points at one place share theirs.
enum class Normals : std::uint8_t { none, split, welded };

/// What the numbers of a colour mean: those of a screen, or amounts of light.
enum class ColorSpace : std::uint8_t { srgb, linear };

namespace gpu {
struct Cloud;
}

/// A run of points on a GPU.
struct DevicePoints {
    std::shared_ptr<const gpu::Cloud> cloud;
    std::size_t first = 0;
};

/// A mesh is copied in order to be changed, so this does not go with a copy.
struct DeviceTwin : DevicePoints {
    DeviceTwin() = default;
    // NOLINTNEXTLINE(bugprone-copy-constructor-init)
    DeviceTwin(const DeviceTwin& /*other*/) : DevicePoints() {}
    DeviceTwin(DeviceTwin&&) noexcept = default;
    DeviceTwin& operator=(DeviceTwin other) noexcept {
        std::swap<DevicePoints>(*this, other);
        return *this;
    }
    ~DeviceTwin() = default;
};

struct Mesh {
    std::vector<Vec3> points;  ///< m.
    std::shared_ptr<const Faces> faces = std::make_shared<Faces>();
    Attributes attributes;
    /// Of a solid mesh, whose faces are then its outer ones. Null for a surface.
    std::shared_ptr<const std::vector<Tetrahedron>> tetrahedra;
    Attributes face_attributes, corner_attributes;
    Normals normals = Normals::none;
    /// Of its points' colours. They keep the numbers that their file had, as paint is read from
    /// them too.
    ColorSpace color_space = ColorSpace::srgb;
    DeviceTwin on_device;  ///< The same points, if a GPU made them.
    /// Where the points were when they were made or read. Null if they are still there.
    std::shared_ptr<const std::vector<Vec3>> origins;

    [[nodiscard]] const std::vector<Vec3>& original_points() const {
        return origins ? *origins : points;
    }
};

/// m^2.
double surface_area(const Mesh& mesh);

/// Triangulates the faces: as a fan from the first corner, as other programs do, unless the face
/// is concave in a way that would fold the fan over.
Mesh make_mesh(std::vector<Vec3> points, Faces faces);

}  // namespace rumple
