#include <rumple/water.h>

#include <algorithm>

#include "core/archive.h"
#include "core/cancel.h"
#include "core/hash.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {
namespace {

class WaterActor final : public Actor {
public:
    WaterActor(Stage& stage, const Object& input, std::shared_ptr<const Arguments> arguments,
               double default_bed)
        : arguments_(std::move(arguments)) {
        const std::vector<Vec3> points = joined_points(input.parts);
        for (const Vec3& point : points) bounds_.grow(point);
        beds_ = arguments_->painted("bed", input.parts, default_bed);
        if (beds_.empty()) beds_ = {arguments_->number_if_given("bed").value_or(default_bed)};
        for (double& bed : beds_) bed = input.carried.point({0, bed, 0}).y;
        const WaterDef def{
            .name = input.name,
            .positions = points,
            .bed = beds_[0],
            .painted_bed = std::span(beds_).first(beds_.size() > 1 ? beds_.size() : 0),
            .density = arguments_->number("density"),
            .damping = arguments_->number("damping"),
            .friction = arguments_->number("friction")};
        id_ = add_water(stage.world, def).value();
        stage.waters.push_back(id_);
    }

    /// Each drop's place depends only on its number, so rain is the same at any frame rate.
    bool remove(World& world, std::string_view /*name*/) override {
        rumple::remove(world, id_).value();
        return false;
    }

    void aim(Stage& stage, const Object&) override {
        set_damping(stage.world, id_, arguments_->number("damping", stage.time)).value();
        rain_due_ += arguments_->number("rain", (stage.time + time_) / 2) * stage.seconds;
        time_ = stage.time;
        const auto seed = static_cast<std::uint32_t>(arguments_->integer("seed"));
        for (; fallen_ + 0.5 < rain_due_; ++fallen_) {
            check_cancelled();
            const auto random = [&](std::uint32_t k) {
                return random_fraction(seed, 3 * fallen_ + k);
            };
            const Drop drop{bounds_.low + row_product(bounds_.size(), {random(0), 0, random(1)}),
                            arguments_->number("rain_radius", time_),
                            arguments_->number("rain_height", time_) * (0.5 + random(2))};
            add_drop(stage.world, id_, drop).value();
        }
    }

    [[nodiscard]] std::optional<Object> result(const World& world,
                                               const Object& input) const override {
        std::vector<double> heights(count_points(input.parts));
        read_heights(world, id_, heights).value();
        Object output = input;
        edit_meshes({&output, 1}, [&](Part&, Mesh& mesh, std::size_t) {
            for (std::size_t k = 0; k < heights.size(); ++k) {
                mesh.points[k].y = heights[k];
                heights[k] -= beds_[beds_.size() > 1 ? k : 0];
            }
            mesh.attributes[water_depth] =
                std::make_shared<std::vector<double>>(std::move(heights));
        });
        output.role = std::make_shared<Bystander>();
        return output;
    }

    void transfer(Archive& archive) override { archive(rain_due_, fallen_); }

    void measure_bodies(World& world, const Object& input, MeasureSink sink) const override {
        sink({input.name, measure(world, id_).value()});
    }

private:
    /// In a later simulation, water that has been simulated is only drawn.
    class Bystander final : public Role {
    public:
        std::unique_ptr<Actor> enter(Stage&, const Object&) const override { return nullptr; }
    };

    std::shared_ptr<const Arguments> arguments_;
    WaterId id_;
    Bounds bounds_;
    std::vector<double> beds_;  ///< m: one, or one for each point.
    double time_ = 0, rain_due_ = 0;
    std::uint32_t fallen_ = 0;
};

class WaterRole final : public Role {
public:
    WaterRole(std::shared_ptr<const Arguments> arguments, double default_bed)
        : arguments_(std::move(arguments)), default_bed_(default_bed) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        return std::make_unique<WaterActor>(stage, input, arguments_, default_bed_);
    }
    [[nodiscard]] bool moves() const override { return true; }

private:
    std::shared_ptr<const Arguments> arguments_;
    double default_bed_;
};

Stream cook_water(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    Object& water = objects[0];
    if (water.parts.size() > 1)
        fail("its input has {} meshes; give each grid a water node of its own", water.parts.size());
    water.parts[0].look.substance = Substance::water;
    water.parts[0].exact.reset();
    water.role = cook.remember([&] {
        Bounds bounds;
        for (const Vec3& point : joined_points(water.parts)) bounds.grow(point);
        return std::make_shared<WaterRole>(
            cook.shared_arguments, bounds.low.y - min(bounds.size().x, bounds.size().z) / 4);
    });
    return Stream(std::move(objects));
}

}  // namespace

NodeType water_node() {
    return {
        .name = "water",
        .family = Family::body,
        .help =
            "Makes a grid a pool, with one column of water for each point. The points' heights are "
            "the starting surface, and its edges are walls.",
        .timing = Timing::from_start,
        .parameters =
            {
                {.name = "bed",
                 .unit = "m",
                 .painted = true,
                 .help = "The bottom's y. By default it is a quarter of the shorter side deep."},
                {.name = "density",
                 .unit = "kg/m^3",
                 .range = {1e-3, 1e8},
                 .initial = "1000",
                 .help = "Mass per volume."},
                {.name = "damping",
                 .unit = "1/s",
                 .range = {0, 1e6},
                 .initial = "0.1",
                 .keyed = true,
                 .help = "The flow decays as exp(-damping * t)."},
                {.name = "friction",
                 .range = friction_range,
                 .initial = "0.5",
                 .help = "Of the bed and the walls, against bodies."},
                {.name = "rain",
                 .unit = "1/s",
                 .range = {0, 1e6},
                 .initial = "0",
                 .keyed = true,
                 .help = "How many drops fall, at random places."},
                length_parameter("rain_radius", 1, "0.02", "Of each, as for the `drop` node."),
                {.name = "rain_height",
                 .unit = "m",
                 .initial = "-0.01",
                 .keyed = true,
                 .help = "Of each on average, as for the `drop` node."},
                {.name = "seed",
                 .kind = Kind::integer,
                 .range = not_negative,
                 .initial = "0",
                 .help = "Chooses the rain's places."},
            },
        .cook = cook_water,
    };
}

}  // namespace rumple::graph
