// The limits of a .glb, and whether a shot is sure to pass them.
#pragma once

#include <filesystem>

#include "geometry/instance.h"

namespace rumple {

inline constexpr double most_glb_bytes = UINT32_MAX;
/// The weights of all targets at all frames are counted in 32 bits.
inline constexpr int most_morphed_frames = 65'535;
/// Many viewers refuse a mesh with more morph targets than this.
inline constexpr int most_portable_morph_targets = 256;

[[noreturn]] void refuse_glb_size(const std::filesystem::path& path);

/// What is sure of one part of a shot before it is simulated.
struct PartForecast {
    enum class Change : std::uint8_t { none, pose, shape };
    Instance first;
    Change change = Change::none;
    bool is_deformable = false;
    bool joins_last = false;  ///< Whether it may become one mesh with the part before it.
};

/// The least that write_glb would write, in bytes.
double least_glb_size(std::span<const PartForecast> parts, int last_frame);

}  // namespace rumple
