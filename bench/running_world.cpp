// Times what a program does to a world between its steps: among rigid bodies, and beside a cloth.
//
//     running_world
#include <fmt/format.h>
#include <rumple/rumple.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>

#include "core/hash.h"
#include "geometry/primitives.h"

namespace {

using namespace rumple;

/// The processor's time in microseconds, which other programs do not add to.
double microseconds_of(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

void advance(World& world) {
    step(world, 1.0 / 60).value();
}

/// In a block of 20 by 20, layer on layer.
RigidId add_body(World& world, std::uint32_t k) {
    const Shape::Kind kind =
        std::array{Shape::Kind::box, Shape::Kind::sphere, Shape::Kind::capsule}[k % 3];
    const std::uint32_t layer = k / 400;
    const PlacedShape shape{{kind, 0.15, 0.1, {0.3, 0.3, 0.3}},
                            {{0.5 * (k % 20), 0.25 + 0.5 * layer, 0.5 * (k / 20 % 20)}}};
    return add_rigid(world, {.shapes = {&shape, 1}}).value();
}

World with_ground() {
    World world = World::create({.threads = 1}).value();
    add_collider(world, ShapeColliderDef{.shape = {Shape::Kind::ground}}).value();
    return world;
}

World heap(std::uint32_t count) {
    World world = with_ground();
    for (std::uint32_t k = 0; k < count; ++k) add_body(world, k);
    for (int frame = 0; frame < 60; ++frame) advance(world);
    return world;
}

ClothId add_sheet(World& world, double size, std::uint32_t points, const Vec3& center) {
    const Mesh grid = make_grid({size, size}, {points, points}, center);
    const std::array<Pin, 2> pins{{{0}, {points - 1}}};
    return add_cloth(world,
                     {.positions = grid.points, .triangles = grid.faces->triangles, .pins = pins})
        .value();
}

/// It swings, and there is one rigid body.
World curtain(std::uint32_t points) {
    World world = with_ground();
    add_sheet(world, 2, points, {-5, 3, 0});
    add_body(world, 0);
    for (int frame = 0; frame < 5; ++frame) advance(world);
    return world;
}

void report_rays(std::uint32_t count) {
    World world = heap(count);
    const auto cast = [&](std::uint32_t k) {
        const auto dice = [&](std::uint32_t seed) { return random_fraction(seed, k); };
        raycast(world, {10 * dice(1), 4 * dice(2), 10 * dice(3)},
                {dice(4) - 0.5, dice(5) - 0.7, dice(6) - 0.5})
            .value();
    };
    constexpr std::uint32_t rays = 100'000;
    const double stepping = microseconds_of([&] { advance(world); });
    const double first = microseconds_of([&] { cast(0); });
    const double all = microseconds_of([&] {
        for (std::uint32_t k = 0; k < rays; ++k) cast(k);
    });
    fmt::print("| {} | {:.0f} | {:.0f} | {:.2f} |\n", count, stepping, first, all / rays);
}

struct Arrival {
    const char* name;
    std::function<BodyId(World&)> add;
};

/// Each is far from the rest.
std::vector<Arrival> arrivals() {
    static constexpr Vec3 place{20, 5, 20};
    const auto ball = [](World& world) {
        const PlacedShape shape{{Shape::Kind::sphere, 0.1}, {place}};
        return add_rigid(world, {.shapes = {&shape, 1}}).value();
    };
    const auto hinged = [=](World& world) {
        const RigidId bob = ball(world);
        add_joint(world, {.kind = JointKind::hinge, .body = bob, .anchor = place}).value();
        return bob;
    };
    const auto mesh = [](World& world) {
        const Mesh own = make_icosphere(0.1, 2, place);
        return add_collider(world, MeshColliderDef{.positions = own.points,
                                                   .triangles = own.faces->triangles})
            .value();
    };
    return {{"A ball", ball},
            {"A ball on a hinge", hinged},
            {"A mesh collider", mesh},
            {"A small cloth", [](World& world) { return add_sheet(world, 0.2, 5, place); }}};
}

/// A twin that is left alone takes the same steps. A change's time is with that of `prepare`, which
/// takes it up.
void report_changes(const char* name, const std::function<World()>& make, bool takes_cloth) {
    World world = make(), twin = make();
    for (const Arrival& arrival : arrivals()) {
        if (!takes_cloth && std::string_view(arrival.name).ends_with("cloth")) continue;
        std::array<std::vector<double>, 4> ratios;
        const auto time_change = [&](std::size_t column, const std::function<void()>& change) {
            const double changing = microseconds_of([&] {
                change();
                prepare(world).value();
            });
            const double next = microseconds_of([&] { advance(world); });
            const double usual = microseconds_of([&] { advance(twin); });
            ratios.at(column).push_back(changing / usual);
            ratios.at(column + 1).push_back(next / usual);
        };
        for (int round = 0; round < 7; ++round) {
            BodyId body;
            time_change(0, [&] { body = arrival.add(world); });
            time_change(2, [&] { remove(world, body).value(); });
        }
        fmt::print("| {} | {} | {:.3f} | {:.2f} | {:.3f} | {:.2f} |\n", name, arrival.name,
                   median(ratios[0]), median(ratios[1]), median(ratios[2]), median(ratios[3]));
    }
}

}  // namespace

int main() {
    try {
        std::puts("| Bodies | A step, µs | The first ray | A ray |\n|---|---|---|---|");
        report_rays(4000);
        std::puts(
            "\n| World | What | Adding it | The step after | Removing it | The step after |\n"
            "|---|---|---|---|---|---|");
        report_changes("4,000 rigid bodies", [] { return heap(4000); }, false);
        report_changes("A cloth of 22,500 points", [] { return curtain(150); }, true);
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
