// The bytes in which a graph's simulations are saved by hand.
#pragma once

#include "graph/simulation/drive.h"
#include "graph/simulation/guest.h"

namespace rumple::graph {

struct SavedWorlds {
    struct One {
        std::vector<Edit> edits;                   ///< As in Simulation.
        std::vector<std::optional<Drive>> drives;  ///< For each player.
        std::string state;
        std::vector<std::shared_ptr<Guest>> guests;  ///< For each edit; null for a removal.

        void transfer(Archive& archive) { archive(edits, drives, state); }
        /// Gives a simulation at frame 0 the bodies that the state is of.
        void repeat_edits(Simulation& simulation);
    };

    int frame = 0;
    std::vector<One> worlds;  ///< For each simulation.
};

std::string save_worlds(const Graph& graph);

/// Fails if the bytes are damaged, or were not saved from this scene with the same meshes.
SavedWorlds open_worlds(const Graph& graph, std::string_view bytes);

}  // namespace rumple::graph
