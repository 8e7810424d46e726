// Playback, and the keys of a scene's controls.
#include <fmt/format.h>

#include "studio/session/commands.h"

namespace rumple::studio {
namespace {

void toggle_playing(Desk& desk, Command& /*command*/) {
    desk.end_picking();
    desk.bench.play(!desk.bench.is_playing());
    const graph::SceneNode* idle = first_unsimulated(desk.bench.scene());
    if (idle && desk.bench.is_playing())
        desk.bench.say(fmt::format("{} takes no part until it is wired into a simulate node",
                                   graph::quote(idle->name)),
                       true);
}

void seek_frame(Desk& desk, Command& command) {
    if (!command.flag("plays")) desk.bench.play(false);
    desk.bench.seek(command.count("frame", graph::max_frames));
}

void step_frame(Desk& desk, Command& command) {
    desk.bench.play(false);
    desk.bench.seek(desk.bench.playhead() + (command.flag("back") ? -1 : 1));
}

void press_key(Desk& desk, Command& command) {
    for (const char key : command.text("key")) desk.bench.press(key);
}

void set_ending(Desk& desk, Command& command) {
    desk.bench.ending = command.choice<Ending>("ending", ending_words);
}

}  // namespace

Commands time_commands() {
    return {
        {"play", toggle_playing},
        {"seek", seek_frame},
        {"step", step_frame},
        {"restart", [](Desk& desk, Command&) { desk.bench.restart(); }},
        {"halt", [](Desk& desk, Command&) { desk.bench.halt(); }},
        {"setEnding", set_ending},
        {"press", press_key},
        {"restoreControls", [](Desk& desk, Command&) { desk.bench.restore_controls(); }},
        {"printContacts", [](Desk& desk, Command&) { desk.prints_contacts ^= true; }},
        {"printState",
         [](Desk& desk, Command& command) { desk.print_state(command.text("action")); }},
        {"printRate",
         [](Desk& desk, Command& command) {
             const auto [width, height] = command.pair("size");
             desk.host.print(fmt::format("{}x{}, {:.1f} frames a second", width, height,
                                         command.number("rate")));
         }},
    };
}

}  // namespace rumple::studio
