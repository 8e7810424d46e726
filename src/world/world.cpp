// Making a world, and its settings.
#include <atomic>
#include <random>

#include "core/instruction_set.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

void check_classic(const ClassicSettings& settings) {
    const PbdSettings& pbd = settings.pbd;
    for (const auto& [field, value] : {std::pair{"pbd.stretch", pbd.stretch},
                                       {"pbd.shear", pbd.shear},
                                       {"pbd.bend", pbd.bend},
                                       {"pbd.self_stiffness", pbd.self_stiffness}})
        check_range("world.classic", field, value, 0, 1);
    check_range("world.classic", "pbd.damping", pbd.damping, 0, 1e9);
    check_range("world.classic", "pbd.self_contacts", pbd.self_contacts, 0, 1e9);
    check_range("world.classic", "strain_limit", settings.strain_limit.value_or(0), 0, 1e9);
    check_range("world.classic", "spectral_radius", settings.spectral_radius, 0, 0.99999);
}

void check_prox(const ProxSettings& prox) {
    const auto check = [](std::string_view field, std::optional<double> value, double least = 0,
                          double most = 1e30) {
        if (value) check_range("world.prox", field, *value, least, most);
    };
    if (prox.time_step != 0) check("time_step", prox.time_step, 1e-7);
    check("max_iterations", prox.max_iterations, 0, 1e6);
    check("absolute_tolerance", prox.absolute_tolerance);
    check("relative_tolerance", prox.relative_tolerance);
    check("min_gap", prox.min_gap);
    check("max_gap", prox.max_gap);
    check("gap_reduction", prox.gap_reduction, 0, 1);
    check("linear_damping", prox.linear_damping);
    check("angular_damping", prox.angular_damping);
}

}  // namespace

World::World(std::unique_ptr<Data> data) : data_(std::move(data)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Result<World> World::create(const WorldDef& def) {
    return attempt([&] {
        check_range("world", "substeps", def.substeps, 0, 1e6);
        check_range("world", "iterations", def.iterations, 0, 1e6);
        check_range("world", "collision_passes", def.collision_passes, 0, 1e6);
        check_range("world", "threads", def.threads, 0, 1024);
        check_prox(def.prox);
        check_classic(def.classic);
        static std::atomic<std::uint32_t> worlds_made =
            0;  // So that each can tell its own handles.
        std::random_device chance;
        World world(std::make_unique<Data>(def, ++worlds_made,
                                           std::uniform_int_distribution<std::uint64_t>()(chance)));
        set_gravity(world, def.gravity).value();
        set_drag(world, def.drag).value();
        return world;
    });
}

Result<void> set_gravity(World& world, Vec3 gravity) {
    return attempt([&] {
        check_vector("world", "gravity", gravity, 1e30);
        if (std::exchange(world.data().def.gravity, gravity) != gravity) world.data().wake();
    });
}

Result<void> set_drag(World& world, double drag) {
    return attempt([&] {
        check_range("world", "drag", drag, 0, 1e9);
        world.data().def.drag = drag;
    });
}

Result<void> set_wind(World& world, const Wind& wind) {
    return attempt([&] {
        check_vector("wind", "velocity", wind.velocity);
        check_range("wind", "gust", wind.gust, 0, 100);
        check_range("wind", "turbulence", wind.turbulence, 0, 100);
        check_range("wind", "density", wind.density, 0, 1e6);
        world.data().wind = wind;
    });
}

std::string device_name(const World& world) {
    if (world.data().backend) return world.data().backend->name();
    return "cpu (" + instruction_set_name() + ")";
}

int thread_count(const World& world) {
    return world.data().workers.count();
}

}  // namespace rumple
