#include "deformable/terms/inertia.h"

#include <algorithm>

namespace rumple {
namespace {

bool has_loads(const Pass& pass) {
    return pass.air.density > 0 || !pass.loads.empty();
}

/// Calls visit(point) for each of the island's points.
template <class Visit>
void for_points(const Step& step, const Visit& visit) {
    run_tasks(step.view.workers, step.island.tasks.points, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) visit(point);
    });
}

/// As Moments, in records.
struct MomentRecords {
    Float4 place;  ///< r, and in w the mass itself.
    Float4 velocity, acceleration;
    Float4 swirl;               ///< r x v.
    Symmetric<float> spread{};  ///< r r'.
    bool pinned = false;
};

MomentRecords moments_of(const ModelView& view, std::size_t first, Range points) {
    const Particles& particles = view.particles;
    const Float4 origin = particles.anchor[first] + particles.shift[first];
    MomentRecords sums;
    for (std::size_t point = points.begin; point < points.end; ++point) {
        if (is_pinned(view.model, particles, point)) return {.pinned = true};
        const float mass = view.model.mass[point];
        const Vec3f arm = (particles.anchor[point] + particles.shift[point] - origin).xyz();
        const Float4 momentum = (particles.velocity[point] - particles.velocity[first]) * mass;
        sums.place += to_float4(arm, 1) * mass;
        sums.velocity += momentum;
        sums.acceleration += particles.acceleration[point] * mass;
        sums.swirl += to_float4(cross(arm, momentum.xyz()));
        sums.spread = sums.spread + outer(arm) * mass;
    }
    return sums;
}

Trend<Float4> find_trend(const Step& step, std::uint32_t piece) {
    const ModelView& view = step.view;
    const std::size_t first = view.model.pieces[piece].begin;
    MomentRecords all;
    reduce_tasks(
        view.workers, view.model.piece_tasks[piece].points,
        [&](const Task& task) { return moments_of(view, first, task.range); },
        [&](const Task& /*task*/, const MomentRecords& part) {
            all = {all.place + part.place,
                   all.velocity + part.velocity,
                   all.acceleration + part.acceleration,
                   all.swirl + part.swirl,
                   all.spread + part.spread,
                   all.pinned || part.pinned};
        });
    if (all.pinned) return {};
    const auto [fall, velocity, turn] =
        trend_of<float>({all.place.w, all.place.xyz(), all.velocity.xyz(), all.acceleration.xyz(),
                         all.swirl.xyz(), all.spread},
                        view.particles.velocity[first].xyz(), step.pass.gravity, step.duration);
    return {to_float4(fall),
            to_float4(velocity),
            {to_float4(turn[0]), to_float4(turn[1]), to_float4(turn[2])}};
}

}  // namespace

Inertia::Inertia(const Model& model) : trends_(model.pieces.size()) {
    for (auto* values : {&start_, &guess_, &solved_, &pull_, &loads_, &guessed_, &expected_})
        values->resize(model.point_count);
}

void Inertia::predict(const Step& step) {
    const ModelView& view = step.view;
    for (const std::uint32_t piece : step.island.pieces) trends_[piece] = find_trend(step, piece);
    const std::vector<Task>& tasks = step.island.tasks.points;
    view.workers.for_each(tasks.size(), [&](std::size_t k) { predict(step, tasks[k]); });
    if (has_loads(step.pass)) add_loads(step);
}

void Inertia::add_loads(const Step& step) {
    const Pass& pass = step.pass;
    const Particles& particles = step.view.particles;
    const float h = step.duration, frequency = 1 / (step.beta * h);
    for_points(step, [&](std::size_t point) { loads_[point] = {}; });
    if (pass.air.density > 0) add_air_forces(step.view, step.island.tasks, pass.air, loads_.data());
    for_points(step, [&](std::size_t point) {
        const Float4 expected = expected_[point] =
            expected_velocity(particles.velocity[point], particles.acceleration[point],
                              loads_[point].w, particles.inverse_mass(point), h);
        loads_[point] = pass.loads.empty() ? Float4{} : load_at(pass.loads[point], expected);
    });
    if (pass.air.density > 0)
        add_air_forces(step.view, step.island.tasks, pass.air, loads_.data(), expected_.data());
    for_points(step, [&](std::size_t point) {
        if (particles.inverse_mass(point) == 0) return;
        const Float4 load = loads_[point];
        const Float4 beyond = guessed_[point] * h + (particles.velocity[point] - expected_[point]);
        pull_[point] += to_float4(load_at(load, beyond).xyz(), load.w * frequency);
    });
}

void Inertia::predict(const Step& step, const Task& task) {
    Particles& particles = step.view.particles;
    const Trend<Float4> trend = trends_[task.piece];
    const Float4 gravity = to_float4(step.pass.gravity);
    // A copy, which no store in the loop can change.
    const Step own = step;
    for (std::size_t point = task.range.begin; point < task.range.end; ++point) {
        const Float4 velocity = particles.velocity[point];
        start_[point] = particles.shift[point];
        solved_[point] = {};
        if (particles.inverse_mass(point) > 0) {
            const Guess<Float4, float> guess =
                guess_of(own, trend, gravity, own.pass.drag, own.view.model.mass[point],
                         {velocity, particles.acceleration[point], own.trails[point]});
            guessed_[point] = guess.acceleration;
            pull_[point] = to_float4(guess.pull.xyz(), guess.stiffness);
            guess_[point] = guess.motion;
        } else {
            pull_[point] = {};
            guess_[point] = velocity * own.duration;
        }
        particles.shift[point] += guess_[point];
    }
}

void Inertia::coast(const Step& step) {
    Particles& particles = step.view.particles;
    for_points(step, [&](std::size_t point) {
        solved_[point] = guessed_[point] = step.trails[point] = {};
        guess_[point] = particles.velocity[point] * step.duration;
        particles.shift[point] = start_[point] + guess_[point];
    });
}

void Inertia::move(const Step& step, const Float4* from, const Float4* direction, float part) {
    Float4* shifts = step.view.particles.shift.data();
    for_points(step, [&](std::size_t point) {
        // A direction that is not taken at all may not be finite.
        solved_[point] = part == 0 ? from[point] : from[point] + direction[point] * part;
        shifts[point] = start_[point] + (guess_[point] + solved_[point]);
    });
}

void Inertia::evaluate(const Step& step, Evaluation& out) const {
    out.add(step.view.workers, step.island.tasks.points, [&](Range points) {
        Float4 sum;
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const Float4 pull = pull_[point], moved = solved_[point];
            const Float4 force = out.forces[point] = to_float4((pull - moved * pull.w).xyz());
            const Float4 both = force + pull;
            sum += Float4{both.x * moved.x, both.y * moved.y, both.z * moved.z, both.w * moved.w};
        }
        return Energy{0, -(sum.x + sum.y + sum.z) / 2};
    });
}

void Inertia::write_motion(const Step& step, Float4* motion) const {
    for_points(step, [&](std::size_t point) { motion[point] = guess_[point] + solved_[point]; });
}

Vec3f Inertia::acceleration(const Step& step, std::size_t point) const {
    return acceleration_of(step, guessed_[point], solved_[point]).xyz();
}

MotionSums<double> Inertia::measure(const Step& step, const Float4* forces, Range points) const {
    const Particles& particles = step.view.particles;
    const bool loaded = has_loads(step.pass);
    MotionSums<double> sums;
    for (std::size_t point = points.begin; point < points.end; ++point) {
        const Vec3f motion = (guess_[point] + solved_[point]).xyz();
        if (particles.inverse_mass(point) == 0) {
            sums.driving_work += max(-dot(forces[point].xyz(), motion), 0.0F);
            continue;
        }
        add_motion(sums, step.duration, step.pass.gravity, step.view.model.mass[point],
                   {particles.velocity[point].xyz(), particles.acceleration[point].xyz()}, motion,
                   acceleration(step, point));
        if (loaded) sums.driving_work += max(dot(loads_[point].xyz(), motion), 0.0F);
    }
    return sums;
}

// With the weights w = m / (beta h)^2, the turn q solves (sum of w (r.r - r r')) q = torque.
void Inertia::cancel_torque(const Step& step, const Float4* forces) {
    const Particles& particles = step.view.particles;
    const std::size_t first = step.island.tasks.points[0].range.begin;
    const auto arm_of = [&](std::size_t point) {
        return (particles.between(point, first) + (particles.shift[point] - particles.shift[first]))
            .xyz();
    };
    struct Balance {
        double weight = 0;
        Vec3 moment, force, torque;
        Symmetric<double> spread{};
    } all;
    reduce_tasks(
        step.view.workers, step.island.tasks.points,
        [&](const Task& task) {
            Balance sum;
            for (std::size_t point = task.range.begin; point < task.range.end; ++point) {
                const Vec3 arm = vector_cast<double>(arm_of(point));
                const Vec3 force = vector_cast<double>(forces[point].xyz());
                const double weight = pull_[point].w;
                sum = {sum.weight + weight, sum.moment + arm * weight, sum.force + force,
                       sum.torque + cross(arm, force), sum.spread + outer(arm) * weight};
            }
            return sum;
        },
        [&](const Task& /*task*/, const Balance& part) {
            all = {all.weight + part.weight, all.moment + part.moment, all.force + part.force,
                   all.torque + part.torque, all.spread + part.spread};
        });
    const Vec3 center = all.moment / all.weight;
    const Symmetric<double> spread = all.spread - outer(center) * all.weight;
    const Vec3f turn = vector_cast<float>(inverse(scaled_identity(trace(spread)) - spread, 1e-5) *
                                          (all.torque - cross(center, all.force)));
    // Only the velocities take it, as contact and the elements have seen the places.
    for_points(step, [&](std::size_t point) {
        if (pull_[point].w > 0)
            solved_[point] += to_float4(cross(turn, arm_of(point) - vector_cast<float>(center)));
    });
}

void Inertia::accept(const Step& step) const {
    Particles& particles = step.view.particles;
    for_points(step, [&](std::size_t point) {
        const bool is_free = particles.inverse_mass(point) > 0;
        const PointMotion<Float4> next = motion_after<Float4>(
            step, {particles.velocity[point], {}, step.trails[point]},
            is_free ? acceleration_of(step, guessed_[point], solved_[point]) : Float4{});
        particles.velocity[point] = next.velocity;
        particles.acceleration[point] = next.acceleration;
        step.trails[point] = next.trail;
    });
}

void Inertia::reject(const Step& step) const {
    for_points(step, [&](std::size_t point) { step.view.particles.shift[point] = start_[point]; });
}

}  // namespace rumple
