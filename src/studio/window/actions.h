// What menus and keys do. Each is declared once, for the menu, the key and the list of keys.
#pragma once

#include <imgui.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace rumple::studio {

/// A character as it is typed, in either case; or a key with its modifiers.
struct Key {
    char typed = 0;
    ImGuiKeyChord chord = 0;

    Key() = default;
    Key(char character) : typed(character) {}
    Key(ImGuiKeyChord keys) : chord(keys) {}
    Key(ImGuiKey key) : chord(key) {}
    bool operator==(const Key&) const = default;

    [[nodiscard]] std::string name() const;
};

struct Action {
    std::string menu, label;
    Key key;
    std::function<void()> run;
    bool is_enabled = true;
    bool is_on = false;
};

/// In this frame, with just those modifiers at the time, even if they have been let go since.
bool was_pressed(ImGuiKeyChord chord);

/// Of several with one key, the first keeps it.
void settle_keys(std::span<Action> actions);

/// Those whose keys were pressed in this frame, in that order.
std::vector<const Action*> pressed_actions(std::span<const Action> actions);

/// The items of one menu. Returns the one that was chosen, or null.
const Action* draw_menu_items(std::span<const Action> actions, std::string_view menu);

/// Returns whether it stays open.
bool draw_key_list(std::span<const Action> actions);

}  // namespace rumple::studio
