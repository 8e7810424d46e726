#include "graph/simulation/pattern.h"

#include <map>

#include "core/error.h"
#include "geometry/sewing.h"

namespace rumple::graph {
namespace {

double area_of(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    double twice = 0;
    for (const auto& [a, b, c] : triangles) {
        twice += length(cross(points[b] - points[a], points[c] - points[a]));
    }
    return twice / 2;
}

/// Of each corner of each triangle.
std::vector<Vec2> corner_uvs(std::span<const Part> parts) {
    std::vector<Vec2> uvs;
    for (const Part& part : parts) {
        const Faces& faces = *part.mesh->faces;
        for (const Triangle& corners : faces.triangle_corners) {
            for (const std::uint32_t corner : corners) {
                if (faces.corner_uvs.empty() || faces.corner_uvs[corner] == no_index) {
                    fail(
                        "some of the cloth's faces have no UVs; export it with UVs, or use "
                        "\"rest\"");
                }
                uvs.push_back(faces.uvs[faces.corner_uvs[corner]]);
            }
        }
    }
    return uvs;
}

}  // namespace

Pattern make_pattern(std::span<const Part> parts, std::vector<Vec3> rest) {
    Pattern pattern{joined_triangles(parts), std::move(rest)};
    std::size_t first = 0;
    for (const Part& part : parts) {
        const Mesh mesh = part.placed();
        std::span<const Vec3> points = mesh.points;
        if (!pattern.rest.empty()) points = std::span(pattern.rest).subspan(first, points.size());
        const std::vector<Vec3> warp = warp_directions(*part.mesh->faces, points);
        pattern.warp_directions.insert(pattern.warp_directions.end(), warp.begin(), warp.end());
        first += points.size();
    }
    return pattern;
}

Pattern make_pattern_from_uvs(std::span<const Part> parts, std::optional<double> scale) {
    const std::vector<Vec3> points = joined_points(parts);
    const std::vector<Vec2> uvs = corner_uvs(parts);
    // u lies along X, which is where the engine puts the warp unless it is told otherwise.
    Pattern pattern{joined_triangles(parts), std::vector<Vec3>(points.size())};
    std::vector<bool> is_placed(points.size());
    std::map<std::tuple<std::uint32_t, double, double>, std::uint32_t> copies;
    for (std::size_t corner = 0; corner < uvs.size(); ++corner) {
        std::uint32_t& point = pattern.joined.triangles[corner / 3][corner % 3];
        const Vec3 place{uvs[corner].x, 0, -uvs[corner].y};
        if (!is_placed[point]) pattern.rest[point] = place;
        is_placed[point] = true;
        if (pattern.rest[point] == place) continue;
        const auto [copy, is_new] =
            copies.try_emplace({point, place.x, place.z}, pattern.rest.size());
        if (is_new) {
            pattern.copied.push_back(point);
            pattern.rest.push_back(place);
        }
        point = copy->second;
    }
    auto& [triangles, groups] = pattern.joined;
    if (!groups.empty()) groups = pattern.with_copies(std::move(groups));

    const double flat_area = area_of(pattern.rest, triangles);
    if (!(flat_area > 0)) fail("the cloth's UVs cover no area; unwrap it, or use \"rest\"");
    if (!scale) scale = sqrt(area_of(pattern.with_copies(points), triangles) / flat_area);
    for (Vec3& place : pattern.rest) place = place * *scale;
    return pattern;
}

}  // namespace rumple::graph
