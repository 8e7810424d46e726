#include "deformable/solver/stiffness_matrix.h"

#include <algorithm>

#include "collision/locality.h"
#include "deformable/solver/aggregates.h"

namespace rumple {
namespace {

/// Appends the columns that hold the rows of one slice.
template <class Column>
Range add_columns(const Lists& rows, std::size_t slice, std::vector<Column>& columns) {
    const std::size_t begin = columns.size();
    for (std::size_t lane = 0; lane < block_size; ++lane) {
        columns.resize(std::max(columns.size(), begin + rows[slice * block_size + lane].size()));
    }
    for (std::size_t lane = 0; lane < block_size; ++lane) {
        const auto row = static_cast<std::uint32_t>(slice * block_size + lane);
        for (std::size_t k = 0; begin + k < columns.size(); ++k) {
            columns[begin + k].point[lane] = k < rows[row].size() ? rows[row][k] : row;
        }
    }
    return {begin, columns.size()};
}

/// The column of a row's entry, or the range's end.
template <class Column>
std::size_t find_column(const std::vector<Column>& columns, Range range, std::uint32_t row,
                        std::uint32_t point) {
    std::size_t column = range.begin;
    while (column < range.end && columns[column].point[row % block_size] != point) ++column;
    return column;
}

Lists find_wings(const Model& model, const Lists& ring) {
    std::vector<Edge> pairs;
    for_each_stencil(model, [&](const Stencil& stencil) {
        for (const std::uint32_t low : stencil.points) {
            for (const std::uint32_t high : stencil.points) {
                if (low < high && std::ranges::count(ring[low], high) == 0)
                    pairs.push_back({{low, high}});
            }
        }
    });
    std::ranges::sort(pairs, {}, &Edge::points);
    const auto repeats = std::ranges::unique(pairs, {}, &Edge::points);
    pairs.erase(repeats.begin(), repeats.end());
    return find_neighbours(model.point_count, pairs);
}

}  // namespace

StiffnessMatrix::StiffnessMatrix(const Model& model) : bends(model.sheets.bends) {
    std::vector<Triangle> triangles(model.sheets.slot_count());
    for (std::size_t slot = 0; slot < triangles.size(); ++slot)
        triangles[slot] = model.sheets.points(slot);
    std::vector<Tetrahedron> tetrahedra(model.volumes.first_covered);
    for (std::size_t slot = 0; slot < tetrahedra.size(); ++slot)
        tetrahedra[slot] = model.volumes.points(slot);
    std::ranges::copy(spanning_triangles(tetrahedra), std::back_inserter(triangles));
    const std::vector<Edge> all_edges = find_edges(triangles);
    const Lists ring_rows = find_neighbours(model.point_count, all_edges);
    const Lists wing_rows = find_wings(model, ring_rows);
    for (std::size_t slice = 0; slice < model.point_count / block_size; ++slice) {
        slices.push_back(
            {add_columns(ring_rows, slice, ring), add_columns(wing_rows, slice, wings)});
    }
    ring_levels.resize(ring.size());
    wing_levels.resize(wings.size());
    wing_sources.resize(wings.size());
    moves.resize(slices.size());

    // The first three records stay zero, for entries that are padding.
    edges.records.resize(3 * (all_edges.size() + 1));
    for (std::size_t point = 0; point <= model.point_count; point += block_size) {
        const auto first = std::ranges::lower_bound(
            all_edges, point, {}, [](const Edge& edge) { return edge.points[0]; });
        first_records.push_back(static_cast<std::uint32_t>(3 * (first - all_edges.begin() + 1)));
    }
    sources.resize(ring.size());
    for (std::size_t edge = 0; edge < all_edges.size(); ++edge) {
        const auto [low, high] = all_edges[edge].points;
        for (const auto& [row, point] : {std::pair(low, high), std::pair(high, low)}) {
            BlockSource& source =
                sources[find_column(ring, slices[row / block_size].ring, row, point)];
            source.record[row % block_size] = static_cast<std::uint32_t>(3 * (edge + 1));
            source.direction[row % block_size] = row < point ? 1 : -1;
        }
    }
    const auto locate = [&](std::uint32_t from, std::uint32_t to, std::uint32_t& record,
                            float& direction) {
        const BlockSource& source =
            sources[find_column(ring, slices[from / block_size].ring, from, to)];
        record = source.record[from % block_size];
        direction = source.direction[from % block_size];
    };
    edges.sides.resize(model.sheets.triangles.size());
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        EdgeBlocks::Sides& sides = edges.sides[slot / block_size];
        for (std::size_t side = 0; side < 3; ++side) {
            locate(triangles[slot][(side + 1) % 3], triangles[slot][(side + 2) % 3],
                   sides.record[side][slot % block_size],
                   sides.direction.fields[side][slot % block_size]);
        }
    }
    edges.of_tetrahedra.resize(tetrahedra.size() / block_size);
    for (std::size_t slot = 0; slot < tetrahedra.size(); ++slot) {
        auto& own = edges.of_tetrahedra[slot / block_size];
        for (std::size_t k = 0; k < tetrahedron_edges.size(); ++k) {
            const auto [from, to] = tetrahedron_edges[k];
            locate(tetrahedra[slot][from], tetrahedra[slot][to], own.record[k][slot % block_size],
                   own.direction[k][slot % block_size]);
        }
    }
    if (model.volumes.first_covered == model.volumes.slot_count()) return;
    edges.diagonals.resize(model.point_count);
    edges.offs.resize(model.point_count);
}

StiffnessMatrix::StiffnessMatrix(const Model& model, StiffnessMatrix old)
    : StiffnessMatrix(std::move(old)) {
    slices.resize(model.point_count / block_size,
                  {{ring.size(), ring.size()}, {wings.size(), wings.size()}});
    moves.resize(slices.size());
    first_records.resize(slices.size() + 1, static_cast<std::uint32_t>(edges.records.size()));
    if (edges.diagonals.empty()) return;
    edges.diagonals.resize(model.point_count);
    edges.offs.resize(model.point_count);
}

void StiffnessMatrix::set_constants(const Model& model, const Particles& particles) {
    for (BlockSource& source : sources) source.scalar = {};
    std::ranges::fill(wing_sources, ScalarSource{});
    for_each_stencil(model, [&](const Stencil& stencil) {
        const auto& [points, gradient, stiffness, damping] = stencil;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const std::uint32_t row = points[i];
            const Slice& slice = slices[row / block_size];
            for (std::size_t j = 0; j < points.size(); ++j) {
                if (j == i) continue;
                const std::size_t column = find_column(ring, slice.ring, row, points[j]);
                ScalarSource& source =
                    column < slice.ring.end
                        ? sources[column].scalar
                        : wing_sources[find_column(wings, slice.wings, row, points[j])];
                const double entry = stiffness * gradient[i] * gradient[j];
                source.stiffness[row % block_size] += static_cast<float>(entry);
                source.viscosity[row % block_size] += static_cast<float>(entry * damping);
            }
        }
    });

    cut_count = 0;
    for (const Range piece : model.pieces) {
        for (std::size_t row = piece.begin; row < piece.end; ++row) {
            Slice& slice = slices[row / block_size];
            const std::size_t lane = row % block_size;
            if (lane == 0) slice = {slice.ring, slice.wings, 0, cut_count};
            moves[row / block_size][lane] = particles.inverse_mass(row) > 0 ? 1 : 0;
            const auto levels_left = [&](std::uint32_t point) {
                if (point == row || particles.inverse_mass(row) == 0) return 0.0F;
                const int levels = particles.inverse_mass(point) > 0
                                       ? Aggregates::meeting_level(piece, row, point) - 1
                                       : Aggregates::level_count(piece);
                slice.cut_levels = std::max(slice.cut_levels, levels);
                return static_cast<float>(levels);
            };
            for (std::size_t k = slice.ring.begin; k < slice.ring.end; ++k) {
                ring_levels[k][lane] = levels_left(ring[k].point[lane]);
            }
            for (std::size_t k = slice.wings.begin; k < slice.wings.end; ++k) {
                wing_levels[k][lane] = levels_left(wings[k].point[lane]);
            }
            if (lane + 1 == block_size) cut_count += slice.cut_levels;
        }
    }
}

}  // namespace rumple
