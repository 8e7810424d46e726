// Orders points and triangles for the cache, for SIMD and for threads.
#include <algorithm>
#include <bit>
#include <ranges>

#include "collision/locality.h"
#include "deformable/schedule.h"
#include "deformable/sheets.h"

namespace rumple {
namespace {

void order_points(std::span<const SheetTriangle> triangles, const VolumeInput& volumes,
                  Sheets& sheets, std::vector<std::uint32_t>& particle_of_point) {
    const std::size_t count = particle_of_point.size();
    std::vector<Triangle> corners(triangles.size());
    std::vector<Vec3> places = volumes.rest;
    places.resize(count);
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        corners[t] = triangles[t].points;
        for (int k = 0; k < 3; ++k) places[corners[t][k]] = triangles[t].rest[k];
    }
    std::ranges::copy(spanning_triangles(volumes.tetrahedra, volumes.riders),
                      std::back_inserter(corners));
    corners.insert(corners.end(), volumes.links.begin(), volumes.links.end());
    const Lists neighbours = find_neighbours(count, find_edges(corners));
    const Lists pieces = order_by_piece(places, find_pieces(count, corners), &neighbours);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        const std::size_t begin = sheets.point_count;
        for (const std::uint32_t point : pieces[piece]) {
            particle_of_point[point] = static_cast<std::uint32_t>(sheets.point_count++);
        }
        sheets.point_count = blocks_for(sheets.point_count) * block_size;
        sheets.pieces.push_back({begin, sheets.point_count});
    }
}

void find_batches(Sheets& sheets) {
    const std::size_t blocks = sheets.triangles.size();
    std::vector<std::size_t> next_use(sheets.point_count, blocks);
    sheets.batch_sizes.resize(blocks);
    std::size_t end = blocks;
    for (std::size_t block = blocks; block-- > 0;) {
        const auto points = sheets.triangles[block].points | std::views::join;
        end = std::min(end, block + longest_batch);
        for (const std::uint32_t point : points) end = std::min(end, next_use[point]);
        for (const std::uint32_t point : points) next_use[point] = block;
        sheets.batch_sizes[block] = static_cast<std::uint8_t>(end - block);
    }
}

Vec3 rest_normal(const SheetTriangle& triangle) {
    return normalized(
        cross(triangle.rest[1] - triangle.rest[0], triangle.rest[2] - triangle.rest[0]));
}

MembraneShape<double> membrane_shape(const SheetTriangle& triangle) {
    const Vec3 normal = rest_normal(triangle);
    Vec3 warp;
    for (const Vec3& wish : {normalized(triangle.warp), Vec3{1, 0, 0}, Vec3{0, 0, 1}}) {
        warp = wish - normal * dot(normal, wish);
        if (length(warp) > 0.01) break;
    }
    warp = normalized(warp);
    const Vec3 weft = cross(normal, warp);
    const Vec3 first = triangle.rest[1] - triangle.rest[0];
    const Vec3 second = triangle.rest[2] - triangle.rest[0];
    const double twice_area = length(cross(first, second));
    return {dot(second, weft) / twice_area, -dot(first, weft) / twice_area,
            -dot(second, warp) / twice_area, dot(first, warp) / twice_area};
}

/// Tells side `own` (3 * triangle + side) of the triangle across it.
void link_hinge(std::span<const SheetTriangle> triangles, std::span<const std::uint32_t> slots,
                std::uint32_t own, std::uint32_t other, Sheets& sheets) {
    const SheetTriangle& a = triangles[own / 3];
    const SheetTriangle& b = triangles[other / 3];
    const std::uint32_t from = (own + 1) % 3;
    const std::uint32_t to = (own + 2) % 3;
    const bool alike = a.points[from] == b.points[(other + 2) % 3];
    const double facing = alike ? 1 : -1;

    // Panels that meet only because they are sewn would lie flat.
    const Vec3 side = a.rest[to] - a.rest[from];
    const double apart = length(a.rest[from] - b.rest[(other + (alike ? 2 : 1)) % 3]) +
                         length(a.rest[to] - b.rest[(other + (alike ? 1 : 2)) % 3]);
    const double angle = apart > 0.05 * length(side)
                             ? 0
                             : hinge_angle(rest_normal(a), rest_normal(b) * facing, side);

    const std::uint32_t other_slot = slots[other / 3];
    HingeBlock& block = sheets.hinges[slots[own / 3] / block_size];
    const std::size_t lane = slots[own / 3] % block_size;
    block.slot[own % 3][lane] = other_slot;
    block.side[own % 3][lane] =
        (other_slot / block_size * 3 + other % 3) * block_size + other_slot % block_size;
    block.facing.fields[own % 3][lane] = static_cast<float>(facing);
    block.rest_angle.fields[own % 3][lane] = static_cast<float>(angle);
}

}  // namespace

TriangleEdges<double> Sheets::rest_edges(std::size_t slot) const {
    const auto shape = triangles[slot / block_size].shape.get<double>(slot % block_size);
    const double twice_area = 1 / (shape.u1 * shape.v2 - shape.u2 * shape.v1);
    return {Vec3{shape.v2, -shape.u2, 0} * twice_area, Vec3{-shape.v1, shape.u1, 0} * twice_area};
}

Sheets build_sheets(std::size_t point_count, std::span<const SheetTriangle> triangles,
                    std::vector<std::uint32_t>& particle_of_point, const VolumeInput& volumes,
                    std::size_t body_slots) {
    Sheets sheets;
    particle_of_point.assign(point_count, no_index);
    order_points(triangles, volumes, sheets, particle_of_point);
    sheets.first_body_point = sheets.point_count;
    for (std::size_t k = 0; k < 2 * body_slots; ++k, sheets.point_count += block_size) {
        sheets.pieces.push_back({sheets.point_count, sheets.point_count + block_size});
    }
    std::vector<Triangle> corners(triangles.size());
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (int k = 0; k < 3; ++k) corners[t][k] = particle_of_point[triangles[t].points[k]];
    }
    sheets.phases = schedule<3>(corners, sheets.point_count, sheets.triangle_of_slot);
    sheets.volumes = build_volumes(volumes, particle_of_point, sheets.point_count);

    const std::size_t blocks = sheets.slot_count() / block_size;
    sheets.triangles.resize(blocks);
    sheets.materials.resize(blocks);
    sheets.hinges.resize(blocks);
    std::vector<std::uint32_t> slot_of_triangle(triangles.size());
    for (std::uint32_t slot = 0; slot < sheets.slot_count(); ++slot) {
        const std::size_t block = slot / block_size;
        const std::size_t lane = slot % block_size;
        const std::uint32_t t = sheets.triangle_of_slot[sheets.filled(slot) ? slot : slot - lane];
        if (sheets.filled(slot)) slot_of_triangle[t] = slot;
        sheets.triangles[block].shape.set(lane, membrane_shape(triangles[t]));
        for (std::size_t k = 0; k < 3; ++k) {
            sheets.triangles[block].points[k][lane] = corners[t][k];
            sheets.hinges[block].slot[k][lane] = slot;
            sheets.hinges[block].side[k][lane] = (block * 3 + k) * block_size + lane;
        }
    }
    find_batches(sheets);
    for (const Edge& edge : find_edges(corners)) {
        if (edge.side_count < 2) continue;
        link_hinge(triangles, slot_of_triangle, edge.sides[0], edge.sides[1], sheets);
        link_hinge(triangles, slot_of_triangle, edge.sides[1], edge.sides[0], sheets);
    }
    return sheets;
}

}  // namespace rumple
