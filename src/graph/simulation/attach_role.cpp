#include "graph/simulation/attach_role.h"

#include <algorithm>

#include "core/rotation.h"
#include "geometry/binding.h"
#include "graph/names.h"
#include "graph/parts.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {
namespace {

bool deforms(const AnyBodyId& id) {
    return std::holds_alternative<ClothId>(id) || std::holds_alternative<SoftId>(id);
}

/// A player, or one of its several bodies.
struct NamedBody {
    const Player* player = nullptr;
    std::vector<AnyBodyId> ids;
};

NamedBody find_named_body(const Stage& stage, const std::string& name) {
    std::vector<std::string_view> known;
    for (const Player& player : stage.players) {
        const std::vector<AnyBodyId> ids =
            player.actor ? player.actor->ids() : std::vector<AnyBodyId>();
        if (ids.empty()) continue;
        if (player.input.name == name) return {&player, ids};
        for (const auto& [own_name, id] : player.actor->bodies(player.input)) {
            if (own_name == name) return {&player, {std::get<RigidId>(id)}};
        }
        known.emplace_back(player.input.name);
    }
    fail_unknown("body of this simulation", name, known);
}

/// The points of a body that are nearest to some places.
std::vector<std::uint32_t> nearest_points(const Object& body, std::span<const Vec3> places) {
    const std::vector<Triangle> triangles = joined_triangles(body.parts).triangles;
    std::set<std::uint32_t> points;
    for (const SurfaceBinding& found :
         bind_to_surface(places, joined_points(body.parts), triangles))
        points.insert(Blend(triangles[found.triangle], found.weights).sources[0]);
    return {points.begin(), points.end()};
}

class AttachActor final : public Actor {
public:
    AttachActor(Stage& stage, const std::string& name, std::shared_ptr<const Arguments> shared)
        : arguments_(std::move(shared)) {
        const Arguments& arguments = *arguments_;
        const auto named = [&](std::string_view parameter) {
            return arguments.about(
                parameter, [&] { return find_named_body(stage, arguments.text(parameter)); });
        };
        NamedBody body = named("body"), to = named("to");
        std::vector<std::uint32_t> points{0};
        if (!stage.is_restoring) points = pick_points(stage, body, to);
        if (!deforms(body.ids[0])) std::swap(body, to);
        id_ = arguments.about({}, [&] {
            return add_attachment(stage.world, {name, body.ids[0], points, to.ids,
                                                arguments.flag("slide"), strength_at(0)})
                .value();
        });
    }

    void aim(Stage& stage, const Object& /*input*/) override {
        if (exists(stage.world, id_))
            set_strength(stage.world, id_, strength_at(stage.time)).value();
    }

    [[nodiscard]] bool joins(const World& world) const override { return exists(world, id_); }

    bool remove(World& world, std::string_view /*name*/) override {
        rumple::remove(world, id_).value();
        return false;
    }

private:
    /// Of whichever of the two deforms.
    [[nodiscard]] std::vector<std::uint32_t> pick_points(const Stage& stage, const NamedBody& body,
                                                         const NamedBody& to) const {
        const Arguments& arguments = *arguments_;
        std::vector<std::uint32_t> points = arguments.about("select", [&] {
            return arguments.find<Selection>("select")->pick(body.player->input.parts);
        });
        if (const auto* one = std::get_if<RigidId>(&body.ids.front());
            one && body.ids.size() == 1) {
            std::erase_if(points, [&](std::uint32_t point) {
                return body.player->actor->body_at(point) != PinHost(*one);
            });
        }
        if (points.empty())
            fail("{}: it holds no point of {}", arguments.place("select"),
                 quote(arguments.text("body")));
        if (deforms(body.ids[0])) return points;
        check_swap(to);
        std::vector<Vec3> places;
        places.reserve(points.size());
        const std::vector<Vec3> all = joined_points(body.player->input.parts);
        for (const std::uint32_t point : points) {
            const PinHost own = body.player->actor->body_at(point);
            const auto* rigid = std::get_if<RigidId>(&own);
            if (rigid && !*rigid) continue;  // It has been removed.
            places.push_back(rigid ? to_world(read_pose(stage.world, *rigid).value(), all[point])
                                   : all[point]);
        }
        const Player& other = *to.player;
        return nearest_points(
            stage.time > 0 ? other.actor->untorn(stage.world, other.input).value() : other.input,
            places);
    }

    /// A solid's points are tied as the nearest points of the other body would be.
    void check_swap(const NamedBody& to) const {
        if (!deforms(to.ids[0]))
            fail("{}: neither body is cloth or a soft body; tie these with a joint",
                 arguments_->place("body"));
        if (arguments_->flag("slide"))
            fail(R"({}: only the points of cloth or a soft body slide; name that as "body")",
                 arguments_->place("slide"));
    }

    [[nodiscard]] double strength_at(double time) const {
        return arguments_->number_if_given("strength", time).value_or(HUGE_VAL);
    }

    std::shared_ptr<const Arguments> arguments_;
    AttachmentId id_;
};

}  // namespace

std::shared_ptr<const Role> attach_role(std::shared_ptr<const Arguments> arguments) {
    return std::make_shared<LinkRole<AttachActor>>(std::move(arguments));
}

}  // namespace rumple::graph
