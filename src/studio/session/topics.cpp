#include "studio/session/topics.h"

#include "graph/arguments.h"
#include "graph/scene_files.h"
#include "studio/editing/handles.h"
#include "studio/editing/keys.h"
#include "studio/editing/layout.h"
#include "studio/editing/other_words.h"
#include "studio/session/commands.h"

namespace rumple::studio {
namespace {

constexpr int most_frames_plotted = 1500;
constexpr std::size_t most_messages_sent = 40;

Json describe_type(const graph::NodeType& type) {
    constexpr auto families =
        std::to_array<Word>({"geometry", "modifier", "body", "influence", "simulation", "look"});
    const auto words = std::ranges::find(other_words(), type.name, &OtherWords::type);
    return object({{"name", type.name},
                   {"family", word_for(type.family, families)},
                   {"help", type.help},
                   {"takesInput", type.inputs != graph::Inputs::none},
                   {"otherWords", words == other_words().end() ? "" : words->words}});
}

Json describe_example(const graph::Example& example) {
    const graph::Scene scene = graph::parse_scene(example.text, std::string(example.name));
    Names types;
    for (const graph::SceneNode& node : scene.nodes) types.insert(node.type);
    return object({{"name", example.name}, {"description", scene.description}, {"types", types}});
}

Json describe_catalog(const Desk& desk) {
    return object(
        {{"types", list_of(graph::node_types(), describe_type)},
         {"examples", list_of(graph::examples(), describe_example)},
         {"nodeSize", std::array{node_width, node_height}},
         {"largestPacket", largest_packet},
         {"canDraw", desk.host.can_draw},
         {"downloads", desk.host.browser ? desk.host.browser->downloads.string() : Json()}});
}

Json describe_graph(const Desk& desk) {
    const graph::Scene& scene = desk.bench.scene();
    const auto node_json = [&](const graph::SceneNode& node) {
        return object({{"name", node.name},
                       {"type", node.type},
                       {"inputs", node.inputs},
                       {"references", references_of(node)},
                       {"place", node.layout.value_or(Place{})},
                       {"isBypassed", node.bypass},
                       {"isDisplayed", std::ranges::count(scene.output, node.name) > 0}});
    };
    const auto note_json = [](const graph::Note& note) {
        return object({{"text", note.text},
                       {"place", note.layout},
                       {"size", note.size},
                       {"isFrame", note.is_frame}});
    };
    return object(
        {{"nodes", list_of(scene.nodes, node_json)}, {"notes", list_of(scene.notes, note_json)}});
}

Json describe_document(const Desk& desk) {
    constexpr auto heritages = std::to_array<Word>({"none", "jello", "prox"});
    const Workbench& bench = desk.bench;
    const std::vector<std::string>& imported = bench.scene().imported;
    std::vector<Json> controls;
    for (const graph::Control& control : bench.scene().controls.all) {
        if (!control.keys.empty())
            controls.push_back(object({{"name", control.name}, {"keys", control.keys}}));
    }
    return object({{"name", bench.document().name()},
                   {"file", bench.document().path().empty() && !imported.empty()
                                ? imported[0]
                                : bench.document().path().string()},
                   {"opening", desk.openings},
                   {"isUnsaved", bench.has_unsaved_work()},
                   {"canUndo", bench.document().can_undo()},
                   {"canRedo", bench.document().can_redo()},
                   {"heritage", word_for(bench.heritage(), heritages)},
                   {"isDemo", desk.is_demo},
                   {"isFresh", desk.is_fresh},
                   {"zUp", bench.scene().z_up},
                   {"fps", bench.scene().fps},
                   {"frames", bench.scene().frames},
                   {"controls", controls},
                   {"orphan", desk.orphans.empty() ? Json() : desk.orphans.back().name}});
}

// Pairs, since a name from a scene is no safe key for an object of the page's.
Json describe_cooking(const Desk& desk) {
    const NodeNotes& notes = *desk.bench.state().notes;
    const auto pair = [](const auto& entry) {
        return std::array<Json, 2>{entry.first, entry.second};
    };
    return object(
        {{"faults", list_of(notes.faults, pair)}, {"times", list_of(notes.cook_ms, pair)}});
}

Json describe_time(const Desk& desk) {
    const Workbench& bench = desk.bench;
    return object({{"playhead", bench.playhead()},
                   {"shown", bench.shown() ? bench.shown()->frame.number : Json()},
                   {"last", bench.last_frame()},
                   {"isPlaying", bench.is_playing()},
                   {"isBusy", bench.state().is_busy},
                   {"culprit", bench.culprit()},
                   {"isStale", bench.is_stale()},
                   {"ending", word_for(bench.ending, ending_words)},
                   {"runs", bench.state().runs},
                   {"bytes", bench.state().bytes},
                   {"budget", bench.budget()}});
}

Json describe_plots(const Desk& desk) {
    const Workbench& bench = desk.bench;
    const int first =
        std::max(0, (bench.shown() ? bench.shown()->frame.number : 0) - most_frames_plotted);
    const int last = std::clamp(bench.last_frame(), first + 1, first + most_frames_plotted);
    const std::vector<Figures> figures = bench.cooker().figures(first, last),
                               start = bench.cooker().figures(0, 0);
    const auto series = [&](double Figures::* field, double zero = 0) {
        return list_of(figures, [&](const Figures& one) { return one.*field - zero; });
    };
    // Its zero is arbitrary, and may lie so far off as to flatten the other two.
    const double potential = start.empty() ? 0 : start[0].potential;
    return object({{"first", first},
                   {"last", last},
                   {"kinetic", series(&Figures::kinetic)},
                   {"potential", series(&Figures::potential, potential)},
                   {"elastic", series(&Figures::elastic)},
                   {"contacts", series(&Figures::contacts)},
                   {"solveMs", series(&Figures::solve_ms)}});
}

Json describe_keys(const Desk& desk) {
    return list_of(keys_by_time(desk.bench.scene(), desk.bench.selected), [](const auto& key) {
        return object({{"time", key.first}, {"owners", key.second}});
    });
}

Json describe_messages(const Desk& desk) {
    const std::span all(desk.bench.messages);
    const auto latest = all.last(std::min(all.size(), most_messages_sent));
    std::size_t number = desk.bench.message_count() - latest.size();
    return list_of(latest, [&](const Message& message) {
        const bool z_up = desk.bench.scene().z_up;
        return object({{"number", number++},
                       {"text", message.text},
                       {"isTrouble", message.is_trouble},
                       {"frame", message.frame},
                       {"place", message.place ? to_view(*message.place, z_up) : Json()}});
    });
}

Json describe_view(const Desk& desk) {
    ViewOptions view = desk.view;
    Json switches = object();
    for (const auto& [name, is_on] : switches_of(view)) switches.add(std::string(name), *is_on);
    return object({{"style", word_for(view.style, style_words)},
                   {"strainRange", view.strain_range},
                   {"switches", switches}});
}

/// The direction of the first wind, at the playhead and in the view's axes.
Json describe_wind(const Workbench& bench) {
    const graph::Scene& scene = bench.scene();
    const auto node = std::ranges::find(scene.nodes, "wind", &graph::SceneNode::type);
    if (node == scene.nodes.end() || node->bypass) return {};
    const auto velocity =
        attempt([&] { return graph::Arguments(scene, *node).vector("velocity", bench.time()); });
    if (!velocity || velocity.value() == Vec3{}) return {};
    return normalized(to_view(velocity.value(), scene.z_up));
}

Json describe_overlay(const Desk& desk) {
    return object({{"lines", desk.bench.overlay()}, {"wind", describe_wind(desk.bench)}});
}

Json describe_bodies(const Desk& desk) {
    Names names;
    if (!desk.bench.shown()) return names;
    for (const graph::Object& surface : desk.bench.shown()->frame.surfaces)
        names.insert(node_of_surface(desk.bench.scene(), surface.name));
    return names;
}

Json describe_picking(const Desk& desk) {
    if (!desk.picker) return {};
    return object({{"node", desk.picker->node()},
                   {"parameter", desk.picker->parameter().name},
                   {"kind", word_for(desk.picker->kind(), picked_words)},
                   {"isHalfSewn", desk.picker->is_half_sewn()},
                   {"groups", Picker::groups(desk.bench)}});
}

Json describe_handles(const Desk& desk) {
    const auto handles = desk.shows_handles && !desk.picker ? handles_of(desk.bench) : std::nullopt;
    if (!handles) return {};
    return object(
        {{"place", handles->place}, {"rotate", handles->rotate}, {"scale", handles->scale}});
}

template <std::optional<Job> Desk::* job>
Json describe_job(const Desk& desk) {
    if (!(desk.*job)) return {};
    const Job::Progress progress = (desk.*job)->progress();
    return object({{"task", progress.task}, {"done", progress.done}, {"total", progress.total}});
}

Json describe_recording(const Desk& desk) {
    if (!desk.recording) return {};
    return object(
        {{"pattern", desk.recording->pattern.string()}, {"count", desk.recording->count}});
}

}  // namespace

std::span<const Topic> topics() {
    static constexpr auto all = std::to_array<Topic>({
        {"catalog", Pace::once, describe_catalog},
        {"graph", Pace::with_scene, describe_graph},
        {"selected", Pace::at_leisure, [](const Desk& desk) { return Json(desk.bench.selected); }},
        {"document", Pace::at_leisure, describe_document},
        {"details", Pace::at_leisure, describe_details},
        {"cooking", Pace::at_leisure, describe_cooking},
        {"plots", Pace::at_leisure, describe_plots},
        {"keys", Pace::at_leisure, describe_keys},
        {"messages", Pace::at_leisure, describe_messages},
        {"view", Pace::at_leisure, describe_view},
        {"overlay", Pace::at_leisure, describe_overlay},
        {"bodies", Pace::at_leisure, describe_bodies},
        {"picking", Pace::at_leisure, describe_picking},
        {"handles", Pace::at_leisure, describe_handles},
        {"export", Pace::at_leisure, describe_job<&Desk::export_job>},
        {"dressing", Pace::at_leisure, describe_job<&Desk::dressing_job>},
        {"recording", Pace::always, describe_recording},
        {"time", Pace::always, describe_time},
    });
    return all;
}

}  // namespace rumple::studio
