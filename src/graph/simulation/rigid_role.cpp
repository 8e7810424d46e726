#include "graph/simulation/rigid_role.h"

#include <algorithm>
#include <numeric>

#include "core/rotation.h"
#include "geometry/divide.h"
#include "geometry/merge.h"
#include "geometry/topology.h"
#include "graph/parts.h"
#include "graph/simulation/collider_role.h"
#include "graph/simulation/surface.h"

namespace rumple::graph {
namespace {

/// A part as it was at frame 0, and the bodies that its points follow.
struct Portion {
    Part part;
    std::uint32_t first_body = 0;
    std::vector<std::uint32_t> pieces;  ///< For each point, from that body on. Empty if it has one.
};

/// A part's mesh, without the pieces whose bodies have been removed.
Mesh pieces_left(const Mesh& mesh, const Portion& portion, std::span<const RigidId> ids) {
    std::vector<Mesh> pieces =
        divide_mesh(mesh, {portion.pieces, static_cast<std::uint32_t>(ids.size())});
    std::vector<Mesh> left;
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        if (ids[k]) left.push_back(std::move(pieces[k]));
    }
    return left.empty() ? Mesh{} : merge_meshes(left);
}

class RigidActor final : public Actor {
public:
    RigidActor(Stage& stage, const Object& input, std::shared_ptr<const Arguments> arguments)
        : arguments_(std::move(arguments)) {
        // A painted value must be on some part, if not on each.
        for (const std::string_view name : {"density", "friction", "restitution"}) {
            static_cast<void>(arguments_->painted(name, input.parts, arguments_->initial(name)));
            if (const auto* paint = arguments_->find<Painted>(name); paint && paint->moves())
                fail("{}: a rigid body's paint is read at frame 0; leave out t",
                     arguments_->place(name));
        }
        const std::vector<std::vector<Part>> bodies = divide(input);
        for (const std::vector<Part>& parts : bodies) {
            names_.push_back(bodies.size() == 1 ? input.name
                                                : fmt::format("{}.{}", input.name, names_.size()));
            ids_.push_back(arguments_->about({}, [&] { return add_body(stage, input, parts); }));
            stage.solids[names_.back()] = ids_.back();
            stage.surface_names.insert(names_.back());
        }
    }

    void aim(Stage& stage, const Object&) override {
        const auto keyed = [&](std::string_view name,
                               Result<void> (*set)(World&, RigidId, double)) {
            const auto* curve = arguments_->find<Curve>(name);
            if (!curve || !curve->moves()) return;
            const double value = arguments_->number(name, stage.time);
            for (const RigidId id : ids_) {
                if (id) set(stage.world, id, value).value();
            }
        };
        keyed("friction", set_friction);
        keyed("restitution", set_restitution);
    }

    [[nodiscard]] std::optional<Object> result(const World& world,
                                               const Object& input) const override {
        Object output = input;
        for (std::size_t index = 0; index < portions_.size(); ++index) {
            const Portion& portion = portions_[index];
            Part& part = output.parts[index] = portion.part;
            part.look = input.parts[index].look;
            if (portion.pieces.empty() && !ids_[portion.first_body]) {
                part.mesh.reset();
                continue;
            }
            if (portion.pieces.empty()) {
                const Pose pose = read_pose(world, ids_[portion.first_body]).value();
                part.placing = affine_of(pose) * part.placing;
                if (part.exact)
                    part.exact->pose = {to_world(pose, part.exact->pose.position),
                                        pose.orientation * part.exact->pose.orientation};
                continue;
            }
            std::vector<Affine> maps(std::ranges::max(portion.pieces) + 1);
            const std::span own = std::span(ids_).subspan(portion.first_body, maps.size());
            for (std::size_t k = 0; k < maps.size(); ++k) {
                if (own[k]) maps[k] = affine_of(read_pose(world, own[k]).value());
            }
            Mesh mesh = part.placed();
            for (std::size_t point = 0; point < mesh.points.size(); ++point)
                mesh.points[point] = maps[portion.pieces[point]].point(mesh.points[point]);
            if (std::ranges::count(own, RigidId{}) > 0) mesh = pieces_left(mesh, portion, own);
            static_cast<Instance&>(part) = instance_of(std::move(mesh));
        }
        std::erase_if(output.parts,
                      [](const Part& part) { return !part.mesh || part.mesh->points.empty(); });
        output.role = later_role_;
        return output;
    }

    void measure_bodies(World& world, const Object&, MeasureSink sink) const override {
        for (std::size_t k = 0; k < ids_.size(); ++k) {
            if (!ids_[k]) continue;
            const RigidMeasures measures = measure(world, ids_[k]).value();
            sink({names_[k], measures, &measures});
        }
    }

    [[nodiscard]] NamedBodies bodies(const Object&) const override {
        NamedBodies all;
        for (std::size_t k = 0; k < ids_.size(); ++k) {
            if (ids_[k]) all.emplace_back(names_[k], ids_[k]);
        }
        return all;
    }

    bool remove(World& world, std::string_view name) override {
        const bool takes_all = std::ranges::count(names_, name) == 0;
        for (std::size_t k = 0; k < ids_.size(); ++k) {
            if (ids_[k] && (takes_all || names_[k] == name))
                rumple::remove(world, std::exchange(ids_[k], {})).value();
        }
        return std::ranges::count(ids_, RigidId{}) < std::ssize(ids_);
    }

    [[nodiscard]] std::vector<AnyBodyId> ids() const override {
        std::vector<AnyBodyId> left(ids_.begin(), ids_.end());
        std::erase(left, AnyBodyId(RigidId{}));
        return left;
    }

    [[nodiscard]] PinHost pin_host() const override {
        if (ids_.size() > 1)
            fail(
                "{} is {} bodies, and pins ride on one; give that a node of its own, or set "
                "\"compound\"",
                quote(arguments_->node_name()), ids_.size());
        return ids_[0];
    }

    [[nodiscard]] PinHost body_at(std::size_t point) const override {
        for (const Portion& portion : portions_) {
            const std::size_t count = portion.part.mesh->points.size();
            if (point < count)
                return ids_[portion.first_body +
                            (portion.pieces.empty() ? 0 : portion.pieces[point])];
            point -= count;
        }
        return {};
    }

private:
    /// Fills `portions_`, and returns the parts of each body.
    std::vector<std::vector<Part>> divide(const Object& input) {
        const bool compound = arguments_->flag("compound");
        std::vector<std::vector<Part>> bodies;
        if (compound) bodies.push_back(input.parts);
        portions_.reserve(input.parts.size());
        for (const Part& part : input.parts) {
            Portion& portion = portions_.emplace_back(
                Portion{part, compound ? 0 : static_cast<std::uint32_t>(bodies.size())});
            if (compound) continue;
            const Mesh mesh = part.exact ? Mesh{} : part.placed();
            Pieces pieces = part.exact ? Pieces{} : pieces_of(mesh, arguments_->flag("weld"));
            if (pieces.count < 2) {
                bodies.push_back({part});
                continue;
            }
            for (Mesh& piece : divide_mesh(mesh, pieces))
                bodies.push_back({{instance_of(std::move(piece))}});
            portion.pieces = std::move(pieces.of_point);
        }
        return bodies;
    }

    [[nodiscard]] double mean_of(std::string_view name, std::span<const Part> parts) const {
        const auto* painted = arguments_->find<Painted>(name);
        if (!painted) return arguments_->number(name);
        if (!painted->is_on(parts)) return arguments_->initial(name);
        const std::vector<double> values =
            arguments_->painted(name, parts, arguments_->initial(name));
        return std::accumulate(values.begin(), values.end(), 0.0) /
               static_cast<double>(values.size());
    }

    RigidId add_body(Stage& stage, const Object& input, std::span<const Part> parts) {
        std::vector<PlacedShape> shapes;
        std::vector<Part> meshes;
        const bool wrapped = arguments_->flag("hull") && parts.size() > 1;
        for (const Part& part : parts) {
            if (part.exact && !wrapped) {
                shapes.push_back(*part.exact);
            } else {
                meshes.push_back(part);
            }
        }
        const std::vector<Vec3> points = joined_points(meshes);
        const JoinedTriangles joined = joined_triangles(meshes);
        const GrainPaint paint = paint_of(*arguments_, input, parts);
        const double friction = mean_of("friction", parts);
        if (!later_role_) later_role_ = collider_role(friction, arguments_->flag("weld"));
        return add_rigid(stage.world, {.name = names_.back(),
                                       .shapes = shapes,
                                       .positions = points,
                                       .triangles = joined.triangles,
                                       .weld = arguments_->flag("weld"),
                                       .weld_groups = joined.weld_groups,
                                       .hull = arguments_->flag("hull"),
                                       .density = mean_of("density", parts),
                                       .friction = friction,
                                       .restitution = mean_of("restitution", parts),
                                       .grain = grain_of(*arguments_, input, friction, paint),
                                       .material_name = material_name_of(*arguments_, stage),
                                       .velocity = arguments_->vector("velocity"),
                                       .spin = arguments_->vector("spin")})
            .value();
    }

    std::shared_ptr<const Arguments> arguments_;
    std::shared_ptr<const Role> later_role_;  ///< In a later simulation.
    std::vector<Portion> portions_;
    std::vector<std::string> names_;
    std::vector<RigidId> ids_;  ///< Null once it has been removed.
};

class RigidRole final : public Role {
public:
    explicit RigidRole(std::shared_ptr<const Arguments> arguments)
        : arguments_(std::move(arguments)) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        return std::make_unique<RigidActor>(stage, input, arguments_);
    }
    [[nodiscard]] bool moves() const override { return true; }

private:
    std::shared_ptr<const Arguments> arguments_;
};

}  // namespace

std::shared_ptr<const Role> rigid_role(std::shared_ptr<const Arguments> arguments) {
    return std::make_shared<RigidRole>(std::move(arguments));
}

}  // namespace rumple::graph
