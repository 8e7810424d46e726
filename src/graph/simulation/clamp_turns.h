// How the clamps of a rod turn with what its pins follow.
#pragma once

#include "geometry/smooth_binding.h"
#include "graph/stream.h"

namespace rumple::graph {

class ClampTurns {
public:
    /// At frame 0. `anchor` is the surface that the pins ride on, or empty if they follow `input`.
    ClampTurns(const Curves& curves, std::span<const std::uint32_t> pins,
               std::span<const Part> input, std::span<const Part> anchor);

    /// Each pin's turn since frame 0.
    std::span<const Quat> follow(std::span<const Part> input, std::span<const Part> anchor);

    void transfer(Archive& archive);

private:
    /// The points that show how a pin has turned.
    struct Gauge {
        std::uint32_t center = 0;
        std::array<std::uint32_t, 2> direction{};  ///< From one to the other. It is kept exactly.
        std::vector<std::uint32_t> others;         ///< These fit the roll about that.
        std::size_t part = 0;
    };

    std::vector<Gauge> gauges_;
    std::vector<Vec3> first_;  ///< m: the gauges' points at frame 0.
    std::optional<SmoothBinding> binding_;

    // As of the last call.
    std::vector<Quat> turns_;  ///< For each pin.
    std::vector<Quat> parts_;  ///< The orientation of each part of the input.
};

}  // namespace rumple::graph
