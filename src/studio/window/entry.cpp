#include "studio/window/entry.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "studio/editing/values.h"

namespace rumple::studio {

std::optional<std::string> Entry::take_if_ended() {
    if (!ImGui::IsItemDeactivated() || typed_in_ != ImGui::GetItemID()) return {};
    typed_in_ = 0;
    return typed_;
}

std::optional<std::string> Entry::text(const char* id, std::string text, const char* hint) {
    const bool changed =
        ImGui::InputTextWithHint(id, hint, &text, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        typed_in_ = 0;
    } else if (changed) {
        typed_ = text;
        typed_in_ = ImGui::GetItemID();
    }
    return take_if_ended();
}

// ImGui would read the start of "0.0.4" as 0, clamp that, and apply it at every key. So once typing
// has begun, a field of plain text takes over, under the same id.
std::optional<double> Entry::number(Workbench& bench, const char* id, double value,
                                    const Drag& drag) {
    const ImGuiID own = ImGui::GetID(id);
    std::optional<std::string> typed;
    if (ImGui::TempInputIsActive(own)) {
        typed =
            text(id, drag.is_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value));
    } else {
        const bool changed =
            ImGui::DragScalar(id, ImGuiDataType_Double, &value, static_cast<float>(drag.speed),
                              &drag.low, &drag.high, drag.is_whole ? "%.0f" : "%.6g");
        if (changed && ImGui::GetCurrentContext()->TempInputId != own)
            return drag.is_whole ? std::round(value) : value;
        typed = take_if_ended();
    }
    std::optional<double> number;
    if (typed) bench.try_to([&] { number = typed_number(*typed); });
    return number;
}

}  // namespace rumple::studio
