// Transport, the bar of frames, and the plots.
#pragma once

#include "studio/window/entry.h"

namespace rumple::studio {

/// One row.
void draw_timeline(Workbench& bench, Entry& entry);

/// Energy, contacts and solve time, in what is left of the present ImGui window.
void draw_plots(const Workbench& bench);

}  // namespace rumple::studio
