// The term of ties. Formulas: tie_spring.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/tie_spring.h"

namespace rumple {
namespace {

class Ties final : public Term {
public:
    void begin_pass(const ModelView& /*view*/, const Pass& pass) override {
        springs_.resize(pass.ties.size());
    }

    void begin_step(const Step& step, const LinearSystem& system) override {
        for (const std::uint32_t k : step.island.ties) {
            const Tie& tie = step.pass.ties[k];
            springs_[k] = TieSpring<float>::of(
                step, step.pass.substep, tie, tie.jacobian.motion(step.start, step.from),
                step.tie_forces[k], [&](const Vec3f& axis, float scale) {
                    return system.compliance(tie.jacobian, axis, scale).whole;
                });
        }
    }

    void evaluate(const Step& step, Evaluation& out) override {
        for (const std::uint32_t k : step.island.ties) {
            const Jacobian& jacobian = step.pass.ties[k].jacobian;
            TieSpring<float>& spring = springs_[k];
            out.objective +=
                spring.evaluate(jacobian.motion(step.view.particles.shift.data(), step.to));
            jacobian.spread(spring.force, out.forces);
            if (out.system != nullptr)
                out.system->add_spring(jacobian,
                                       scaled_identity(spring.stiffness + spring.viscous));
        }
    }

    [[nodiscard]] bool stores_energy() const override { return false; }

    /// A tie's far end and its weight may be animated, so any work that it does is taken as given.
    [[nodiscard]] double work(const Step& step) const override {
        double sum = 0;
        for (const std::uint32_t k : step.island.ties)
            sum += work_on_points(step, step.pass.ties[k].jacobian, springs_[k].force);
        return sum;
    }

    void forget(const Step& step) override {
        for (const std::uint32_t k : step.island.ties) springs_[k].force = {};
    }

    void accept(const Step& step) override {
        for (const std::uint32_t k : step.island.ties) step.tie_forces[k] = springs_[k].force;
    }

private:
    std::vector<TieSpring<float>> springs_;
};

}  // namespace

std::unique_ptr<Term> ties_term() {
    return std::make_unique<Ties>();
}

}  // namespace rumple
