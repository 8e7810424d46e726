#include "studio/window/add_menu.h"

#include <algorithm>

#include "formats/text.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

/// By family; or in a search, those whose names start so, then hold it, and then whose help does.
std::vector<const graph::NodeType*> types_matching(const std::string& search) {
    std::vector<const graph::NodeType*> found;
    for (const graph::NodeType& type : graph::node_types()) {
        if (matches(type.name, search) || matches(type.help, search)) found.push_back(&type);
    }
    std::ranges::stable_sort(found, {}, [&](const graph::NodeType* type) {
        return std::tuple(!type->name.starts_with(lower_case(search)), !matches(type->name, search),
                          type->family);
    });
    return found;
}

}  // namespace

void AddMenu::open() {
    *this = {};
    opens_ = true;
}

const graph::NodeType* AddMenu::draw() {
    if (std::exchange(opens_, false)) ImGui::OpenPopup("add");
    if (!ImGui::BeginPopup("add")) return nullptr;
    const float width = scaled(270);
    // ImGui's own field takes a few frames to gain the focus, and would lose a quick typist's
    // letters.
    const std::string before = search_;
    for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
        if (character >= ' ' && character < 127) search_ += static_cast<char>(character);
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Backspace) && !search_.empty()) search_.pop_back();
    if (search_ != before) current_ = 0;
    write(search_.empty() ? "Type to search" : search_ + "_",
          search_.empty() ? ink::faint : ink::accent);
    ImGui::Separator();
    const std::vector<const graph::NodeType*> types = types_matching(search_);
    const int step = (ImGui::IsKeyPressed(ImGuiKey_DownArrow) ? 1 : 0) -
                     (ImGui::IsKeyPressed(ImGuiKey_UpArrow) ? 1 : 0);
    current_ = std::clamp(current_ + step, 0, std::max(static_cast<int>(types.size()) - 1, 0));
    const graph::NodeType* chosen = nullptr;
    if (ImGui::IsKeyPressed(ImGuiKey_Enter) && !types.empty()) chosen = types[current_];

    ImGui::BeginChild("types", {width, scaled(330)});
    for (int k = 0; k < std::ssize(types); ++k) {
        const graph::NodeType& type = *types[k];
        if (search_.empty() && (k == 0 || types[k - 1]->family != type.family))
            write(title_of(type.family), color_of(type.family));
        ImGui::Indent(scaled(10));
        if (choice_row(type.name, k == current_, search_.empty() ? "" : title_of(type.family),
                       scaled(135)))
            chosen = &type;
        ImGui::Unindent(scaled(10));
        tooltip(type.help);
        if (k == current_ && step != 0) ImGui::SetScrollHereY();
    }
    if (types.empty()) write("No node matches", ink::faint);
    ImGui::EndChild();
    if (chosen || ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return chosen;
}

}  // namespace rumple::studio
