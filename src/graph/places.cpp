#include "graph/places.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "geometry/static_bvh.h"

namespace rumple::graph {
namespace {

/// Shares are written with six decimals.
constexpr double share_step = 1e-6;
/// Distances, in diagonals of the box, that differ by less are the same. It covers that rounding.
constexpr double same_distance = 2 * share_step;

/// `at` and `sides` are in diagonals of the box, from its low corner.
Vec3 shares_in(const Vec3& at, const Vec3& sides) {
    const auto share = [](double way, double side) { return side > share_step ? way / side : 0; };
    return {share(at.x, sides.x), share(at.y, sides.y), share(at.z, sides.z)};
}

/// A mesh's original points as shares. Along an axis on which it is flat, they are all 0.
/// Distances are true ones, so a millimetre of relief on a sheet counts for just that.
class Shares {
public:
    explicit Shares(const Mesh& mesh)
        : points_(in_unit_box(mesh.original_points())), tree_(points_, dots()) {}

    [[nodiscard]] Vec3 operator[](std::uint32_t point) const {
        return shares_in(points_[point], tree_.bounds().high);
    }

    /// In ascending order.
    [[nodiscard]] std::vector<std::uint32_t> nearest_to(const Bounds& shares) const {
        if (points_.empty()) return {};
        const Vec3& sides = tree_.bounds().high;
        const Bounds box{row_product(shares.low, sides), row_product(shares.high, sides)};
        double least = HUGE_VAL;
        tree_.search_nearest(box.center(), [&](std::uint32_t point) {
            return least = min(least, length_squared(points_[point] - box.center()));
        });
        double reach = sqrt(least) + same_distance;
        std::vector<std::uint32_t> found;
        tree_.for_each_where([&](const Bounds& own) { return gap(own, box) <= reach; },
                             [&](std::uint32_t point) {
                                 found.push_back(point);
                                 reach = min(reach, gap(bounds_of(point), box) + same_distance);
                             });
        std::erase_if(found,
                      [&](std::uint32_t point) { return gap(bounds_of(point), box) > reach; });
        std::ranges::sort(found);
        return found;
    }

private:
    /// Moved and scaled evenly, so that the box round them starts at 0 and its diagonal is 1.
    static std::vector<Vec3> in_unit_box(std::vector<Vec3> points) {
        Bounds bounds;
        for (const Vec3& point : points) bounds.grow(point);
        const double diagonal = length(bounds.size());
        for (Vec3& point : points) point = diagonal > 0 ? (point - bounds.low) / diagonal : Vec3{};
        return points;
    }

    static double gap(const Bounds& a, const Bounds& b) {
        return length(max(Vec3{}, max(a.low - b.high, b.low - a.high)));
    }

    [[nodiscard]] Bounds bounds_of(std::uint32_t point) const {
        return {points_[point], points_[point]};
    }

    /// Each point as an item of the tree.
    [[nodiscard]] std::vector<Triangle> dots() const {
        std::vector<Triangle> all;
        all.reserve(points_.size());
        for (std::uint32_t point = 0; point < points_.size(); ++point)
            all.push_back({point, point, point});
        return all;
    }

    std::vector<Vec3> points_;
    StaticBvh tree_;
};

Vec3 rounded(const Vec3& shares) {
    const auto round = [](double share) {
        return std::round(share / share_step) / (1 / share_step);
    };
    return {round(shares.x), round(shares.y), round(shares.z)};
}

/// The box round the points if it takes in no others, and otherwise those of each half of them.
void add_boxes(const Shares& shares, std::span<std::uint32_t> points,
               const std::vector<bool>& is_picked, std::size_t part,
               std::vector<MeshPlace>& places) {
    Bounds box;
    for (const std::uint32_t point : points) box.grow(rounded(shares[point]));
    if (box.low == box.high ||
        std::ranges::all_of(shares.nearest_to(box),
                            [&](std::uint32_t point) { return is_picked[point]; }))
        return places.push_back({part, box});
    const Vec3 size = box.size();
    int axis = size.x >= size.y ? 0 : 1;
    if (size.z > component(size, axis)) axis = 2;
    const auto upper = std::ranges::partition(points, [&](std::uint32_t point) {
        return component(rounded(shares[point]), axis) <= component(box.center(), axis);
    });
    add_boxes(shares, points.first(points.size() - upper.size()), is_picked, part, places);
    add_boxes(shares, points.last(upper.size()), is_picked, part, places);
}

std::vector<std::uint32_t> first_points_of(std::span<const Part> parts) {
    std::vector<std::uint32_t> firsts{0};
    for (const Part& part : parts)
        firsts.push_back(firsts.back() + static_cast<std::uint32_t>(part.mesh->points.size()));
    return firsts;
}

}  // namespace

const Mesh& mesh_at(std::span<const Part> parts, std::size_t part) {
    if (part >= parts.size())
        fail("there is no mesh {}: the input has {}, counted from 0", part, parts.size());
    return *parts[part].mesh;
}

MeshBox::MeshBox(const Mesh& mesh) {
    for (const Vec3& point : mesh.original_points()) bounds_.grow(point);
}

Vec3 MeshBox::point_at(const Vec3& shares) const {
    return bounds_.low + row_product(shares, bounds_.size());
}

Vec3 MeshBox::shares_of(const Vec3& point) const {
    return rounded(shares_in((point - bounds_.low) / diagonal(), bounds_.size() / diagonal()));
}

std::vector<std::uint32_t> points_at_places(std::span<const Part> parts,
                                            std::span<const MeshPlace> places) {
    const std::vector<std::uint32_t> firsts = first_points_of(parts);
    std::map<const Mesh*, Shares> known;
    std::vector<bool> is_taken(firsts.back());
    std::vector<std::uint32_t> points;
    for (const auto& [part, box] : places) {
        const Mesh& mesh = mesh_at(parts, part);
        for (const std::uint32_t own :
             known.try_emplace(&mesh, mesh).first->second.nearest_to(box)) {
            if (!is_taken[firsts[part] + own]) points.push_back(firsts[part] + own);
            is_taken[firsts[part] + own] = true;
        }
    }
    return points;
}

std::vector<MeshPlace> places_of_points(std::span<const Part> parts,
                                        std::span<const std::uint32_t> points) {
    const std::vector<std::uint32_t> firsts = first_points_of(parts);
    std::map<std::size_t, std::vector<std::uint32_t>> of_parts;
    for (const std::uint32_t point : points) {
        const std::size_t part = std::ranges::upper_bound(firsts, point) - firsts.begin() - 1;
        of_parts[part].push_back(point - firsts[part]);
    }
    std::vector<MeshPlace> places;
    for (auto& [part, own] : of_parts) {
        const Mesh& mesh = *parts[part].mesh;
        std::vector<bool> is_picked(mesh.points.size());
        for (const std::uint32_t point : own) is_picked[point] = true;
        add_boxes(Shares(mesh), own, is_picked, part, places);
    }
    return places;
}

}  // namespace rumple::graph
