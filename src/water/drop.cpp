#include "water/drop.h"

namespace rumple {

void add_drop(WaterGrid& grid, const Vec3& center, double radius, double height) {
    const double spread = max(radius, max(grid.dx, grid.dz));
    const auto for_near = [&](const auto& visit) {
        const auto first = [&](double place, double spacing) {
            return static_cast<std::size_t>(max((place - 6 * spread) / spacing, 0.0));
        };
        for (std::size_t k = first(center.z, grid.dz);
             k < grid.nz && static_cast<double>(k) * grid.dz < center.z + 6 * spread; ++k) {
            for (std::size_t i = first(center.x, grid.dx);
                 i < grid.nx && static_cast<double>(i) * grid.dx < center.x + 6 * spread; ++i) {
                const std::size_t cell = grid.cell(i, k);
                const double distance = (square(static_cast<double>(i) * grid.dx - center.x) +
                                         square(static_cast<double>(k) * grid.dz - center.z)) /
                                        square(spread);
                // Shallows take less of it, and dry land none.
                const double room =
                    min((grid.level[cell] - grid.bed[cell]) / (2 * abs(height) + 1e-30), 1.0);
                visit(cell, room * std::exp(-distance / 2), room * std::exp(-distance / 8));
            }
        }
    };
    double bump = 0, ring = 1e-300;
    for_near([&](std::size_t /*cell*/, double narrow, double wide) {
        bump += narrow;
        ring += wide;
    });
    double owed = 0;
    const double scale = height / max(1 - bump / ring, 0.5);
    for_near([&](std::size_t cell, double narrow, double wide) {
        owed += scale * (narrow - wide * bump / ring);
        const float given = grid.rounded(owed);
        owed -= given;
        grid.level[cell] += given;
        grid.deepest = max(grid.deepest, grid.level[cell] - grid.bed[cell]);
    });
}

}  // namespace rumple
