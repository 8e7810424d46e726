// The step loop.
#include <algorithm>

#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

// Hz. Defaults are rates and not counts, so that the frame rate changes nothing.
constexpr double newton_rate = 480;
constexpr double xpbd_rate = 2400;
constexpr double contact_rate = 240;
constexpr double quiet_pass_rate = 60;  // With nothing to touch, passes only renew the anchors.

/// m/s. Cloth that goes faster than this has blown up.
constexpr float greatest_speed = 1e5F;
struct StepPlan {
    int substeps = 1, passes = 1;
};

StepPlan plan_step(const World::Data& world, double seconds) {
    const auto count = [&](double rate) {
        return static_cast<int>(max(std::ceil(seconds * rate - 1e-6), 1.0));
    };
    const WorldDef& def = world.def;
    StepPlan plan{def.substeps, def.collision_passes};
    if (plan.passes == 0)
        plan.passes =
            count(world.engine->collisions || world.wind ? contact_rate : quiet_pass_rate);
    if (plan.substeps == 0) {
        plan.substeps =
            std::max(count(def.method == Method::newton ? newton_rate : xpbd_rate), plan.passes);
    }
    plan.passes = std::min(plan.passes, plan.substeps);
    return plan;
}

/// Moves the origin back to the cloth once that has left it. Returns whether it did.
bool follow_cloth(Engine& engine) {
    Particles& particles = engine.particles;
    Bounds bounds;
    for (std::size_t point = 0; point < particles.cloth_count; ++point) {
        if (engine.sheets.mass[point] > 0)
            bounds.grow(vector_cast<double>(particles.anchor[point].xyz()));
    }
    if (length(bounds.center()) < max(1.0, length(bounds.size()))) return false;
    const Vec3 origin = particles.origin + bounds.center();
    for (std::size_t point = 0; point < particles.size(); ++point) {
        particles.place(point, particles.start(point) - (origin - particles.origin));
    }
    particles.origin = origin;
    return true;
}

/// Velocities are means over the last substep, so they move when its length does. On the first
/// step this starts them half a substep back, which makes free fall exact.
void change_substep(Engine& engine, double substep) {
    if (same_substep(static_cast<float>(engine.substep), static_cast<float>(substep))) return;
    Particles& particles = engine.particles;
    const auto back = static_cast<float>(engine.substep - substep) / 2;
    for (std::size_t point = 0; point < particles.cloth_count; ++point) {
        particles.velocity[point] += particles.acceleration[point] * back;
    }
    engine.substep = substep;
}

const ClothBody& owner_of(const World::Data& world, std::size_t particle) {
    return *std::ranges::find_if(world.cloths, [&](const ClothBody& cloth) {
        return std::ranges::count(cloth.particles, particle) > 0;
    });
}

void check_speeds(const World::Data& world, double duration) {
    const Engine& engine = *world.engine;
    const float limit = square(greatest_speed * static_cast<float>(duration));
    for (std::size_t point = 0; point < engine.particles.cloth_count; ++point) {
        if (length_squared(engine.particles.shift[point].xyz()) < limit ||
            engine.sheets.mass[point] == 0)
            continue;
        fail(ErrorKind::simulation,
             "{}: the simulation diverged; check the units of its mesh, its material and the "
             "forces on it, such as a pressure that it cannot hold",
             owner_of(world, point).name);
    }
}

/// Adds the shifts to the anchors.
void commit(World::Data& world) {
    Particles& particles = world.engine->particles;
    const auto commit_point = [&](std::size_t point) {
        Record& shift = particles.shift[point];
        particles.place(point, particles.start(point) + vector_cast<double>(shift.xyz()));
        shift.set({});
    };
    world.workers.for_ranges(particles.cloth_count, patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) commit_point(point);
    });
    for (std::size_t point = particles.cloth_count; point < particles.size(); ++point) {
        if (particles.shift[point].xyz() == Vec3f{}) continue;
        commit_point(point);
        const std::size_t body = world.engine->collisions->surfaces().skins[point].body;
        world.colliders[body - world.cloths.size()].lags = true;
    }
}

void run_pass(World::Data& world, const Interval& interval, Pass pass, bool origin_moved,
              StepReport& report) {
    Engine& engine = *world.engine;
    Collisions::Stage stage = drive(world, interval);
    stage.meshes_move |= origin_moved;
    const auto law = [&](const Touch& touch, Contact& contact) {
        apply_contact_law(world, interval.from, touch, contact);
    };
    if (has_contact_laws(world)) stage.law.emplace(law);
    pass.ties = engine.ties;
    if (engine.collisions) pass.contacts = engine.collisions->find_contacts(stage);
    if (world.wind) {
        pass.air = air_at(*world.wind, world.time + interval.duration / 2,
                          engine.particles.origin - world.air_travel);
        world.air_travel += world.wind->velocity * interval.duration;
    }

    begin_pass(world.view());
    const PassResult result =
        visit_method(engine, [&](auto& method) { return method.advance(world.view(), pass); });
    land_pins(world, interval);
    check_speeds(world, interval.duration);
    report.iterations += result.iterations;
    report.residual = max(report.residual, double{result.residual});
    if (result.unconverged &&
        std::ranges::count(report.incidents, Incident::Kind::unconverged, &Incident::kind) == 0) {
        report.incidents.push_back(
            {Incident::Kind::unconverged, owner_of(world, *result.unconverged).name, "",
             engine.particles.origin + engine.particles.start(*result.unconverged)});
    }

    if (engine.collisions) {
        engine.collisions->settle(stage);
        const ContactCounts& counts = engine.collisions->counts();
        report.contacts = counts.made;
        report.violated_before = counts.violated_before;
        report.violated_after = counts.violated_after;
        report.deepest_violation = max(report.deepest_violation, double{counts.deepest});
        add_incidents(world, report.incidents);
    }
    commit(world);
    world.time += interval.duration;
}

StepReport run_step(World::Data& world, double seconds) {
    Engine& engine = *world.engine;
    const StepPlan plan = plan_step(world, seconds);
    const double substep = seconds / plan.substeps;
    change_substep(engine, substep);
    const bool origin_moved = follow_cloth(engine);
    engine.stepped = true;

    StepReport report{.substeps = plan.substeps};
    for (std::int64_t index = 0; index < plan.passes; ++index) {
        const auto first = static_cast<int>(plan.substeps * index / plan.passes);
        const auto last = static_cast<int>(plan.substeps * (index + 1) / plan.passes);
        const Interval interval{double(first) / plan.substeps, double(last) / plan.substeps,
                                (last - first) * substep};
        const Pass pass{.substep = static_cast<float>(substep),
                        .substeps = last - first,
                        .iterations = world.def.iterations,
                        .last = last == plan.substeps,
                        .gravity = vector_cast<float>(world.def.gravity),
                        .drag = static_cast<float>(world.def.drag)};
        run_pass(world, interval, pass, origin_moved && index == 0, report);
    }
    return report;
}

void check_start(World::Data& world) {
    if (world.failure) throw Failure(*world.failure);
    ensure_engine(world);
    if (world.time > 0 || world.def.on_tangle == OnTangle::repair || world.first_tangles.empty())
        return;
    const Incident& tangle = world.first_tangles.front();
    fail(
        "{} crosses {} at the start, near ({:.4g}, {:.4g}, {:.4g}): its triangle {} and {} more; "
        "move them apart, "
        "or set on_tangle to \"repair\"",
        tangle.body, tangle.body == tangle.other_body ? "itself" : tangle.other_body,
        tangle.place.x, tangle.place.y, tangle.place.z, tangle.triangles.front()[0],
        tangle.triangles.size() - 1);
}

}  // namespace

Result<std::vector<Incident>> prepare(World& world) {
    return attempt([&] {
        check_start(world.data());
        return world.data().first_tangles;
    });
}

Result<StepReport> step(World& world, double seconds) {
    World::Data& data = world.data();
    Result<StepReport> result = attempt([&] {
        check_range("step", "seconds", seconds, 1e-7, 1e3);
        check_start(data);
        StepReport report;
        data.workers.run([&] {
            if (!data.cloths.empty()) report = run_step(data, seconds);
            report.rigid = step_rigid_bodies(data, seconds);
        });
        finish_driving(data);
        return report;
    });
    if (!result && result.error().kind == ErrorKind::simulation) data.failure = result.error();
    return result;
}

}  // namespace rumple
