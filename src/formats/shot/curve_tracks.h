// A track's curves as USD holds them: each with points of its own, in order.
#pragma once

#include "formats/shot/tracks.h"

namespace rumple {

/// One track of the open curves, and then one of the closed, where there are any. A closed curve's
/// first point is listed once among its track's points. They refer to `track`.
std::vector<Track> curve_tracks(const Track& track);

}  // namespace rumple
