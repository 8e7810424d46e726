#include "graph/simulation/saved_worlds.h"

#include "core/archive.h"
#include "core/seal.h"
#include "graph/parts.h"
#include "graph/simulation/simulation.h"

namespace rumple::graph {
namespace {

/// The scene, and the sizes of the meshes that its files gave.
std::string owner_of_worlds(const Graph& graph) {
    std::string text = scene_text(graph.scene());
    for (Simulation* simulation : graph.simulations()) {
        text += device_name(simulation->world());
        for (const Player& player : simulation->players()) {
            if (!player.guest) text += fmt::format(" {}", count_points(player.input.parts));
        }
    }
    return text;
}

std::shared_ptr<Guest> guest_of(const Graph& graph, const Edit& edit) {
    if (edit.scene.empty()) return {};
    auto guest = std::make_shared<Guest>(graph, edit);
    if (count_points(guest->first().parts) != edit.points)
        fail("restore: the mesh of {} has changed since the state was saved", quote(edit.name));
    return guest;
}

}  // namespace

void SavedWorlds::One::repeat_edits(Simulation& simulation) {
    for (std::size_t k = 0; k < edits.size(); ++k) {
        if (guests[k]) {
            simulation.add(std::move(edits[k]), std::move(guests[k]), true);
        } else {
            simulation.remove(edits[k].name);
        }
    }
    for (std::size_t k = 0; k < drives.size(); ++k)
        simulation.players()[k].drive = std::move(drives[k]);
}

std::string save_worlds(const Graph& graph) {
    SavedWorlds saved{graph.reached().value_or(0)};
    for (Simulation* simulation : graph.simulations()) {
        SavedWorlds::One& own = saved.worlds.emplace_back();
        own.edits = simulation->edits();
        for (const Player& player : simulation->players()) own.drives.push_back(player.drive);
        own.state = simulation->save();
    }
    Archive archive;
    archive(saved.frame, saved.worlds);
    return sealed(owner_of_worlds(graph), std::move(archive).saved());
}

SavedWorlds open_worlds(const Graph& graph, std::string_view bytes) {
    Archive archive(unsealed(owner_of_worlds(graph), bytes));
    SavedWorlds saved;
    archive(saved.frame, saved.worlds);
    // Before anything is changed, as a file that they read may have gone.
    for (SavedWorlds::One& own : saved.worlds) {
        for (const Edit& edit : own.edits) own.guests.push_back(guest_of(graph, edit));
    }
    return saved;
}

}  // namespace rumple::graph
