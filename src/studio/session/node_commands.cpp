// What is done on the canvas.
#include "core/error.h"
#include "studio/editing/layout.h"
#include "studio/session/commands.h"

namespace rumple::studio {
namespace {

using graph::Scene;

Place whole_place(const Command& command, std::string_view key = "place") {
    const auto [x, y] = command.pair(key);
    return {std::round(x) + 0.0, std::round(y) + 0.0};
}

/// The node that it names, or else those that are selected.
Names nodes_meant(const Desk& desk, const Command& command) {
    return command.has("node") ? Names{command.text("node")} : desk.bench.selected;
}

graph::Note& note_at(Scene& scene, int index) {
    if (index >= std::ssize(scene.notes)) fail("there is no note {}", index);
    return scene.notes[index];
}

void insert_node(Scene& scene, const std::string& node, const Command& wire) {
    insert_in_wire(scene, node, wire.text("user"), wire.count("input"));
}

void select_nodes(Desk& desk, Command& command) {
    Names names = command.names("nodes");
    std::erase_if(names, [&](const auto& name) { return !find_node(desk.bench.scene(), name); });
    desk.bench.selected = std::move(names);
}

void add_wired_node(Desk& desk, Command& command) {
    std::string name;
    const auto edit = [&](Scene& scene) {
        name = add_node(scene, command.text("type"), whole_place(command));
        if (command.has("into")) return insert_node(scene, name, command.part("into"));
        if (command.has("user")) connect(scene, name, command.text("user"));
        if (!command.has("source") || !is_loose(scene.node(name))) return;
        connect(scene, command.text("source"), name);
        std::ranges::replace(scene.output, command.text("source"), name);
    };
    if (desk.bench.edit(edit)) desk.bench.selected = {name};
}

/// Cuts one wire, or makes one, or both.
void rewire(Desk& desk, Command& command) {
    desk.bench.edit([&](Scene& scene) {
        if (command.has("cut"))
            disconnect(scene, command.part("cut").text("user"), command.part("cut").count("input"));
        if (command.has("user")) connect(scene, command.text("source"), command.text("user"));
    });
}

void move_input_earlier(Desk& desk, Command& command) {
    desk.bench.edit([&](Scene& scene) {
        std::vector<std::string>& inputs = scene.node(command.text("user")).inputs;
        if (const int input = command.count("input"); input > 0 && input < std::ssize(inputs))
            std::swap(inputs[input], inputs[input - 1]);
    });
}

void arrange(Desk& desk, Command& command) {
    desk.bench.edit([&](Scene& scene) {
        for (const Command& move : command.parts("nodes")) {
            scene.node(move.text("node")).layout = whole_place(move);
            if (move.has("into")) insert_node(scene, move.text("node"), move.part("into"));
        }
        for (const Command& change : command.parts("notes")) {
            graph::Note& note = note_at(scene, change.count("note"));
            if (change.has("place")) note.layout = whole_place(change);
            if (change.has("text")) note.text = change.text("text");
            if (!change.has("size")) continue;
            const auto [width, height] = whole_place(change, "size");
            note.size = {max(width, 1.0), max(height, 1.0)};
        }
    });
}

/// A frame goes round the selected nodes, if there are any.
void add_note(Desk& desk, Command& command) {
    graph::Note note{.layout = whole_place(command), .is_frame = command.flag("frame")};
    if (note.is_frame) fit_frame(note, desk.bench.scene(), desk.bench.selected);
    const std::size_t index = desk.bench.scene().notes.size();
    if (index == graph::max_notes) fail("a scene holds {} notes at most", graph::max_notes);
    desk.bench.edit([&](Scene& scene) { scene.notes.push_back(note); });
    command.answer = index;
}

void remove_note(Desk& desk, Command& command) {
    desk.bench.edit([&](Scene& scene) {
        const graph::Note& note = note_at(scene, command.count("note"));
        scene.notes.erase(scene.notes.begin() + (&note - scene.notes.data()));
    });
}

void remove_selected(Desk& desk, Command& /*command*/) {
    desk.bench.edit([&](Scene& scene) { remove_nodes(scene, desk.bench.selected); });
}

void copy_selected(Desk& desk, Command& command) {
    if (!desk.bench.selected.empty())
        command.answer = copy_nodes(desk.bench.scene(), desk.bench.selected);
}

/// With no text, it duplicates the selected nodes.
void paste_text(Desk& desk, Command& command) {
    Workbench& bench = desk.bench;
    if (!command.has("text") && bench.selected.empty()) return;
    const std::string text =
        command.has("text") ? command.text("text") : copy_nodes(bench.scene(), bench.selected);
    Names added;
    if (bench.edit([&](Scene& scene) { added = paste_nodes(scene, text, whole_place(command)); }))
        bench.selected = added;
}

void rename_selected(Desk& desk, Command& command) {
    const std::string &from = command.text("node"), &to = command.text("name");
    const bool was_selected = desk.bench.selected.contains(from);
    if (desk.bench.edit([&](Scene& scene) { rename_node(scene, from, to); }) && was_selected)
        desk.bench.selected.insert(to);
}

void bypass_nodes(Desk& desk, Command& command) {
    desk.bench.edit([&](Scene& scene) {
        for (const std::string& name : nodes_meant(desk, command)) scene.node(name).bypass ^= true;
    });
}

void display_nodes(Desk& desk, Command& command) {
    const Names names = nodes_meant(desk, command);
    desk.bench.edit([&](Scene& scene) {
        for (const std::string& name : names)
            toggle_display(scene, scene.node(name).name,
                           command.flag("adds") || name != *names.begin());
    });
}

}  // namespace

Commands node_commands() {
    return {
        {"select", select_nodes},
        {"add", add_wired_node},
        {"wire", rewire},
        {"raiseInput", move_input_earlier},
        {"arrange", arrange},
        {"addNote", add_note},
        {"removeNote", remove_note},
        {"remove", remove_selected},
        {"copy", copy_selected},
        {"paste", paste_text},
        {"rename", rename_selected},
        {"bypass", bypass_nodes},
        {"display", display_nodes},
        {"layOut",
         [](Desk& desk, Command&) { desk.bench.edit([](Scene& scene) { lay_out_all(scene); }); }},
        {"undo", [](Desk& desk, Command&) { desk.bench.undo(); }},
        {"redo", [](Desk& desk, Command&) { desk.bench.redo(); }},
        {"endGesture", [](Desk& desk, Command&) { desk.bench.end_gesture(); }},
    };
}

}  // namespace rumple::studio
