// The bytes in which a graph's simulations are saved by hand.
#pragma once

#include "graph/graph.h"

namespace rumple::graph {

struct SavedWorlds {
    struct One {
        std::vector<std::string> removed;  ///< As in Simulation.
        std::string state;

        void transfer(Archive& archive);
    };

    int frame = 0;
    std::vector<One> worlds;  ///< For each simulation.
};

std::string save_worlds(const Scene& scene, std::span<Simulation* const> simulations, int frame);

/// Fails if the bytes are damaged, or were not saved from this scene with the same meshes.
SavedWorlds open_worlds(const Scene& scene, std::span<Simulation* const> simulations,
                        std::string_view bytes);

}  // namespace rumple::graph
