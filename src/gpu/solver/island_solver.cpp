#include "gpu/solver/island_solver.h"

#include "core/cancel.h"

namespace rumple::gpu {
namespace {

PassFacts<float> facts_of(const IslandPass& work, const StepPace<double>& pace, float last_step) {
    const Pass& pass = work.pass;
    return {.island = work.facts<float>(),
            .settings = {pass.substeps, pass.adapts, pass.iterations},
            .pace = {pace.level, pace.second_order},
            .last_step = last_step,
            .duration = pass.duration(),
            .gravity = pass.gravity,
            .drag = pass.drag,
            .air = pass.air,
            .has_loads = !pass.loads.empty(),
            .cancels_torque = work.cancels_torque()};
}

Stage first_open(std::uint32_t stages) {
    return static_cast<Stage>(std::countr_zero(stages));
}

}  // namespace

IslandSolver::IslandSolver(Compute& gpu, const IslandPass& work)
    : traits_(traits_of(work.view.model)),
      stages_(gpu),
      heap_(gpu),
      points_(heap_, work.view.model.point_count),
      groups_(heap_, stages_, work.view.model),
      terms_(heap_, stages_, points_, work),
      system_(heap_, groups_, terms_, work),
      inertia_(heap_, groups_, terms_, system_),
      controller_(heap_, stages_, groups_) {
    heap_.allocate();
}

IslandSolver::Traits IslandSolver::traits_of(const Model& model) {
    const Sheets& sheets = model.sheets;
    return {sheets.bends,     sheets.buckles,         sheets.tautens,        sheets.pressed,
            sheets.creases(), model.volumes.yields(), model.volumes.any_stvk};
}

void IslandSolver::set_constants(const IslandPass& work) const {
    points_.mass.write(work.view.model.mass);
    terms_.set_constants(work.view.model);
    system_.set_constants(work);
}

void IslandSolver::make_room(const Island& island) {
    LinkCounts room = links_ ? links_->room : LinkCounts{};
    bool grows = !links_;
    const auto fit = [&](std::size_t& count, std::size_t needed, std::size_t least = 0) {
        if (needed <= count) return;
        count = std::max(2 * needed, least);
        grows = true;
    };
    // Each growth records all the kernels again, and contacts tend to come a few at a time.
    fit(room.contacts, island.contacts.size(), island.point_count() / 2);
    fit(room.ties, island.ties.size());
    fit(room.tethers, island.tethers.size());
    if (!grows) return;
    stages_.gpu.forget_kernels();
    links_.emplace(stages_, points_, groups_, room);
}

void IslandSolver::send(const IslandPass& work, PassFacts<float> facts, Exchange& exchange) {
    points_.send(work, exchange);
    groups_.send(work, facts, exchange);
    terms_.send(work, exchange);
    inertia_.send(work.pass);
    links_->send(work, facts, exchange);
    stages_.gpu.write(exchange.uploads, work.view.workers);
    stages_.facts.write(facts);
    controller_.begin_pass();
}

void IslandSolver::queue_kernels(Stage stage) {
    const Links& links = *links_;
    switch (stages_.stage = stage) {
        case Stage::accept:
            links.remember();
            inertia_.accept(links);
            links.restart();
            terms_.accept();
            break;
        case Stage::survey:
            inertia_.survey(links);
            break;
        case Stage::predict:
            inertia_.predict();
            break;
        case Stage::linearise:
            terms_.evaluate();
            system_.assemble();
            links.evaluate();
            inertia_.add_forces(links);
            system_.factor(links);
            break;
        case Stage::solve:
        case Stage::weigh:
            system_.iterate(links);
            break;
        case Stage::follow:
            system_.follow(links);
            break;
        case Stage::evaluate:
            inertia_.move();
            terms_.evaluate();
            links.evaluate();
            inertia_.add_forces(links);
            break;
        case Stage::review:
            links.review();
            inertia_.measure(links);
            break;
    }
    if (stage != Stage::accept && stage != Stage::predict) controller_.run();
}

void IslandSolver::queue(Stage stage) {
    loads_[static_cast<std::size_t>(stage)] = stages_.gpu.uncounted([&] { queue_kernels(stage); });
}

std::size_t IslandSolver::queue_batch(std::span<const std::uint32_t> rounds, Stage first) {
    controller_.begin_batch();
    std::size_t runs = 1, taken = 0;
    for (; taken < rounds.size() && runs + stage_count < Controller::most_runs; ++taken) {
        const std::size_t solves =
            std::min<std::size_t>(rounds[taken], Controller::most_runs - runs - stage_count);
        runs += stage_count + solves;
        for (auto index = static_cast<std::size_t>(std::exchange(first, Stage::accept));
             index < stage_count; ++index) {
            const auto stage = static_cast<Stage>(index);
            for (std::size_t k = 0; k < (stage == Stage::solve ? solves : 1); ++k) queue(stage);
        }
    }
    queue(Stage::accept);
    queue(Stage::survey);
    return taken;
}

IslandOutcome<float> IslandSolver::advance(const IslandPass& work, const StepPace<double>& pace,
                                           float last_step) {
    make_room(work.island);
    std::vector<std::uint32_t> log(controller_.log.size()), opened{bit_of(Stage::survey)};
    std::vector<IslandOutcome<float>> outcome(1);
    Exchange exchange{{controller_.log.download(log), controller_.outcome.download(outcome)}};
    send(work, facts_of(work, pace, last_step), exchange);

    Compute& gpu = stages_.gpu;
    Plan& plan = plans_[work.island.pieces[0]];
    // Nothing more of the host's is changed until the device has been asked for all that is needed.
    const auto take = [&](std::span<const std::uint8_t> bytes) {
        deliver(bytes, std::span(exchange.downloads).first(2));
        if (log[log[0]] == 0 && log[0] > 0 && outcome[0].counts.failures == 0)
            deliver(bytes, exchange.downloads, work.view.workers);
    };
    for (Plan::Rounds rounds = plan.first_rounds(); opened.back() != 0;) {
        check_cancelled();
        if (rounds.empty()) rounds = plan.more_rounds(opened);
        rounds.erase(rounds.begin(), rounds.begin() + static_cast<std::ptrdiff_t>(queue_batch(
                                                          rounds, first_open(opened.back()))));
        gpu.read(exchange.downloads, take);
        opened.insert(opened.end(), log.begin() + 1, log.begin() + 1 + log[0]);
    }
    if (outcome[0].counts.failures > 0) {
        exchange.downloads.push_back(points_.forces.download(work.space.forces));
        gpu.read(exchange.downloads);
    }
    groups_.receive(work);
    links_->receive(work);
    plan.learn(opened);
    for (std::size_t stage = 0; stage < stage_count; ++stage) {
        const auto times = std::ranges::count_if(
            opened, [&](std::uint32_t stages) { return (stages >> stage & 1U) != 0; });
        for (const Load& load : loads_[stage]) gpu.count(load, static_cast<std::size_t>(times));
    }
    return outcome[0];
}

}  // namespace rumple::gpu
