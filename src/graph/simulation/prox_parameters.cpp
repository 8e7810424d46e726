#include "graph/simulation/prox_parameters.h"

#include "graph/common_parameters.h"

namespace rumple::graph {

// Choices are in the order of their enumerations.
std::vector<Parameter> with_prox_parameters(std::vector<Parameter> parameters) {
    parameters.insert(
        parameters.end(),
        {
            {.name = "prox", .kind = Kind::group, .help = "The settings of the `prox` method."},
            {.name = "prox.stepper",
             .kind = Kind::choice,
             .choices = {"moreau", "semi_implicit", "empty"},
             .initial = R"("moreau")",
             .help = "Solves half way through each time step, or at its start, or only finds "
                     "contacts."},
            {.name = "prox.solver",
             .kind = Kind::choice,
             .choices = {"gauss_seidel", "jacobi"},
             .initial = R"("gauss_seidel")",
             .help = "Whether a contact sees the updates of its own sweep."},
            {.name = "prox.r_factor",
             .kind = Kind::choice,
             .choices = {"local", "global", "blocked"},
             .initial = R"("local")",
             .help = "How the size of an update is chosen."},
            {.name = "prox.normal",
             .kind = Kind::choice,
             .choices = {"nonnegative", "origin", "infinity"},
             .initial = R"("nonnegative")",
             .help = "Contacts push; or do nothing; or also pull."},
            {.name = "prox.friction",
             .kind = Kind::choice,
             .choices = {"numerical_ellipsoid", "analytical_ellipsoid", "analytical_sphere",
                         "box_model", "origin", "infinity"},
             .initial = R"("numerical_ellipsoid")",
             .help = "The set of forces that friction can give."},
            {.name = "prox.time_step",
             .unit = "s",
             .range = {1e-7, 1e3},
             .help =
                 "The last of a frame is shortened to land on it. By default, `substeps` decides."},
            {.name = "prox.max_iterations",
             .kind = Kind::integer,
             .range = {0, 1e6},
             .initial = "0",
             .help = "Sweeps in a solve. 0 takes `iterations`, or else 200."},
            {.name = "prox.absolute_tolerance",
             .unit = "N*s",
             .range = not_negative,
             .help = "A solve ends once no impulse changes by this much in a sweep. By default, "
                     "once no speed changes by enough to matter."},
            {.name = "prox.relative_tolerance",
             .range = not_negative,
             .initial = "0",
             .help = "A solve ends once that change differs from the last sweep's by less than "
                     "this part of it."},
            flag_parameter("prox.warm_start", true,
                           "Starts each solve from the impulses of the one before."),
            flag_parameter("prox.pre_stabilization", false,
                           "Undoes overlap through the velocities."),
            flag_parameter("prox.post_stabilization", true,
                           "Undoes overlap through the poses, which adds no speed."),
            {.name = "prox.min_gap",
             .unit = "m",
             .range = not_negative,
             .help = "Pre-stabilisation leaves shallower overlap alone. By default, 0.1% of the "
                     "thinner body's width."},
            {.name = "prox.max_gap",
             .unit = "m",
             .range = not_negative,
             .help = "The most overlap that a time step undoes. By default, 1% of that width."},
            {.name = "prox.gap_reduction",
             .range = {0, 1, true},
             .initial = "0.5",
             .help = "The part of the overlap that a time step undoes."},
            flag_parameter("prox.bounce", true, "Lets restitution act."),
            {.name = "prox.linear_damping",
             .unit = "N*s/m",
             .range = not_negative,
             .initial = "0",
             .help = "A force against each body's velocity, whatever its mass."},
            {.name = "prox.angular_damping",
             .unit = "N*m*s",
             .range = not_negative,
             .initial = "0",
             .help = "A torque against its spin."},
        });
    return parameters;
}

ProxSettings prox_settings_of(const Arguments& arguments) {
    return {.stepper = arguments.choice<ProxSettings::Stepper>("prox.stepper"),
            .solver = arguments.choice<ProxSettings::Solver>("prox.solver"),
            .r_factor = arguments.choice<ProxSettings::RFactor>("prox.r_factor"),
            .normal = arguments.choice<ProxSettings::Normal>("prox.normal"),
            .friction = arguments.choice<ProxSettings::Friction>("prox.friction"),
            .time_step = arguments.number_if_given("prox.time_step").value_or(0),
            .max_iterations = arguments.integer("prox.max_iterations"),
            .absolute_tolerance = arguments.number_if_given("prox.absolute_tolerance"),
            .relative_tolerance = arguments.number("prox.relative_tolerance"),
            .warm_start = arguments.flag("prox.warm_start"),
            .pre_stabilization = arguments.flag("prox.pre_stabilization"),
            .post_stabilization = arguments.flag("prox.post_stabilization"),
            .min_gap = arguments.number_if_given("prox.min_gap"),
            .max_gap = arguments.number_if_given("prox.max_gap"),
            .gap_reduction = arguments.number("prox.gap_reduction"),
            .bounce = arguments.flag("prox.bounce"),
            .linear_damping = arguments.number("prox.linear_damping"),
            .angular_damping = arguments.number("prox.angular_damping")};
}

}  // namespace rumple::graph
