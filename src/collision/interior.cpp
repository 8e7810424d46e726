#include "collision/interior.h"

#include <algorithm>
#include <map>

#include "core/disjoint_sets.h"
#include "geometry/ray.h"

namespace rumple {
namespace {

/// The shortest ways agree if their mean is this long, or if that of their parts along the cloth's
/// normal is.
constexpr float agreement = 0.6F;

Vec3f cloth_normal(std::uint32_t point, const Surfaces& surfaces, const Particles& particles) {
    if (surfaces.skins[point].is_rod) return {};
    const auto [a, b, c] = surfaces.triangles[surfaces.skins[point].triangle];
    return normalized(cross(particles.between(b, a).xyz(), particles.between(c, a).xyz()));
}

}  // namespace

void turn_ways_out(std::span<SunkPoint> sunk, const Surfaces& surfaces,
                   const Particles& particles) {
    if (sunk.empty()) return;
    std::vector<bool> is_sunk(particles.cloth_count);
    for (const SunkPoint& each : sunk) is_sunk[each.point] = true;
    DisjointSets regions(particles.cloth_count);
    for (const SunkPoint& each : sunk) {
        for (const std::uint32_t other : surfaces.neighbours[each.point]) {
            if (is_sunk[other]) regions.join(each.point, other);
        }
    }
    struct Votes {
        Vec3f way;
        float front = 0, count = 0;
    };
    std::map<std::uint32_t, Votes> votes;
    for (const SunkPoint& each : sunk) {
        Votes& own = votes[regions.find(each.point)];
        // A tie goes upward, where there is no floor.
        own = {own.way + each.way,
               own.front + dot(cloth_normal(each.point, surfaces, particles),
                               each.way + Vec3f{0, 0.05F, 0}),
               own.count + 1};
    }
    for (SunkPoint& each : sunk) {
        const Votes& own = votes[regions.find(each.point)];
        each.is_turned = !surfaces.skins[each.point].is_rod &&
                         max(length(own.way), abs(own.front)) < agreement * own.count;
        if (each.is_turned)
            each.way =
                cloth_normal(each.point, surfaces, particles) * std::copysign(1.0F, own.front);
    }
}

void Interior::update(const Surfaces& surfaces, const Particles& particles) {
    points_.resize(particles.size());
    for (std::size_t point = particles.cloth_count; point < particles.size(); ++point)
        points_[point] = particles.start(point);
    if (tree_) return tree_->refit(points_, triangles_);

    std::ranges::copy_if(surfaces.triangles, std::back_inserter(triangles_),
                         [&](const Primitive& triangle) {
                             return triangle[0] >= particles.cloth_count &&
                                    !surfaces.is_rigid(surfaces.skins[triangle[0]].body);
                         });
    tree_.emplace(points_, triangles_);
    // For each piece: the length of its borders, and its area.
    std::map<std::uint32_t, std::pair<double, double>> sizes;
    const auto first_apart = [&](std::uint32_t a, std::uint32_t b) {
        return surfaces.skins[a].first_place - surfaces.skins[b].first_place;
    };
    for (std::size_t edge = 0; edge < surfaces.edges.size(); ++edge) {
        const Primitive& ends = surfaces.edges[edge];
        if (surfaces.edge_triangles[edge][1] == no_index)
            sizes[surfaces.skins[ends[0]].piece].first += length(first_apart(ends[0], ends[1]));
    }
    for (const auto& [a, b, c] : triangles_)
        sizes[surfaces.skins[a].piece].second +=
            length(cross(first_apart(b, a), first_apart(c, a))) / 2;
    for (const Triangle& triangle : triangles_) {
        const auto [borders, area] = sizes[surfaces.skins[triangle[0]].piece];
        is_closed_.push_back(square(borders) <= area);
    }
}

/// How many more surfaces a ray leaves than it enters.
int Interior::winding(const Vec3& place, const Vec3& direction) const {
    int sum = 0;
    const Ray ray(place, direction);
    tree_->for_each_where(
        [&](const Bounds& box) { return ray.meets(box); },
        [&](std::uint32_t triangle) {
            if (!is_closed_[triangle]) return;
            const auto [i, j, k] = triangles_[triangle];
            const Vec3 a = points_[i] - place, b = points_[j] - place, c = points_[k] - place;
            const int side = dot(a, cross(b, c)) > 0 ? 1 : -1;
            if (side * dot(direction, cross(a, b)) > 0 && side * dot(direction, cross(b, c)) > 0 &&
                side * dot(direction, cross(c, a)) > 0)
                sum += side;
        });
    return sum;
}

/// One ray may go through a hole, so three vote. They are askew, to miss the edges of grids.
bool Interior::holds(const Vec3& place) const {
    int votes = 0;
    for (const Vec3& direction :
         {Vec3{0.83, 0.31, 0.47}, Vec3{-0.59, 0.73, -0.37}, Vec3{-0.23, -0.67, 0.71}})
        votes += winding(place, direction) > 0 ? 1 : 0;
    return votes >= 2;
}

Interior::Nearest Interior::nearest(const Vec3& place, bool closed_only) const {
    Nearest best;
    tree_->search_nearest(place, [&](std::uint32_t triangle) {
        if (closed_only && !is_closed_[triangle]) return best.squared_distance;
        const Triangle& corners = triangles_[triangle];
        const Vec3 &a = points_[corners[0]], &b = points_[corners[1]], &c = points_[corners[2]];
        const Barycentric weights = closest_on_triangle(place, a, b, c);
        const Vec3 found = point_at(weights, a, b, c);
        // A tie goes to the same triangle, whatever the pose that the tree was built in.
        if (std::pair(length_squared(place - found), corners) <
            std::pair(best.squared_distance, best.corners))
            best = {length_squared(place - found), corners, weights, found};
        return best.squared_distance;
    });
    return best;
}

std::pair<SunkPoint, std::uint32_t> Interior::way_out(std::uint32_t point, const Surfaces& surfaces,
                                                      const Particles& particles) const {
    const Nearest found = nearest(particles.start(point), true);
    const auto [a, b, c] = found.corners;
    SunkPoint sunk{
        point, static_cast<float>(sqrt(found.squared_distance)),
        vector_cast<float>(normalized(cross(points_[b] - points_[a], points_[c] - points_[a])))};
    for (std::size_t k = 0; k < 3; ++k)
        sunk.drive +=
            particles.shift[found.corners[k]].xyz() * static_cast<float>(found.weights[k]);
    return {sunk, surfaces.skins[a].body};
}

Vec3 Interior::away_at(const Vec3& place, std::span<const MovingShape> shapes) const {
    const Nearest found = nearest(place, false);
    double least = sqrt(found.squared_distance);
    Vec3 away = triangles_.empty() ? Vec3{} : normalized(place - found.place);
    for (const MovingShape& shape : shapes) {
        const Float4 plane = shape.plane_facing(vector_cast<float>(place)).start;
        const Vec3 normal = vector_cast<double>(plane.xyz());
        if (dot(normal, place) - plane.w >= least) continue;
        least = dot(normal, place) - plane.w;
        away = normal;
    }
    return away;
}

}  // namespace rumple
