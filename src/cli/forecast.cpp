#include "cli/forecast.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "formats/shot/tracks.h"

namespace rumple::cli {
namespace {

using Change = PartForecast::Change;
using Changes = std::map<std::pair<std::string, std::size_t>, Change>;  ///< By surface and part.

constexpr int most_frames_cooked = 32;

Change change_between(const Instance& first, const Instance& now) {
    const bool same_points = first.mesh == now.mesh || first.mesh->points == now.mesh->points;
    if (same_points && first.placing == now.placing) return Change::none;
    return same_points && is_rigid_move(first.placing, now.placing) ? Change::pose : Change::shape;
}

Changes changes_without_simulation(graph::Scene scene) {
    for (graph::SceneNode& node : scene.nodes) node.bypass |= node.type == "simulate";
    const int last_frame = scene.frames;
    graph::Graph graph(std::move(scene));
    const graph::Frame first = graph.cook(0);
    Changes changes;
    for (int number = 1; number <= last_frame; number += 1 + last_frame / most_frames_cooked) {
        const graph::Frame frame = graph.cook(number);
        for (std::size_t surface = 0; surface < first.surfaces.size(); ++surface) {
            const graph::Object &then = first.surfaces[surface], &now = frame.surfaces.at(surface);
            for (std::size_t k = 0; k < then.parts.size(); ++k) {
                Change& change = changes[{then.name, k}];
                change = std::max(change, change_between(then.parts[k], now.parts.at(k)));
            }
        }
    }
    return changes;
}

}  // namespace

std::vector<PartForecast> forecast_parts(const ShotStart& start) {
    using enum graph::Substance;
    const auto has_prop = [](const graph::Object& surface) {
        return std::ranges::any_of(
            surface.parts, [](const graph::Part& part) { return part.look.substance == prop; });
    };
    Changes changes;
    if (std::ranges::any_of(start.first.surfaces, has_prop)) {
        // A fault in a later frame is the run's own to find, and to name.
        if (auto found = attempt([&] { return changes_without_simulation(start.scene); }))
            changes = std::move(found).value();
    }
    const bool is_simulated = std::ranges::any_of(
        start.scene.nodes,
        [](const graph::SceneNode& node) { return node.type == "simulate" && !node.bypass; });
    std::vector<PartForecast> parts;
    for (const graph::Object& surface : start.first.surfaces) {
        for (std::size_t k = 0; k < surface.parts.size(); ++k) {
            const graph::Substance substance = surface.parts[k].look.substance;
            const bool is_deformable = substance != prop && substance != rigid;
            Change change = changes[{surface.name, k}];
            if (substance == rigid) change = is_simulated ? Change::pose : Change::none;
            parts.push_back({surface.parts[k], is_deformable ? Change::shape : change,
                             is_deformable, is_deformable && k > 0});
        }
    }
    return parts;
}

}  // namespace rumple::cli
