#include "graph/simulation/collider_role.h"

#include <rumple/collider.h>

#include "graph/parts.h"
#include "graph/simulation/surface.h"

namespace rumple::graph {
namespace {

class ColliderRole final : public Role {
public:
    ColliderRole(double coefficient, bool welds, std::shared_ptr<const Arguments> arguments)
        : friction(coefficient), weld(welds), surface(std::move(arguments)) {}
    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override;

    double friction;
    bool weld;
    std::shared_ptr<const Arguments> surface;
};

std::vector<Part> inexact_parts(const Object& object) {
    std::vector<Part> parts;
    for (const Part& part : object.parts) {
        if (!part.exact) parts.push_back(part);
    }
    return parts;
}

class ColliderActor final : public Actor {
public:
    ColliderActor(Stage& stage, const Object& input, const ColliderRole& role)
        : meshes_(inexact_parts(input)), friction_(role.friction) {
        const auto add = [&](auto def, std::span<const Part> parts) {
            GrainPaint paint;
            def.friction = friction_;
            if (role.surface) {
                paint = paint_of(*role.surface, input, parts);
                def.restitution = role.surface->number("restitution");
                def.grain = grain_of(*role.surface, input, friction_, paint);
                def.material_name = material_name_of(*role.surface, stage);
            }
            const ColliderId id = add_collider(stage.world, def).value();
            stage.solids.emplace(input.name, id);
            return id;
        };
        for (std::size_t index = 0; index < input.parts.size(); ++index) {
            const Part& part = input.parts[index];
            if (!part.exact) continue;
            solids_.push_back(
                {index, *part.exact,
                 add(ShapeColliderDef{input.name, part.exact->shape, part.exact->pose},
                     {&part, 1})});
        }
        if (meshes_.empty()) return;
        const std::vector<Vec3> points = joined_points(meshes_);
        const JoinedTriangles joined = joined_triangles(meshes_);
        mesh_ = add(MeshColliderDef{.name = input.name,
                                    .positions = points,
                                    .triangles = joined.triangles,
                                    .weld = role.weld,
                                    .weld_groups = joined.weld_groups,
                                    .may_grow = stage.input_moves},
                    meshes_);
    }

    void aim(Stage& stage, const Object& input) override {
        for (Solid& solid : solids_) {
            const PlacedShape& now = *input.parts[solid.part].exact;
            if (now == std::exchange(solid.placed, now)) continue;
            move_collider(stage.world, solid.id, now.shape, now.pose).value();
        }
        if (std::vector<Part> now = inexact_parts(input); !same_meshes(now, meshes_)) {
            meshes_ = std::move(now);
            move_collider(stage.world, mesh_, joined_points(meshes_)).value();
        }
        const double friction = static_cast<const ColliderRole&>(*input.role).friction;
        if (friction == std::exchange(friction_, friction)) return;
        for (const Solid& solid : solids_) set_friction(stage.world, solid.id, friction).value();
        if (mesh_) set_friction(stage.world, mesh_, friction).value();
    }

    [[nodiscard]] std::optional<Object> result(const World&, const Object& input) const override {
        return input;
    }

private:
    struct Solid {
        std::size_t part = 0;
        PlacedShape placed;
        ColliderId id;
    };

    std::vector<Solid> solids_;
    std::vector<Part> meshes_;
    ColliderId mesh_;
    double friction_;
};

std::unique_ptr<Actor> ColliderRole::enter(Stage& stage, const Object& input) const {
    return std::make_unique<ColliderActor>(stage, input, *this);
}

}  // namespace

std::shared_ptr<const Role> collider_role(double friction, bool weld,
                                          std::shared_ptr<const Arguments> surface) {
    return std::make_shared<ColliderRole>(friction, weld, std::move(surface));
}

}  // namespace rumple::graph
