#include "graph/simulation/saved_worlds.h"

#include "core/archive.h"
#include "core/seal.h"
#include "graph/parts.h"
#include "graph/simulation/simulation.h"

namespace rumple::graph {
namespace {

/// The scene, and the sizes of the meshes that its files gave.
std::string owner_of_worlds(const Scene& scene, std::span<Simulation* const> simulations) {
    std::string text = scene_text(scene);
    for (Simulation* simulation : simulations) {
        text += device_name(simulation->world());
        for (const Player& player : simulation->players())
            text += fmt::format(" {}", count_points(player.input.parts));
    }
    return text;
}

}  // namespace

void SavedWorlds::One::transfer(Archive& archive) {
    archive(removed, state);
}

std::string save_worlds(const Scene& scene, std::span<Simulation* const> simulations, int frame) {
    SavedWorlds saved{frame};
    for (Simulation* simulation : simulations)
        saved.worlds.push_back({simulation->removed(), simulation->save()});
    Archive archive;
    archive(saved.frame, saved.worlds);
    return sealed(owner_of_worlds(scene, simulations), std::move(archive).saved());
}

SavedWorlds open_worlds(const Scene& scene, std::span<Simulation* const> simulations,
                        std::string_view bytes) {
    Archive archive(unsealed(owner_of_worlds(scene, simulations), bytes));
    SavedWorlds saved;
    archive(saved.frame, saved.worlds);
    return saved;
}

}  // namespace rumple::graph
