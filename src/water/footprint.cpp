#include "water/footprint.h"

#include <algorithm>

namespace rumple {
namespace {

struct Polygon {
    std::array<Vec3, 8> corners;
    std::size_t size = 0;
};

/// Returns the part below `limit` along one axis, and leaves the rest.
Polygon split_off(Polygon& whole, double Vec3::* axis, double limit) {
    Polygon below, above;
    const auto add = [](Polygon& to, const Vec3& corner) {
        if (to.size < to.corners.size()) to.corners[to.size++] = corner;
    };
    for (std::size_t k = 0; k < whole.size; ++k) {
        const Vec3& from = whole.corners[k];
        const Vec3& to = whole.corners[k + 1 == whole.size ? 0 : k + 1];
        add(from.*axis < limit ? below : above, from);
        if ((from.*axis < limit) == (to.*axis < limit)) continue;
        const Vec3 crossing = lerp(from, to, (limit - from.*axis) / (to.*axis - from.*axis));
        add(below, crossing);
        add(above, crossing);
    }
    whole = above;
    return below;
}

/// Calls visit(index, part) for each of `count` strips that the polygon reaches.
template <class Visit>
void for_strips(Polygon polygon, double Vec3::* axis, double spacing, std::size_t count,
                const Visit& visit) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const Vec3& corner : std::span(polygon.corners).first(polygon.size)) {
        low = min(low, corner.*axis / spacing + 0.5);
        high = max(high, corner.*axis / spacing + 0.5);
    }
    if (!(high > 0 && low < static_cast<double>(count))) return;
    if (low < 0) split_off(polygon, axis, -spacing / 2);
    for (auto index = static_cast<std::size_t>(max(low, 0.0)); index < count; ++index) {
        if (high <= static_cast<double>(index + 1)) return visit(index, polygon);
        visit(index, split_off(polygon, axis, (static_cast<double>(index) + 0.5) * spacing));
    }
}

}  // namespace

void Footprint::cut(const WaterGrid& grid, std::span<const Vec3> points,
                    std::span<const Triangle> triangles) {
    pieces_.clear();
    const auto add_piece = [&](std::size_t cell, const Polygon& polygon) {
        const auto& corners = polygon.corners;
        double area = 0, low = corners[0].y, high = low;
        Vec3 moment;
        for (std::size_t k = 1; k < polygon.size; ++k) {
            low = min(low, corners[k].y);
            high = max(high, corners[k].y);
            const double part = cross(corners[k] - corners[0], corners[k - 1] - corners[0]).y / 2;
            area += part;
            moment += (corners[0] + corners[k - 1] + corners[k]) * (part / 3);
        }
        if (abs(area) < 1e-9 * grid.area()) return;
        pieces_.push_back({static_cast<std::uint32_t>(cell), static_cast<float>(area),
                           vector_cast<float>(moment / area),
                           static_cast<float>(0.4 * (high - low))});
    };
    for (const auto& [a, b, c] : triangles) {
        for_strips({{points[a], points[b], points[c]}, 3}, &Vec3::z, grid.dz, grid.nz,
                   [&](std::size_t row, const Polygon& strip) {
                       for_strips(strip, &Vec3::x, grid.dx, grid.nx,
                                  [&](std::size_t column, const Polygon& part) {
                                      add_piece(grid.cell(column, row), part);
                                  });
                   });
    }
    std::ranges::stable_sort(pieces_, {}, &Piece::cell);
}

Immersion immersion(std::span<const Footprint::Piece> pieces, double height) {
    Immersion sum;
    for (const Footprint::Piece& piece : pieces) {
        const double depth = height - piece.center.y;
        if (depth <= -piece.spread) continue;
        const double wet =
            depth >= piece.spread ? 1 : (depth + piece.spread) / (2.0 * piece.spread);
        const double prism = depth >= piece.spread ? depth : wet * (depth + piece.spread) / 2;
        sum.volume += piece.area * prism;
        sum.area += piece.area * wet;
        sum.moment +=
            Vec3{piece.center.x, height - prism / 2, piece.center.z} * (piece.area * prism);
    }
    return sum.volume > 0 ? Immersion{sum.volume, max(sum.area, 0.0), sum.moment} : Immersion{};
}

}  // namespace rumple
