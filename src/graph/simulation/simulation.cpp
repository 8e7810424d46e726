#include "graph/simulation/simulation.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "graph/names.h"
#include "graph/simulation/devices.h"
#include "graph/simulation/pins.h"
#include "world/state.h"

namespace rumple::graph {
namespace {

/// s. With a `time_scale` that leaves less than this for a step, the world stands still.
constexpr double shortest_step = 1e-6;

/// The engine's own refusal counts triangles, so the graph asks it to repair, and refuses itself.
WorldDef repairing(WorldDef def) {
    def.on_tangle = OnTangle::repair;
    return def;
}

Clock rounded_up(const Clock& clock) {
    const int steps =
        std::clamp(static_cast<int>(std::ceil(60 / clock.fps - 0.01)), 1, clock.steps);
    return {clock.fps, clock.frame, (clock.step * steps + clock.steps - 1) / clock.steps, steps};
}

bool moves(const Player& player) {
    return player.actor && player.input.role->moves();
}

}  // namespace

Simulation::Simulation(const WorldDef& def, Cook& cook)
    : arguments_(cook.shared_arguments),
      stage_{World::create(repairing(def)).value()},
      cuts_(cook.input.objects()) {
    stage_.input_moves = cook.input_moves;
    cast(cook.input.objects());
    for (const Player& player : stage_.players) add_still_air(player.input);
    std::vector<Player*> entering;
    for (Player& player : stage_.players) {
        if (player.input.role) entering.push_back(&player);
    }
    std::ranges::stable_sort(entering, {},
                             [](const Player* one) { return one->input.role->rank(); });
    for (Player* player : entering)
        player->actor = player->input.role->enter(stage_, player->input);
    stage_.surface_names.clear();

    choose_device(stage_.world, cook.device);

    std::vector<std::string> tangles;
    const std::vector<Incident> incidents = prepare(stage_.world).value();
    tangles.reserve(incidents.size());
    for (const Incident& incident : incidents)
        tangles.push_back(describe_starting_tangle(incident, stage_));
    if (def.on_tangle == OnTangle::stop && !tangles.empty()) {
        fail("{}; move them apart, or set \"on_tangle\" to \"repair\"", fmt::join(tangles, "; "));
    }
    for (std::size_t k = 0; k < tangles.size(); ++k) {
        cook.warnings.push_back({fmt::format("{}: frame 0: {}; they will be drawn apart",
                                             printable(arguments_->node_name()), tangles[k]),
                                 0, incidents[k].place});
    }
    if (!cook.skips_preroll) preroll(cook.clock);
}

/// A wind, which enters later and is set for each step, takes its place.
void Simulation::add_still_air(const Object& body) {
    if (!is_made_by(body, "cloth") && !is_made_by(body, "rod")) return;
    if (const double air = arguments_->number("air"); air > 0)
        set_wind(stage_.world, {.density = air}).value();
}

void Simulation::preroll(const Clock& clock) {
    const double seconds = arguments_->number("preroll");
    const auto steps = static_cast<std::int64_t>(std::ceil(seconds / clock.step_seconds() - 1e-4));
    for (std::int64_t step = 0; step < steps; ++step) {
        stage_.seconds = seconds / static_cast<double>(steps);
        aim();
        take_step(clock);
        for (const Incident& incident : std::exchange(figures_, {}).solver.incidents)
            incidents_.add(0, incident);
    }
}

double Simulation::seconds_until(double time, const Clock& clock) const {
    const double middle = max(time - clock.step_seconds() / 2, 0.0);
    const double seconds = clock.step_seconds() * arguments_->number("time_scale", middle);
    return seconds < shortest_step ? 0 : seconds;
}

void Simulation::aim() {
    for (Player& player : stage_.players) {
        if (player.actor) player.actor->aim(stage_, player.input);
    }
}

void Simulation::cast(std::vector<Object> objects) {
    std::multimap<std::tuple<std::string, double, double, double>, std::size_t> players_named;
    for (std::size_t index = 0; index < objects.size(); ++index) {
        Object& object = objects[index];
        if (object.has_surface() && !object.role) {
            fail(
                "{}: an input is plain geometry, not a body; pass it through a cloth, soft, rigid, "
                "water or collider node first",
                arguments_->place("in"));
        }
        // One that arrives along two wires, unchanged, is still one body.
        const Vec3& place = object.carried.origin;
        const std::tuple key(object.name, place.x, place.y, place.z);
        const auto [first, last] = players_named.equal_range(key);
        const auto is_same = [&](const auto& named) {
            return stage_.players[named.second].input == object;
        };
        if (std::any_of(first, last, is_same)) continue;
        players_named.emplace(key, stage_.players.size());
        stage_.players.push_back({.input = std::move(object), .source = index});
    }
    std::vector<std::string*> names;
    names.reserve(stage_.players.size());
    for (Player& player : stage_.players) names.push_back(&player.input.name);
    const auto note_names = [&] {
        for (const Player& player : stage_.players) {
            if (!player.input.parts.empty()) stage_.surface_names.insert(player.input.name);
        }
    };
    note_names();
    number_repeats(names);
    note_names();
}

void Simulation::advance(const Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    if (!next_record_ && !state_ && cuts_.is_cut(cook, objects)) cut(stage_.world).value();
    // A state that is restored has yet to go where its colliders were last sent.
    const double gone = state_ ? 0 : static_cast<double>(cook.clock.step) / cook.clock.steps;
    for (Player& player : stage_.players) {
        Object now =
            player.guest ? player.guest->at(cook.clock) : std::move(objects[player.source]);
        now.name = std::move(player.input.name);
        player.input = std::move(now);
        if (player.drive) player.drive->apply(player.input, gone);
    }
    record_ = std::exchange(next_record_, {});
    if (record_) {
        figures_ = {0, record_->solver, true};
    } else {
        stage_.time = cook.time();
        stage_.material_time = rounded_up(cook.clock).time();
        stage_.seconds = seconds_until(cook.time(), cook.clock);
        hand_.lead(stage_, cook.clock.step_seconds());
        aim();
        if (const auto state = std::exchange(state_, {})) return load(*state);
        // What has moved while the world stood still jumps to its place.
        if (seconds_until(cook.time() - cook.clock.step_seconds(), cook.clock) == 0 &&
            cook.input_moves)
            cut(stage_.world).value();
        take_step(cook.clock);
    }
    if (cook.clock.step < cook.clock.steps || cook.clock.frame <= logged_until_) return;
    logged_until_ = cook.clock.frame;
    for (const Incident& incident : figures_.solver.incidents)
        incidents_.add(logged_until_, incident);
}

void Simulation::take_step(const Clock& clock) {
    const auto start = std::chrono::steady_clock::now();
    const Result<StepReport> result =
        stage_.seconds > 0 ? step(stage_.world, stage_.seconds) : StepReport();
    const std::chrono::duration<double, std::milli> spent =
        std::chrono::steady_clock::now() - start;
    if (!result) fail(result.error().kind, "frame {}: {}", clock.frame, result.error().message);

    if (clock.step == 1) figures_ = {};
    figures_.solver.contacts = figures_.solver.violated_before = figures_.solver.violated_after = 0;
    figures_.solver.rigid = {.substeps = figures_.solver.rigid.substeps};
    figures_.add({spent.count(), result.value()});
}

void Simulation::transfer(Archive& archive) {
    // Guests are made again at frame 0, where what they are tied to lies otherwise.
    const bool is_whole = std::ranges::any_of(edits_, &Edit::guest);
    if (is_whole && archive.is_loading())
        load_definitions(stage_.world, archive.pass(std::string()));
    if (is_whole && !archive.is_loading()) archive.pass(save_definitions(stage_.world));
    transfer_state(stage_.world, archive, is_whole);
    archive(cuts_);
    for (Player& player : stage_.players) {
        if (player.actor) player.actor->transfer(archive);
    }
}

std::string Simulation::save() {
    Archive archive;
    transfer(archive);
    return std::move(archive).saved();
}

void Simulation::load(std::string_view state) {
    Archive archive(state);
    transfer(archive);
}

void Simulation::record(Archive& archive) {
    FrameRecord record{figures_.solver};
    measure_bodies([&](const MeasuredBody& body) {
        record.bodies.push_back({std::string(body.name), body.rigid != nullptr,
                                 body.rigid ? *body.rigid : RigidMeasures{body.measures}});
    });
    for (const Player& player : stage_.players) {
        if (!moves(player)) continue;
        const Object object = player.actor->result(stage_.world, player.input).value();
        const Object again = player.actor->result(stage_.world, player.input).value();
        for (std::size_t k = 0; k < object.parts.size(); ++k)
            record.places.push_back(place_of(object.parts[k], again.parts[k]));
    }
    archive(record);
}

bool Simulation::fits(const FrameRecord& record) const {
    std::size_t placed = 0;
    for (const Player& player : stage_.players) {
        if (!moves(player)) continue;
        const Object object = player.actor->untorn(stage_.world, player.input).value();
        for (const Part& part : object.parts) {
            if (placed == record.places.size() || !place_fits(part, record.places[placed]))
                return false;
            ++placed;
        }
    }
    return placed == record.places.size();
}

Stream Simulation::output() const {
    std::vector<Object> objects;
    std::size_t placed = 0;
    for (const Player& player : stage_.players) {
        // A record has its own tears, which the world may be behind or ahead of.
        const auto shown = record_ ? &Actor::untorn : &Actor::result;
        auto object =
            player.actor ? (*player.actor.*shown)(stage_.world, player.input) : player.input;
        if (!object || player.is_removed) continue;
        for (std::size_t k = 0; record_ && moves(player) && k < object->parts.size(); ++k)
            put_in_place(object->parts[k], record_->places.at(placed++));
        objects.push_back(std::move(*object));
    }
    return Stream(std::move(objects));
}

void Simulation::measure_bodies(MeasureSink sink) {
    if (record_) {
        for (const auto& [name, is_rigid, measures] : record_->bodies)
            sink({name, measures, is_rigid ? &measures : nullptr});
        return;
    }
    for (const Player& player : stage_.players) {
        if (player.actor) player.actor->measure_bodies(stage_.world, player.input, sink);
    }
}

Warnings Simulation::take_warnings() {
    Warnings warnings = std::exchange(incidents_, {}).warnings();
    for (Warning& warning : warnings) {
        for (std::string* words : {&warning.text, &warning.subject})
            words->insert(0, printable(arguments_->node_name()) + ": ");
    }
    std::ranges::move(std::exchange(warnings_, {}), std::back_inserter(warnings));
    return warnings;
}

}  // namespace rumple::graph
