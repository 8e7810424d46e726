#include <rumple/friction.h>

#include <algorithm>

#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/names.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {
namespace {

class PairRole final : public Role {
public:
    explicit PairRole(std::shared_ptr<const Arguments> arguments)
        : arguments_(std::move(arguments)) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        const Arguments& arguments = *arguments_;
        for (const std::string_view side : {"first", "second"}) {
            const std::string& name = arguments.text(side);
            if (stage.surface_names.contains(name)) continue;
            const std::vector<std::string_view> known(stage.surface_names.begin(),
                                                      stage.surface_names.end());
            arguments.about(
                side, [&] { fail_unknown("body or material of this simulation", name, known); });
        }
        add_contact_pair(
            stage.world,
            {input.name, arguments.text("first"), arguments.text("second"),
             arguments.number_if_given("friction"), arguments.number_if_given("restitution"),
             arguments.number_if_given("along"), arguments.number_if_given("across"),
             arguments.number_if_given("spin")})
            .value();
        return std::make_unique<Actor>();
    }
    [[nodiscard]] int rank() const override { return after_bodies; }

private:
    std::shared_ptr<const Arguments> arguments_;
};

Stream cook_contact_pair(Cook& cook) {
    return stream_of(Object{.name = cook.arguments.node_name(),
                            .role = std::make_shared<PairRole>(cook.shared_arguments)});
}

}  // namespace

NodeType contact_pair_node() {
    return {
        .name = "contact_pair",
        .family = Family::influence,
        .help =
            "Values for the contacts of two particular bodies or materials, in place of those that "
            "follow from their own. It is an input of `simulate`.",
        .inputs = Inputs::none,
        .parameters =
            {
                {.name = "first",
                 .kind = Kind::text,
                 .required = true,
                 .help = "A body node, one body of it such as \"brick.3\", or a `material_name`."},
                {.name = "second",
                 .kind = Kind::text,
                 .required = true,
                 .help = "Another, or the same."},
                {.name = "friction", .range = friction_range, .help = "The pair's coefficient."},
                {.name = "restitution", .range = fraction, .help = "The pair's restitution."},
                {.name = "along",
                 .range = friction_range,
                 .help = "As in `grain`, if either of the two has one."},
                {.name = "across", .range = friction_range, .help = "Likewise."},
                {.name = "spin", .unit = "m", .range = friction_range, .help = "Likewise."},
            },
        .cook = cook_contact_pair,
    };
}

}  // namespace rumple::graph
