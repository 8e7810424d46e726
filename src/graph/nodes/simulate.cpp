#include "graph/common_parameters.h"
#include "graph/simulation/prox_parameters.h"
#include "graph/simulation/simulation.h"

namespace rumple::graph {
namespace {

WorldDef world_of(const Cook& cook) {
    const Arguments& arguments = cook.arguments;
    const bool is_newton = arguments.is_given("method") ? arguments.text("method") == "newton"
                                                        : arguments.text("quality") == "final";
    // The scene counts in frames, and the engine in steps.
    const auto per_step = [&](std::string_view name) {
        return (arguments.integer(name) + cook.clock.steps - 1) / cook.clock.steps;
    };
    return {.gravity = cook.vector("gravity"),
            .drag = cook.number("drag"),
            .method = is_newton ? Method::newton : Method::xpbd,
            .substeps = per_step("substeps"),
            .iterations = arguments.integer("iterations"),
            .collision_passes = per_step("collision_passes"),
            .on_tangle = arguments.text("on_tangle") == "stop" ? OnTangle::stop : OnTangle::repair,
            .rigid_method = arguments.choice<RigidMethod>("rigid_method"),
            .prox = prox_settings_of(arguments),
            .sleep = arguments.flag("sleep"),
            .threads = cook.threads};
}

Stream cook_simulate(Cook& cook) {
    if (cook.clock.frame == 0) {
        cook.state.reset();  // Two worlds at once would double the memory.
        cook.state = std::make_unique<Simulation>(world_of(cook), cook);
    }
    auto& simulation = static_cast<Simulation&>(*cook.state);
    if (cook.clock.frame > 0) {
        if (cook.arguments.moves()) {
            // At the middle of the step, a linear change has its mean value.
            const double middle = cook.time() - cook.clock.step_seconds() / 2;
            set_gravity(simulation.world(), cook.arguments.vector("gravity", middle)).value();
            set_drag(simulation.world(), cook.arguments.number("drag", middle)).value();
        }
        simulation.advance(cook);
    }
    return simulation.output();
}

Parameter count_parameter(std::string_view name, double most, std::string_view help) {
    return {.name = name, .kind = Kind::integer, .range = {0, most}, .initial = "0", .help = help};
}

}  // namespace

NodeType simulate_node() {
    return {
        .name = "simulate",
        .help =
            "Makes bodies move. Its inputs are bodies, the ground, joints, contact pairs and a "
            "wind. To a later "
            "simulation, what this one moved is a collider.",
        .timing = Timing::every_step,
        .parameters = with_prox_parameters({
            {.name = "gravity",
             .size = 3,
             .unit = "m/s^2",
             .initial = "[0, -9.81, 0]",
             .keyed = true,
             .help = "The acceleration of free fall."},
            {.name = "quality",
             .kind = Kind::choice,
             .choices = {"final", "draft"},
             .initial = R"("final")",
             .help = "A draft is quicker, and softer on fine meshes."},
            {.name = "method",
             .kind = Kind::choice,
             .choices = {"newton", "xpbd"},
             .help = "The solver of cloth and soft bodies. By default, newton for final quality "
                     "and xpbd for draft."},
            {.name = "rigid_method",
             .kind = Kind::choice,
             .choices = {"soft_step", "prox", "impulse", "shape_matching"},
             .initial = R"("soft_step")",
             .help = "The solver of rigid bodies."},
            count_parameter(
                "substeps", 10000,
                "In each frame. 0 chooses, and lets each island of rigid bodies take its own."),
            count_parameter("iterations", 10000,
                            "Newton steps (at most) or sweeps in each substep. 0 chooses."),
            count_parameter("collision_passes", 10000,
                            "Searches for contacts in each frame. 0 chooses."),
            {.name = "drag",
             .unit = "1/s",
             .range = not_negative,
             .initial = "0",
             .keyed = true,
             .help = "Every velocity decays as exp(-drag * t)."},
            {.name = "on_tangle",
             .kind = Kind::choice,
             .choices = {"repair", "stop"},
             .initial = R"("repair")",
             .help = "Whether surfaces that cross at the start are drawn apart, or refused."},
            flag_parameter("sleep", true, "Lets rigid bodies at rest sleep."),
        }),
        .cook = cook_simulate,
    };
}

}  // namespace rumple::graph
