// What a closed surface has in each column of water.
#pragma once

#include <span>

#include "water/water_grid.h"

namespace rumple {

/// How much of a body is below a height, in one column.
struct Immersion {
    double volume = 0;  ///< m^3.
    double area = 0;    ///< m^2: of its section there, which is the volume's derivative.
    Vec3 moment;        ///< m^4: of the volume, about the grid's origin.
};

/// The triangles, cut along the columns' sides. Under the divergence theorem, each piece that faces
/// down adds the prism between it and a height, and each that faces up takes its prism away. That
/// is exact for level faces, wherever they sit on the grid.
class Footprint {
public:
    struct Piece {
        std::uint32_t cell = 0;
        float area = 0;  ///< m^2, seen from below.
        Vec3f center;    ///< m, from the grid's origin.
        float spread =
            0;  ///< m: it counts as rising evenly from this far below that to as far above.
    };

    /// The points are from the grid's origin, and the triangles face out.
    void cut(const WaterGrid& grid, std::span<const Vec3> points,
             std::span<const Triangle> triangles);

    /// Calls visit(cell, pieces) for each column that has any.
    template <class Visit>
    void for_columns(const Visit& visit) const {
        for (std::size_t first = 0, end = 0; first < pieces_.size(); first = end) {
            while (end < pieces_.size() && pieces_[end].cell == pieces_[first].cell) ++end;
            visit(pieces_[first].cell, std::span(pieces_).subspan(first, end - first));
        }
    }

private:
    std::vector<Piece> pieces_;
};

Immersion immersion(std::span<const Footprint::Piece> pieces, double height);

}  // namespace rumple
