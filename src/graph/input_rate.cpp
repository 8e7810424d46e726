#include "graph/input_rate.h"

#include <algorithm>
#include <numeric>

#include "graph/simulation/cloth_role.h"
#include "graph/simulation/pins.h"

namespace rumple::graph {
namespace {

/// Moving input is handed to a simulation at least this often, Hz, whatever the frame rate.
constexpr double least_input_rate = 60;
/// Hz. Cloth and soft bodies have it for each pass, in a final and in a draft, as they would feel
/// the corners of a path that is made of longer chords.
constexpr std::array<double, 2> pass_input_rates{240, 120};

int steps_wanted(const Network& network, const WiredNode& simulation) {
    // The allowance lets 59.94 and 29.97 frames a second count as 60 and 30.
    const auto steps_at = [&](double rate) {
        return std::max(1, static_cast<int>(std::ceil(rate / network.scene().fps - 0.01)));
    };
    const Arguments& arguments = *simulation.arguments;
    bool deforms = false;
    bool is_classic = arguments.is_given("method") && arguments.text("method") != "newton";
    for (const std::size_t source : simulation.sources) {
        if (network.wiring().nodes[source].after_simulation) continue;
        for (const Object& object : network.cache(source).output->outline()) {
            deforms |= is_made_by(object, "cloth") || is_made_by(object, "soft") ||
                       is_made_by(object, "rod");
            is_classic |= is_made_by(object, "springs");
        }
    }
    if (!deforms || is_classic || arguments.integer("collision_passes") > 0)
        return steps_at(least_input_rate);
    return steps_at(pass_input_rates.at(arguments.choice<std::size_t>("quality")));
}

}  // namespace

int steps_per_frame(const Network& network) {
    bool input_moves = false;
    int substeps = 0;
    for (const std::size_t index : network.simulations()) {
        const WiredNode& node = network.wiring().nodes[index];
        input_moves |= node.arguments->moves();
        for (const std::size_t source : node.sources) {
            // Cloth parts only between steps, so it needs them as often as moving input does.
            input_moves |=
                network.cache(source).moves || network.wiring().nodes[source].after_simulation ||
                std::ranges::any_of(network.cache(source).output->outline(), is_tearable);
        }
        substeps = std::gcd(substeps, node.arguments->integer("substeps"));
    }
    if (!input_moves) return 1;
    int steps = 1;
    for (const std::size_t index : network.simulations())
        steps = std::max(steps, steps_wanted(network, network.wiring().nodes[index]));
    if (substeps > 0) steps = std::min(steps, substeps);
    while (substeps % steps != 0) ++steps;
    return steps;
}

}  // namespace rumple::graph
