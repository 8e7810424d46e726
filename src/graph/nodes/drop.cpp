#include <rumple/water.h>

#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {
namespace {

class DropActor final : public Actor {
public:
    explicit DropActor(std::shared_ptr<const Arguments> arguments)
        : arguments_(std::move(arguments)), next_(arguments_->number("time")) {}

    /// A drop falls at the start of the step that holds its time.
    void aim(Stage& stage, const Object& input) override {
        while (next_ < max(stage.time - 1e-9, 1e-9)) {
            const Drop drop{input.carried.point(arguments_->vector("center", next_)),
                            arguments_->number("radius", next_),
                            arguments_->number("height", next_)};
            for (const WaterId water : stage.waters) add_drop(stage.world, water, drop).value();
            next_ += arguments_->number_if_given("every").value_or(HUGE_VAL);
        }
    }

private:
    std::shared_ptr<const Arguments> arguments_;
    double next_;  ///< s.
};

class DropRole final : public Role {
public:
    explicit DropRole(std::shared_ptr<const Arguments> arguments)
        : arguments_(std::move(arguments)) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        if (stage.waters.empty())
            fail("{}: there is no water for it to fall in; add a water node to the same simulation",
                 arguments_->place());
        auto actor = std::make_unique<DropActor>(arguments_);
        actor->aim(stage, input);
        return actor;
    }
    [[nodiscard]] int rank() const override { return after_bodies; }

private:
    std::shared_ptr<const Arguments> arguments_;
};

Stream cook_drop(Cook& cook) {
    return stream_of(Object{.name = cook.arguments.node_name(),
                            .role = std::make_shared<DropRole>(cook.shared_arguments)});
}

}  // namespace

NodeType drop_node() {
    return {
        .name = "drop",
        .family = Family::influence,
        .help =
            "A bump in the simulation's water, which spreads as ripples. Its water comes from a "
            "ring round it, so the volume stays.",
        .inputs = Inputs::none,
        .parameters =
            {
                position_parameter("center", "[0, 0, 0]", "Where it falls. Its y is not used."),
                length_parameter("radius", 1, "0.05",
                                 "The bump's standard deviation. It is at least one cell."),
                {.name = "height",
                 .unit = "m",
                 .initial = "0.02",
                 .keyed = true,
                 .help = "Negative for a dent. In shallows it is at most half the depth."},
                {.name = "time",
                 .unit = "s",
                 .range = not_negative,
                 .initial = "0",
                 .help = "When it falls."},
                {.name = "every",
                 .unit = "s",
                 .range = {1e-4, 1e9},
                 .help = "How soon it falls again. By default, never."},
            },
        .cook = cook_drop,
    };
}

}  // namespace rumple::graph
