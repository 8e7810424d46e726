// Plots as SVG, and text as HTML.
#pragma once

#include "verify/check.h"

namespace rumple::verify {

std::string escaped(std::string_view text);

/// A <figure>, with its legend.
std::string plot_figure(const Plot& plot);

}  // namespace rumple::verify
