#include "studio/window/actions.h"

#include <imgui_internal.h>

#include <algorithm>

#include "formats/text.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

constexpr std::array<std::array<const char*, 2>, 12> mouse_uses{{
    {"Click", "Select a node, or its body"},
    {"Left drag", "Orbit; on the canvas, select"},
    {"Middle drag", "Pan; so does Shift"},
    {"Wheel", "Zoom"},
    {"Right drag", "Look, and fly with WASDQE"},
    {"Drag a body", "While playing, or with Ctrl"},
    {"Shift+drag it", "Fling it, if it deforms"},
    {"Click water", "A ripple, while playing"},
    {"Alt+drag", "Orbit, even over a body"},
    {"Drag a socket", "Wire it"},
    {"Drag a wire", "Rewire it, or drop it"},
    {"Right click", "Add a node, or its menu"},
}};

void draw_key(std::string_view key, std::string_view label) {
    const float left = ImGui::GetCursorPosX();
    write(key, ink::accent);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + scaled(100));
    write(label);
}

void draw_section(std::span<const Action> actions, std::string_view menu) {
    const auto belongs = [&](const Action& action) {
        return action.menu == menu && action.key != Key();
    };
    if (menu.empty() || std::ranges::none_of(actions, belongs)) return;
    heading(menu);
    for (const Action& action : actions) {
        if (belongs(action)) draw_key(action.key.name(), action.label);
    }
    ImGui::Spacing();
}

}  // namespace

std::string Key::name() const {
    if (typed == ' ') return "Space";
    if (typed != 0)
        return {static_cast<char>(typed >= 'a' && typed <= 'z' ? typed - 'a' + 'A' : typed)};
    if (chord == 0) return {};
    std::string text = (chord & ImGuiMod_Ctrl) != 0 ? "Ctrl+" : "";
    if ((chord & ImGuiMod_Shift) != 0) text += "Shift+";
    const std::string_view key = ImGui::GetKeyName(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_));
    return text.append(key.substr(0, key.find("Arrow")));
}

bool was_pressed(ImGuiKeyChord chord) {
    const auto& events = ImGui::GetCurrentContext()->InputEventsTrail;
    ImGuiKeyChord modifiers = ImGui::GetIO().KeyMods;
    for (int k = events.Size; k-- > 0;) {
        if (events[k].Type != ImGuiInputEventType_Key) continue;
        const ImGuiInputEventKey& event = events[k].Key;
        if ((event.Key & ImGuiMod_Mask_) != 0)
            modifiers ^= event.Key;
        else if (event.Down && (event.Key | modifiers) == chord)
            return true;
    }
    return false;
}

void settle_keys(std::span<Action> actions) {
    for (auto action = actions.begin(); action != actions.end(); ++action) {
        if (std::ranges::find(actions.begin(), action, action->key, &Action::key) != action)
            action->key = {};
    }
}

std::vector<const Action*> pressed_actions(std::span<const Action> actions) {
    std::vector<const Action*> pressed;
    for (const Action& action : actions) {
        const ImGuiKeyChord chord = action.key.chord;
        const bool repeats = chord == ImGuiKey_LeftArrow || chord == ImGuiKey_RightArrow;
        if (chord != 0 &&
            (repeats ? ImGui::IsKeyPressed(static_cast<ImGuiKey>(chord)) : was_pressed(chord)))
            pressed.push_back(&action);
    }
    // What is typed along with a key such as Tab is meant for what that opens.
    if (!pressed.empty() && pressed[0]->is_enabled) return {pressed[0]};
    for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
        if (character >= 128) continue;
        const Key key = lower_case(std::string(1, static_cast<char>(character)))[0];
        if (const auto found = std::ranges::find(actions, key, &Action::key);
            found != actions.end())
            pressed.push_back(&*found);
    }
    std::erase_if(pressed, [](const Action* action) { return !action->is_enabled; });
    return pressed;
}

const Action* draw_menu_items(std::span<const Action> actions, std::string_view menu) {
    const Action* chosen = nullptr;
    for (const Action& action : actions) {
        if (action.menu == menu && ImGui::MenuItem(action.label.c_str(), action.key.name().c_str(),
                                                   action.is_on, action.is_enabled))
            chosen = &action;
    }
    return chosen;
}

bool draw_key_list(std::span<const Action> actions) {
    const bool has_own = std::ranges::count(actions, "Scene", &Action::menu) > 0;
    if (!begin_dialog("Keys in force", {has_own ? 1280.0F : 980.0F, 0})) return true;
    if (ImGui::BeginTable("keys", has_own ? 4 : 3)) {
        for (const auto menus :
             {std::array{"Scene", ""}, std::array{"File", "Edit"}, std::array{"Play", "View"}}) {
            if (menus[1][0] == 0 && !has_own) continue;
            ImGui::TableNextColumn();
            for (const char* menu : menus) draw_section(actions, menu);
        }
        ImGui::TableNextColumn();
        heading("Mouse");
        for (const auto& [gesture, use] : mouse_uses) draw_key(gesture, use);
        ImGui::EndTable();
    }
    const bool closes =
        ImGui::Button("Close") ||
        (!ImGui::IsWindowAppearing() && (ImGui::IsKeyPressed(ImGuiKey_Escape) ||
                                         ImGui::GetIO().InputQueueCharacters.contains('?')));
    if (closes) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return !closes;
}

}  // namespace rumple::studio
