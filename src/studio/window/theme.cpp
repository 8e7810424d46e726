#include "studio/window/theme.h"

#include <implot.h>

#include "formats/text.h"

namespace rumple::studio {
namespace {

constexpr float font_size = 17;

// IBM Plex Sans, under the SIL Open Font License.
constexpr unsigned char regular_font[] = {
#include "IBMPlexSans-Regular.inc"
};
constexpr unsigned char semibold_font[] = {
#include "IBMPlexSans-SemiBold.inc"
};

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 color, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(color);
    };
    set(ink::text, {ImGuiCol_Text});
    set(ink::faint, {ImGuiCol_TextDisabled});
    set(ink::panel, {ImGuiCol_WindowBg});
    set(ink::deep, {ImGuiCol_MenuBarBg, ImGuiCol_FrameBg, ImGuiCol_TitleBg});
    set(rgb(0x2a2f37), {ImGuiCol_PopupBg});
    set(rgb(0x14161a), {ImGuiCol_Border});
    set(ink::raised, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive,
                      ImGuiCol_TitleBgActive, ImGuiCol_Separator});
    set(ink::edge, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab});
    set(rgb(0x3b4a5e),
        {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});
    set(ink::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive,
                      ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive, ImGuiCol_PlotHistogram});
    set(0, {ImGuiCol_ScrollbarBg});
    set(rgb(0x0c0e11, 150), {ImGuiCol_ModalWindowDimBg});
}

void draw_icon(Icon icon, ImVec2 middle, float size, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return middle + ImVec2(x, y) * size; };
    const auto arrow = [&](float base, float tip) {
        list.AddTriangleFilled(at(base, tip > base ? -1 : 1), at(tip, 0),
                               at(base, tip > base ? 1 : -1), color);
    };
    const auto bar = [&](float left, float right) {
        list.AddRectFilled(at(left, -1), at(right, 1), color);
    };
    switch (icon) {
        case Icon::play:
            return arrow(-0.7F, 1.1F);
        case Icon::pause:
            bar(-0.85F, -0.25F);
            return bar(0.25F, 0.85F);
        case Icon::start:
            bar(-1, -0.6F);
            return arrow(1, -0.5F);
        case Icon::back:
            bar(0.6F, 1);
            return arrow(0.3F, -1);
        case Icon::forward:
            bar(-1, -0.6F);
            return arrow(-0.3F, 1);
        case Icon::key:
            return list.AddQuadFilled(at(0, -1), at(1, 0), at(0, 1), at(-1, 0), color);
        case Icon::hollow_key:
            return list.AddQuad(at(0, -0.9F), at(0.9F, 0), at(0, 0.9F), at(-0.9F, 0), color,
                                scaled(1.2F));
        case Icon::up:
            return list.AddTriangleFilled(at(0, -0.7F), at(0.9F, 0.6F), at(-0.9F, 0.6F), color);
        case Icon::cross:
            list.AddLine(at(-0.7F, -0.7F), at(0.7F, 0.7F), color, scaled(1.3F));
            return list.AddLine(at(-0.7F, 0.7F), at(0.7F, -0.7F), color, scaled(1.3F));
    }
}

}  // namespace

ImU32 color_of(graph::Family family) {
    constexpr std::array colors{rgb(0x5fa8e8), rgb(0x9aa7bd), rgb(0xe8796a),
                                rgb(0x5cc4ad), rgb(0xf0c24f), rgb(0xb991e6)};
    return colors[static_cast<std::size_t>(family)];
}

const char* title_of(graph::Family family) {
    constexpr std::array titles{"Geometry",          "Modify",     "Bodies",
                                "Forces and joints", "Simulation", "Look"};
    return titles[static_cast<std::size_t>(family)];
}

void load_fonts() {
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    for (const auto font : {std::span<const unsigned char>(regular_font),
                            std::span<const unsigned char>(semibold_font)})
        ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<unsigned char*>(font.data()),
                                                   static_cast<int>(font.size()), font_size,
                                                   &config);
}

ImFont* strong_font() {
    return ImGui::GetIO().Fonts->Fonts[1];
}

void apply_theme(float scale) {
    ImGuiStyle style;
    set_colors(style);
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {7, 5};
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = 11;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = font_size;
    style.FontScaleDpi = scale;
    ImGui::GetStyle() = style;
    ImPlotStyle& plots = ImPlot::GetStyle();
    plots.Colors[ImPlotCol_FrameBg] = plots.Colors[ImPlotCol_PlotBorder] =
        plots.Colors[ImPlotCol_LegendBorder] = {};
    plots.Colors[ImPlotCol_PlotBg] = ImGui::ColorConvertU32ToFloat4(ink::deep);
    plots.Colors[ImPlotCol_AxisText] = ImGui::ColorConvertU32ToFloat4(ink::faint);
    plots.PlotPadding = ImVec2(3, 3) * scale;
    plots.PlotMinSize = {};
    plots.FitPadding = {0, 0.15F};
    plots.LineWeight = 1.5F * scale;
}

float scaled(float length) {
    return length * ImGui::GetStyle().FontScaleDpi;
}

void write(std::string_view text, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
}

void write_wrapped(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos();
    write(text, color);
    ImGui::PopTextWrapPos();
}

void heading(std::string_view text, float size) {
    ImGui::PushFont(strong_font(), size);
    write(text);
    ImGui::PopFont();
}

void tooltip(std::string_view text) {
    if (text.empty() || ImGui::IsAnyItemActive() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(scaled(400));
    write(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool choice_row(std::string_view text, bool is_selected, std::string_view note, float note_at,
                ImGuiSelectableFlags flags) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
    const bool chosen = ImGui::Selectable("##row", is_selected, flags);
    ImGui::PopID();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddText(corner, ink::text, text.data(), text.data() + text.size());
    if (!note.empty())
        list.AddText(corner + ImVec2(note_at, 0), ink::faint, note.data(),
                     note.data() + note.size());
    return chosen;
}

bool icon_button(const char* id, Icon icon, std::string_view tip, ImU32 color) {
    const float side = ImGui::GetFrameHeight();
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    const bool pressed = ImGui::Button("##icon", {side, side});
    ImGui::PopStyleColor();
    ImGui::PopID();
    draw_icon(icon, (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2, 0.23F * side, color);
    tooltip(tip);
    return pressed;
}

bool matches(std::string_view text, std::string_view wanted) {
    return lower_case(text).find(lower_case(wanted)) != std::string::npos;
}

bool begin_dialog(const char* title, ImVec2 size) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const ImVec2 screen = ImGui::GetMainViewport()->Size;
    ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(
        {std::min(scaled(size.x), 0.94F * screen.x), std::min(scaled(size.y), 0.94F * screen.y)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(18), scaled(14)});
    const bool is_open = ImGui::BeginPopupModal(
        title, nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize);
    ImGui::PopStyleVar();
    if (is_open) heading(title, 22);
    return is_open;
}

}  // namespace rumple::studio
