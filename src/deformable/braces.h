// Braces: springs between the centres of neighbouring clusters of points, which only ever pull.
// They are a coarse level for XPBD, after Mueller's hierarchical position-based dynamics (2008).
//
// One sweep makes a sheet of stiffness Y act like 1 / (1/Y + h^2 / m), for points of mass m. A
// cluster is 64 times as heavy, so its braces can give back most of what was lost. They give no
// more than that, and their reach is measured across the sheet, so it still stretches, folds and
// unfolds.
#pragma once

#include "core/lists.h"
#include "deformable/sheets.h"

namespace rumple {

/// Jacobi's sweeps over the braces in a substep. Each has an equal part of their stiffness.
inline constexpr int brace_sweeps = 2;

struct Brace {
    std::array<std::uint32_t, 2> clusters{};
    float reach = 0;  ///< m.
    float gain = 0;   ///< kg: a sweep's pull (kg*m) over the excess.
    float area = 0;   ///< m^2: what it stands for. They add up to twice the sheet's at most.
    Vec3f course;     ///< The means of cos^4, sin^4 and (cos sin)^2 of its angle to the warp.
};

struct Braces {
    std::vector<Range> clusters;  ///< Runs of points of one piece, which their order makes compact.
    std::vector<float> weights;   ///< For each point: its part of its cluster's area.
    std::vector<Brace> braces;
    std::vector<float> mobilities;  ///< 1/kg: of each cluster's centre.
    bool pull = false;              ///< Whether the sweep loses enough for them to be of use.

    [[nodiscard]] std::vector<std::uint32_t> cluster_of_points() const;
    /// Each cluster's braces, as 2 * index + which of the ends it is.
    [[nodiscard]] Lists ends() const;
};

Braces build_braces(const Sheets& sheets, const Particles& particles);

/// Returns, for each piece, the part of the lost stiffness that its braces give back.
std::vector<double> set_brace_gains(Braces& braces, const Sheets& sheets,
                                    const Particles& particles, float substep, int sweeps);

}  // namespace rumple
