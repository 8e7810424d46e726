// The term of contact: a spring along each contact's normal, and friction in its plane.
#include "deformable/terms/contact_review.h"
#include "deformable/terms/terms.h"

namespace rumple {
namespace {

class Contacts final : public Term {
    using Spring = ContactSpring<float>;

public:
    void begin_pass(const ModelView& view, const Pass& pass) override {
        springs_.resize(pass.contacts.size());
        needs_.resize(view.model.pieces.size());
        holders_.resize(view.model.point_count);
    }

    void begin_step(const Step& step, const LinearSystem& system) override {
        find_takers(step);
        find_needs(step);
        for_springs(step, [&](const Contact& contact, Spring& spring) {
            const auto [whole, smooth] = system.compliance(contact.jacobian, contact.normal);
            spring.compliance = whole;
            if (whole == 0) return;
            spring.mobility = contact.jacobian.mobility(step.view.particles.shift.data());
            spring.handed = spring.takes_over ? support(step, contact) : 0;
            const Need& need = need_of(step, contact);
            begin_spring(
                step, contact, smooth, static_cast<float>(need.stiffness / need.count),
                [&] { return moved(step, contact); }, spring);
        });
    }

    void evaluate(const Step& step, Evaluation& out) override {
        const bool linearises = out.system != nullptr;
        for (const std::uint32_t k : step.island.contacts) {
            const Contact& contact = step.pass.contacts[k];
            Spring& spring = springs_[k];
            if (spring.compliance == 0 ||
                !move_spring(contact, moved(step, contact), linearises, spring))
                continue;
            out.objective += evaluate_spring(contact, linearises, out.foresee, spring);
            contact.jacobian.spread(spring.force - contact.normal * contact.relief, out.forces);
            if (linearises) out.system->add_spring(contact.jacobian, spring.hessian);
        }
    }

    [[nodiscard]] bool stores_energy() const override { return false; }

    bool revise(const Step& step, Float4* forces) override {
        ContactReview<float> review;
        for (const std::uint32_t k : step.island.contacts) {
            if (!is_closed(springs_[k])) continue;
            const Contact& contact = step.pass.contacts[k];
            const bool is_on_rod = step.view.model.rods.holds(contact.jacobian.points[0]);
            contact.jacobian.spread(revise_spring(step, contact, is_on_rod, springs_[k], review),
                                    forces);
        }
        return review.asks_again(step.settles_friction, needs_[step.island.pieces[0]].revisions);
    }

    [[nodiscard]] double work(const Step& step) const override {
        const Float4* shifts = step.view.particles.shift.data();
        ContactWork<float> sums;
        for (const std::uint32_t k : step.island.contacts) {
            const Spring& spring = springs_[k];
            if (!spring.is_solved) continue;
            const Contact& contact = step.pass.contacts[k];
            Jacobian own = contact.jacobian;
            Vec3f far = own.drive.xyz() * (step.to - step.from);
            if (std::exchange(own.angular, nullptr) != nullptr) {
                if (--own.count == 0) continue;
                far = (own.combine(shifts) - own.combine(step.start)).xyz() - spring.motion;
            }
            sums.add(step, contact, spring, far);
        }
        return sums.work(step);
    }

    void forget(const Step& step) override {
        for (const std::uint32_t k : step.island.contacts) springs_[k].is_solved = false;
    }

    void accept(const Step& step) override {
        ContactWork<float> sums;
        for (const std::uint32_t k : step.island.contacts) {
            if (springs_[k].is_solved) sums.add_push(step.pass.contacts[k], springs_[k]);
        }
        for (const std::uint32_t k : step.island.contacts) {
            Contact& contact = step.pass.contacts[k];
            if (!springs_[k].is_solved) {
                contact.memory = {};
                continue;
            }
            const Stop<float> stop = remember_spring(step, springs_[k], sums.net_part(), contact);
            // The rigid solver answers for a body's contacts with colliders.
            if (stop.push > 0 && contact.jacobian.points[0] < step.view.model.first_body_point)
                contact.memory.push *= restart_history(step, contact.jacobian, stop);
        }
    }

private:
    /// What the contacts on one piece have needed.
    struct Need {
        double stiffness = 0;  ///< N/m: the sum.
        double count = 1e-30;
        int revisions = 0;  ///< In this step. An island's first piece counts them.
    };

    /// m: since the pass began.
    static Vec3f moved(const Step& step, const Contact& contact) {
        return contact.jacobian.motion(step.view.particles.shift.data(), step.to);
    }

    static float support(const Step& step, const Contact& contact) {
        const std::size_t main = contact.jacobian.main_corner();
        const std::uint32_t point = contact.jacobian.points[main];
        if (point >= step.view.model.first_body_point) return 0;
        return support_of(step, contact, contact.jacobian.weights[main],
                          step.view.model.mass[point],
                          step.view.particles.acceleration[point].xyz(), step.pass.gravity);
    }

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

    /// Also finds where each contact starts.
    void find_takers(const Step& step) {
        for (const auto [points, piece] : step.island.tasks.points)
            std::fill_n(holders_.data() + points.begin, points.size(), Holder{});
        for (const std::uint32_t k : step.island.contacts) {
            const Contact& contact = step.pass.contacts[k];
            Spring& spring = springs_[k];
            spring.start = contact.jacobian.motion(step.start, step.from);
            spring.takes_over = spring.is_solved = false;
            spring.breaks_away = contact.memory.speeding;
            const std::size_t main = contact.jacobian.main_corner();
            const float rank = holding_rank(contact, spring.start, contact.jacobian.weights[main]);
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

    std::vector<Spring> springs_;  ///< For each of the pass's contacts.
    std::vector<Need> needs_;      ///< For each piece.
    struct Holder {
        std::uint32_t contact = no_index;
        float rank = no_rank;
    };
    std::vector<Holder> holders_;  ///< For each point.
};

}  // namespace

std::unique_ptr<Term> contact_term() {
    return std::make_unique<Contacts>();
}

}  // namespace rumple
