#include "graph/simulation/joint_role.h"

#include "graph/names.h"

namespace rumple::graph {
namespace {

constexpr double degree = std::numbers::pi / 180;

/// The bodies that a name stands for: one, or all those of a node.
std::vector<Stage::Solid> find_solids(const Stage& stage, const std::string& name) {
    if (const auto found = stage.solids.find(name); found != stage.solids.end())
        return {found->second};
    std::vector<Stage::Solid> family;
    for (;;) {
        const auto found = stage.solids.find(fmt::format("{}.{}", name, family.size()));
        if (found == stage.solids.end()) break;
        family.push_back(found->second);
    }
    if (!family.empty()) return family;
    std::vector<std::string_view> known;
    known.reserve(stage.solids.size());
    for (const auto& solid : stage.solids) known.emplace_back(solid.first);
    fail_unknown("rigid body or collider of this simulation", name, known);
}

class JointActor final : public Joints {
public:
    JointActor(Stage& stage, const std::string& name, std::shared_ptr<const Arguments> shared)
        : arguments_(std::move(shared)), kind_(arguments_->choice<JointKind>("kind")) {
        const Arguments& arguments = *arguments_;
        check_parameters();
        const bool series = arguments.flag("series");
        const std::vector<Stage::Solid> bodies = solids(stage, "body", series);
        for (std::size_t k = series ? 1 : 0; k < bodies.size(); ++k) {
            const auto* body = std::get_if<RigidId>(&bodies[k]);
            if (!body)
                fail("{}: this is a collider, which nothing pushes; name it as \"other\"",
                     arguments.place("body"));
            JointDef def{.name = name,
                         .kind = kind_,
                         .body = *body,
                         .axis = arguments.vector("axis"),
                         .limit = limit_at(0),
                         .motor = motor_at(0),
                         .cone = min(arguments.number("cone") * degree, std::numbers::pi),
                         .collide = arguments.flag("collide")};
            if (series) def.other = bodies[k - 1];
            if (arguments.is_given("other")) def.other = solids(stage, "other", false)[0];
            place_anchors(stage.world, def);
            if (stage.is_restoring) def.kind = JointKind::ball;  // Its ends may be anywhere.
            ids_.push_back(
                arguments.about({}, [&] { return add_joint(stage.world, def).value(); }));
        }
    }

    void aim(Stage& stage, const Object&) override {
        if (!arguments_->moves()) return;
        for (const JointId id : ids_) {
            if (!exists(stage.world, id)) continue;
            set_limit(stage.world, id, limit_at(stage.time)).value();
            if (!is_steered_) set_motor(stage.world, id, motor_at(stage.time)).value();
        }
    }

    void drive(World& world, JointMotor motor) override {
        if (kind_ == JointKind::fixed)
            fail("{}: a fixed joint does not move, and so has no motor", arguments_->node_name());
        motor.speed *= unit();
        if (motor.target) *motor.target *= unit();
        for (const JointId id : left_in(world)) set_motor(world, id, motor).value();
        is_steered_ = true;
    }

    [[nodiscard]] std::vector<JointMeasures> measures(World& world) const override {
        std::vector<JointMeasures> all;
        for (const JointId id : left_in(world))
            all.emplace_back(measure(world, id).value()).coordinate /= unit();
        return all;
    }

    [[nodiscard]] bool joins(const World& world) const override { return !left_in(world).empty(); }

    bool remove(World& world, std::string_view /*name*/) override {
        for (const JointId id : left_in(world)) rumple::remove(world, id).value();
        return false;
    }

    void transfer(Archive& archive) override { archive(is_steered_); }

private:
    [[nodiscard]] std::vector<JointId> left_in(const World& world) const {
        std::vector<JointId> left = ids_;
        std::erase_if(left, [&](JointId id) { return !exists(world, id); });
        return left;
    }

    void check_parameters() const {
        const auto refuse_if = [&](bool idle, std::string_view name, std::string_view why) {
            if (idle && arguments_->is_given(name))
                fail("{}: {}; remove this", arguments_->place(name), why);
        };
        for (const std::string_view name : {"other", "anchor", "other_anchor"}) {
            refuse_if(arguments_->flag("series"), name,
                      "a series finds each joint's bodies and place by itself");
        }
        for (const std::string_view name : {"limit", "motor"})
            refuse_if(kind_ == JointKind::fixed, name, "a fixed joint does not move");
        refuse_if(kind_ != JointKind::ball, "cone", "only a ball joint swings");
        refuse_if(kind_ != JointKind::distance, "other_anchor",
                  "only a distance joint has two ends");
        refuse_if(arguments_->is_given("motor.target"), "motor.speed",
                  "a motor with a target chooses its speed");
    }

    [[nodiscard]] std::vector<Stage::Solid> solids(const Stage& stage, std::string_view parameter,
                                                   bool several) const {
        return arguments_->about(parameter, [&] {
            const std::string& name = arguments_->text(parameter);
            std::vector<Stage::Solid> found = find_solids(stage, name);
            if (several && found.size() == 1)
                fail("{} is one body, and a series needs several", quote(name));
            if (!several && found.size() > 1)
                fail("{} holds {} bodies; name one, such as {}, or make them a compound",
                     quote(name), found.size(), quote(name + ".0"));
            return found;
        });
    }

    void place_anchors(World& world, JointDef& def) const {
        def.anchor = measure(world, def.body).value().center;
        const auto* other = std::get_if<RigidId>(&def.other);
        if (other) def.other_anchor = measure(world, *other).value().center;
        if (other && kind_ != JointKind::distance)
            def.anchor = lerp(def.anchor, def.other_anchor, 0.5);
        if (arguments_->is_given("anchor")) def.anchor = arguments_->vector("anchor");
        if (arguments_->is_given("other_anchor")) {
            def.other_anchor = arguments_->vector("other_anchor");
        } else if (kind_ == JointKind::distance && !other) {
            fail("{}: a distance joint needs its far end; give this point",
                 arguments_->place("other_anchor"));
        }
    }

    [[nodiscard]] double unit() const {
        return kind_ == JointKind::ball || kind_ == JointKind::hinge ? degree : 1;
    }

    [[nodiscard]] JointLimit limit_at(double time) const {
        if (!arguments_->is_given("limit")) return {};
        const Vec3 ends = arguments_->vector("limit", time);
        if (ends.x > ends.y)
            fail("{}: it runs from {} down to {}; put the lower end first",
                 arguments_->place("limit"), ends.x, ends.y);
        return {ends.x * unit(), ends.y * unit()};
    }

    [[nodiscard]] JointMotor motor_at(double time) const {
        if (!arguments_->is_given("motor")) return {};
        JointMotor motor{arguments_->number("motor.speed", time) * unit(),
                         arguments_->number_if_given("motor.strength", time).value_or(HUGE_VAL)};
        if (arguments_->is_given("motor.target"))
            motor.target = arguments_->number("motor.target", time) * unit();
        return motor;
    }

    std::shared_ptr<const Arguments> arguments_;
    JointKind kind_;
    std::vector<JointId> ids_;
    bool is_steered_ = false;
};

}  // namespace

std::shared_ptr<const Role> joint_role(std::shared_ptr<const Arguments> arguments) {
    return std::make_shared<LinkRole<JointActor>>(std::move(arguments));
}

}  // namespace rumple::graph
