#include "graph/simulation/soft_role.h"

#include <rumple/soft.h>

#include <algorithm>

#include "geometry/tetrahedra.h"
#include "geometry/topology.h"
#include "graph/parts.h"
#include "graph/simulation/collider_role.h"
#include "graph/simulation/pins.h"
#include "graph/simulation/surface.h"

namespace rumple::graph {
namespace {

/// What a soft node takes from its input at frame 0.
struct SoftPlan {
    std::size_t point_count = 0;  ///< The input's. They are the mesh's first.
    SoftMesh mesh;
    Extension extension;
    std::vector<std::uint32_t> pins;
};

/// Adds a part's own tetrahedra. Its points start at `first`.
void add_tetrahedra(const Mesh& given, std::uint32_t first, bool weld, SoftMesh& mesh) {
    const std::span points = std::span(mesh.points).subspan(first, given.points.size());
    std::vector<std::uint32_t> welded =
        weld ? weld_points(points, given.faces->triangles) : unwelded(points.size());
    std::vector<Tetrahedron> tetrahedra = *given.tetrahedra;
    std::vector<bool> embedded(points.size());
    for (Tetrahedron& corners : tetrahedra) {
        for (std::size_t k = 0; k < 4; ++k) {
            const std::uint32_t point = corners[k];
            corners[k] = first + welded[point];
            if (welded[point] == point || embedded[point]) continue;
            embedded[point] = true;
            mesh.embedded.push_back(
                {first + point, static_cast<std::uint32_t>(mesh.tetrahedra.size())});
            mesh.embedded.back().weights[k] = 1;
        }
        mesh.tetrahedra.push_back(corners);
        mesh.filled.push_back(1);
    }
    std::ranges::copy(outer_faces(mesh.points, tetrahedra), std::back_inserter(mesh.surface));
}

SoftMesh make_soft_mesh(const Arguments& arguments, std::span<const Part> parts,
                        std::span<const Vec3> points, const Quat& orientation) {
    JoinedTriangles joined = joined_triangles(parts);
    std::erase_if(joined.triangles, [&](const Triangle& triangle) {
        return parts[joined.weld_groups.empty() ? 0 : joined.weld_groups[triangle[0]]]
                   .mesh->tetrahedra != nullptr;
    });
    SoftMesh mesh{.points = {points.begin(), points.end()}};
    if (std::ranges::any_of(parts, [](const Part& part) { return !part.mesh->tetrahedra; })) {
        mesh = fill_with_tetrahedra({.name = "its input",
                                     .positions = points,
                                     .triangles = joined.triangles,
                                     .weld = arguments.flag("weld"),
                                     .weld_groups = joined.weld_groups,
                                     .cell = arguments.number_if_given("cell").value_or(0),
                                     .orientation = orientation})
                   .value();
    }
    std::uint32_t first = 0;
    for (const Part& part : parts) {
        if (part.mesh->tetrahedra) add_tetrahedra(*part.mesh, first, arguments.flag("weld"), mesh);
        first += static_cast<std::uint32_t>(part.mesh->points.size());
    }
    return mesh;
}

/// The lattice turns with the first part, so that a box is filled exactly however it is turned.
Quat lattice_orientation(const Part& part) {
    if (part.exact) return part.exact->pose.orientation;
    const Vec3 x = normalized(part.placing.axes[0]), z = normalized(cross(x, part.placing.axes[1]));
    return length(z) > 0.5 ? orientation_of({x, cross(z, x), z}) : Quat{};
}

std::shared_ptr<const SoftPlan> plan_soft_body(const Cook& cook, std::span<const Part> parts) {
    const std::vector<Vec3> points = joined_points(parts);
    const std::vector<Vec3> rest = rest_points(cook, points.size());
    const Quat orientation = lattice_orientation(
        rest.empty() ? parts[0] : surface_parts(cook.reference("rest")->objects())[0]);
    auto plan = std::make_shared<SoftPlan>(
        points.size(),
        make_soft_mesh(cook.arguments, parts, rest.empty() ? points : rest, orientation));
    plan->extension = {plan->mesh.points, points.size(), joined_triangles(parts).triangles};
    const std::vector<Vec3> all = plan->extension.places(points);
    plan->pins = pick_pins(cook, parts, std::span(all).subspan(points.size()));
    return plan;
}

class SoftActor final : public Actor {
public:
    SoftActor(Stage& stage, const Object& input, std::shared_ptr<const Arguments> arguments,
              std::shared_ptr<const SoftPlan> plan)
        : arguments_(std::move(arguments)),
          plan_(std::move(plan)),
          pins_(stage, input, plan_->pins, plan_->extension),
          last_(input),
          materials_(materials_at(input, 0)) {
        const std::vector<Vec3> points = plan_->extension.places(joined_points(input.parts));
        const std::vector<Pin> pins = pins_.list();
        const GrainPaint paint = paint_of(*arguments_, input, input.parts);
        SoftDef def{
            .name = input.name,
            .mesh = plan_->mesh,
            .positions = points,
            .material = materials_[0],
            .painted = std::span(materials_).first(materials_.size() > 1 ? materials_.size() : 0),
            .pins = pins,
            .pin_to = pins_.host(),
            .velocity = arguments_->vector("velocity"),
            .self_collision = arguments_->flag("self_collision"),
            .grain = grain_of(*arguments_, input, materials_[0].friction, paint),
            .material_name = material_name_of(*arguments_, stage),
        };
        if (!arguments_->is_given("rest")) def.mesh.points = points;
        id_ = add_soft(stage.world, def).value();
    }

    void aim(Stage& stage, const Object& input) override {
        const bool input_moved = !same_meshes(input.parts, last_.parts);
        last_ = input;
        if (input_moved || arguments_->moves()) {
            materials_ = materials_at(input, stage.time);
            set_material(stage.world, id_, materials_).value();
        }
        pins_.aim(stage, input, input_moved, id_);
    }

    [[nodiscard]] std::optional<Object> result(const World& world,
                                               const Object& input) const override {
        std::vector<Vec3> points(plan_->mesh.points.size());
        read_positions(world, id_, points).value();
        Object output = with_points(input, points);
        output.role = collider_role(materials_[0].friction, arguments_->flag("weld"));
        return output;
    }

    void measure_bodies(World& world, const Object& input, MeasureSink sink) const override {
        sink({input.name, measure(world, id_).value()});
    }

    [[nodiscard]] PinHost pin_host() const override { return id_; }
    [[nodiscard]] std::vector<AnyBodyId> ids() const override { return {id_}; }

private:
    /// One, or one for each of the mesh's points.
    [[nodiscard]] std::vector<SoftMaterial> materials_at(const Object& input, double time) const {
        using Field = std::pair<std::string_view, double SoftMaterial::*>;
        constexpr std::array fields{
            Field{"density", &SoftMaterial::density},   Field{"young", &SoftMaterial::young},
            Field{"poisson", &SoftMaterial::poisson},   Field{"damping", &SoftMaterial::damping},
            Field{"friction", &SoftMaterial::friction}, Field{"yield", &SoftMaterial::yield}};
        SoftMaterial whole{.model = arguments_->choice<SoftModel>("model")};
        for (const auto& [name, field] : fields) {
            if (arguments_->find<Curve>(name)) whole.*field = arguments_->number(name, time);
        }
        std::vector materials{whole};
        for (const auto& [name, field] : fields) {
            const std::vector<double> values =
                plan_->extension.values(arguments_->painted(name, input.parts, whole.*field, time));
            if (!values.empty()) materials.resize(values.size(), whole);
            for (std::size_t point = 0; point < values.size(); ++point)
                materials[point].*field = values[point];
        }
        return materials;
    }

    std::shared_ptr<const Arguments> arguments_;
    std::shared_ptr<const SoftPlan> plan_;
    Pins pins_;
    SoftId id_;

    // What the engine was last told.
    Object last_;
    std::vector<SoftMaterial> materials_;
};

}  // namespace

std::shared_ptr<const Role> soft_role(Cook& cook, std::span<const Part> parts) {
    return std::make_shared<PlannedRole<SoftActor, SoftPlan>>(
        cook, cook.remember([&] { return plan_soft_body(cook, parts); }));
}

}  // namespace rumple::graph
