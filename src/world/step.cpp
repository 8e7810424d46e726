// The step loop.
#include <algorithm>
#include <ranges>

#include "core/cancel.h"
#include "deformable/solver/accelerator.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

// Hz. Defaults are rates and not counts, so that the frame rate changes nothing.
constexpr double xpbd_rate = 2400;
constexpr double classic_rate = 240;
/// More explicit substeps than this in a step are refused, and not waited for.
constexpr double most_safe_substeps = 1e5;
/// Of passes. Newton's usual step is a whole one, so a draft searches less often too.
constexpr double contact_rate = 240;
constexpr double draft_contact_rate = 120;
constexpr double quiet_pass_rate = 60;  // With nothing to touch, passes only renew the anchors.

/// Of one pass. Each finds the contacts of one more layer, and the repair sees to any that are
/// left.
constexpr int most_retakes = 3;
/// A pass whose steps are this many times shorter than usual is in a crush, where each solve would
/// meet new pairs. It is taken again only once.
constexpr int crush_steps = 3;

/// An island that a repair wrenches goes half as far, so many times, and then nowhere.
constexpr int most_halvings = 3;

/// m/s. Cloth that goes faster than this has blown up.
constexpr float greatest_speed = 1e5F;
struct StepPlan {
    int substeps = 1, passes = 1;
};

double pass_rate(const WorldDef& def) {
    return def.method == Method::newton && def.quality == Quality::draft ? draft_contact_rate
                                                                         : contact_rate;
}

double substep_rate(const World::Data& world, double seconds) {
    const Method method = world.def.method;
    if (method == Method::newton) return pass_rate(world.def);
    if (method == Method::xpbd) return xpbd_rate;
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
        plan.passes = count(world.engine->collisions || world.wind || !world.waters.empty() ||
                                    !world.attachments.empty()
                                ? pass_rate(def)
                                : quiet_pass_rate);
    if (plan.substeps == 0) {
        plan.substeps = std::max(count(substep_rate(world, seconds)), plan.passes);
    }
    plan.passes = std::min(plan.passes, plan.substeps);
    // Rigid bodies alone take the step in passes of their own, and so does water alone.
    if (world.deformables.empty() &&
        (world.waters.empty() ||
         (world.rigids.bodies.empty() && world.colliders.size() == world.waters.size())))
        plan.passes = 1;
    return plan;
}

/// Moves the origin back to the cloth once that has left it. Returns whether it did.
bool follow_cloth(Engine& engine) {
    Particles& particles = engine.particles;
    Bounds bounds;
    for (std::size_t point = 0; point < engine.model.first_body_point; ++point) {
        if (engine.model.mass[point] > 0)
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

/// Except under Newton, velocities are means over the last substep, so they move when
/// its length does. The first step starts them half a substep back, which makes free fall exact.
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

[[noreturn]] void fail_as_diverged(const World::Data& world, std::size_t point) {
    if (is_explicit(world.def.method)) {
        fail(ErrorKind::simulation,
             "{}: the simulation diverged, as an explicit method does when it is unstable at "
             "its step, here {:g} s; take more substeps, or an implicit method",
             owner_of(world, point).name, world.engine->substep);
    }
    fail(ErrorKind::simulation,
         "{}: the simulation diverged; check the units of its mesh, its material and the "
         "forces on it, such as a pressure that it cannot hold",
         owner_of(world, point).name);
}

void check_speeds(const World::Data& world, double duration) {
    const Engine& engine = *world.engine;
    const float limit = square(greatest_speed * static_cast<float>(duration));
    const auto has_diverged = [&](std::size_t point) {
        return !(length_squared(engine.particles.shift[point].xyz()) < limit) &&
               engine.model.mass[point] != 0;
    };
    if (!any_point(world.workers, engine.model.first_body_point, has_diverged)) return;
    fail_as_diverged(world, *std::ranges::find_if(std::views::iota(std::size_t{0}), has_diverged));
}

/// Adds the shifts to the anchors.
void commit(World::Data& world) {
    Particles& particles = world.engine->particles;
    const auto moves = [&](std::uint32_t point) {
        return point != no_index && particles.shift[point].xyz() != Vec3f{};
    };
    for (std::size_t k = 0; world.engine->collisions && k < world.collider_count(); ++k)
        world.collider(k).lags |= std::ranges::any_of(world.collider(k).particles, moves);
    for_each_point(world.workers, particles.size(), [&](std::size_t point) {
        Float4& shift = particles.shift[point];
        if (point >= particles.cloth_count && shift.xyz() == Vec3f{}) return;
        particles.place(point, particles.start(point) + vector_cast<double>(shift.xyz()));
        shift.set({});
    });
}

/// A repair moves points with no heed of their elements, which can strain them and so add energy.
/// So Newton first takes the pass again, with the contacts that it turned out to need.
PassResult solve_pass(World::Data& world, const Interval& interval, const Collisions::Input& input,
                      Pass& pass) {
    Engine& engine = *world.engine;
    Newton* newton = std::get_if<Newton>(&engine.method.value());
    for (int retakes = 0, iterations = 0;; ++retakes) {
        slacken_leashes(engine, pass.contacts);
        PassResult result =
            visit_method(engine, [&](auto& method) { return method.advance(world.view(), pass); });
        result.iterations = iterations += result.iterations;
        land_pins(world, interval);
        enforce_leashes(engine);
        check_speeds(world, interval.duration);
        if (result.hopeless && *result.hopeless < engine.model.first_body_point)
            fail_as_diverged(world, *result.hopeless);
        const int allowed = result.substeps >= crush_steps * pass.substeps ? 1 : most_retakes;
        if (newton == nullptr || !engine.collisions || retakes >= allowed) return result;
        const std::span<Contact> contacts = engine.collisions->find_missed_contacts(input);
        if (contacts.empty()) return result;
        pass.contacts = contacts;
        newton->rewind(world.view());
    }
}

/// What a repair gives the bodies may not add to their energy, unless something drove it.
void settle_contacts(World::Data& world, const Collisions::Input& input, const Pass& pass,
                     double duration) {
    Engine& engine = *world.engine;
    Collisions& collisions = *engine.collisions;
    const Repair::Outcome& repair = collisions.counts().repair;
    collisions.settle(input);
    return_shoves(world, duration);
    engine.stirred |= repair.driven;
    auto* newton = std::get_if<Newton>(&engine.method.value());
    if (newton == nullptr || repair.rounds == 0) return;
    // Cloth that is on its way out of a tangle or a pinch must not be held back. Going half of a
    // turn strains a stiff body too, so this goes on even once no repair is needed.
    for (int halvings = 0; halvings <= most_halvings && !collisions.is_troubled(); ++halvings) {
        std::vector<Range> whole;
        if (!newton->cut_short(world.view(), pass, collisions.unrepaired(),
                               halvings < most_halvings ? 0.5F : 0, whole))
            break;
        collisions.repair(input, whole);
        return_shoves(world, duration);
    }
    // After any other pass, the next step sees to that.
    if (pass.last && !engine.stirred) newton->take_back_gains(world.view(), pass);
}

/// Whether all the bodies sleep and nothing moves, so that even their contacts are as they were.
bool is_dormant(const Engine& engine, const Collisions::Input& input, const Pass& pass) {
    const auto* newton = std::get_if<Newton>(&engine.method.value());
    return newton != nullptr && newton->is_asleep(pass) && !input.meshes_move &&
           !input.shapes_move && !input.pins_move &&
           !(engine.collisions && engine.collisions->is_settling());
}

void report_contacts(const Engine& engine, StepReport& report) {
    if (!engine.collisions) return;
    const ContactCounts& counts = engine.collisions->counts();
    report.contacts = counts.made;
    report.self_contacts = counts.self;
    report.violated_before = counts.violated_before;
    report.violated_after = counts.violated_after;
    report.deepest_violation = max(report.deepest_violation, double{counts.deepest});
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
        pass.loaded_bodies = engine.loaded_bodies;
    }
    Collisions::Input input = drive(world, interval);
    input.extra = engine.supports;
    input.meshes_move |= origin_moved;
    const auto law = [&](const Candidate& candidate, Contact& contact, AngularJacobian& angular) {
        apply_contact_law(world, interval.from, candidate, contact, angular);
    };
    const auto lift = [&](std::uint32_t body, const Vec3f& by) {
        lift_rigid_body(world, body, by);
        place_shapes(world, interval);
    };
    const auto carry = [&](std::uint32_t body, const Vec3f& by) {
        carry_rigid_body(world, body, by, interval.duration);
        place_shapes(world, interval);
    };
    const auto seat = [&](std::uint32_t body) { return seat_of(world, body, interval.duration); };
    if (!world.rigids.bodies.empty()) input.rigid.emplace(lift, carry, seat);
    if (has_contact_laws(world)) input.law.emplace(law);
    pass.ties = engine.ties;
    pass.tethers = engine.tethers;
    pass.reshapes = engine.is_reshaped;
    pass.stirred = std::exchange(engine.stirred, false) || !world.waters.empty();
    if (world.wind) {
        pass.air = air_at(*world.wind, world.time + interval.duration / 2,
                          engine.particles.origin - world.air_travel);
        world.air_travel += world.wind->velocity * interval.duration;
    }
    if (is_dormant(engine, input, pass)) return report_contacts(engine, report);
    if (engine.collisions) pass.contacts = engine.collisions->find_contacts(input);
    wake_overlapped(world, pass.contacts);

    begin_pass(world.view());
    const PassResult result = solve_pass(world, interval, input, pass);
    report.substeps += std::max(result.substeps, pass.substeps);
    report.iterations += result.iterations;
    report.residual = max(report.residual, double{result.residual});
    if (result.unconverged && *result.unconverged < engine.model.first_body_point &&
        std::ranges::count(report.incidents, Incident::Kind::unconverged, &Incident::kind) == 0) {
        report.incidents.push_back(
            {Incident::Kind::unconverged, owner_of(world, *result.unconverged).name, "",
             engine.particles.origin + engine.particles.start(*result.unconverged)});
    }

    if (engine.collisions) {
        input.shapes_corrected = correct_rigid_bodies(world, pass.contacts, interval.duration);
        if (input.shapes_corrected) place_shapes(world, interval);
        settle_contacts(world, input, pass, interval.duration);
        if (engine.collisions->counts().repair.zoned_points > 0) note_held_pins(world, interval);
        if (pass.last) engine.collisions->note_loads(input);
        report_contacts(engine, report);
        add_incidents(world, report.incidents);
    }
    commit(world);
    keep_plastic_flow(world);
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
             .adapts = world.def.substeps == 0,
             .iterations = world.def.iterations,
             .last = last == plan.substeps,
             .sleep = world.def.sleep,
             .gravity = vector_cast<float>(world.def.gravity),
             .drag = static_cast<float>(world.def.drag)}};
}

/// Where the bodies are left alone, a final's steps may be as long as a draft's. If a pass is one
/// step, two passes then become one. Returns how many of the plan's this one stands for.
int lengthen_steps(const World::Data& world, const StepPlan& plan, int index, PassPlan& planned) {
    const WorldDef& def = world.def;
    Pass& pass = planned.pass;
    const int passes = pass.substeps == 1 ? 2 : 1;
    if (def.method != Method::newton || def.quality != Quality::final || def.substeps > 0 ||
        def.collision_passes > 0 || world.deformables.empty() || index % passes != 0 ||
        index + passes > plan.passes || !are_left_alone(world, passes * planned.interval.duration))
        return 1;
    planned.interval.to =
        static_cast<double>(planned.first_substep + passes * pass.substeps) / plan.substeps;
    planned.interval.duration *= passes;
    pass.last = index + passes == plan.passes;
    pass.substeps = (pass.substeps + 1) / 2;
    pass.exact_substep = planned.interval.duration / pass.substeps;
    pass.substep = static_cast<float>(pass.exact_substep);
    pass.is_lengthened = true;
    return passes;
}

StepReport run_step(World::Data& world, double seconds) {
    Engine& engine = *world.engine;
    const bool deforms = !world.deformables.empty();
    const StepPlan plan = plan_step(world, seconds);
    const bool origin_moved = deforms && follow_cloth(engine);
    engine.stepped = true;
    begin_rigid_step(world, seconds);
    if (StepReport report; world.backend && !deforms && world.rigids.bodies.empty() &&
                           world.backend->advance_waters(world, seconds, plan.passes, report)) {
        world.time += seconds;
        return report;
    }

    ++world.revision;
    const double substep = seconds / plan.substeps;
    Newton* newton = std::get_if<Newton>(&engine.method.value());
    change_substep(engine, newton != nullptr ? 0 : substep);
    if (world.backend && deforms && newton != nullptr)
        newton->use([&] { return world.backend->make_accelerator(); });
    StepReport report;
    for (int index = 0, taken = 0; index < plan.passes; index += taken) {
        check_cancelled();
        PassPlan planned = plan_pass(world, plan, seconds, index);
        taken = lengthen_steps(world, plan, index, planned);
        const auto& [first, interval, pass] = planned;
        if (take_up_rest_scales(world, interval.duration)) refresh_materials(world);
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
    const std::uint32_t first = tangle.triangles.front()[0];
    fail(
        "{} crosses {} at the start, near ({:.4g}, {:.4g}, {:.4g}){}; move them apart, "
        "or set on_tangle to \"repair\"",
        tangle.body, tangle.body == tangle.other_body ? "itself" : tangle.other_body,
        tangle.place.x, tangle.place.y, tangle.place.z,
        first == no_index
            ? ""
            : fmt::format(": its triangle {} and {} more", first, tangle.triangles.size() - 1));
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
            const std::vector<Incident> cuts = take_cut(data, seconds);
            report = run_step(data, seconds);
            if (data.backend) data.backend->finish_step(report);
            report.incidents.insert(report.incidents.begin(), cuts.begin(), cuts.end());
        });
        finish_driving(data);
        ensure_engine(
            data);  // Now, so that what follows is the same whether or not it is measured.
        tear_cloth(data);
        return report;
    });
    if (!result && result.error().kind != ErrorKind::input) data.failure = result.error();
    return result;
}

}  // namespace rumple
