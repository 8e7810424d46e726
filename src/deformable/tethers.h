// Tethers: no point of a sheet can be further from a pin than the way across the sheet (the long
// range attachments of Kim, Chentanez and Mueller, 2012).
//
// One XPBD sweep makes a sheet of stiffness Y act like 1 / (1/Y + h^2 / (density * dx^2)). These
// tethers are springs that give back just what the braces leave of that loss, so they vanish as the
// sweep converges, and never make rubber act like cotton.
#pragma once

#include "deformable/sheets.h"

namespace rumple {

struct TetherBlock {
    std::array<LaneIndices, 2> end{};   ///< The two nearest of `Tethers::pins`.
    std::array<LaneFloats, 2> reach{};  ///< m.
    LaneFloats gain{};                  ///< The part of any excess that one substep takes back.
    bool shares_ends = false;           ///< Whether all of its lanes have the same two.
};

struct Tethers {
    std::vector<std::uint32_t> pins;  ///< A few well spread pins of each piece.
    std::vector<TetherBlock> blocks;  ///< For each block of points; empty without pins.
};

Tethers build_tethers(const Sheets& sheets, const Particles& particles);

/// `restored` is, for each piece, the part of the loss that its braces have made good.
void set_tether_gains(Tethers& tethers, const Sheets& sheets, const Particles& particles,
                      float substep, std::span<const double> restored);

}  // namespace rumple
