#include "gpu/solver/inertia.h"

namespace rumple::gpu {

DeviceInertia::DeviceInertia(Heap& heap, const Groups& groups, const MeshTerms& terms,
                             const DeviceSystem& system)
    : groups_(groups),
      terms_(terms),
      system_(system),
      stages_(terms.elements.stages),
      points_(terms.elements.points),
      given_loads_(heap, points_.shift.size()),
      guessed_(heap, points_.shift.size()),
      expected_(heap, points_.shift.size()),
      direction_(heap, points_.shift.size()),
      line_start_(heap, points_.shift.size()),
      kept_line_(heap, points_.shift.size()) {}

void DeviceInertia::send(const Pass& pass) {
    has_air_ = pass.air.density > 0;
    has_loads_ = !pass.loads.empty();
    given_loads_.write(std::vector(pass.loads.begin(), pass.loads.end()));
}

PointMotion<Real3> DeviceInertia::motion_of(Word point) const {
    return {points_.velocity[point].xyz, points_.acceleration[point].xyz, points_.trail[point].xyz};
}

void DeviceInertia::set_motion(Word point, const PointMotion<Real3>& motion) const {
    points_.velocity.set(point, {motion.velocity});
    points_.acceleration.set(point, {motion.acceleration});
    points_.trail.set(point, {motion.trail});
}

Real3 DeviceInertia::acceleration(Word point) const {
    return acceleration_of(*stages_.orders, guessed_[point].xyz, points_.solved[point].xyz);
}

void DeviceInertia::survey(const Links& links) const {
    groups_.for_groups("survey", [&](const Member& member) {
        const Orders orders = *stages_.orders;
        const Word point = member.point;
        Survey own;
        const auto add_motion = [&] {
            const Real mobility = points_.shift[point].w;
            Var<PointMotion<Real3>> motion(motion_of(point));
            when(stages_.is_open(Stage::accept), [&] {
                const auto of_link = [&](Word link, Word corner) {
                    const Restart<Real> restart = links.restarts[link];
                    const Real share = links.weight(link, corner) * mobility;
                    return PointMotion<Real3>{restart.velocity * share,
                                              restart.acceleration * share, restart.trail * share};
                };
                motion = sum_of(*motion, links.sum_links(point, of_link));
            });
            PointMotion<Real3> now = motion;
            now.velocity = select(orders.slowing < 1.0F,
                                  lerp(orders.shared, now.velocity, orders.slowing), now.velocity);
            set_motion(point, now);
            const Real mass = points_.mass[point];
            const Real3 arm =
                points_.anchor[point].xyz - member.piece.place + points_.shift[point].xyz;
            const Real3 relative = now.velocity - member.piece.velocity, momentum = relative * mass;
            own.moments = {mass,
                           arm * mass,
                           momentum,
                           now.acceleration * mass,
                           cross(arm, momentum),
                           outer(arm) * mass};
            own.twice_kinetic = dot(relative, momentum);
        };
        const auto add_all = [&] {
            when(orders.rejects, [&] { points_.shift.set(point, points_.start[point]); });
            when(points_.is_free(point), add_motion, own);
            links.add_to_survey(point, own);
        };
        when(member.has_point, add_all, own);
        groups_.add(GroupSums(member.thread), member, survey_slot, own);
    });
}

void DeviceInertia::predict() const {
    groups_.for_points("predict", [&](const Member& member) {
        const Orders step = *stages_.orders;
        const PassFacts<Real> facts = *stages_.facts;
        const Word point = member.point;
        const Real4 start = points_.shift[point];
        const PointMotion<Real3> last = motion_of(point);
        Trend<Real3> trend;
        Real3 center;  // m: from the piece's place, at the guess.
        const auto find_trend = [&] {
            const Moments<Real> all = groups_.sum(member.piece.root, survey_slot).moments;
            trend = trend_of(all, member.piece.velocity, facts.gravity, step.duration);
            center = all.place / all.mass + trend.velocity * step.duration;
        };
        when(!member.piece.facts.is_pinned, find_trend, trend, center);
        Guess<Real3, Real> guess{{}, last.velocity * step.duration};
        const auto find_guess = [&] {
            guess = guess_of(step, trend, facts.gravity, facts.drag, points_.mass[point], last);
        };
        when(start.w > 0.0F, find_guess, guess);
        const Real3 shift = start.xyz + guess.motion;
        points_.start.set(point, start);
        points_.guess.set(point, {guess.motion});
        points_.solved.set(point, {});
        points_.pull.set(point, {guess.pull, guess.stiffness});
        points_.loads.set(point, {});
        points_.shift.set(point, {shift, start.w});
        points_.arms.set(point, {points_.anchor[point].xyz - member.piece.place + shift - center});
        guessed_.set(point, {guess.acceleration});
        expected_.set(point, {last.velocity});
    });
    if (has_air_ || has_loads_) add_loads();
}

void DeviceInertia::add_loads() const {
    const auto air_on = [&](Word point) {
        return choose((*stages_.facts).air.density > 0.0F,
                      [&] { return terms_.elements.air_on(point); }, [] { return Real4{}; });
    };
    if (has_air_) terms_.add_air(expected_);
    groups_.for_points("expect", [&](const Member& member) {
        const Word point = member.point;
        const PointMotion<Real3> last = motion_of(point);
        expected_.set(point,
                      {expected_velocity(last.velocity, last.acceleration, air_on(point).w,
                                         points_.shift[point].w, (*stages_.orders).duration)});
    });
    if (has_air_) terms_.add_air(expected_);
    groups_.for_points("load", [&](const Member& member) {
        const Orders step = *stages_.orders;
        const Word point = member.point;
        stop_if(!points_.is_free(point));
        const Real3 expected = expected_[point].xyz;
        Real4 load = air_on(point);
        const auto add_given = [&] {
            const Real4 given = given_loads_[point];
            load = load + Real4{given.xyz - expected * given.w, given.w};
        };
        when((*stages_.facts).has_loads, add_given, load);
        const Real3 beyond =
            guessed_[point].xyz * step.duration + (points_.velocity[point].xyz - expected);
        points_.loads.set(point, load);
        points_.pull.set(point, points_.pull[point] + Real4{load.xyz - beyond * load.w,
                                                            load.w / (step.beta * step.duration)});
    });
}

void DeviceInertia::move() const {
    groups_.for_points("move", [&](const Member& member) {
        const Orders orders = *stages_.orders;
        const Word point = member.point;
        const auto is = [&](Move move) {
            return equal(orders.move, static_cast<std::uint32_t>(move));
        };
        Real3 solved = points_.solved[point].xyz;
        when(orders.keeps_line, [&] {
            kept_line_.set(point, direction_[point]);
            line_start_.set(point, {solved - direction_[point].xyz});
        });
        const auto advance = [&] {
            const Real3 direction =
                select(points_.is_free(point), system_.solution(point, orders.part, orders.shared),
                       Real3{});
            direction_.set(point, {direction});
            solved += direction;
        };
        when(is(Move::advance), advance, solved);
        // A direction that is not taken at all may not be finite.
        const auto retreat = [&] {
            solved = line_start_[point].xyz +
                     select(orders.part > 0.0F, kept_line_[point].xyz * orders.part, Real3{});
        };
        when(is(Move::retreat), retreat, solved);
        const auto coast = [&] {
            solved = {};
            guessed_.set(point, {});
            points_.trail.set(point, {});
            points_.guess.set(point, {points_.velocity[point].xyz * orders.duration});
        };
        when(is(Move::coast), coast, solved);
        const Real4 start = points_.start[point];
        points_.solved.set(point, {solved});
        points_.shift.set(point, {start.xyz + (points_.guess[point].xyz + solved), start.w});
    });
}

void DeviceInertia::add_forces(const Links& links) const {
    groups_.for_groups("forces", [&](const Member& member) {
        const Word point = member.point;
        EnergySums energy;
        const auto add = [&] {
            const Real4 pull = points_.pull[point];
            const Real3 moved = points_.solved[point].xyz, own = pull.xyz - moved * pull.w;
            const Real4 linked = links.sum_links(
                point,
                [&](Word link, Word corner) {
                    const Real4 given = links.forces[link];
                    return Real4{given.xyz * links.weight(link, corner),
                                 only_if(equal(corner, 0U), given.w)};
                },
                8);
            const Real3 force = own + terms_.elements.force_on(point).xyz + linked.xyz;
            energy = sum_of(terms_.elements.energy_at(point),
                            {.other = linked.w - dot(own + pull.xyz, moved) * 0.5F});
            points_.forces.set(point, {force});
        };
        when(member.has_point, add, energy);
        groups_.add(GroupSums(member.thread), member, energy_slot, energy);
    });
}

void DeviceInertia::measure(const Links& links) const {
    groups_.for_groups("measure", [&](const Member& member) {
        const Word point = member.point;
        MotionSums<Real> motion;
        LinkSums of_links;
        const auto add = [&] {
            struct Reviewed {
                Real3 change;
                LinkSums sums;
            };
            const Reviewed linked = links.sum_links(point, [&](Word link, Word corner) {
                return Reviewed{links.forces[link].xyz * links.weight(link, corner),
                                only_if(equal(corner, 0U), links.sums[link])};
            });
            const Real3 force = points_.forces[point].xyz + linked.change;
            points_.forces.set(point, {force});
            of_links = linked.sums;
            const Real3 moved = points_.guess[point].xyz + points_.solved[point].xyz;
            const auto add_free = [&] {
                add_motion(motion, (*stages_.orders).duration, (*stages_.facts).gravity,
                           points_.mass[point], motion_of(point), moved, acceleration(point));
            };
            when(points_.is_free(point), add_free, motion);
            const Real3 driving = select(points_.is_free(point), points_.loads[point].xyz, -force);
            motion.driving_work = max(dot(driving, moved), 0.0F);
        };
        when(member.has_point, add, motion, of_links);
        const GroupSums sums(member.thread);
        groups_.add(sums, member, motion_slot, motion);
        groups_.add(sums, member, link_slot, of_links);
        system_.restart(member, sums);
    });
}

void DeviceInertia::accept(const Links& links) const {
    groups_.for_points("accept points", [&](const Member& member) {
        const Word point = member.point, root = member.piece.root;
        const Truth is_free = points_.is_free(point);
        // As Inertia::cancel_torque. Only the velocities take it.
        when((*stages_.facts).cancels_torque && is_free, [&] {
            const Symmetric<Real> turning = groups_.sum(root, survey_slot).moments.inertia() *
                                            (points_.pull[point].w / points_.mass[point]);
            const Real3 turn =
                inverse(turning, Real(1e-5F)) * groups_.sum(root, pcg_slot).r_turn.xyz;
            points_.solved.set(point,
                               {points_.solved[point].xyz + cross(turn, points_.arms[point].xyz)});
        });
        set_motion(point, motion_after(*stages_.orders, motion_of(point),
                                       select(is_free, acceleration(point), Real3{})));
        links.note_stops(point);
    });
}

}  // namespace rumple::gpu
