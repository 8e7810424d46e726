// The term of tethers. Formulas: tether_spring.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/tether_spring.h"

namespace rumple {
namespace {

class Tethers final : public Term {
    using Thread = TetherSpring<float>;

public:
    void begin_pass(const ModelView& /*view*/, const Pass& pass) override {
        threads_.resize(pass.tethers.size());
    }

    void begin_step(const Step& step, const LinearSystem& system) override {
        for (const std::uint32_t k : step.island.tethers) {
            const Tether& tether = step.pass.tethers[k];
            threads_[k] = Thread::of(
                step, tether, *tether.memory,
                tether.jacobian.mobility(step.view.particles.shift.data()),
                [&](const Vec3f& way) { return system.compliance(tether.jacobian, way).whole; });
        }
    }

    void evaluate(const Step& step, Evaluation& out) override {
        for (const std::uint32_t k : step.island.tethers) {
            const Tether& tether = step.pass.tethers[k];
            Thread& thread = threads_[k];
            thread.span = tether.span_at(step.view.particles.shift.data(), step.to);
            const Thread::Pull pull = thread.pull(tether);
            out.objective += pull.energy;
            tether.jacobian.spread(pull.force, out.forces);
            if (out.system == nullptr) continue;
            thread.solved = pull;
            thread.solved_span = thread.span;
            if (pull.energy > 0 || !thread.has_slack)
                out.system->add_spring(tether.jacobian, pull.hessian);
        }
    }

    [[nodiscard]] bool stores_energy() const override { return false; }

    bool revise(const Step& step, Float4* forces) override {
        bool again = false;
        for (const std::uint32_t k : step.island.tethers) {
            Vec3f change;
            if (!threads_[k].revise(change)) continue;
            step.pass.tethers[k].jacobian.spread(change, forces);
            again = true;
        }
        return again;
    }

    /// Its anchor and its length may be animated, so any work that it does is taken as given.
    [[nodiscard]] double work(const Step& step) const override {
        double sum = 0;
        for (const std::uint32_t k : step.island.tethers)
            sum += work_on_points(step, step.pass.tethers[k].jacobian, threads_[k].felt_force());
        return sum;
    }

    void forget(const Step& step) override {
        for (const std::uint32_t k : step.island.tethers) threads_[k].solved = {};
    }

    void accept(const Step& step) override {
        for (const std::uint32_t k : step.island.tethers) {
            const Tether& tether = step.pass.tethers[k];
            const Stop<float> stop = threads_[k].remember(*tether.memory);
            if (stop.push > 0) restart_history(step, tether.jacobian, stop);
        }
    }

private:
    std::vector<Thread> threads_;  ///< For each of the pass's tethers.
};

}  // namespace

std::unique_ptr<Term> tethers_term() {
    return std::make_unique<Tethers>();
}

}  // namespace rumple
