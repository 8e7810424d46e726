// Times what a program does to a world of rigid bodies between its steps, at two sizes.
//
//     running_world
#include <fmt/format.h>
#include <rumple/rumple.h>

#include <chrono>
#include <cstdio>

#include "core/hash.h"

namespace {

using namespace rumple;

/// The mean microseconds of work(k), for each k up to a count.
template <class Work>
double microseconds_each(std::uint32_t count, const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    for (std::uint32_t k = 0; k < count; ++k) work(k);
    const std::chrono::duration<double, std::micro> spent =
        std::chrono::steady_clock::now() - start;
    return spent.count() / count;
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

void report(std::uint32_t count) {
    World world = World::create({.threads = 1}).value();
    add_collider(world, ShapeColliderDef{.shape = {Shape::Kind::ground}}).value();
    for (std::uint32_t k = 0; k < count; ++k) add_body(world, k);
    const auto advance = [&](std::uint32_t /*k*/) { step(world, 1.0 / 60).value(); };
    const double stepping = microseconds_each(60, advance);
    const auto cast = [&](std::uint32_t k) {
        const auto dice = [&](std::uint32_t seed) { return random_fraction(seed, k); };
        raycast(world, {10 * dice(1), 4 * dice(2), 10 * dice(3)},
                {dice(4) - 0.5, dice(5) - 0.7, dice(6) - 0.5})
            .value();
    };
    const double first_ray = microseconds_each(1, cast), ray = microseconds_each(100'000, cast);
    std::array<RigidId, 100> added;
    const double adding = microseconds_each(
        added.size(), [&](std::uint32_t k) { added.at(k) = add_body(world, count + 800 + k); });
    const double next_step = microseconds_each(1, advance);
    const double removing = microseconds_each(
        added.size(), [&](std::uint32_t k) { remove(world, added.at(k)).value(); });
    fmt::print("| {} | {:.0f} | {:.0f} | {:.2f} | {:.1f} | {:.0f} | {:.0f} |\n", count, stepping,
               first_ray, ray, adding, next_step, removing);
}

}  // namespace

int main() {
    try {
        std::puts(
            "| Bodies | A step, µs | The first ray | A ray | Adding one | The step after | "
            "Removing one |");
        std::puts("|---|---|---|---|---|---|---|");
        for (const std::uint32_t count : {400, 4000}) report(count);
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
