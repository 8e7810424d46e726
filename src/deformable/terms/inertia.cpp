#include "deformable/terms/inertia.h"

#include <algorithm>

#include "core/rotation.h"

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

/// Sums over some points, each times its mass, with r and v measured from the piece's first point.
struct Moments {
    Float4 place;  ///< r, and in w the mass itself.
    Float4 velocity, acceleration;
    Float4 swirl;               ///< r x v.
    Symmetric<float> spread{};  ///< r r'.
    bool pinned = false;
};

Moments moments_of(const ModelView& view, std::size_t first, Range points) {
    const Particles& particles = view.particles;
    const Float4 origin = particles.anchor[first] + particles.shift[first];
    Moments sums;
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

}  // namespace

Inertia::Course Inertia::course_of(const Step& step, std::uint32_t piece) {
    const ModelView& view = step.view;
    const std::size_t first = view.model.pieces[piece].begin;
    Moments all;
    reduce_tasks(
        view.workers, view.model.piece_tasks[piece].points,
        [&](const Task& task) { return moments_of(view, first, task.range); },
        [&](const Task& /*task*/, const Moments& part) {
            all = {all.place + part.place,
                   all.velocity + part.velocity,
                   all.acceleration + part.acceleration,
                   all.swirl + part.swirl,
                   all.spread + part.spread,
                   all.pinned || part.pinned};
        });
    if (all.pinned) return {};
    const float mass = all.place.w;
    const Vec3f center = all.place.xyz() / mass, &gravity = step.pass.gravity;
    const Symmetric<float> spread = all.spread - outer(center) * mass;
    const Vec3f spin = inverse(scaled_identity(trace(spread)) - spread, 1e-5F) *
                       (all.swirl.xyz() - cross(center, all.velocity.xyz()));
    // Falling, sliding and rest go on as they were. A blow does not.
    const Vec3f mean = all.acceleration.xyz() / mass;
    const Quat turn = rotation_by(vector_cast<double>(spin * step.duration));
    const auto column = [&](const Vec3& axis) {
        return to_float4(vector_cast<float>((rotate(turn, axis) - axis) / step.duration));
    };
    return {to_float4(mean * min(length(gravity) / (length(mean) + 1e-30F), 1.0F)),
            view.particles.velocity[first] + all.velocity * (1 / mass),
            {column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})}};
}

Inertia::Inertia(const Model& model) : courses_(model.pieces.size()) {
    for (auto* values : {&start_, &guess_, &solved_, &pull_, &loads_, &guessed_, &expected_})
        values->resize(model.point_count);
}

void Inertia::predict(const Step& step) {
    const ModelView& view = step.view;
    for (const std::uint32_t piece : step.island.pieces) courses_[piece] = course_of(step, piece);
    const std::vector<Task>& tasks = step.island.tasks.points;
    view.workers.for_each(tasks.size(), [&](std::size_t k) { predict(step, tasks[k]); });
    if (has_loads(step.pass)) add_loads(step);
}

// A load's resistance is only a bound on how its force changes. So the force is taken where the
// step is expected to end, and the resistance acts on the rest, which is of second order. But
// air that resists more than inertia does would then keep up any acceleration, so that is not
// expected to last.
void Inertia::add_loads(const Step& step) {
    const Pass& pass = step.pass;
    const Particles& particles = step.view.particles;
    const float h = step.duration, frequency = 1 / (step.beta * h);
    for_points(step, [&](std::size_t point) { loads_[point] = {}; });
    if (pass.air.density > 0) add_air_forces(step.view, step.island.tasks, pass.air, loads_.data());
    for_points(step, [&](std::size_t point) {
        const float lasting = 1 / (1 + square(loads_[point].w * h * particles.inverse_mass(point)));
        const Float4 expected = expected_[point] =
            particles.velocity[point] + particles.acceleration[point] * (lasting * h);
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
    const float h = step.duration, beta = step.beta, drag = step.pass.drag;
    const float frequency = 1 / (beta * h), carried = (1 - step.gamma) / step.gamma;
    const Course course = courses_[task.piece];
    const Float4 gravity = to_float4(step.pass.gravity);
    for (std::size_t point = task.range.begin; point < task.range.end; ++point) {
        const Float4 velocity = particles.velocity[point];
        start_[point] = particles.shift[point];
        solved_[point] = {};
        if (particles.inverse_mass(point) > 0) {
            const float mass = step.view.model.mass[point];
            const Float4 own = velocity - course.velocity;
            const Float4 guessed = guessed_[point] = course.fall + course.turn[0] * own.x +
                                                     course.turn[1] * own.y +
                                                     course.turn[2] * own.z;
            const Float4 gained = guessed * h;
            const Float4 wanted = gravity - guessed +
                                  (particles.acceleration[point] - guessed) * carried -
                                  (velocity + gained) * drag;
            pull_[point] = wanted * mass;
            pull_[point].w = mass * (1 / (step.gamma * h) + drag) * frequency;
            guess_[point] = (velocity + step.trails[point] * (1 - beta) + gained * beta) * h;
        } else {
            pull_[point] = {};
            guess_[point] = velocity * h;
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
    return guessed_[point].xyz() + solved_[point].xyz() / (step.beta * square(step.duration));
}

Inertia::Sums Inertia::measure(const Step& step, const Float4* forces, Range points) const {
    const Particles& particles = step.view.particles;
    const float h = step.duration, scale = 1 / (step.beta * h * h);
    const bool loaded = has_loads(step.pass);
    Sums sums;
    for (std::size_t point = points.begin; point < points.end; ++point) {
        const Vec3f motion = (guess_[point] + solved_[point]).xyz();
        if (particles.inverse_mass(point) == 0) {
            sums.driving_work += max(-dot(forces[point].xyz(), motion), 0.0F);
            continue;
        }
        const float mass = step.view.model.mass[point];
        const Float4 acceleration = guessed_[point] + solved_[point] * scale;
        const Vec3 velocity =
            vector_cast<double>((particles.velocity[point] + acceleration * h).xyz());
        sums.kinetic += mass * length_squared(velocity);
        sums.momentum += velocity * double{mass};
        sums.gravity_work += mass * dot(step.pass.gravity, motion);
        const Vec3f change = (acceleration - particles.acceleration[point]).xyz();
        sums.jerk += mass * length_squared(change);
        sums.checking -= mass * dot(change, particles.velocity[point].xyz());
        if (loaded) sums.driving_work += max(dot(loads_[point].xyz(), motion), 0.0F);
    }
    sums.kinetic /= 2;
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
    const float h = step.duration, scale = 1 / (step.beta * h * h);
    for_points(step, [&](std::size_t point) {
        const bool is_free = particles.inverse_mass(point) > 0;
        const Float4 acceleration = is_free ? guessed_[point] + solved_[point] * scale : Float4{};
        step.trails[point] = (step.trails[point] - acceleration * h) * (1 - step.beta);
        particles.velocity[point] += acceleration * h;
        particles.acceleration[point] = acceleration;
    });
}

void Inertia::reject(const Step& step) const {
    for_points(step, [&](std::size_t point) { step.view.particles.shift[point] = start_[point]; });
}

}  // namespace rumple
