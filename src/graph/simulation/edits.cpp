// Adds to a running simulation and takes from it, and keeps the shortest record of that.
#include <algorithm>
#include <unordered_set>

#include "graph/parts.h"
#include "graph/simulation/simulation.h"
#include "world/removal.h"

namespace rumple::graph {
namespace {

bool is_on_stage(const World& world, const Player& player) {
    return player.actor && (!player.input.parts.empty() || player.actor->joins(world));
}

std::vector<std::string> names_to_remove(const World& world, const Player& player) {
    if (!is_on_stage(world, player)) return {};
    std::vector names{player.input.name};
    for (auto& [name, id] : player.actor->bodies(player.input)) {
        if (name != player.input.name) names.push_back(std::move(name));
    }
    return names;
}

bool answers_to(const World& world, const Player& player, std::string_view name) {
    return name.starts_with(player.input.name) &&
           std::ranges::count(names_to_remove(world, player), name) > 0;
}

bool is_in_world(const World& world, const Stage::Solid& solid) {
    const auto* rigid = std::get_if<RigidId>(&solid);
    return exists(world, rigid ? BodyId(*rigid) : BodyId(std::get<ColliderId>(solid)));
}

}  // namespace

std::vector<std::string> Simulation::removable() const {
    std::vector<std::string> names;
    for (const Player& player : stage_.players)
        std::ranges::move(names_to_remove(stage_.world, player), std::back_inserter(names));
    return names;
}

bool Simulation::has(std::string_view name) const {
    return std::ranges::any_of(stage_.players, [&](const Player& player) {
        return answers_to(stage_.world, player, name);
    });
}

void Simulation::remove(const std::string& name) {
    for (Player& player : stage_.players) {
        if (!answers_to(stage_.world, player, name)) continue;
        player.is_removed = !player.actor->remove(stage_.world, name);
        if (player.is_removed) player.actor.reset();
        edits_.push_back({.name = name, .guest = player.guest ? player.guest->serial : 0});
        return forget_what_has_gone();
    }
}

/// A guest that has gone leaves no trace, unless one that is still there was made with its help.
void Simulation::forget_what_has_gone() {
    const World& world = stage_.world;
    std::erase_if(stage_.waters, [&](WaterId id) { return !exists(world, id); });
    std::erase_if(stage_.solids, [&](const auto& own) { return !is_in_world(world, own.second); });
    std::erase_if(stage_.players, [&](const Player& player) {
        return player.guest && !is_on_stage(world, player);
    });
    std::unordered_set<std::uint64_t> needed{0};
    for (const Player& player : stage_.players) {
        if (player.guest) needed.insert(player.guest->serial);
    }
    for (std::size_t k = edits_.size(); k-- > 0;) {
        if (needed.contains(edits_[k].guest))
            needed.insert(edits_[k].uses.begin(), edits_[k].uses.end());
    }
    std::erase_if(edits_, [&](const Edit& edit) { return !needed.contains(edit.guest); });
}

/// Pins that ride on a collider are bound to it as it is when they enter.
void Simulation::enter_guest(Edit& edit) {
    Player& entrant = stage_.players.back();
    std::vector<std::pair<Object*, Object>> set_back;
    for (Player& player : std::span(stage_.players).first(stage_.players.size() - 1)) {
        if (player.input.name == edit.name || !entrant.guest->nodes.contains(player.input.name) ||
            !player.input.role)
            continue;
        if (player.guest) edit.uses.push_back(player.guest->serial);
        if (player.input.role->moves()) continue;
        if (!stage_.is_restoring) {
            edit.anchors.push_back(joined_points(player.input.parts));
            continue;
        }
        set_back.emplace_back(&player.input, player.input);
        set_points({&player.input, 1}, edit.anchors.at(set_back.size() - 1));
    }
    entrant.actor = entrant.input.role->enter(stage_, entrant.input);
    for (auto& [input, was] : set_back) *input = std::move(was);
    if (stage_.time > 0) entrant.actor->aim(stage_, entrant.input);
}

void Simulation::add(Edit edit, std::shared_ptr<Guest> guest, bool restoring) {
    const Census census = take_census(stage_.world);
    edit.guest = guest->serial = ++guests_;
    edit.points = count_points(guest->first().parts);
    stage_.input_moves = guest->moves();
    stage_.is_restoring = restoring;
    Player& player =
        stage_.players.emplace_back(Player{.input = guest->first(), .guest = std::move(guest)});
    const Result<void> entered = attempt([&] { enter_guest(edit); });
    stage_.surface_names.clear();
    if (!entered) {
        stage_.players.pop_back();
        take_back_additions(stage_.world, census);
        forget_what_has_gone();
        return entered.value();
    }
    add_still_air(player.input);
    player.guest->nodes.clear();
    for (Warning& warning : std::exchange(player.guest->warnings, {})) {
        if (!restoring) warnings_.push_back(std::move(warning));
    }
    edits_.push_back(std::move(edit));
}

}  // namespace rumple::graph
