#include "deformable/tethers.h"

#include <algorithm>
#include <queue>

#include "core/lists.h"

namespace rumple {
namespace {

constexpr std::size_t pins_in_piece = 16;
constexpr float no_reach = 1e18F;

/// The distance to c from a source that is `to_a` from a and `to_b` from b, beyond the edge ab,
/// when the sheet is unfolded into the triangle's plane. Infinite if that way misses the edge.
double unfolded_distance(const Vec3& a, const Vec3& b, const Vec3& c, double to_a, double to_b) {
    const double edge = length(b - a);
    const double x = dot(c - a, b - a) / edge;
    const double y = length(cross(c - a, b - a)) / edge;
    const double source_x = (square(to_a) - square(to_b) + square(edge)) / (2 * edge);
    const double depth_squared = square(to_a) - square(source_x);
    if (depth_squared < -1e-6 * square(to_a)) return HUGE_VAL;
    const double depth = sqrt(max(depth_squared, 0.0));
    const double crossing = source_x + (x - source_x) * depth / (depth + y);
    if (crossing < 0 || crossing > edge) return HUGE_VAL;
    return sqrt(square(x - source_x) + square(y + depth));
}

/// Dijkstra's search, which also cuts across triangles. Along edges alone, the way across a grid
/// would be up to 41% too long.
class GeodesicSearch {
public:
    explicit GeodesicSearch(const Sheets& sheets)
        : sheets_(sheets),
          slots_of_point_(sheets.point_count,
                          [&](const auto& add) {
                              for (std::uint32_t slot = 0; slot < sheets.slot_count(); ++slot) {
                                  if (!sheets.filled(slot)) continue;
                                  for (const auto point : sheets.points(slot)) add(point, slot);
                              }
                          }),
          distance_(sheets.point_count) {}

    /// Makes `tethers.pins[end]` an end of each point to which it is one of the nearest two.
    void spread(std::uint32_t end, Range piece, Tethers& tethers) {
        std::ranges::fill(std::span(distance_).subspan(piece.begin, piece.size()), HUGE_VAL);
        offer(tethers.pins[end], 0);
        while (!queue_.empty()) {
            const auto [distance, point] = queue_.top();
            queue_.pop();
            const float second = tethers.blocks[point / block_size].reach[1][point % block_size];
            if (distance > distance_[point] || distance > 1.1 * second) continue;
            for (const std::uint32_t slot : slots_of_point_[point]) cross_triangle(slot, point);
        }
        for (std::size_t point = piece.begin; point < piece.end; ++point) {
            TetherBlock& block = tethers.blocks[point / block_size];
            const std::size_t lane = point % block_size;
            if (distance_[point] >= block.reach[1][lane]) continue;
            block.reach[1][lane] = static_cast<float>(distance_[point]);
            block.end[1][lane] = end;
            if (block.reach[1][lane] < block.reach[0][lane]) {
                std::swap(block.reach[0][lane], block.reach[1][lane]);
                std::swap(block.end[0][lane], block.end[1][lane]);
            }
        }
    }

private:
    void offer(std::uint32_t point, double distance) {
        if (distance >= distance_[point] * (1 - 1e-5)) return;
        distance_[point] = distance;
        queue_.emplace(distance, point);
    }

    void cross_triangle(std::uint32_t slot, std::uint32_t from) {
        const Triangle points = sheets_.points(slot);
        const TriangleEdges<double> edges = sheets_.rest_edges(slot);
        const std::array<Vec3, 3> places{Vec3{}, edges.first, edges.second};
        const auto a = static_cast<std::size_t>(std::ranges::find(points, from) - points.begin());
        for (const std::size_t c : {(a + 1) % 3, (a + 2) % 3}) {
            const std::size_t b = 3 - a - c;
            double way = distance_[from] + length(places[c] - places[a]);
            if (distance_[points[b]] < HUGE_VAL) {
                way = min(way, unfolded_distance(places[a], places[b], places[c], distance_[from],
                                                 distance_[points[b]]));
            }
            offer(points[c], way);
        }
    }

    using Entry = std::pair<double, std::uint32_t>;
    const Sheets& sheets_;
    Lists slots_of_point_;
    std::vector<double> distance_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

float nearest_reach(const Tethers& tethers, std::size_t point) {
    return tethers.blocks[point / block_size].reach[0][point % block_size];
}

}  // namespace

Tethers build_tethers(const Sheets& sheets, const Particles& particles) {
    Tethers tethers;
    tethers.blocks.resize(sheets.point_count / block_size);
    for (TetherBlock& block : tethers.blocks) {
        for (LaneFloats& reach : block.reach) reach.fill(no_reach);
    }
    GeodesicSearch search(sheets);
    for (const Range piece : sheets.pieces) {
        // Each new end is the pin that is furthest from those before it.
        for (std::size_t count = 0; count < pins_in_piece; ++count) {
            std::size_t next = piece.end;
            float furthest = 0;
            for (std::size_t point = piece.begin; point < piece.end; ++point) {
                const bool pinned = is_pinned(sheets, particles, point);
                if (!pinned || nearest_reach(tethers, point) <= furthest) continue;
                furthest = nearest_reach(tethers, point);
                next = point;
            }
            if (next == piece.end) break;
            tethers.pins.push_back(static_cast<std::uint32_t>(next));
            search.spread(static_cast<std::uint32_t>(tethers.pins.size() - 1), piece, tethers);
        }
    }
    if (tethers.pins.empty()) tethers.blocks = {};
    for (TetherBlock& block : tethers.blocks) {
        block.shares_ends = std::ranges::all_of(block.end, [](const LaneIndices& ends) {
            return std::ranges::count(ends, ends[0]) == block_size;
        });
    }
    return tethers;
}

void set_tether_gains(Tethers& tethers, const Sheets& sheets, const Particles& particles,
                      float substep, std::span<const double> restored) {
    if (tethers.blocks.empty()) return;
    // J: each point's share of the stiffness in the softest direction, which may be the bias.
    std::vector<double> stiffness(sheets.point_count);
    std::vector<double> area(sheets.point_count);
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        const SurfaceMaterial<double> material = sheets.material(slot);
        const MembraneStiffness<double>& k = material.stiffness;
        for (const std::uint32_t point : sheets.points(slot)) {
            stiffness[point] += std::min({k.warp, k.weft, 4 * k.shear}) / 3;
            area[point] += material.area / 3;
        }
    }
    for (std::size_t index = 0; index < sheets.pieces.size(); ++index) {
        const Range piece = sheets.pieces[index];
        double longest = 0;
        double speed_squared = HUGE_VAL;  // Of waves in the sheet: Y / density.
        double cell = 0;                  // m^2.
        for (std::size_t point = piece.begin; point < piece.end; ++point) {
            if (nearest_reach(tethers, point) == no_reach) continue;
            longest = max(longest, double{nearest_reach(tethers, point)});
            speed_squared = min(speed_squared, stiffness[point] / sheets.mass[point]);
            cell += area[point] / static_cast<double>(piece.size());
        }
        // Two tethers of Y A / L^2 let a hanging sheet's end drop by density * g * L^2 / (2 Y).
        double gain = 0;
        if (longest > 0) {
            const double travel_squared = speed_squared * square(substep);
            const double lost = (1 - restored[index]) * travel_squared / (travel_squared + cell);
            const double ratio = lost * travel_squared / square(longest);
            gain = ratio / (1 + 2 * ratio);
        }
        for (std::size_t point = piece.begin; point < piece.end; ++point) {
            tethers.blocks[point / block_size].gain[point % block_size] =
                particles.inverse_mass(point) > 0 ? static_cast<float>(gain) : 0;
        }
    }
}

}  // namespace rumple
