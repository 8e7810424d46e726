// The term of contact: a spring along each contact's normal, and friction in its plane.
#include "deformable/terms/contact_spring.h"
#include "deformable/terms/restart.h"
#include "deformable/terms/terms.h"

namespace rumple {
namespace {

/// A spring keeps this part of the stiffness that a load gave it, from one step to the next, as a
/// blow is soon over.
constexpr float kept_stiffness = 0.7F;

/// The part of its offset by which a contact may be compressed before the step is solved again.
constexpr float greatest_depth = 0.6F;

/// Where the normal forces on an island grow by this factor, it has landed, and would slip for want
/// of the friction that goes with them.
constexpr float landing_growth = 2;

/// Where contacts that were taken to stick need this part more friction than the island has, it
/// breaks away in this step, and does not wait for the next.
constexpr float breaking_part = 0.05F;

/// A step is also solved again, but only so many times, where the errors of friction add up to that
/// part. They do so at new contacts that slip, as the guess knows nothing of their friction. They
/// do along a rod, whichever way they point, as it hands its tension on from contact to contact;
/// but not between the strands of a groom, which only brush each other.
constexpr int most_revisions = 4;

class Contacts final : public Term {
public:
    void begin_pass(const ModelView& view, const Pass& pass) override {
        springs_.resize(pass.contacts.size());
        needs_.resize(view.model.pieces.size());
        holders_.resize(view.model.point_count);
    }

    void begin_step(const Step& step, const LinearSystem& system) override {
        find_takers(step);
        find_needs(step);
        for_springs(step, [&](const Contact& contact, ContactSpring& spring) {
            const auto [whole, smooth] = system.compliance(contact.jacobian, contact.normal);
            spring.compliance = whole;
            spring.handed = spring.takes_over ? support_of(step, contact) : 0;
            if (spring.compliance == 0) return;
            // Were it sized by `whole` before it has a load, whole rows of contacts would chatter.
            const float linked = contact.between_rods ? rod_ratio : linked_ratio;
            const float ratio = contact.jacobian.count == 1 ? lone_ratio : linked;
            const Need& need = need_of(step, contact);
            const auto usual = static_cast<float>(need.stiffness / need.count);
            set_stiffness(
                step, contact,
                max(ratio / smooth, min(contact.memory.push > 0 ? contact.memory.stiffness : usual,
                                        stiffest(step, contact, spring))),
                spring);
            spring.expected_push = spring.load = spring.normal.push(spring.start_depth);
            if (spring.load > 0 || !spring.takes_over) return;
            // One that closes gently has an estimate, so that cloth does not slip as it is laid.
            follow(step, contact, spring);
            if (spring.depth < spring.normal.toe_depth)
                spring.load = max(spring.depth / spring.compliance, 0.0F);
        });
    }

    void evaluate(const Step& step, Evaluation& out) override {
        for (const std::uint32_t k : step.island.contacts) {
            const Contact& contact = step.pass.contacts[k];
            ContactSpring& spring = springs_[k];
            const bool was_solved = spring.is_solved;
            if (out.system != nullptr) spring.is_solved = false;
            if (spring.compliance == 0) continue;  // Nothing there can give.
            follow(step, contact, spring);
            spring.force = {};
            if (out.system != nullptr && was_solved)
                spring.expected_push =
                    max(dot(contact.normal, spring.felt_force()), spring.expected_push / 2);
            if (spring.depth <= 0 &&
                spring.friction_load(contact) + spring.expected_push + contact.relief == 0)
                continue;
            Friction friction = friction_of(contact, spring);
            out.objective += spring.normal.energy(spring.depth) + friction.energy +
                             contact.relief * dot(contact.normal, spring.motion);
            const float load = spring.friction_load(contact);
            Vec3f expected = contact.memory.speeding ? friction.force : Vec3f{};
            if (was_solved) expected = contact.in_plane(spring.felt_force());
            if (out.foresee && !spring.breaks_away)
                friction.foresee(contact, spring.compliance, spring.motion, load);
            spring.force = contact.normal * spring.normal.push(spring.depth) + friction.force;
            contact.jacobian.spread(spring.force - contact.normal * contact.relief, out.forces);
            if (out.system == nullptr) continue;

            spring.is_solved = true;
            spring.solved_load = spring.load;
            spring.sticks = friction.sticks();
            spring.solved_motion = spring.motion;
            spring.solved_force = spring.force;
            spring.hessian = outer(contact.normal) *
                                 spring.normal.chord(spring.normal.depth_at(spring.expected_push),
                                                     spring.depth) +
                             friction.hessian(contact, expected) * spring.normal.stiffness;
            out.system->add_spring(contact.jacobian, spring.hessian);
        }
    }

    [[nodiscard]] bool stores_energy() const override { return false; }

    bool revise(const Step& step, Float4* forces) override {
        bool again = false;
        double last_loads = 0, loads = 0;
        Vec3f broken;         // N: the net force that sticking would take, beyond the cones.
        Vec3f missed;         // N: the net friction that new contacts have, beyond what was felt.
        double overgrip = 0;  // N: the friction that rods have felt, beyond the cones.
        for (const std::uint32_t k : step.island.contacts) {
            const Contact& contact = step.pass.contacts[k];
            ContactSpring& spring = springs_[k];
            if (spring.compliance == 0) continue;
            const bool too_deep =
                contact.key != 0 && spring.depth > greatest_depth * contact.offset + 1e-6F;
            if (!spring.is_solved && spring.depth <= 0) continue;
            again |= too_deep && !spring.is_solved;
            const Vec3f felt = spring.is_solved ? spring.felt_force() : Vec3f{};
            const float push = dot(contact.normal, felt);
            last_loads += spring.load * contact.friction;
            spring.load = max(push, 0.0F);
            loads += spring.load * contact.friction;
            if (spring.is_solved && spring.sticks) {
                const Vec3f grip = contact.in_plane(felt);
                const Vec3f excess =
                    grip - contact.scaled(grip, contact.held(grip, spring.friction_load(contact)));
                if (length(excess) > 1e-5F * length(grip) &&
                    !std::exchange(spring.breaks_away, true))
                    broken += excess;
            }
            const bool on_rod = step.view.model.rods.holds(contact.jacobian.points[0]);
            if (spring.is_solved && !on_rod && step.settles_friction && !spring.sticks &&
                contact.key != 0 && contact.memory.push == 0)
                missed += friction_of(contact, spring).force - contact.in_plane(felt);
            if (spring.is_solved && on_rod && contact.friction > 0 && !contact.between_rods) {
                const Vec3f grip = contact.in_plane(felt);
                overgrip += length(
                    grip - contact.scaled(grip, contact.held(grip, spring.friction_load(contact))));
            }
            const float needed =
                min(bearing_stiffness(contact, spring.load), stiffest(step, contact, spring));
            if (too_deep && needed > 2 * spring.normal.stiffness) {
                set_stiffness(step, contact, needed, spring);
                follow(step, contact, spring);
                again = true;
            }
            contact.jacobian.spread(felt + weighed_mismatch(contact, spring, felt) - spring.force,
                                    forces);
        }
        again |= overgrip + length(missed) > breaking_part * loads &&
                 needs_[step.island.pieces[0]].revisions++ < most_revisions;
        if (!step.settles_friction) return again;
        return again || loads > landing_growth * last_loads ||
               length(broken) > breaking_part * loads;
    }

    /// That of whatever moves the far side: a collider or a rigid body. Undoing overlap is given
    /// enough to lift the island. Under a greater load, it is paid for by what the sinking took.
    [[nodiscard]] double work(const Step& step) const override {
        const Float4* shifts = step.view.particles.shift.data();
        double sum = 0, undoing = 0;
        for (const std::uint32_t k : step.island.contacts) {
            const ContactSpring& spring = springs_[k];
            if (!spring.is_solved) continue;
            const Contact& contact = step.pass.contacts[k];
            Jacobian own = contact.jacobian;
            Vec3f far = own.drive.xyz() * (step.to - step.from);
            if (std::exchange(own.angular, nullptr) != nullptr) {
                if (--own.count == 0) continue;
                far = (own.combine(shifts) - own.combine(step.start)).xyz() - spring.motion;
            }
            const Vec3f force = spring.felt_force();
            const float recovered = contact.recovery * (step.to - step.from);
            sum += max(dot(force, far - contact.normal * recovered), 0.0F);
            undoing += max(dot(force, contact.normal), 0.0F) * (recovered + spring.taken_up);
            if (contact.memory.push == 0) undoing += spring.normal.energy(spring.start_depth);
        }
        return sum + min(undoing, step.mass * earth_gravity * recovery_speed * step.duration);
    }

    void forget(const Step& step) override {
        for (const std::uint32_t k : step.island.contacts) springs_[k].is_solved = false;
    }

    void accept(const Step& step) override {
        const float net = net_part(step);
        for (const std::uint32_t k : step.island.contacts) {
            Contact& contact = step.pass.contacts[k];
            const ContactSpring& spring = springs_[k];
            ContactMemory& memory = contact.memory;
            if (!spring.is_solved) {
                memory = {};
                continue;
            }
            const Vec3f force = spring.felt_force(), grip = contact.in_plane(force);
            const float slip = length(contact.in_plane(spring.motion)) / step.duration;
            const float fresh = max(1 - memory.push / (spring.solved_load + 1e-30F), 0.0F);
            memory.push = max(dot(contact.normal, force), 0.0F);
            memory.grip = contact.scaled(
                grip, contact.held(grip, memory.push + contact.preload - contact.relief));
            memory.speeding =
                spring.sticks ? length_squared(grip - memory.grip) > 1e-10F * length_squared(grip)
                              : slip > memory.slip && dot(spring.motion, grip) < 0;
            memory.slip = slip;
            memory.push *= net;
            memory.stiffness =
                max(memory.stiffness * kept_stiffness, bearing_stiffness(contact, memory.push));
            contact.impulse += (force - contact.normal * contact.relief) * step.duration;
            // The rigid solver answers for a body's contacts with colliders.
            if (memory.push > 0 && contact.jacobian.points[0] < step.view.model.first_body_point)
                memory.push *=
                    restart_history(step, contact, dot(contact.normal, force),
                                    spring.sticks ? grip : memory.grip, spring.sticks, fresh);
        }
    }

private:
    /// What the contacts on one piece have needed. One that is new starts with their mean. If it
    /// sank in first and were then lifted out, a ball would gain energy at every facet.
    struct Need {
        double stiffness = 0;  ///< N/m: the sum.
        double count = 1e-30;
        int revisions = 0;  ///< In this step. An island's first piece counts them.
    };

    Need& need_of(const Step& step, const Contact& contact) {
        return needs_[step.view.model.piece_of(contact.jacobian.points[0])];
    }

    void find_needs(const Step& step) {
        for (const std::uint32_t piece : step.island.pieces) needs_[piece] = {};
        for (const std::uint32_t k : step.island.contacts) {
            const Contact& contact = step.pass.contacts[k];
            if (contact.memory.push == 0) continue;
            Need& need = need_of(step, contact);
            need.stiffness += contact.memory.stiffness;
            ++need.count;
        }
    }

    /// A solve that stops early leaves some springs pulling, and others push the harder for it.
    /// This is the part of the pushes that is left without that, so that friction does not grow
    /// with it.
    [[nodiscard]] float net_part(const Step& step) const {
        double pushes = 1e-30, all = 0;
        for (const std::uint32_t k : step.island.contacts) {
            if (!springs_[k].is_solved) continue;
            const float push = dot(step.pass.contacts[k].normal, springs_[k].felt_force());
            pushes += max(push, 0.0F);
            all += push;
        }
        return static_cast<float>(max(all / pushes, 1e-3));
    }

    /// Also finds where each contact starts.
    void find_takers(const Step& step) {
        for (const auto [points, piece] : step.island.tasks.points)
            std::fill_n(holders_.data() + points.begin, points.size(), Holder{});
        for (const std::uint32_t k : step.island.contacts) {
            const Contact& contact = step.pass.contacts[k];
            ContactSpring& spring = springs_[k];
            spring.start = contact.jacobian.motion(step.start, step.from);
            spring.takes_over = spring.is_solved = false;
            spring.breaks_away = contact.memory.speeding;
            const float gap = contact.gap_after(spring.start);
            if (gap > toe * contact.offset) continue;
            const std::size_t main = main_point(contact.jacobian);
            // The nearest holds it. Among equals, that is one which did already, or else a point's
            // own.
            const float rank =
                gap -
                contact.offset *
                    (contact.memory.push > 0 ? 0.05F : 0.01F * abs(contact.jacobian.weights[main]));
            Holder& holder = holders_[contact.jacobian.points[main]];
            if (rank >= holder.rank) continue;
            if (holder.contact != no_index) springs_[holder.contact].takes_over = false;
            holder = {k, rank};
            spring.takes_over = contact.memory.push == 0;
        }
    }

    /// In parallel, so visit(contact, spring) may change only that spring.
    template <class Visit>
    void for_springs(const Step& step, const Visit& visit) {
        const std::vector<std::uint32_t>& contacts = step.island.contacts;
        step.view.workers.for_ranges(contacts.size(), patch_size, [&](Range range) {
            for (std::size_t k = range.begin; k < range.end; ++k)
                visit(step.pass.contacts[contacts[k]], springs_[contacts[k]]);
        });
    }

    std::vector<ContactSpring> springs_;  ///< For each of the pass's contacts.
    std::vector<Need> needs_;             ///< For each piece.
    struct Holder {
        std::uint32_t contact = no_index;
        float rank = HUGE_VALF;
    };
    std::vector<Holder> holders_;  ///< For each point.
};

}  // namespace

std::unique_ptr<Term> contact_term() {
    return std::make_unique<Contacts>();
}

}  // namespace rumple
