// The step loop.
#include <algorithm>

#include "core/cancel.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

// Hz. Defaults are rates and not counts, so that the frame rate changes nothing.
constexpr double newton_rate = 480;
constexpr double xpbd_rate = 2400;
constexpr double classic_rate = 240;
/// More explicit substeps than this in a step are refused, and not waited for.
constexpr double most_safe_substeps = 1e5;
constexpr double contact_rate = 240;
constexpr double quiet_pass_rate = 60;  // With nothing to touch, passes only renew the anchors.

/// m/s. Cloth that goes faster than this has blown up.
constexpr float greatest_speed = 1e5F;
struct StepPlan {
    int substeps = 1, passes = 1;
};

double substep_rate(const World::Data& world, double seconds) {
    const Method method = world.def.method;
    if (!is_classic(method)) return method == Method::newton ? newton_rate : xpbd_rate;
    const double safe = world.engine->usual_rate;
    if (safe * seconds > most_safe_substeps)
        fail(
            "this method would need {:.3g} substeps a frame to be stable; make the material "
            "softer or the mesh coarser, or choose another method",
            safe * seconds);
    return max(safe, classic_rate);
}

StepPlan plan_step(const World::Data& world, double seconds) {
    const auto count = [&](double rate) {
        return static_cast<int>(max(std::ceil(seconds * rate - 1e-6), 1.0));
    };
    const WorldDef& def = world.def;
    StepPlan plan{def.substeps, def.collision_passes};
    if (plan.passes == 0)
        plan.passes = count(world.engine->collisions || world.wind || !world.waters.empty()
                                ? contact_rate
                                : quiet_pass_rate);
    if (plan.substeps == 0) {
        plan.substeps = std::max(count(substep_rate(world, seconds)), plan.passes);
    }
    plan.passes = std::min(plan.passes, plan.substeps);
    return plan;
}

/// Moves the origin back to the cloth once that has left it. Returns whether it did.
bool follow_cloth(Engine& engine) {
    Particles& particles = engine.particles;
    Bounds bounds;
    for (std::size_t point = 0; point < engine.sheets.first_body_point; ++point) {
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

const Deformable& owner_of(const World::Data& world, std::size_t particle) {
    return *std::ranges::find_if(world.deformables, [&](const Deformable& cloth) {
        return std::ranges::count(cloth.particles, particle) > 0;
    });
}

void check_speeds(const World::Data& world, double duration) {
    const Engine& engine = *world.engine;
    const float limit = square(greatest_speed * static_cast<float>(duration));
    for (std::size_t point = 0; point < engine.sheets.first_body_point; ++point) {
        if (length_squared(engine.particles.shift[point].xyz()) < limit ||
            engine.sheets.mass[point] == 0)
            continue;
        if (is_explicit(world.def.method)) {
            fail(ErrorKind::simulation,
                 "{}: the simulation diverged, as an explicit method does when it is unstable at "
                 "its step, here {:g} s; take more substeps, or an implicit method",
                 owner_of(world, point).name, engine.substep);
        }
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
        world.collider(body - world.deformables.size()).lags = true;
    }
}

void run_pass(World::Data& world, const Interval& interval, Pass pass, bool origin_moved,
              StepReport& report) {
    Engine& engine = *world.engine;
    if (!world.rigids.bodies.empty() || !world.waters.empty() || has_forces(world)) {
        engine.loads.assign(engine.particles.cloth_count, {});
        add_forces(world);
        add_water_loads(world, interval.duration);
        seat_rigid_bodies(world, interval.duration);
        pass.loads = engine.loads;
    }
    Collisions::Stage stage = drive(world, interval);
    stage.extra = engine.supports;
    stage.meshes_move |= origin_moved;
    const auto law = [&](const Touch& touch, Contact& contact, Lever& lever) {
        apply_contact_law(world, interval.from, touch, contact, lever);
    };
    const auto lift = [&](std::uint32_t body, const Vec3f& by) {
        lift_rigid_body(world, body, by);
        place_shapes(world, interval);
    };
    if (!world.rigids.bodies.empty()) stage.lift.emplace(lift);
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
    if (result.unconverged && *result.unconverged < engine.sheets.first_body_point &&
        std::ranges::count(report.incidents, Incident::Kind::unconverged, &Incident::kind) == 0) {
        report.incidents.push_back(
            {Incident::Kind::unconverged, owner_of(world, *result.unconverged).name, "",
             engine.particles.origin + engine.particles.start(*result.unconverged)});
    }

    if (engine.collisions) {
        stage.shapes_corrected = correct_rigid_bodies(world, pass.contacts, interval.duration);
        if (stage.shapes_corrected) place_shapes(world, interval);
        engine.collisions->settle(stage);
        return_shoves(world, interval.duration);
        const ContactCounts& counts = engine.collisions->counts();
        report.contacts = counts.made;
        report.self_contacts = counts.self;
        report.violated_before = counts.violated_before;
        report.violated_after = counts.violated_after;
        report.deepest_violation = max(report.deepest_violation, double{counts.deepest});
        add_incidents(world, report.incidents);
    }
    commit(world);
    ease_crushed_bodies(world, interval.duration);
}

struct PassPlan {
    int first_substep = 0;
    Interval interval;
    Pass pass;
};

PassPlan plan_pass(const World::Data& world, const StepPlan& plan, double seconds,
                   std::int64_t index) {
    const double substep = seconds / plan.substeps;
    const auto first = static_cast<int>(plan.substeps * index / plan.passes);
    const auto last = static_cast<int>(plan.substeps * (index + 1) / plan.passes);
    return {first,
            {double(first) / plan.substeps, double(last) / plan.substeps,
             plan.passes == 1 ? seconds : (last - first) * substep},
            {.substep = static_cast<float>(substep),
             .exact_substep = substep,
             .substeps = last - first,
             .iterations = world.def.iterations,
             .last = last == plan.substeps,
             .gravity = vector_cast<float>(world.def.gravity),
             .drag = static_cast<float>(world.def.drag)}};
}

bool step_elsewhere(World::Data& world, const StepPlan& plan, double seconds, StepReport& report) {
    std::vector<Pass> passes;
    const Vec3 wind = world.wind ? world.wind->velocity : Vec3{};
    for (int index = 0; index < plan.passes; ++index) {
        auto [first, interval, pass] = plan_pass(world, plan, seconds, index);
        const double gone = interval.from * seconds;
        if (world.wind)
            pass.air = air_at(*world.wind, world.time + gone + interval.duration / 2,
                              world.engine->particles.origin - world.air_travel - wind * gone);
        passes.push_back(pass);
    }
    if (!world.backend->advance(world, passes, seconds, report)) return false;
    world.air_travel += wind * seconds;
    world.time += seconds;
    return world.engine->stepped_elsewhere = true;
}

StepReport run_step(World::Data& world, double seconds) {
    Engine& engine = *world.engine;
    const bool deforms = !world.deformables.empty();
    StepPlan plan = plan_step(world, seconds);
    // Rigid bodies alone take the step in passes of their own, and so does water alone.
    if (!deforms && (world.waters.empty() || (world.rigids.bodies.empty() &&
                                              world.colliders.size() == world.waters.size())))
        plan.passes = 1;
    const double substep = seconds / plan.substeps, last_substep = engine.substep;
    change_substep(engine, substep);
    bool origin_moved = deforms && follow_cloth(engine);
    if (origin_moved || engine.substep != last_substep) ++world.revision;
    engine.stepped = true;
    begin_rigid_step(world, seconds);

    StepReport report{.substeps = deforms ? plan.substeps : 0};
    if (world.backend && step_elsewhere(world, plan, seconds, report)) return report;
    ++world.revision;
    if (std::exchange(engine.stepped_elsewhere, false)) {
        begin_pass(world.view());
        remember_shape(world.view());
        visit_method(engine, [](auto& method) { method.invalidate(false); });
        origin_moved = true;  // So that the trees are fitted afresh.
    }
    for (int index = 0; index < plan.passes; ++index) {
        check_cancelled();
        const auto [first, interval, pass] = plan_pass(world, plan, seconds, index);
        advance_rigid_bodies(world, first * substep, interval.duration,
                             world.def.substeps > 0 ? pass.substeps : 0, report.rigid);
        if (deforms) run_pass(world, interval, pass, origin_moved && index == 0, report);
        report.water_substeps += advance_waters(world, interval.duration);
        world.time += interval.duration;
    }
    return report;
}

void check_start(World::Data& world) {
    if (world.failure) throw Failure(*world.failure);
    ensure_engine(world);
    settle_waters(world);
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
            const CancelScope scope(data.def.cancelled);
            check_cancelled();
            report = run_step(data, seconds);
        });
        finish_driving(data);
        ensure_engine(
            data);  // Now, so that what follows is the same whether or not it is measured.
        return report;
    });
    if (!result && result.error().kind != ErrorKind::input) data.failure = result.error();
    return result;
}

}  // namespace rumple
