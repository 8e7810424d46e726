// How a kind of body takes part in a simulation. A body node gives its object a Role, and
// `simulate` turns each Role into an Actor, so it knows nothing of cloth or colliders itself.
#pragma once

#include <rumple/attachment.h>
#include <rumple/cloth.h>
#include <rumple/running.h>

#include <map>
#include <set>

#include "core/function_ref.h"

#include "graph/simulation/drive.h"
#include "graph/stream.h"

namespace rumple::graph {

class Arguments;
class Guest;
struct Stage;

struct MeasuredBody {
    std::string_view name;
    const BodyMeasures& measures;
    const RigidMeasures* rigid = nullptr;
};
using MeasureSink = FunctionRef<void(const MeasuredBody&)>;

/// One object's presence in a world.
class Actor {
public:
    virtual ~Actor() = default;

    /// Tells the world what the object's input will be at the end of the next step.
    virtual void aim(Stage&, const Object&) {}

    /// The object as the simulation leaves it, if it is still of any use.
    [[nodiscard]] virtual std::optional<Object> result(const World&, const Object&) const {
        return {};
    }

    /// The same, with the points and faces that it had before anything tore.
    [[nodiscard]] virtual std::optional<Object> untorn(const World& world,
                                                       const Object& input) const {
        return result(world, input);
    }

    /// If it can tear: for each point of its result, the world's own index.
    [[nodiscard]] virtual std::vector<std::uint32_t> shown_points(const World&) const { return {}; }

    /// Each of its moving bodies.
    virtual void measure_bodies(World&, const Object&, MeasureSink) const {}

    /// What it carries from step to step, if one `aim` at a later time would not bring that up to
    /// date.
    virtual void transfer(Archive&) {}

    /// What another body's pins ride on, if the world moves this one.
    [[nodiscard]] virtual PinHost pin_host() const { return {}; }

    /// All its bodies that can be tied.
    [[nodiscard]] virtual std::vector<AnyBodyId> ids() const { return {}; }

    /// Its moving bodies, under the names that `measure_bodies` gives them.
    using NamedBodies = std::vector<std::pair<std::string, PinHost>>;
    [[nodiscard]] virtual NamedBodies bodies(const Object& input) const {
        return {{input.name, pin_host()}};
    }

    /// Whether it is a joint or a tie that is still in the world.
    [[nodiscard]] virtual bool joins(const World&) const { return false; }

    /// Takes one of those out of the world, or all that it has if `name` is its own. Returns
    /// whether it has any left.
    virtual bool remove(World& world, std::string_view /*name*/) {
        for (const AnyBodyId& each : ids())
            std::visit([&](auto id) { rumple::remove(world, id).value(); }, each);
        return false;
    }

    /// The body that one of its points belongs to.
    [[nodiscard]] virtual PinHost body_at(std::size_t /*point*/) const { return pin_host(); }
};

class Role {
public:
    virtual ~Role() = default;

    /// Adds the object, as it is at frame 0, to the stage's world.
    virtual std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const = 0;

    /// Roles of lower rank enter first, so that one body can be tied to another.
    [[nodiscard]] virtual int rank() const { return 0; }
    static constexpr int after_bodies = 1 << 30;

    /// Whether the simulation moves it.
    [[nodiscard]] virtual bool moves() const { return false; }
};

/// That of a node which joins bodies, and has nothing but its arguments.
template <class LinkActor>
class LinkRole final : public Role {
public:
    explicit LinkRole(std::shared_ptr<const Arguments> arguments)
        : arguments_(std::move(arguments)) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        return std::make_unique<LinkActor>(stage, input.name, arguments_);
    }
    [[nodiscard]] int rank() const override { return after_bodies; }

private:
    std::shared_ptr<const Arguments> arguments_;
};

struct Player {
    Object input;                  ///< At the stage's time. Its name is unique in the simulation.
    std::unique_ptr<Actor> actor;  ///< Null for a camera, and for one that has yet to enter.
    bool is_removed = false;       ///< It then has no actor either.
    std::size_t source = 0;        ///< Its index among the objects of the simulation's input...
    std::shared_ptr<Guest> guest;  ///< ...unless it has come since the start.
    std::optional<Drive> drive;    ///< For a collider that is moved by hand.
};

struct Stage {
    World world;
    std::vector<Player> players;  ///< In the order of the inputs, and then of the guests.
    double time = 0;              ///< s: the end of the next step, or 0 while actors enter.
    /// s: the same, rounded up to about a sixtieth, as materials cost too much to change oftener.
    double material_time = 0;
    double seconds = 0;  ///< What the next step simulates.
    bool input_moves = false;
    /// Whether a saved state is about to replace all that enters, which need only take its place.
    bool is_restoring = false;

    std::vector<WaterId> waters;

    using Solid = decltype(JointDef::other);
    std::map<std::string, Solid> solids;  ///< What a joint may name.
    std::set<std::string> surface_names;  ///< While actors enter: what a contact pair may.

    /// A guest may have the name of one that was removed, so the latest counts.
    [[nodiscard]] const Player* find(std::string_view name) const {
        for (std::size_t k = players.size(); k-- > 0;) {
            if (players[k].input.name == name) return &players[k];
        }
        return nullptr;
    }
};

}  // namespace rumple::graph
