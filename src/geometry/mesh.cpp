#include "geometry/mesh.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

/// One face, seen along its mean normal. Its corners are numbered from 0.
class Polygon {
public:
    void assign(std::span<const Vec3> points, std::span<const std::uint32_t> face) {
        corners_.clear();
        for (const std::uint32_t point : face) corners_.push_back(points[point] - points[face[0]]);
        normal_ = {};
        for (std::size_t k = 2; k < corners_.size(); ++k) {
            normal_ += cross(corners_[k - 1], corners_[k]);
        }
    }

    /// Calls emit(a, b, c) for each triangle.
    template <class Emit>
    void triangulate(const Emit& emit) {
        ring_.resize(corners_.size());
        std::iota(ring_.begin(), ring_.end(), 0U);
        if (!fan_is_valid()) clip_ears(emit);
        for (std::size_t k = 2; k < ring_.size(); ++k) emit(ring_[0], ring_[k - 1], ring_[k]);
    }

private:
    [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return dot(normal_, cross(corners_[b] - corners_[a], corners_[c] - corners_[a]));
    }

    /// A flat triangle is refused too: the solver would drop it, and tear its middle corner loose.
    [[nodiscard]] bool faces_front(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return turn(a, b, c) > 0 && !is_degenerate(corners_[a], corners_[b], corners_[c]);
    }

    [[nodiscard]] bool fan_is_valid() const {
        if (corners_.size() == 3) return true;
        for (std::uint32_t k = 2; k < corners_.size(); ++k) {
            if (!faces_front(0, k - 1, k)) return false;
        }
        return true;
    }

    [[nodiscard]] bool is_ear(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        const double slack = -1e-6 * turn(a, b, c);  // A corner on the cut blocks it too.
        const auto blocks = [&](std::uint32_t other) {
            const Vec3& at = corners_[other];
            return at != corners_[a] && at != corners_[b] && at != corners_[c] &&
                   turn(c, a, other) >= slack && turn(a, b, other) >= slack &&
                   turn(b, c, other) >= slack;
        };
        return faces_front(a, b, c) && std::ranges::none_of(ring_, blocks);
    }

    /// Leaves a triangle in the ring, or more if the face crosses itself or has no area.
    template <class Emit>
    void clip_ears(const Emit& emit) {
        std::size_t at = 1;
        std::size_t misses = 0;
        while (ring_.size() > 3 && misses++ < ring_.size()) {
            const std::size_t size = ring_.size();
            const std::uint32_t before = ring_[(at + size - 1) % size];
            const std::uint32_t after = ring_[(at + 1) % size];
            if (is_ear(before, ring_[at], after)) {
                emit(before, ring_[at], after);
                ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(at));
                misses = 0;
            }
            at = (at + 1) % ring_.size();  // After a cut this skips a corner, for fewer slivers.
        }
    }

    std::vector<Vec3> corners_;
    std::vector<std::uint32_t> ring_;  ///< The corners not yet cut off.
    Vec3 normal_;
};

}  // namespace

double surface_area(const Mesh& mesh) {
    double twice = 0;
    for (const auto& [a, b, c] : mesh.faces->triangles)
        twice += length(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]));
    return twice / 2;
}

Mesh make_mesh(std::vector<Vec3> points, Faces faces) {
    faces.triangles.clear();
    faces.triangle_corners.clear();
    Polygon polygon;
    for (std::size_t index = 0; index < faces.size(); ++index) {
        const std::span<const std::uint32_t> face = faces[index];
        if (face.size() < 3 || std::ranges::max(face) >= points.size()) {
            fail("face {} needs three or more corners among the mesh's {} points", index,
                 points.size());
        }
        const std::uint32_t start = faces.starts[index];
        polygon.assign(points, face);
        polygon.triangulate([&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
            faces.triangles.push_back({face[a], face[b], face[c]});
            faces.triangle_corners.push_back({start + a, start + b, start + c});
        });
    }
    for (std::size_t index = 0; index < faces.curves.size(); ++index) {
        const std::span<const std::uint32_t> curve = faces.curves[index];
        if (curve.size() < 2 || std::ranges::max(curve) >= points.size())
            fail("curve {} needs two or more of the mesh's {} points", index, points.size());
    }
    return {std::move(points), std::make_shared<Faces>(std::move(faces))};
}

}  // namespace rumple
