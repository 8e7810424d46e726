#include "graph/simulation/surroundings_role.h"

#include "graph/simulation/actor.h"

namespace rumple::graph {
namespace {

class FieldRole final : public Role {
public:
    explicit FieldRole(ForceField field) : field_(std::move(field)) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        add_force_field(stage.world, input.name, field_).value();
        return std::make_unique<Actor>();
    }

private:
    ForceField field_;
};

class PenaltyRole final : public Role {
public:
    /// With no actor, the object passes through the simulation, to be drawn.
    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        add_penalty(stage.world, input.name, *input.penalty).value();
        return nullptr;
    }
};

}  // namespace

Stream field_stream(const Cook& cook, ForceField field) {
    return stream_of(Object{.name = cook.arguments.node_name(),
                            .role = std::make_shared<FieldRole>(std::move(field))});
}

Stream penalty_stream(const Cook& cook, const decltype(Penalty::bound)& bound) {
    return stream_of(Object{.name = cook.arguments.node_name(),
                            .role = std::make_shared<PenaltyRole>(),
                            .penalty = std::make_shared<Penalty>(
                                Penalty{bound, cook.number("stiffness"), cook.number("damping")})});
}

std::vector<Parameter> with_penalty_parameters(std::vector<Parameter> parameters) {
    parameters.push_back({.name = "stiffness",
                          .unit = "N/m",
                          .initial = "400",
                          .help = "Of the spring on each point that has gone too far."});
    parameters.push_back({.name = "damping",
                          .unit = "N*s/m",
                          .initial = "0.25",
                          .help = "Along that spring, going in and coming out."});
    return parameters;
}

std::vector<Parameter> with_region_parameters(std::vector<Parameter> parameters) {
    parameters.insert(parameters.begin(), {{.name = "size",
                                            .size = 3,
                                            .one_for_all = true,
                                            .unit = "m",
                                            .range = positive,
                                            .initial = "4",
                                            .help = "The box's full extents."},
                                           {.name = "center",
                                            .size = 3,
                                            .unit = "m",
                                            .initial = "[0, 0, 0]",
                                            .help = "Its middle."}});
    return parameters;
}

Penalty::Box region_of(const Cook& cook) {
    const Vec3 center = cook.vector("center"), half = cook.vector("size") / 2;
    return {center - half, center + half};
}

}  // namespace rumple::graph
