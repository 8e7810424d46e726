#include "graph/simulation/cloth_role.h"

#include "graph/parts.h"
#include "graph/simulation/cloth_material.h"
#include "graph/simulation/collider_role.h"
#include "graph/simulation/pattern.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/surface.h"
#include "graph/simulation/torn_cloth.h"
#include "world/marks.h"

namespace rumple::graph {
namespace {

const std::vector<Part>& rest_of(const Object& cloth) {
    return static_cast<const PinnedRole&>(*cloth.role).rest;
}

class ClothActor final : public Actor {
public:
    ClothActor(Stage& stage, const Object& input, std::shared_ptr<const Arguments> arguments,
               std::shared_ptr<const ClothPlan> plan)
        : arguments_(std::move(arguments)),
          plan_(std::move(plan)),
          pins_(stage, input, plan_->pins, no_more_points_),
          last_(input) {
        Pattern pattern = lay_out(input.parts);
        pattern_.copied = pattern.copied;
        const std::vector<Vec3> points = pattern.with_copies(joined_points(input.parts));
        materials_ = materials_at(input, 0);
        const std::vector<Pin> pins = pins_.list();
        const GrainPaint paint = paint_of(*arguments_, input, input.parts);
        if (is_tearable(input)) torn_.emplace(input.parts);
        const std::vector<std::uint32_t> polygons = polygons_of(input.parts);
        const ClothDef def{
            .name = input.name,
            .positions = points,
            .triangles = pattern.joined.triangles,
            .polygons = polygons,
            .rest = pattern.rest,
            .warp_directions = pattern.warp_directions,
            .weld = arguments_->flag("weld"),
            .weld_groups = pattern.joined.weld_groups,
            .material = materials_[0],
            .painted = std::span(materials_).first(materials_.size() > 1 ? materials_.size() : 0),
            .pins = pins,
            .pin_to = pins_.host(),
            .stitches = plan_->stitches,
            .sewing_time = arguments_->number("sewing_time"),
            .velocity = arguments_->vector("velocity"),
            .self_collision = arguments_->flag("self_collision"),
            .grain = grain_of(*arguments_, input, materials_[0].friction, paint),
            .material_name = material_name_of(*arguments_, stage),
            .layer = arguments_->integer("layer"),
        };
        id_ = add_cloth(stage.world, def).value();
        keep_near(stage, input);
    }

    void aim(Stage& stage, const Object& input) override {
        const bool input_moved = !same_meshes(input.parts, last_.parts);
        if (const std::vector<Part>& rest = rest_of(input); !same_meshes(rest, rest_of(last_))) {
            arguments_->about("rest",
                              [&] { set_rest(stage.world, id_, joined_points(rest)).value(); });
        }
        last_ = input;
        if (input_moved || arguments_->moves()) {
            if (auto now = materials_at(input, stage.material_time); now != materials_) {
                materials_ = std::move(now);
                set_material(stage.world, id_, materials_).value();
            }
        }
        if (input_moved || arguments_->moves()) keep_near(stage, input);
        pins_.aim(stage, input, input_moved, id_);
    }

    [[nodiscard]] std::optional<Object> result(const World& world,
                                               const Object& input) const override {
        if (!torn_) return untorn(world, input);
        torn_->follow(read_topology(world, id_).value());
        return torn_->torn(untorn(world, input).value(), positions(world));
    }

    [[nodiscard]] std::optional<Object> untorn(const World& world,
                                               const Object& input) const override {
        Object output = with_points(input, positions(world));
        output.role = collider_role(materials_[0].friction, arguments_->flag("weld"));
        if (torn_) return torn_->whole(std::move(output));
        return output;
    }

    [[nodiscard]] std::vector<std::uint32_t> shown_points(const World& world) const override {
        if (!torn_) return {};
        torn_->follow(read_topology(world, id_).value());
        return torn_->shown_points();
    }

    void measure_bodies(World& world, const Object& input, MeasureSink sink) const override {
        sink({input.name, measure(world, id_).value()});
    }

    [[nodiscard]] PinHost pin_host() const override { return id_; }
    [[nodiscard]] std::vector<AnyBodyId> ids() const override { return {id_}; }

private:
    [[nodiscard]] std::vector<Vec3> positions(const World& world) const {
        std::vector<Vec3> points(point_count(world, id_));
        read_positions(world, id_, points).value();
        return points;
    }

    void keep_near(Stage& stage, const Object& input) const {
        if (!arguments_->is_given("max_distance")) return;
        std::vector<double> distances =
            arguments_->painted("max_distance", input.parts, any_distance, stage.time);
        distances = distances.empty() ? std::vector{arguments_->number("max_distance", stage.time)}
                                      : pattern_.with_copies(std::move(distances));
        arguments_->about("max_distance", [&] {
            set_max_distance(stage.world, id_, pattern_.with_copies(joined_points(input.parts)),
                             distances)
                .value();
        });
    }

    [[nodiscard]] Pattern lay_out(std::span<const Part> parts) const {
        if (!arguments_->flag("rest_from_uvs")) return make_pattern(parts, plan_->rest);
        return arguments_->about("rest_from_uvs", [&] {
            std::optional<double> scale;
            if (arguments_->is_given("uv_scale")) scale = arguments_->number("uv_scale");
            Pattern pattern = make_pattern_from_uvs(parts, scale);
            if (!pattern.copied.empty() && !arguments_->flag("weld")) {
                fail("the cloth would come apart at the seams of its UVs; set \"weld\" to true");
            }
            return pattern;
        });
    }

    [[nodiscard]] std::vector<ClothMaterial> materials_at(const Object& input, double time) const {
        std::vector<ClothMaterial> materials = cloth_materials(*arguments_, input.parts, time);
        return materials.size() > 1 ? pattern_.with_copies(std::move(materials)) : materials;
    }

    std::shared_ptr<const Arguments> arguments_;
    std::shared_ptr<const ClothPlan> plan_;
    Pattern pattern_;  ///< Only its copies, as the engine holds the rest.
    Extension no_more_points_;
    Pins pins_;
    ClothId id_;
    mutable std::optional<TornCloth> torn_;  ///< It keeps its faces until the cloth next parts.

    // What the engine was last told.
    Object last_;
    std::vector<ClothMaterial> materials_;
};

}  // namespace

bool is_tearable(const Object& object) {
    return is_made_by(object, "cloth") &&
           static_cast<const PinnedRole&>(*object.role).arguments->is_given("tear");
}

std::shared_ptr<const Role> cloth_role(const Cook& cook, std::shared_ptr<const ClothPlan> plan) {
    return std::make_shared<PlannedRole<ClothActor, ClothPlan>>(cook, std::move(plan));
}

}  // namespace rumple::graph
