// The studio's look, and the few widgets that every panel uses.
#pragma once

#include <imgui.h>

#include <string>

#include "graph/node_type.h"

namespace rumple::studio {

constexpr ImU32 rgb(std::uint32_t code, std::uint32_t alpha = 255) {
    return IM_COL32(code >> 16U, (code >> 8U) & 255U, code & 255U, alpha);
}

namespace ink {
inline constexpr ImU32 text = rgb(0xdfe3ea), faint = rgb(0x8d96a5), accent = rgb(0xf0a848),
                       trouble = rgb(0xf2766b), calm = rgb(0x5fa8e8);
inline constexpr ImU32 deep = rgb(0x191c21), panel = rgb(0x23272e), raised = rgb(0x323842),
                       edge = rgb(0x454d5a);
}  // namespace ink

ImU32 color_of(graph::Family family);
const char* title_of(graph::Family family);

void load_fonts();
void apply_theme(float scale);
ImFont* strong_font();

/// Pixels, for a length that is so many on a screen of ordinary density.
float scaled(float length);

// These take text as text: ImGui's own would read a % or a ## in it.
void write(std::string_view text, ImU32 color = ink::text);
void write_wrapped(std::string_view text, ImU32 color = ink::text);
void heading(std::string_view text, float size = 17);
/// For the last item.
void tooltip(std::string_view text);
/// A row of a list, with a fainter `note` at `note_at` pixels from its start.
bool choice_row(std::string_view text, bool is_selected, std::string_view note = {},
                float note_at = 0, ImGuiSelectableFlags flags = 0);

enum class Icon : std::uint8_t { play, pause, start, back, forward, key, hollow_key, cross, up };
bool icon_button(const char* id, Icon icon, std::string_view tip, ImU32 color = ink::text);

/// Whether `text` holds `wanted`, in any case.
bool matches(std::string_view text, std::string_view wanted);

/// Opens it in the middle of the screen if it is not open yet. End it with ImGui::EndPopup.
bool begin_dialog(const char* title, ImVec2 size = {});

}  // namespace rumple::studio
