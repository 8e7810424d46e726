// Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
#include "solids/quickhull.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace rumple {
namespace {

/// Coordinates run from 0 to 2^20, so a triple product fits in 63 bits.
using GridPoint = Vector3<std::int64_t>;
constexpr double grid_steps = 1 << 20;

class Quickhull {
public:
    explicit Quickhull(std::span<const Vec3> points) {
        Bounds bounds;
        for (const Vec3& point : points) bounds.grow(point);
        const Vec3 size = bounds.size();
        const double scale = grid_steps / std::max({size.x, size.y, size.z, 1e-300});
        for (const Vec3& point : points) {
            points_.push_back(
                vector_cast<std::int64_t>((point - bounds.low) * scale + Vec3{0.5, 0.5, 0.5}));
        }
    }

    std::vector<Triangle> run() {
        if (points_.size() < 4 || !start()) return {};
        for (std::size_t face = 0; face < faces_.size(); ++face) {
            if (faces_[face].alive && !faces_[face].outside.empty()) grow_from(face);
        }
        std::vector<Triangle> triangles;
        for (const Face& face : faces_) {
            if (face.alive) triangles.push_back(face.corners);
        }
        return triangles;
    }

private:
    struct Face {
        Triangle corners{};
        GridPoint normal;
        std::vector<std::uint32_t> outside;
        bool alive = true;
    };

    static std::uint64_t key(std::uint64_t from, std::uint64_t to) { return from << 32U | to; }

    [[nodiscard]] GridPoint normal_of(const Triangle& t) const {
        return cross(points_[t[1]] - points_[t[0]], points_[t[2]] - points_[t[0]]);
    }

    [[nodiscard]] std::int64_t height(const Face& face, std::uint32_t point) const {
        return dot(face.normal, points_[point] - points_[face.corners[0]]);
    }

    void add_face(const Triangle& corners) {
        for (std::size_t k = 0; k < 3; ++k)
            face_on_[key(corners[k], corners[(k + 1) % 3])] = faces_.size();
        faces_.push_back({corners, normal_of(corners)});
    }

    /// Gives each point to a face, from `first` on, that it lies above.
    void hand_out(std::span<const std::uint32_t> points, std::size_t first) {
        const std::span<Face> faces = std::span(faces_).subspan(first);
        for (const std::uint32_t point : points) {
            const auto below = std::ranges::find_if(
                faces, [&](const Face& face) { return height(face, point) > 0; });
            if (below != faces.end()) below->outside.push_back(point);
        }
    }

    /// Makes a wide tetrahedron, if there is one.
    bool start() {
        std::vector<std::uint32_t> all(points_.size());
        std::iota(all.begin(), all.end(), 0U);
        const auto best = [&](const auto& score) { return std::ranges::max(all, {}, score); };
        const std::uint32_t a =
            best([&](std::uint32_t k) { return length_squared(points_[k] - points_[0]); });
        std::uint32_t b =
            best([&](std::uint32_t k) { return length_squared(points_[k] - points_[a]); });
        std::uint32_t c = best([&](std::uint32_t k) {
            return length_squared(vector_cast<double>(normal_of({a, b, k})));
        });
        const Face base{{a, b, c}, normal_of({a, b, c})};
        const std::uint32_t d = best([&](std::uint32_t k) { return std::abs(height(base, k)); });
        if (height(base, d) == 0) return false;
        if (height(base, d) > 0) std::swap(b, c);
        for (const Triangle& corners : {Triangle{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}})
            add_face(corners);
        hand_out(all, 0);
        return true;
    }

    /// Replaces all that the face's furthest point can see with a cone to that point.
    void grow_from(std::size_t first) {
        const std::uint32_t apex =
            std::ranges::max(faces_[first].outside, {},
                             [&](std::uint32_t point) { return height(faces_[first], point); });
        std::vector<std::size_t> seen{first};
        std::vector<Triangle> cone;
        std::vector<std::uint32_t> orphans;
        faces_[first].alive = false;
        for (std::size_t next = 0; next < seen.size(); ++next) {
            Face& face = faces_[seen[next]];
            orphans.insert(orphans.end(), face.outside.begin(), face.outside.end());
            face.outside = std::vector<std::uint32_t>();
            for (std::size_t k = 0; k < 3; ++k) {
                const std::uint32_t from = face.corners[k];
                const std::uint32_t to = face.corners[(k + 1) % 3];
                const std::size_t other = face_on_.at(key(to, from));
                if (height(faces_[other], apex) <= 0) {
                    cone.push_back({from, to, apex});
                } else if (std::exchange(faces_[other].alive, false)) {
                    seen.push_back(other);
                }
            }
        }
        const std::size_t first_new = faces_.size();
        for (const Triangle& corners : cone) add_face(corners);
        hand_out(orphans, first_new);
    }

    std::vector<GridPoint> points_;
    std::vector<Face> faces_;
    std::unordered_map<std::uint64_t, std::size_t> face_on_;  ///< For each directed edge.
};

}  // namespace

std::vector<Triangle> hull_triangles(std::span<const Vec3> points) {
    return Quickhull(points).run();
}

}  // namespace rumple
