#include "studio/window/timeline.h"

#include <fmt/format.h>
#include <implot.h>

#include <algorithm>

#include "studio/editing/values.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

constexpr int most_frames_plotted = 1500;

/// Stored frames are blue, and the selected nodes' keys are diamonds.
void draw_bar(Workbench& bench, float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(),
                 size(std::max(width, 20.0F), ImGui::GetFrameHeight());
    const double last = std::max(bench.last_frame(), 1);
    const float inset = scaled(5), span = size.x - 2 * inset;
    const auto x_of = [&](double frame) {
        return corner.x + inset + span * static_cast<float>(std::clamp(frame / last, 0.0, 1.0));
    };
    ImGui::InvisibleButton("bar", size);
    if (ImGui::IsItemActive()) {
        bench.play(false);
        bench.seek(static_cast<int>(
            std::lround(last * std::clamp((ImGui::GetMousePos().x - x_of(0)) / span, 0.0F, 1.0F))));
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float bottom = corner.y + size.y, middle = corner.y + size.y / 2;
    list.AddRectFilled(corner, corner + size, ink::deep, scaled(4));
    for (const auto [first, end] : bench.state().runs)
        list.AddRectFilled({x_of(first), bottom - scaled(5)}, {x_of(end) + 1, bottom - scaled(2)},
                           ink::calm);
    double pitch = 1;
    for (int k = 0; pitch / last * span < scaled(55); ++k) pitch *= k % 3 == 1 ? 2.5 : 2;
    for (int k = 0; x_of(k * pitch) < x_of(last) - scaled(28); ++k) {
        list.AddLine({x_of(k * pitch), corner.y}, {x_of(k * pitch), corner.y + scaled(6)},
                     ink::edge);
        list.AddText(nullptr, scaled(14), {x_of(k * pitch) + scaled(4), corner.y + scaled(1)},
                     ink::faint, fmt::format("{}", k * pitch).c_str());
    }
    for (const graph::SceneNode& node : bench.scene().nodes) {
        if (!bench.selected.contains(node.name)) continue;
        for (const graph::Member& member : node.parameters) {
            for (const double time : key_times(&member.value))
                list.AddNgonFilled({x_of(time * bench.scene().fps), middle}, scaled(5), ink::accent,
                                   4);
        }
    }
    list.AddRectFilled({x_of(bench.playhead()) - scaled(1), corner.y},
                       {x_of(bench.playhead()) + scaled(1), bottom}, ink::text);
}

struct Series {
    const char* name;
    double Figures::* field;
    ImU32 color;
};

void draw_plot(const char* title, std::initializer_list<Series> all,
               std::span<const Figures> figures, std::array<int, 2> frames, int playhead) {
    ImGui::TableNextColumn();
    write(title);
    for (const Series& series : all) {
        const auto at = static_cast<std::size_t>(playhead - frames[0]);
        if (all.size() == 1 && at >= figures.size()) break;
        ImGui::SameLine();
        write(all.size() == 1 ? fmt::format("{:.{}f}", figures[at].*series.field,
                                            series.field == &Figures::contacts ? 0 : 1)
                              : series.name,
              series.color);
    }
    if (!ImPlot::BeginPlot(title, {-1, -1}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations,
                      ImPlotAxisFlags_AutoFit | ImPlotAxisFlags_NoTickMarks);
    ImPlot::SetupAxisLimits(ImAxis_X1, frames[0], frames[1], ImPlotCond_Always);
    if (all.size() == 1) ImPlot::SetupAxisLimitsConstraints(ImAxis_Y1, 0, HUGE_VAL);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%.4g");
    for (const Series& series : all) {
        if (figures.empty()) break;
        ImPlot::SetNextLineStyle(ImColor(series.color));
        ImPlot::PlotLine(series.name, &(figures[0].*series.field), static_cast<int>(figures.size()),
                         1, frames[0], 0, 0, sizeof(Figures));
    }
    ImPlot::SetNextLineStyle(ImColor(ink::faint), 1);
    ImPlot::PlotInfLines("now", &playhead, 1);
    ImPlot::EndPlot();
}

}  // namespace

void draw_timeline(Workbench& bench, Entry& entry) {
    const auto step = [&](int by) {
        bench.play(false);
        bench.seek(bench.playhead() + by);
    };
    if (icon_button("restart", Icon::start, "Restart (R)")) bench.restart();
    ImGui::SameLine(0, 0);
    if (icon_button("back", Icon::back, "Back one frame (Left)")) step(-1);
    ImGui::SameLine(0, 0);
    if (icon_button(
            "play", bench.is_playing() ? Icon::pause : Icon::play,
            bench.heritage() == Heritage::jello ? "Play or pause (P)" : "Play or pause (Space)",
            ink::accent))
        bench.play(!bench.is_playing());
    ImGui::SameLine(0, 0);
    if (icon_button("forward", Icon::forward, "On one frame (Right)")) step(1);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(scaled(58));
    if (const auto frame =
            entry.number(bench, "##frame", bench.playhead(), {0.3, 0, graph::max_frames, true}))
        bench.seek(static_cast<int>(std::clamp<double>(*frame, 0, graph::max_frames)));
    tooltip(fmt::format("The frame, at {:.3f} s", bench.playhead() / bench.scene().fps));
    ImGui::SameLine();
    draw_bar(bench, ImGui::GetContentRegionAvail().x - scaled(92));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (int ending = static_cast<int>(bench.ending);
        ImGui::Combo("##ending", &ending, "Loop\0Stop\0Go on\0"))
        bench.ending = static_cast<Ending>(ending);
    tooltip("What playback does at the scene's last frame");
}

void draw_plots(const Workbench& bench) {
    if (!ImGui::BeginTable("plots", 3, 0, ImGui::GetContentRegionAvail())) return;
    const int playhead = bench.shown() ? bench.shown()->frame.number : 0;
    const int first = std::max(0, playhead - most_frames_plotted);
    const std::array frames{first,
                            std::clamp(bench.last_frame(), first + 1, first + most_frames_plotted)};
    std::vector<Figures> figures = bench.cooker().figures(frames[0], frames[1]);
    // Its zero is arbitrary, and may lie so far off as to flatten the other two.
    for (const Figures& start : bench.cooker().figures(0, 0)) {
        for (Figures& each : figures) each.potential -= start.potential;
    }
    ImGui::PushFont(nullptr, 15);
    draw_plot("Energy, J",
              {{"kinetic", &Figures::kinetic, ink::accent},
               {"Δ potential", &Figures::potential, ink::calm},
               {"elastic", &Figures::elastic, ink::trouble}},
              figures, frames, playhead);
    draw_plot("Contacts", {{"contacts", &Figures::contacts, rgb(0x5cc4ad)}}, figures, frames,
              playhead);
    draw_plot("Solve time, ms", {{"time", &Figures::solve_ms, rgb(0xb991e6)}}, figures, frames,
              playhead);
    ImGui::PopFont();
    ImGui::EndTable();
}

}  // namespace rumple::studio
