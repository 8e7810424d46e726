#include "graph/simulation/cloth_role.h"

#include <algorithm>

#include "geometry/binding.h"
#include "graph/simulation/actor.h"
#include "graph/simulation/cloth_material.h"
#include "graph/simulation/collider_role.h"
#include "graph/simulation/pattern.h"
#include "graph/simulation/surface.h"

namespace rumple::graph {
namespace {

class ClothRole final : public Role {
public:
    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override;
    [[nodiscard]] int rank() const override { return anchor_rank + 1; }
    [[nodiscard]] bool moves() const override { return true; }

    std::shared_ptr<const Arguments> arguments;
    std::shared_ptr<const ClothPlan> plan;
    std::vector<Object> anchor;  ///< What `pin_to` names, as that node gives it.
    int anchor_rank = -1;
};

const ClothRole& role_of(const Object& cloth) {
    return static_cast<const ClothRole&>(*cloth.role);
}

/// The body that the pins ride on, if it takes part in the simulation. It may have been moved on
/// its way there, so this comes before the node's own output.
const Player* find_anchor(const Stage& stage, const ClothRole& role) {
    if (std::ranges::count_if(role.anchor, &Object::has_surface) != 1) return nullptr;
    return stage.find(std::ranges::find_if(role.anchor, &Object::has_surface)->name);
}

class ClothActor final : public Actor {
public:
    ClothActor(Stage& stage, const Object& input)
        : arguments_(role_of(input).arguments), plan_(role_of(input).plan), last_(input) {
        if (count_points(input.parts) != plan_->point_count) {
            fail(
                "{}: the cloth's points change on their way to the simulation; subdivide before "
                "the cloth node, or after the simulation",
                arguments_->place());
        }
        Pattern pattern = lay_out(input.parts);
        pattern_.copied = pattern.copied;
        const std::vector<Vec3> points = pattern.with_copies(joined_points(input.parts));
        materials_ = materials_at(input, 0);
        weights_ = weights_at(input, 0);
        std::vector<Pin> pins(weights_.size());
        for (std::size_t k = 0; k < pins.size(); ++k) pins[k] = {plan_->pins[k], weights_[k]};
        if (arguments_->is_given("pin_to")) {
            arguments_->about("pin_to", [&] { tie(stage, input); });
        }
        const GrainPaint paint = paint_of(*arguments_, input, input.parts);
        const ClothDef def{
            .name = input.name,
            .positions = points,
            .triangles = pattern.joined.triangles,
            .rest = pattern.rest,
            .warp_directions = pattern.warp_directions,
            .weld = arguments_->flag("weld"),
            .weld_groups = pattern.joined.weld_groups,
            .material = materials_[0],
            .painted = std::span(materials_).first(materials_.size() > 1 ? materials_.size() : 0),
            .pins = pins,
            .pin_to = anchor_cloth_,
            .stitches = plan_->stitches,
            .sewing_time = arguments_->number("sewing_time"),
            .velocity = arguments_->vector("velocity"),
            .self_collision = arguments_->flag("self_collision"),
            .grain = grain_of(*arguments_, input, materials_[0].friction, paint),
            .material_name = material_name_of(*arguments_, stage),
        };
        id_ = add_cloth(stage.world, def).value();
    }

    void aim(Stage& stage, const Object& input) override {
        const bool input_moved = !same_meshes(input.parts, last_.parts);
        last_ = input;
        if (input_moved || arguments_->moves()) {
            if (auto now = materials_at(input, stage.time); now != materials_) {
                materials_ = std::move(now);
                set_material(stage.world, id_, materials_).value();
            }
        }
        if (weights_.empty()) return;
        if (auto now = weights_at(input, stage.time); now != weights_) {
            weights_ = std::move(now);
            set_pin_weights(stage.world, id_, weights_).value();
        }
        if (!bindings_.empty()) {
            std::vector<Part> now = anchor_parts(stage, input);
            if (same_meshes(now, anchor_)) return;
            anchor_ = std::move(now);
            const auto targets = bound_points(bindings_, joined_points(anchor_), anchor_triangles_);
            move_pins(stage.world, id_, targets).value();
        } else if (input_moved && !anchor_cloth_) {
            move_pins(stage.world, id_, pinned_points(input)).value();
        }
    }

    [[nodiscard]] std::optional<Object> result(const World& world,
                                               const Object& input) const override {
        std::vector<Vec3> points(plan_->point_count + pattern_.copied.size());
        read_positions(world, id_, points).value();
        Object output = input;
        edit_meshes({&output, 1}, [&](Part&, Mesh& mesh, std::size_t first_point) {
            std::copy_n(points.begin() + first_point, mesh.points.size(), mesh.points.begin());
        });
        output.role = collider_role(materials_[0].friction, arguments_->flag("weld"));
        return output;
    }

    void measure_bodies(World& world, const Object& input, MeasureSink sink) const override {
        sink({input.name, measure(world, id_).value()});
    }

private:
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

    /// Finds what each pin rides on.
    void tie(const Stage& stage, const Object& input) {
        const ClothRole& role = role_of(input);
        const Player* player = find_anchor(stage, role);
        if (const auto* cloth =
                player ? dynamic_cast<const ClothActor*>(player->actor.get()) : nullptr) {
            anchor_cloth_ = cloth->id_;
            return;
        }
        const std::string name = quote(arguments_->text("pin_to"));
        const auto is_cloth = [](const Object& object) {
            return dynamic_cast<const ClothRole*>(object.role.get()) != nullptr;
        };
        if (std::ranges::any_of(role.anchor, is_cloth)) {
            fail("{} must be one cloth that is an input of the same simulation; add it to \"in\"",
                 name);
        }
        anchor_ = anchor_parts(stage, input);
        if (anchor_.empty())
            fail("{} has no surface to follow; to hold points still, \"pin\" is enough", name);
        anchor_triangles_ = joined_triangles(anchor_).triangles;
        bindings_ =
            bind_to_surface(pinned_points(input), joined_points(anchor_), anchor_triangles_);
    }

    static std::vector<Part> anchor_parts(const Stage& stage, const Object& input) {
        const Player* player = find_anchor(stage, role_of(input));
        return player ? player->input.parts : surface_parts(role_of(input).anchor);
    }

    [[nodiscard]] std::vector<Vec3> pinned_points(const Object& input) const {
        const std::vector<Vec3> points = joined_points(input.parts);
        std::vector<Vec3> pinned;
        pinned.reserve(plan_->pins.size());
        for (const std::uint32_t point : plan_->pins) pinned.push_back(points[point]);
        return pinned;
    }

    [[nodiscard]] std::vector<ClothMaterial> materials_at(const Object& input, double time) const {
        std::vector<ClothMaterial> materials = cloth_materials(*arguments_, input.parts, time);
        return materials.size() > 1 ? pattern_.with_copies(std::move(materials)) : materials;
    }

    [[nodiscard]] std::vector<double> weights_at(const Object& input, double time) const {
        std::vector<double> weights(plan_->pins.size());
        // A step that ends at the time of release still holds the pins.
        if (arguments_->is_given("pin_release") &&
            time > arguments_->number("pin_release") + 1e-9) {
            return weights;
        }
        const std::vector<double> painted = arguments_->painted("pin_weight", input.parts, 1);
        if (painted.empty())
            return std::vector(weights.size(), arguments_->number("pin_weight", time));
        for (std::size_t k = 0; k < weights.size(); ++k) weights[k] = painted[plan_->pins[k]];
        return weights;
    }

    std::shared_ptr<const Arguments> arguments_;
    std::shared_ptr<const ClothPlan> plan_;
    Pattern pattern_;  ///< Only its copies, as the engine holds the rest.
    ClothId id_;

    // What the engine was last told.
    Object last_;
    std::vector<ClothMaterial> materials_;
    std::vector<double> weights_;

    // What the pins ride on: another cloth, or geometry that the graph moves.
    ClothId anchor_cloth_;
    std::vector<Part> anchor_;
    std::vector<Triangle> anchor_triangles_;
    std::vector<SurfaceBinding> bindings_;
};

std::unique_ptr<Actor> ClothRole::enter(Stage& stage, const Object& input) const {
    return std::make_unique<ClothActor>(stage, input);
}

}  // namespace

std::shared_ptr<const Role> cloth_role(std::shared_ptr<const Arguments> arguments,
                                       std::shared_ptr<const ClothPlan> plan,
                                       const Stream* anchor) {
    auto role = std::make_shared<ClothRole>();
    role->arguments = std::move(arguments);
    role->plan = std::move(plan);
    if (anchor) role->anchor = anchor->objects();
    for (const Object& object : role->anchor) {
        if (object.role) role->anchor_rank = std::max(role->anchor_rank, object.role->rank());
    }
    return role;
}

}  // namespace rumple::graph
