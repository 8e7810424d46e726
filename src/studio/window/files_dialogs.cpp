#include "graph/scene_files.h"
#include "studio/window/actions.h"
#include "studio/window/files.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

/// One of a row of buttons, any of which closes the dialog.
bool answer(const char* label, ImGuiKeyChord key) {
    const bool chosen = ImGui::Button(label, {scaled(120), scaled(28)}) ||
                        (!ImGui::IsWindowAppearing() && was_pressed(key));
    ImGui::SameLine();
    if (chosen) ImGui::CloseCurrentPopup();
    return chosen;
}

bool draw_card(const std::string& name, const std::string& description) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(),
                 size(ImGui::GetContentRegionAvail().x, scaled(66)), margin(scaled(10), scaled(5));
    ImGui::PushID(name.c_str());
    const bool chosen = ImGui::Button("##card", size);
    ImGui::PopID();
    const ImVec4 clip(corner.x, corner.y, corner.x + size.x, corner.y + size.y - margin.y);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddText(strong_font(), ImGui::GetFontSize(), corner + margin, ink::text, name.c_str());
    list.AddText(nullptr, scaled(15), corner + margin + ImVec2(0, scaled(21)), rgb(0xaab2c0),
                 description.c_str(), nullptr, size.x - 2 * margin.x, &clip);
    return chosen;
}

}  // namespace

void Files::draw_question() {
    if (!begin_dialog("Save your changes?", {420, 0})) return;
    write_wrapped(bench_.document().name() + " has changes that are not saved.");
    ImGui::Spacing();
    const bool saves = answer("Save", ImGuiKey_Enter), discards = answer("Discard (D)", ImGuiKey_D),
               cancels = answer("Cancel", ImGuiKey_Escape);
    ImGui::EndPopup();
    if (!saves && !discards && !cancels) return;
    const std::function<void()> then = std::exchange(if_not_lost_, {});
    if (saves) save(then);
    if (discards) then();
}

void Files::draw_recovery() {
    if (!begin_dialog("Recover your work?", {420, 0})) return;
    const Recovery::Orphan orphan = orphans_.back();
    write_wrapped("The studio ended while " + orphan.name + " had changes that were not saved.");
    ImGui::Spacing();
    const bool recovers = answer("Recover", ImGuiKey_Enter),
               discards = answer("Discard (D)", ImGuiKey_D),
               waits = answer("Not now", ImGuiKey_Escape);
    ImGui::EndPopup();
    if (discards) {
        std::error_code ignored;
        std::filesystem::remove(orphan.file, ignored);
    }
    if (discards || waits) orphans_.pop_back();
    if (!recovers) return;
    orphans_.clear();  // Any others are offered at the next start.
    load([&] { return recovery_.recover(orphan); });
}

void Files::draw_start_screen() {
    if (!begin_dialog("Rumple", {1180, 860})) return;
    write(
        "Cloth, soft bodies, rigid bodies and water, in one world. Start from an example, or from "
        "nothing.",
        ink::faint);
    const bool starts_empty = answer("New scene", ImGuiMod_Ctrl | ImGuiKey_N),
               browses = answer("Open a file", ImGuiMod_Ctrl | ImGuiKey_O),
               closes = answer("Close", ImGuiKey_Escape);
    ImGui::NewLine();
    std::string chosen;
    ImGui::BeginChild("examples");
    for (const bool classic : {false, true}) {
        ImGui::Spacing();
        heading(classic ? "The classic cloth demos" : "Examples");
        if (!ImGui::BeginTable(
                classic ? "classic" : "plain",
                std::max(1, static_cast<int>(ImGui::GetContentRegionAvail().x / scaled(270)))))
            continue;
        for (const Example& example : examples_) {
            if (example.is_classic != classic) continue;
            ImGui::TableNextColumn();
            if (draw_card(example.name, example.description)) chosen = example.name;
        }
        ImGui::EndTable();
    }
    ImGui::EndChild();
    if (!chosen.empty()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (starts_empty || browses || closes || !chosen.empty()) examples_.clear();
    if (starts_empty) new_scene();
    if (browses) browse_to_open();
    if (!chosen.empty())
        guard([this, chosen] {
            load([&] {
                return Document(graph::parse_scene(graph::find_example(chosen).text, chosen));
            });
        });
}

}  // namespace rumple::studio
