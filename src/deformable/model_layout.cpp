// Orders points and triangles for the cache, for SIMD and for threads.
#include <algorithm>
#include <bit>
#include <ranges>

#include "collision/locality.h"
#include "deformable/model.h"
#include "deformable/schedule.h"

namespace rumple {
namespace {

/// A rider's row of the matrix is short, and a block of rows costs as much as its longest. So in
/// each run of so many points, the riders come last.
constexpr std::size_t rider_run = 64;

void add_piece(Model& model, std::size_t points, float size) {
    const auto piece = static_cast<std::uint32_t>(model.pieces.size());
    const Range range{model.point_count, model.point_count + blocks_for(points) * block_size};
    model.point_count = range.end;
    model.pieces.push_back(range);
    model.sizes.push_back(size);
    model.piece_of_block.resize(range.end / block_size, piece);
    cut_into_tasks(range, patch_size, piece, model.piece_tasks.emplace_back().points);
}

/// A strip is no larger than a square of its area, so its errors are judged by its width too.
void find_sizes(Model& model) {
    std::vector<double> areas(model.pieces.size()), volumes(areas.size());
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        const auto [first, second] = model.sheets.rest_edges(slot);
        if (model.sheets.filled(slot))
            areas[model.piece_of(model.sheets.points(slot)[0])] += length(cross(first, second)) / 2;
    }
    for (std::size_t slot = 0; slot < model.volumes.slot_count(); ++slot)
        volumes[model.piece_of(model.volumes.points(slot)[0])] +=
            model.volumes.sizes[slot] * model.volumes.filled[slot];
    for (std::size_t piece = 0; piece < areas.size(); ++piece) {
        const double size =
            max(sqrt(2 * areas[piece]), std::numbers::sqrt3 * std::cbrt(volumes[piece]));
        if (size > 0) model.sizes[piece] = min(model.sizes[piece], static_cast<float>(size));
    }
}

/// Once the elements have been scheduled.
void finish_tasks(Model& model) {
    for (std::uint32_t piece = 0; piece < model.pieces.size() && !model.is_rigid(piece); ++piece) {
        Tasks& tasks = model.piece_tasks[piece];
        Range blocks{SIZE_MAX, 0};
        for (const Task& task : tasks.triangles | std::views::join)
            blocks = {std::min(blocks.begin, task.range.begin), task.range.end};
        cut_into_tasks(blocks, blocks_in_task, piece, tasks.triangle_blocks);
        const auto first_rider = [&](std::size_t point) -> std::size_t {
            return std::ranges::lower_bound(model.volumes.riders, point, {}, &Rider::point) -
                   model.volumes.riders.begin();
        };
        const Range riders{first_rider(model.pieces[piece].begin),
                           first_rider(model.pieces[piece].end)};
        if (riders.size() > 0) tasks.riders.push_back({riders, piece});
        model.tasks.append(tasks);
    }
}

void order_points(std::span<const SheetTriangle> triangles, const VolumeInput& volumes,
                  Model& model, std::vector<std::uint32_t>& particle_of_point) {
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
    std::vector<bool> rides(count);
    for (const Rider& rider : volumes.riders) rides[rider.point] = true;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        auto particle = static_cast<std::uint32_t>(model.point_count);
        Bounds bounds;
        std::vector<std::uint32_t> order(pieces[piece].begin(), pieces[piece].end());
        for (std::size_t k = 0; k < order.size(); k += rider_run)
            std::ranges::stable_partition(
                std::span(order).subspan(k, std::min(rider_run, order.size() - k)),
                [&](std::uint32_t point) { return !rides[point]; });
        for (const std::uint32_t point : order) {
            particle_of_point[point] = particle++;
            bounds.grow(places[point]);
        }
        add_piece(model, pieces[piece].size(), static_cast<float>(length(bounds.size())));
    }
}

void find_batches(Model& model) {
    const std::size_t blocks = model.sheets.triangles.size();
    std::vector<std::size_t> next_use(model.point_count, blocks);
    model.sheets.batch_sizes.resize(blocks);
    std::size_t end = blocks;
    for (std::size_t block = blocks; block-- > 0;) {
        const auto points = model.sheets.triangles[block].points | std::views::join;
        end = std::min(end, block + longest_batch);
        for (const std::uint32_t point : points) end = std::min(end, next_use[point]);
        for (const std::uint32_t point : points) next_use[point] = block;
        model.sheets.batch_sizes[block] = static_cast<std::uint8_t>(end - block);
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
    const double u = twice_area * triangle.scale[0], v = twice_area * triangle.scale[1];
    return {dot(second, weft) / u, -dot(first, weft) / u, -dot(second, warp) / v,
            dot(first, warp) / v};
}

bool face_alike(const SheetTriangle& a, std::uint32_t own, const SheetTriangle& b,
                std::uint32_t other) {
    return a.points[(own + 1) % 3] == b.points[(other + 2) % 3];
}

/// Whether a's side `own` is at rest where b's side `other` is, and not only sewn to it.
bool lie_together(const SheetTriangle& a, std::uint32_t own, const SheetTriangle& b,
                  std::uint32_t other) {
    const Vec3 &from = a.rest[(own + 1) % 3], &to = a.rest[(own + 2) % 3];
    const bool alike = face_alike(a, own, b, other);
    return length(from - b.rest[(other + (alike ? 2 : 1)) % 3]) +
               length(to - b.rest[(other + (alike ? 1 : 2)) % 3]) <=
           0.05 * length(to - from);
}

/// Panels that meet only because they are sewn would lie flat.
double rest_angle(const SheetTriangle& a, std::uint32_t own, const SheetTriangle& b,
                  std::uint32_t other) {
    if (!lie_together(a, own, b, other)) return 0;
    return hinge_angle(rest_normal(a), rest_normal(b) * (face_alike(a, own, b, other) ? 1.0 : -1.0),
                       a.rest[(own + 2) % 3] - a.rest[(own + 1) % 3]);
}

/// The two sides that bend against each other. Where a piece is sewn onto the middle of another,
/// they are that other's own, which alone lie together at rest.
std::array<std::uint32_t, 2> hinge_sides(const Edge& edge, std::span<const SheetTriangle> triangles,
                                         std::span<const Triangle> corners,
                                         const Lists& triangles_at) {
    if (edge.side_count == 2) return edge.sides;
    std::vector<std::uint32_t> sides;
    for (const std::uint32_t t : triangles_at[edge.points[0]]) {
        for (std::uint32_t k = 0; k < 3; ++k) {
            if (std::minmax(corners[t][(k + 1) % 3], corners[t][(k + 2) % 3]) ==
                std::minmax(edge.points[0], edge.points[1]))
                sides.push_back(3 * t + k);
        }
    }
    for (const std::uint32_t own : sides) {
        for (const std::uint32_t other : sides) {
            if (own < other &&
                lie_together(triangles[own / 3], own % 3, triangles[other / 3], other % 3))
                return {own, other};
        }
    }
    return edge.sides;
}

/// Tells side `own` (3 * triangle + side) of the triangle across it.
void link_hinge(std::span<const SheetTriangle> triangles, std::span<const std::uint32_t> slots,
                std::uint32_t own, std::uint32_t other, Model& model) {
    const SheetTriangle& a = triangles[own / 3];
    const SheetTriangle& b = triangles[other / 3];
    const std::uint32_t other_slot = slots[other / 3];
    HingeBlock& block = model.sheets.hinges[slots[own / 3] / block_size];
    const std::size_t lane = slots[own / 3] % block_size;
    block.slot[own % 3][lane] = other_slot;
    block.side[own % 3][lane] =
        (other_slot / block_size * 3 + other % 3) * block_size + other_slot % block_size;
    block.facing.fields[own % 3][lane] = face_alike(a, own % 3, b, other % 3) ? 1 : -1;
    block.rest_angle.fields[own % 3][lane] =
        static_cast<float>(rest_angle(a, own % 3, b, other % 3));
}

}  // namespace

TriangleEdges<double> Sheets::rest_edges(std::size_t slot) const {
    const auto shape = triangles[slot / block_size].shape.get<double>(slot % block_size);
    const double twice_area = 1 / (shape.u1 * shape.v2 - shape.u2 * shape.v1);
    return {Vec3{shape.v2, -shape.u2, 0} * twice_area, Vec3{-shape.v1, shape.u1, 0} * twice_area};
}

SheetTriangle reshaped(const SheetTriangle& triangle, const std::array<Vec3, 3>& rest) {
    const MembraneShape<double> shape = membrane_shape(triangle);
    return {triangle.points, rest, (rest[1] - rest[0]) * shape.u1 + (rest[2] - rest[0]) * shape.u2};
}

void set_rest_shapes(Model& model, std::span<const SheetTriangle> triangles) {
    Sheets& sheets = model.sheets;
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        if (!sheets.filled(slot)) continue;
        const std::size_t lane = slot % block_size;
        const SheetTriangle& own = triangles[sheets.triangle_of_slot[slot]];
        sheets.triangles[slot / block_size].shape.set(lane, membrane_shape(own));
        HingeBlock& block = sheets.hinges[slot / block_size];
        for (std::uint32_t side = 0; side < 3; ++side) {
            if (block.facing.fields[side][lane] == 0) continue;
            block.rest_angle.fields[side][lane] = static_cast<float>(
                rest_angle(own, side, triangles[sheets.triangle_of_slot[block.slot[side][lane]]],
                           block.side[side][lane] / block_size % 3));
        }
    }
}

void set_rigid_slots(Model& model, std::span<const float> rigid_sizes) {
    const std::size_t kept =
        model.pieces.size() - (model.point_count - model.first_body_point) / block_size;
    model.point_count = model.first_body_point;
    model.pieces.resize(kept);
    model.sizes.resize(kept);
    model.piece_tasks.resize(kept);
    model.piece_of_block.resize(model.point_count / block_size);
    model.mass.resize(model.point_count);
    for (const float size : rigid_sizes) {
        add_piece(model, 1, size);
        add_piece(model, 1, size);
    }
    model.mass.resize(model.point_count);
    for (std::size_t piece = kept; piece < model.pieces.size(); ++piece)
        model.mass[model.pieces[piece].begin] = 1;
}

Model build_model(std::size_t point_count, std::span<const SheetTriangle> triangles,
                  std::vector<std::uint32_t>& particle_of_point, const VolumeInput& volumes,
                  std::span<const float> rigid_sizes, std::span<const RodInput> rods) {
    Model model;
    particle_of_point.assign(point_count, no_index);
    order_points(triangles, volumes, model, particle_of_point);
    add_rods(rods, particle_of_point, model,
             [&](std::size_t points, float size) { add_piece(model, points, size); });
    model.first_body_point = model.point_count;
    set_rigid_slots(model, rigid_sizes);

    std::vector<Triangle> corners(triangles.size());
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (int k = 0; k < 3; ++k) corners[t][k] = particle_of_point[triangles[t].points[k]];
    }
    schedule<3>(corners, model, &Tasks::triangles, model.sheets.triangle_of_slot);
    add_volumes(volumes, particle_of_point, model);
    finish_tasks(model);

    const std::size_t blocks = model.sheets.slot_count() / block_size;
    model.sheets.triangles.resize(blocks);
    model.sheets.materials.resize(blocks);
    model.sheets.hinges.resize(blocks);
    std::vector<std::uint32_t> slot_of_triangle(triangles.size());
    for (std::uint32_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        const std::size_t block = slot / block_size;
        const std::size_t lane = slot % block_size;
        const std::uint32_t t =
            model.sheets.triangle_of_slot[model.sheets.filled(slot) ? slot : slot - lane];
        if (model.sheets.filled(slot)) slot_of_triangle[t] = slot;
        model.sheets.triangles[block].shape.set(lane, membrane_shape(triangles[t]));
        for (std::size_t k = 0; k < 3; ++k) {
            model.sheets.triangles[block].points[k][lane] = corners[t][k];
            model.sheets.hinges[block].slot[k][lane] = slot;
            model.sheets.hinges[block].side[k][lane] = (block * 3 + k) * block_size + lane;
        }
    }
    find_batches(model);
    find_sizes(model);
    const Lists triangles_at = list_triangles(model.point_count, corners);
    for (const Edge& edge : find_edges(corners)) {
        if (edge.side_count < 2) continue;
        const auto [one, other] = hinge_sides(edge, triangles, corners, triangles_at);
        link_hinge(triangles, slot_of_triangle, one, other, model);
        link_hinge(triangles, slot_of_triangle, other, one, model);
    }
    return model;
}

}  // namespace rumple
