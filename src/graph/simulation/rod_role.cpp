#include "graph/simulation/rod_role.h"

#include <rumple/rod.h>

#include <algorithm>
#include <numbers>

#include "graph/parts.h"
#include "graph/simulation/clamp_turns.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/surface.h"

namespace rumple::graph {
namespace {

/// What a rod node takes from its input at frame 0.
struct RodPlan {
    std::size_t point_count = 0;
    Curves curves;
    std::vector<Vec3> rest;
    std::vector<std::uint32_t> pins;
    Extension extension;  ///< Of no points.
};

std::shared_ptr<const RodPlan> plan_rod(const Cook& cook, std::span<const Part> parts) {
    const Mesh mesh = joined_mesh(parts);
    if (mesh.faces->curves.empty())
        fail(
            "{}: the input has no curves; make some with a curve or a strands node, or read them "
            "from a file",
            cook.arguments.place("in"));
    if (mesh.faces->size() > 0)
        cook.warnings.push_back(
            {cook.arguments.place("in") +
             ": the input also has faces, which a rod leaves out of the simulation"});
    for (const char* name : {"grain.direction", "grain.around"}) {
        if (cook.arguments.is_given(name))
            cook.warnings.push_back({cook.arguments.place(name) +
                                     ": a rod's grain always runs along it, so this does nothing"});
    }
    return std::make_shared<RodPlan>(mesh.points.size(), mesh.faces->curves,
                                     rest_points(cook, mesh.points.size()), pick_pins(cook, parts));
}

/// m: one, or one for each point. Unless it is given, it is that of the input's curves, if any.
std::vector<double> radii_of(const Arguments& arguments, std::span<const Part> parts, double time) {
    const double usual = arguments.initial("radius");
    if (!arguments.is_given("radius") && has_attribute(parts, curve_radius)) {
        std::vector<double> radii = joined_attribute(parts, "attribute", curve_radius, usual);
        // Hair is drawn to a tip of no width, which would have no mass.
        const double least = max(std::ranges::max(radii) / 10, 1e-6);
        for (double& radius : radii) radius = max(radius, least);
        if (std::ranges::min(radii) == std::ranges::max(radii)) radii.resize(1);
        return radii;
    }
    std::vector<double> radii = arguments.painted("radius", parts, usual, time);
    return radii.empty() ? std::vector{arguments.number("radius", time)} : radii;
}

class RodActor final : public Actor {
public:
    RodActor(Stage& stage, const Object& input, std::shared_ptr<const Arguments> arguments,
             std::shared_ptr<const RodPlan> plan)
        : arguments_(std::move(arguments)),
          plan_(std::move(plan)),
          pins_(stage, input, plan_->pins, plan_->extension),
          last_(input),
          materials_(materials_at(input, 0)) {
        const std::vector<Vec3> points = joined_points(input.parts);
        const std::vector<Pin> pins = pins_.list();
        const RodDef def{
            .name = input.name,
            .positions = points,
            .curve_points = plan_->curves.points,
            .curve_starts = plan_->curves.starts,
            .rest = plan_->rest,
            .straight = arguments_->flag("straight"),
            .twist = arguments_->number("twist") * std::numbers::pi / 180,
            .material = materials_[0],
            .painted = std::span(materials_).first(materials_.size() > 1 ? materials_.size() : 0),
            .pins = pins,
            .pin_to = pins_.host(),
            .clamp = arguments_->flag("clamp"),
            .velocity = arguments_->vector("velocity"),
            .self_collision = arguments_->flag("self_collision"),
            .grain = grain(),
            .material_name = material_name_of(*arguments_, stage),
        };
        id_ = add_rod(stage.world, def).value();
        if (def.clamp && !pins.empty() && pins_.host() == PinHost{})
            turns_.emplace(plan_->curves, plan_->pins, input.parts, pins_.anchor());
    }

    void aim(Stage& stage, const Object& input) override {
        const bool input_moved = !same_meshes(input.parts, last_.parts);
        last_ = input;
        if (arguments_->moves() || input_moved) {
            const auto last = std::exchange(materials_, materials_at(input, stage.material_time));
            if (materials_ != last) set_rod_material(stage.world, id_, materials_).value();
        }
        if (pins_.aim(stage, input, input_moved, id_) && turns_)
            turn_pins(stage.world, id_, turns_->follow(input.parts, pins_.anchor())).value();
    }

    [[nodiscard]] std::optional<Object> result(const World& world,
                                               const Object& input) const override {
        std::vector<Vec3> points(plan_->point_count);
        read_positions(world, id_, points).value();
        Object output = with_points(input, points);
        output.role.reset();
        return output;
    }

    void measure_bodies(World& world, const Object& input, MeasureSink sink) const override {
        sink({input.name, measure(world, id_).value()});
    }

    void transfer(Archive& archive) override {
        if (turns_) turns_->transfer(archive);
    }

    [[nodiscard]] PinHost pin_host() const override { return id_; }
    [[nodiscard]] std::vector<AnyBodyId> ids() const override { return {id_}; }

private:
    [[nodiscard]] std::optional<Grain> grain() const {
        if (!arguments_->is_given("grain")) return {};
        const double friction = materials_[0].friction;
        return Grain{.along = arguments_->number_if_given("grain.along").value_or(friction),
                     .across = arguments_->number_if_given("grain.across").value_or(friction)};
    }

    /// One, or one for each point.
    [[nodiscard]] std::vector<RodMaterial> materials_at(const Object& input, double time) const {
        using Field = std::pair<std::string_view, double RodMaterial::*>;
        std::vector<RodMaterial> materials(1);
        const auto set = [&](double RodMaterial::* field, const std::vector<double>& values) {
            if (values.size() > 1) materials.resize(values.size(), RodMaterial(materials[0]));
            for (std::size_t point = 0; point < materials.size(); ++point)
                materials[point].*field = values[values.size() > 1 ? point : 0];
        };
        set(&RodMaterial::radius, radii_of(*arguments_, input.parts, time));
        for (const auto& [name, field] :
             {Field{"density", &RodMaterial::density}, Field{"young", &RodMaterial::young},
              Field{"poisson", &RodMaterial::poisson}, Field{"damping", &RodMaterial::damping},
              Field{"friction", &RodMaterial::friction}}) {
            const std::vector<double> values =
                arguments_->painted(name, input.parts, RodMaterial().*field, time);
            set(field, values.empty() ? std::vector{arguments_->number(name, time)} : values);
        }
        return materials;
    }

    std::shared_ptr<const Arguments> arguments_;
    std::shared_ptr<const RodPlan> plan_;
    Pins pins_;
    std::optional<ClampTurns> turns_;
    ClothId id_;

    // What the engine was last told.
    Object last_;
    std::vector<RodMaterial> materials_;
};

}  // namespace

std::shared_ptr<const Role> rod_role(Cook& cook, std::span<const Part> parts) {
    return std::make_shared<PlannedRole<RodActor, RodPlan>>(
        cook, cook.remember([&] { return plan_rod(cook, parts); }));
}

void set_rod_radii(const Arguments& arguments, Object& body, double time) {
    std::vector<double> radii = radii_of(arguments, body.parts, time);
    radii.resize(count_points(body.parts), double{radii[0]});
    auto first = radii.begin();
    // Each part keeps its placing, from which the clamps take their roll.
    for (Part& part : body.parts) {
        auto mesh = std::make_shared<Mesh>(*part.mesh);
        const auto last = first + std::ssize(mesh->points);
        mesh->attributes[curve_radius] = std::make_shared<std::vector<double>>(first, last);
        part.mesh = std::move(mesh);
        first = last;
    }
}

}  // namespace rumple::graph
