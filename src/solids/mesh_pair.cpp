// A pair of features counts only where each is about the nearest of its own surface to the other,
// and where the material lies behind both. That gives signed distances, which stay true in overlap.
#include "solids/mesh_pair.h"

#include <algorithm>

namespace rumple {
namespace {

/// Sines: how steeply a surface may rise from a place that still counts as its nearest. A collider
/// is held to less, as bodies slide over its inner edges.
constexpr double body_rise = 0.25;
constexpr double collider_rise = 0.05;

/// One triangle, in the second mesh's coordinates.
struct Facet {
    const SolidMesh& mesh;
    const Basis& axes;  ///< Of its mesh.
    std::uint32_t index;
    std::array<Vec3, 3> corners;
    Vec3 normal;

    [[nodiscard]] bool owns_corner(unsigned k) const {
        return (mesh.links[index].own_corners >> k & 1U) != 0;
    }
    [[nodiscard]] bool owns_side(unsigned k) const {
        return (mesh.links[index].own_sides >> k & 1U) != 0;
    }
    [[nodiscard]] double most_rise() const { return mesh.is_solid() ? body_rise : collider_rise; }

    /// Inside a flat region there is nothing that the other's corners do not find.
    template <class Rise>
    [[nodiscard]] bool is_nearest(const Vec3& toward, const Rise& rise) const {
        const Vec3& own = mesh.normals[index];
        if (rise(along(axes, toward)) >= most_rise()) return false;
        return on_border() || max(abs(rise(own)), abs(rise(-own))) > 1e-6;
    }

    [[nodiscard]] bool on_border() const {
        return std::ranges::count(mesh.links[index].wings, no_index) > 0;
    }

    /// Out of the material at a side.
    [[nodiscard]] Vec3 outward_at_side(int side) const {
        const std::uint32_t wing = mesh.links[index].wings[side];
        if (wing == no_index) return normal;
        const Vec3& from = mesh.points[mesh.triangles[index][(side + 1) % 3]];
        const Vec3& to = mesh.points[mesh.triangles[index][(side + 2) % 3]];
        return normal + axes * normalized(cross(mesh.points[wing] - from, to - from));
    }
};

struct Search {
    double margin, depth;  ///< m: the separations that count run from -depth to margin.
    std::vector<ContactPoint>& points;

    /// `sign` is 1 if the corners are the first mesh's.
    void corners_over_face(const Facet& from, const Facet& face, double sign,
                           std::uint32_t triangle) const {
        for (unsigned k = 0; k < 3; ++k) {
            if (!from.owns_corner(k)) continue;
            const std::uint32_t point = from.mesh.triangles[from.index][k];
            const Vec3& corner = from.corners[k];
            Vec3 up = face.normal;
            if (from.mesh.is_solid() && dot(from.axes * from.mesh.outward[point], up) > 0) {
                if (face.mesh.is_solid()) continue;
                up = -up;
            }
            const double separation = dot(up, corner - face.corners[0]);
            if (separation > margin || separation < -depth || !covers(face, corner)) continue;
            const auto rise = [&](const Vec3& direction) {
                return from.mesh.rise_at_corner(point, direction);
            };
            if (from.is_nearest(-up, rise))
                points.push_back(
                    {corner - up * (separation / 2), up * -sign, separation, triangle});
        }
    }

    static bool covers(const Facet& face, const Vec3& point) {
        for (std::size_t k = 0; k < 3; ++k) {
            const Vec3 side = face.corners[(k + 1) % 3] - face.corners[k];
            if (dot(cross(side, point - face.corners[k]), face.normal) <
                -1e-4 * length_squared(side))
                return false;
        }
        return face.normal != Vec3{};
    }

    void sides_across(const Facet& a, int side_a, const Facet& b, int side_b) const {
        const Vec3& start = a.corners[(side_a + 1) % 3];
        const Vec3 own = a.corners[(side_a + 2) % 3] - start;
        const Vec3 far = b.corners[(side_b + 2) % 3] - b.corners[(side_b + 1) % 3];
        const Vec3 apart = b.corners[(side_b + 1) % 3] - start;
        const Vec3 across = cross(own, far);
        const double area = length_squared(across);
        if (area <= 1e-4 * length_squared(own) * length_squared(far)) return;
        const double s = dot(cross(apart, far), across);
        if (s < 0 || s > area) return;
        const double t = dot(cross(apart, own), across);
        if (t < 0 || t > area) return;

        const Vec3 normal =
            across * std::copysign(inverse_sqrt(area), dot(across, a.outward_at_side(side_a)));
        const double separation = dot(normal, apart);
        if (separation > margin || separation < -depth) return;
        if (b.mesh.is_solid() && dot(normal, b.outward_at_side(side_b)) > 0) return;
        const auto is_nearest = [](const Facet& facet, int side, const Vec3& toward) {
            return facet.is_nearest(toward, [&](const Vec3& direction) {
                return facet.mesh.rise_at_side(facet.index, side, direction);
            });
        };
        if (!is_nearest(a, side_a, normal) || !is_nearest(b, side_b, -normal)) return;
        points.push_back(
            {start + own * (s / area) + normal * (separation / 2), normal, separation, b.index});
    }
};

}  // namespace

void collide_meshes(const SolidMesh& a, const Placement& at_a, const SolidMesh& b, double margin,
                    std::vector<ContactPoint>& points) {
    // A plate's width is three times its thickness, so this stops well short of its far side.
    const Search search{margin, (a.width + b.width) / 8, points};
    // Surfaces in overlap cross each other, but their deepest corners are apart by the depth.
    const double reach = margin + search.depth / 8;
    const Vec3 pad{reach, reach, reach};
    const Basis upright;
    a.tree.for_each_pair(
        b.tree,
        [&](const Bounds& own, const Bounds& far) {
            const Bounds placed = placed_bounds(at_a, own);
            return overlap({placed.low - pad, placed.high + pad}, far);
        },
        [&](std::uint32_t own, std::uint32_t far) {
            const auto [p, q, r] = a.corners(own);
            const Facet first{
                a, at_a.axes, own, {at_a * p, at_a * q, at_a * r}, at_a.axes * a.normals[own]};
            const Facet second{b, upright, far, b.corners(far), b.normals[far]};
            search.corners_over_face(first, second, 1, far);
            search.corners_over_face(second, first, -1, far);
            for (int i = 0; i < 3; ++i) {
                for (int j = 0; j < 3 && first.owns_side(i); ++j) {
                    if (second.owns_side(j)) search.sides_across(first, i, second, j);
                }
            }
        });
}

}  // namespace rumple
