// What is done in the viewport.
#include "core/error.h"
#include "studio/editing/cameras.h"
#include "studio/editing/handles.h"
#include "studio/editing/painting.h"
#include "studio/editing/values.h"
#include "studio/session/commands.h"
#include "studio/session/picture_stream.h"

namespace rumple::studio {
namespace {

constexpr auto tool_words =
    std::to_array<Word>({"point", "box", "brush", "side", "border", "above"});

double aspect_of(const Command& command) {
    const auto [width, height] = command.pair("size");
    return max(width, 1.0) / max(height, 1.0);
}

void toggle_switch(Desk& desk, Command& command) {
    const auto switches = switches_of(desk.view);
    const auto found = switches.find(command.text("name"));
    if (found == switches.end())
        fail("a view has no switch {}", graph::quote(command.text("name")));
    *found->second ^= true;
}

/// With "toggles", a style that is on gives way to the lit one.
void set_style(Desk& desk, Command& command) {
    const auto style = command.choice<Style>("style", style_words);
    desk.view.style = command.flag("toggles") && desk.view.style == style ? Style::lit : style;
}

void set_strain_range(Desk& desk, Command& command) {
    desk.view.strain_range = std::clamp(typed_number(command.text("percent")) / 100, 1e-4, 10.0);
}

void find_own_camera(Desk& desk, Command& command) {
    desk.view.aspect = aspect_of(command);
    if (const auto camera = own_camera(desk.bench, desk.view.aspect))
        command.answer = camera_json(*camera);
}

void frame_selection(Desk& desk, Command& command) {
    command.answer =
        camera_json(framing_selection(desk.bench, command.camera(), aspect_of(command)));
}

void keep_camera(Desk& desk, Command& command) {
    desk.bench.edit([&](graph::Scene& scene) { place_camera_node(scene, command.camera()); });
}

void select_body(Desk& desk, Command& command) {
    Workbench& bench = desk.bench;
    const std::optional<Hit> hit = hit_under(bench, command.pointer());
    if (!command.flag("adds")) bench.selected.clear();
    if (const std::string node = hit ? node_of_surface(bench.scene(), hit->body) : "";
        !node.empty())
        bench.selected.insert(node);
}

void grab_body(Desk& desk, Command& command) {
    constexpr auto grips = std::to_array<Word>({"none", "hold", "fling", "ripple"});
    command.answer =
        word_for(desk.hand.grab(desk.bench, command.pointer(), command.flag("otherWay")), grips);
}

void drag_handles(Desk& desk, Command& command) {
    move_handles(desk.bench,
                 {command.vector("place"), command.vector("rotate"), command.vector("scale")});
}

/// With no node, it is the selected one, or else ends the picking that is going on.
void begin_picking(Desk& desk, Command& command) {
    if (desk.picker && !command.has("node")) return desk.end_picking();
    const graph::SceneNode* selected = desk.bench.selected_node();
    if (!command.has("node") && !selected) fail("Select one node first, such as a cloth");
    desk.picker = Picker(desk.bench, command.has("node") ? command.text("node") : selected->name,
                         command.has("parameter") ? command.text("parameter") : "");
}

void begin_painting(Desk& desk, Command& command) {
    std::string node;
    if (desk.bench.edit([&](graph::Scene& scene) {
            node = paint_parameter(scene, command.text("node"), command.text("parameter"));
        }))
        desk.picker = Picker(desk.bench, node, {});
}

void apply_stroke(Desk& desk, Command& command) {
    if (!desk.picker) return;
    const auto [x, y] = command.pair("corner");
    desk.picker->apply(desk.bench, {command.choice<Stroke::Tool>("tool", tool_words),
                                    command.pointer(),
                                    {x, y},
                                    command.number("radius"),
                                    command.number("value"),
                                    command.flag("removes")});
}

void hover_tool(Desk& desk, Command& command) {
    if (desk.picker)
        desk.picker->hover(desk.bench, command.choice<Stroke::Tool>("tool", tool_words),
                           command.pointer());
}

void pick_group(Desk& desk, Command& command) {
    if (desk.picker) desk.picker->pick_group(desk.bench, command.text("group"));
    desk.bench.end_gesture();
}

}  // namespace

std::map<std::string_view, bool*> switches_of(ViewOptions& view) {
    return {{"translucent", &view.translucent},
            {"shadows", &view.shadows},
            {"grid", &view.grid},
            {"axes", &view.axes},
            {"pins", &view.pins},
            {"contacts", &view.contacts},
            {"boxes", &view.boxes},
            {"grains", &view.grains},
            {"guides", &view.guides},
            {"structural", view.springs.data()},
            {"shear", &view.springs[1]},
            {"bend", &view.springs[2]}};
}

Commands view_commands() {
    return {
        {"toggle", toggle_switch},
        {"setStyle", set_style},
        {"setStrainRange", set_strain_range},
        {"ownCamera", find_own_camera},
        {"frameSelection", frame_selection},
        {"keepCamera", keep_camera},
        {"click", select_body},
        {"grab", grab_body},
        {"lead",
         [](Desk& desk, Command& command) { desk.hand.move(desk.bench, command.pointer()); }},
        {"letGo", [](Desk& desk, Command&) { desk.hand.let_go(desk.bench); }},
        {"showHandles",
         [](Desk& desk, Command& command) { desk.shows_handles = command.flag("shows"); }},
        {"moveHandles", drag_handles},
        {"beginPicking", begin_picking},
        {"beginPainting", begin_painting},
        {"endPicking", [](Desk& desk, Command&) { desk.end_picking(); }},
        {"stroke", apply_stroke},
        {"hover", hover_tool},
        {"pickGroup", pick_group},
    };
}

}  // namespace rumple::studio
