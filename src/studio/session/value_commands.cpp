// What is done in the details, and to keys.
#include "studio/editing/field.h"
#include "studio/editing/keys.h"
#include "studio/editing/values.h"
#include "studio/session/commands.h"

namespace rumple::studio {
namespace {

Field field_meant(const Workbench& bench, const Command& command) {
    return Field::find(bench.scene(), command.text("node"), command.text("parameter"),
                       bench.time());
}

/// The steps of one drag are one step of undo.
std::string gesture_of(const Command& command) {
    return command.flag("dragging") ? command.text("node") + "." + command.text("parameter") : "";
}

bool enter_setting(Workbench& bench, const Command& command) {
    constexpr std::string_view control = "controls.";
    const std::string &key = command.text("parameter"), &text = command.text("text");
    const graph::Value value =
        key == "description" || key == "up" ? graph::Value{text} : graph::Value{typed_number(text)};
    if (key == "playhead") {
        bench.seek(static_cast<int>(std::clamp<double>(*value.as<double>(), 0, graph::max_frames)));
    } else if (key.starts_with(control)) {
        bench.tune([&](graph::Controls& all) { all.set(key.substr(control.size()), value); },
                   gesture_of(command));
    } else {
        return bench.edit([&](graph::Scene& scene) { scene.set(key, value); }, gesture_of(command));
    }
    return true;
}

/// The scene's own settings belong to the node with no name. It answers whether the text was
/// taken.
void enter_text(Desk& desk, Command& command) {
    Workbench& bench = desk.bench;
    if (command.text("node").empty()) {
        command.answer = enter_setting(bench, command);
        return;
    }
    const Field field = field_meant(bench, command);
    const graph::Value value =
        field.with_text(command.text("text"), command.has("index") ? command.count("index", 3) : 0);
    command.answer = bench.edit(
        [&](graph::Scene& scene) {
            set_value(scene, command.text("node"), field.parameter(), value);
        },
        gesture_of(command));
}

void change_form(Desk& desk, Command& command) {
    const Field field = field_meant(desk.bench, command);
    const graph::Value value = field.in_form(command.choice<Form>("form", form_words));
    desk.bench.edit([&](graph::Scene& scene) {
        set_value(scene, command.text("node"), field.parameter(), value);
    });
}

void remove_unknown(Desk& desk, Command& command) {
    desk.bench.edit([&](graph::Scene& scene) {
        std::erase_if(scene.node(command.text("node")).parameters, [&](const graph::Member& one) {
            return one.key == command.text("parameter");
        });
    });
}

void choose_file(Desk& desk, Command& command) {
    const graph::Parameter& parameter = field_meant(desk.bench, command).parameter();
    desk.bench.edit([&](graph::Scene& scene) {
        set_value(scene, command.text("node"), parameter,
                  {path_in_scene(desk.bench.document(), command.text("path"))});
    });
}

/// With no frame, it removes them.
void move_keys_at(Desk& desk, Command& command) {
    desk.bench.edit([&](graph::Scene& scene) {
        std::optional<double> to;
        if (command.has("frame")) to = command.count("frame", graph::max_frames) / scene.fps;
        move_keys(scene, desk.bench.selected, command.number("time"), to);
    });
}

}  // namespace

Commands value_commands() {
    return {{"enter", enter_text},
            {"reform", change_form},
            {"removeUnknown", remove_unknown},
            {"chooseFile", choose_file},
            {"moveKeys", move_keys_at}};
}

}  // namespace rumple::studio
