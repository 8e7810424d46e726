#include "studio/window/file_browser.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "studio/window/theme.h"

namespace rumple::studio {

namespace fs = std::filesystem;

FileBrowser::FileBrowser(Question question) : question_(std::move(question)) {
    enter(fs::absolute(question_.start.parent_path() / "."));
    name_ = question_.start.filename().string();
}

void FileBrowser::enter(const fs::path& folder) {
    std::error_code error, ignored;
    folder_ = fs::weakly_canonical(folder, ignored);
    entries_.clear();
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        const std::string name = entry.path().filename().string();
        const bool is_file = !entry.is_directory(ignored);
        if (!name.starts_with('.') && (!is_file || question_.shows(entry.path())))
            entries_.emplace_back(is_file, name);
    }
    std::ranges::sort(entries_);
    entries_.insert(entries_.begin(), {false, ".."});
    complaint_ = error ? error.message() : "";
}

bool FileBrowser::accept() {
    focuses_ = true;
    std::error_code ignored;
    fs::path path = folder_ / name_;
    if (is_directory(path, ignored)) {
        enter(path);
        name_ = question_.writes ? question_.start.filename().string() : "";
        return false;
    }
    if (question_.writes && !path.has_extension()) path += question_.start.extension();
    const bool is_confirmed = std::exchange(chosen_, path) == path;
    if (!question_.writes || !exists(path, ignored) || is_confirmed) return true;
    complaint_ = path.filename().string() + " exists. Press again to replace it";
    return false;
}

FileBrowser::Answer FileBrowser::draw() {
    if (!begin_dialog(question_.title.c_str(), {640, 520})) return Answer::none;
    write(folder_.string(), ink::faint);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ink::deep);
    ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()},
                      ImGuiChildFlags_AlwaysUseWindowPadding);
    bool accepts = false;
    for (const auto& [is_file, name] : entries_) {
        if (!choice_row(is_file ? name : name + "/", name == name_, {}, 0,
                        ImGuiSelectableFlags_AllowDoubleClick))
            continue;
        name_ = name;
        accepts = ImGui::IsMouseDoubleClicked(0);
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    write(complaint_.empty() ? question_.note : complaint_,
          complaint_.empty() ? ink::faint : ink::trouble);
    if (std::exchange(focuses_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-scaled(174));
    accepts |= ImGui::InputTextWithHint(
        "##name", "A name, or a whole path", &name_,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::SameLine();
    accepts |= ImGui::Button(question_.verb.c_str(), {scaled(80), 0});
    ImGui::SameLine();
    Answer answer = ImGui::Button("Cancel", {scaled(80), 0}) || ImGui::IsKeyPressed(ImGuiKey_Escape)
                        ? Answer::cancelled
                        : Answer::none;
    if (accepts && accept()) answer = Answer::chosen;
    if (answer != Answer::none) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return answer;
}

}  // namespace rumple::studio
