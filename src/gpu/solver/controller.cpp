#include "gpu/solver/controller.h"

#include "gpu/routine.h"

namespace rumple::gpu {
namespace {

/// One island on the GPU, as the solver sees it.
class GpuDevice final : public StepDevice<Real>, PieceList<Real> {
public:
    GpuDevice(const Stages& stages, const Groups& groups, const PcgLoop& pcg)
        : stages_(stages),
          groups_(groups),
          pcg_(pcg),
          account_(facts().island, *this),
          last_step_(facts().last_step) {
        orders_.set(&Orders::mass, facts().island.mass);
        orders_.set(&Orders::slowing, 1.0F);
    }

    [[nodiscard]] Orders orders() const { return orders_; }

    IslandOutcome<Real> take_pass() {
        StepPace<Real> pace = facts().pace;
        const StepCounts<Real> counts = take_steps<Real>(*this, facts().settings, pace);
        orders_.set(&Orders::stages, 0U);
        return {counts, pace, last_step_, account_.worst_residual()};
    }

    // PcgLoop runs until it opens `follow`. What comes after is as LinearSystem::end_pcg.
    Count solve(const PcgTolerance<Real>& tolerance) override {
        pcg_.begin(tolerance);
        wait_for(bit_of(Stage::solve));
        const PcgSums sums = total(pcg_slot);
        const Real along = select(sums.w.w > 0.0F, sums.r.w / sums.w.w, Real());
        const auto translation = [&] {
            return inverse(total(whole_slot).shared, Real(1e-7F)) *
                   (sums.r.xyz - sums.w.xyz * along);
        };
        orders_.set(&Orders::part, along);
        orders_.set(&Orders::shared, choose(facts().is_loose, translation, [] { return Real3{}; }));
        return pcg_.iterations();
    }

    Real linearise(Truth foresee) override {
        when(is_moved_, [&] { evaluate(); });
        orders_.set(&Orders::foresees, foresee);
        wait_for(select(orders().begins_terms,
                        Word(bit_of(Stage::predict) + bit_of(Stage::linearise)),
                        Word(bit_of(Stage::linearise))));
        orders_.set(&Orders::begins_terms, false);
        return objective();
    }

    Real evaluate() override {
        wait_for(bit_of(Stage::evaluate));
        orders_.set(&Orders::keeps_line, false);
        is_moved_ = false;
        return objective();
    }

    // The next evaluation does these.
    void advance() override { move(Move::advance); }
    void keep_line() override { orders_.set(&Orders::keeps_line, true); }
    void retreat(Real part) override {
        orders_.set(&Orders::part, part);
        move(Move::retreat);
    }

    Truth revise() override {
        review(true, false);
        return total(link_slot).review.asks_again(orders().settles_friction, revisions_);
    }

    [[nodiscard]] Real tolerance() const override { return account_.tolerance(); }
    [[nodiscard]] Forcing<Real> forcing() const override { return account_.asked().forcing; }

    Real residual() override {
        wait_for(bit_of(Stage::weigh));
        return account_.residual();
    }

    StepMeasures<Real> measure() override {
        when(!is_reviewed_, [&] { review(false, false); });
        const LinkSums links = total(link_slot);
        orders_.set(&Orders::net_part, links.contacts.net_part());
        return account_.measure(total(energy_slot).work,
                                links.work + links.contacts.work(orders()));
    }

    void begin_step(const StepSpan<Real>& span) override {
        Orders step = orders();
        step.from = span.from;
        step.to = span.to;
        step.duration = span.part * facts().island.substep;
        set_weights<Real>(step, last_step_, span.second_order);
        account_.begin_step(step.duration);
        step.settles_friction = account_.settles_friction(step.is_first);
        step.begins_terms = true;
        orders_ = step;
        revisions_ = 0;
    }

    void accept() override {
        wait_for(bit_of(Stage::accept) + bit_of(Stage::survey));
        last_step_ = orders().duration;
        account_.close([&](Real excess) { return drain(excess); });
    }

    void coast() override {
        move(Move::coast);
        evaluate();
        review(false, true);
        measure();
    }

    void reject() override {
        orders_.set(&Orders::rejects, true);
        wait_for(bit_of(Stage::survey));
        orders_.set(&Orders::rejects, false);
    }

private:
    [[nodiscard]] PassFacts<Real> facts() const { return *stages_.facts; }

    void wait_for(Word stages) {
        orders_.set(&Orders::stages, stages);
        pause();
    }

    void move(Move how) {
        orders_.set(&Orders::move, static_cast<std::uint32_t>(how));
        is_moved_ = true;
    }

    void review(bool revises, bool forgets) {
        orders_.set(&Orders::revises, revises);
        orders_.set(&Orders::forgets, forgets);
        wait_for(bit_of(Stage::review));
        is_reviewed_ = true;
    }

    void for_records(FunctionRef<void(Word, const PieceRecord<Real>&)> visit) const {
        repeat(0U, facts().piece_count, [&](Word k) { visit(k, groups_.pieces[k]); });
    }

    /// Over the island.
    template <class Value>
    [[nodiscard]] Value total(Slot<Value> slot) const {
        Var<Value> sum;
        for_records([&](Word, const PieceRecord<Real>& piece) {
            sum = sum_of(*sum, groups_.sum(piece.root, slot));
        });
        return sum;
    }

    Real objective() {
        is_reviewed_ = false;
        const EnergySums energy = total(energy_slot);
        return energy.stored + energy.other;
    }

    [[nodiscard]] PieceState<Real> state_of(Word k, const PieceRecord<Real>& piece) const {
        return {piece.facts,
                groups_.energies[k],
                groups_.sum(piece.root, survey_slot).borne,
                groups_.sum(piece.root, pcg_slot).r.w,
                groups_.sum(piece.root, energy_slot).stored,
                groups_.sum(piece.root, motion_slot)};
    }

    void for_pieces(FunctionRef<void(const PieceState<Real>&)> visit) const override {
        for_records([&](Word k, const PieceRecord<Real>& piece) { visit(state_of(k, piece)); });
    }

    void renew_energies(FunctionRef<PieceEnergy<Real>(const PieceState<Real>&)> renew) override {
        for_records([&](Word k, const PieceRecord<Real>& piece) {
            groups_.energies.set(k, renew(state_of(k, piece)));
        });
    }

    /// As CpuDevice::drain.
    Real drain(Real excess) {
        Var<Real3> momentum;
        for_records([&](Word, const PieceRecord<Real>& piece) {
            const Moments<Real> own = groups_.sum(piece.root, survey_slot).moments;
            momentum += own.velocity + piece.velocity * own.mass;
        });
        const Real3 shared = select(total(survey_slot).holding > 0.0F, Real3{},
                                    *momentum / facts().island.deformable_mass);
        Var<Real> energy;
        for_records([&](Word, const PieceRecord<Real>& piece) {
            const Survey own = groups_.sum(piece.root, survey_slot);
            const Real3 ahead = piece.velocity - shared;
            energy += (own.twice_kinetic + own.moments.mass * length_squared(ahead)) / 2.0F +
                      dot(ahead, own.moments.velocity);
        });
        const Real motion = max(energy, 0.0F), left = part_left(motion, excess);
        orders_.set(&Orders::shared, shared);
        orders_.set(&Orders::slowing, sqrt(left));
        wait_for(bit_of(Stage::survey));
        orders_.set(&Orders::slowing, 1.0F);
        return (1.0F - left) * motion;
    }

    const Stages& stages_;
    const Groups& groups_;
    const PcgLoop& pcg_;
    Account<Real> account_;
    Var<Orders> orders_;
    Var<Real> last_step_;  ///< s.
    Var<Count> revisions_;
    Var<Truth> is_moved_;     ///< Whether a move waits for the next evaluation.
    Var<Truth> is_reviewed_;  ///< Whether the sums of `review` are those of the iterate.
};

/// The quads of the sums that a stage leaves.
std::pair<std::uint32_t, std::uint32_t> sums_of(Stage stage) {
    switch (stage) {
        case Stage::survey:
            return {survey_slot.first, survey_slot.end()};
        case Stage::linearise:
            return {pcg_slot.first, slot_count};
        case Stage::evaluate:
            return {energy_slot.first, energy_slot.end()};
        case Stage::review:
            return {motion_slot.first, pcg_slot.end()};
        default:
            return {pcg_slot.first, pcg_slot.end()};
    }
}

}  // namespace

Controller::Controller(Heap& heap, Stages& stages, const Groups& groups)
    : log(heap, most_runs + 1),
      outcome(heap, 1),
      stages_(stages),
      groups_(groups),
      memory_(heap, routine_memory),
      pcg_(heap, stages, groups) {}

void Controller::begin_pass() const {
    Ids<Orders> orders{bit_of(Stage::survey)};
    orders[offsetof(Orders, slowing) / 4] = std::bit_cast<std::uint32_t>(1.0F);
    stages_.orders.write(orders);
    memory_.write(std::vector{0U});
}

void Controller::begin_batch() const {
    log.write(std::vector{0U});
}

void Controller::add_sums(Word thread, Word stage, Word first, Word end) const {
    stop_if(equal(first_threads(thread, stages_.orders.before().stages & stage), 0U));
    groups_.add_to_roots(thread, first, end);
}

void Controller::give(const Orders& orders) const {
    const Word runs = log[0U] + 1U;
    stages_.orders.set(orders);
    log.set(0U, runs);
    log.set(runs, orders.stages);
}

void Controller::run() const {
    const auto control_pcg = [&](Word thread) {
        add_sums(thread, bit_of(Stage::solve), pcg_slot.first, pcg_slot.end());
        pcg_.resume(thread, [&](const Orders& orders) { give(orders); });
    };
    if (stages_.stage == Stage::solve)
        return stages_.gpu.run_groups("control PCG", group_size, control_pcg);

    const auto control = [&](Word thread, Word stage, Word first, Word end) {
        add_sums(thread, stage, first, end);
        stop_if(thread > 0U);
        std::optional<GpuDevice> device;
        const auto body = [&] {
            outcome.set(0U, device.emplace(stages_, groups_, pcg_).take_pass());
        };
        run_routine(memory_, body, [&] { give(device->orders()); });
    };
    const auto [first, end] = sums_of(stages_.stage);
    stages_.gpu.run_groups("control", group_size, control, bit_of(stages_.stage), first, end);
}

}  // namespace rumple::gpu
