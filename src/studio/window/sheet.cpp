#include "studio/window/sheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "studio/editing/layout.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

using Part = Sheet::Part;

/// Below this zoom, text would be too small to read.
constexpr float least_zoom_for_text = 0.4F;

std::array<ImVec2, 4> curve_of(ImVec2 from, ImVec2 to, float zoom) {
    const ImVec2 handle(std::max(std::abs(to.x - from.x) / 2, 24 * zoom), 0);
    return {from, from + handle, to - handle, to};
}

ImVec2 socket_of(const ImRect& rect, Part which) {
    return {which == Part::input ? rect.Min.x : rect.Max.x, rect.GetCenter().y};
}

void draw_dots(const ImRect& panel, const CanvasView& view) {
    float pitch = 32 * view.zoom;
    while (pitch < scaled(24)) pitch *= 2;
    const ImVec2 origin = view.to_screen({}) - panel.Min;
    const ImVec2 first = panel.Min + ImVec2(std::fmod(origin.x, pitch), std::fmod(origin.y, pitch));
    for (int row = 0; row <= panel.GetHeight() / pitch + 1; ++row) {
        for (int column = 0; column <= panel.GetWidth() / pitch + 1; ++column) {
            const ImVec2 dot = ImTrunc(first + ImVec2(column, row) * pitch);
            ImGui::GetWindowDrawList()->AddRectFilled(dot, dot + ImVec2(2, 2), rgb(0x282d35));
        }
    }
}

}  // namespace

Sheet::Sheet(const Workbench& bench, const CanvasView& view, ImVec2 carried)
    : bench_(bench), scene_(bench.document().scene()), view_(view) {
    for (const graph::SceneNode& node : scene_->nodes) {
        const Place place = node.layout.value_or(Place{});
        ImVec2 corner =
            view.to_screen({static_cast<float>(place[0]), static_cast<float>(place[1])});
        if (bench.selected.contains(node.name)) corner += carried;
        index_[node.name] = boxes_.size();
        boxes_.push_back(
            {&node, type_of(node), {corner, corner + ImVec2(node_width, node_height) * view.zoom}});
    }
}

const Sheet::Box* Sheet::find(std::string_view name) const {
    const auto found = index_.find(name);
    return found == index_.end() ? nullptr : &boxes_[found->second];
}

ImVec2 Sheet::socket(std::string_view node, Part which) const {
    const Box* box = find(node);
    return box ? socket_of(box->rect, which) : ImVec2();
}

ImRect Sheet::flag(const Box& box, Part which) const {
    const ImVec2 corner = ImVec2(box.rect.Max.x, box.rect.Min.y) +
                          ImVec2(which == Part::display ? -23 : -38, 7) * view_.zoom;
    return {corner, corner + ImVec2(12, 12) * view_.zoom};
}

Sheet::Spot Sheet::spot_at(ImVec2 pixel) const {
    const float reach = 10 * view_.zoom;
    for (std::size_t k = boxes_.size(); k-- > 0;) {
        const Box& box = boxes_[k];
        const bool takes_input = !box.type || box.type->inputs != graph::Inputs::none;
        for (const Part part : {Part::bypass, Part::display}) {
            if (flag(box, part).Contains(pixel)) return {part, box.node->name};
        }
        for (const Part part : {Part::input, Part::output}) {
            if (ImLengthSqr(pixel - socket_of(box.rect, part)) < reach * reach &&
                (takes_input || part == Part::output))
                return {part, box.node->name};
        }
        if (box.rect.Contains(pixel)) return {Part::body, box.node->name};
    }
    for (const Box& box : boxes_) {
        for (std::size_t input = 0; input < box.node->inputs.size(); ++input) {
            const Box* source = find(box.node->inputs[input]);
            if (!source) continue;
            const auto [a, b, c, d] = curve_of(socket_of(source->rect, Part::output),
                                               socket_of(box.rect, Part::input), view_.zoom);
            if (pixel.y < std::min(a.y, d.y) - reach || pixel.y > std::max(a.y, d.y) + reach)
                continue;
            if (ImLengthSqr(ImBezierCubicClosestPoint(a, b, c, d, pixel, 16) - pixel) <
                reach * reach / 4)
                return {Part::wire, box.node->name, input};
        }
    }
    return {};
}

Names Sheet::nodes_in(const ImRect& pixels) const {
    Names names;
    for (const Box& box : boxes_) {
        if (box.rect.Overlaps(pixels)) names.insert(box.node->name);
    }
    return names;
}

void Sheet::draw_wire(ImVec2 from, ImVec2 to, ImU32 color) const {
    const auto [a, b, c, d] = curve_of(from, to, view_.zoom);
    ImGui::GetWindowDrawList()->AddBezierCubic(a, b, c, d, color, std::max(1.0F, 2 * view_.zoom));
}

void Sheet::draw(const ImRect& panel, const Spot& hovered, const Spot& lifted) const {
    draw_dots(panel, view_);
    for (const Box& box : boxes_) {
        const auto wire = [&](const std::string& name, ImVec2 end, ImU32 color) {
            const Box* source = find(name);
            if (!source) return;
            ImRect span = source->rect;
            span.Add(box.rect);
            if (span.Overlaps(panel)) draw_wire(socket_of(source->rect, Part::output), end, color);
        };
        for (std::size_t input = 0; input < box.node->inputs.size(); ++input) {
            const auto is_this = [&](const Spot& spot) {
                return spot.part == Part::wire && spot.node == box.node->name &&
                       spot.input == input;
            };
            if (!is_this(lifted))
                wire(box.node->inputs[input], socket_of(box.rect, Part::input),
                     is_this(hovered) ? ink::accent : rgb(0x76808f));
        }
        for (const std::string& name : references_of(*box.node))
            wire(name, {box.rect.Min.x, box.rect.Max.y - 7 * view_.zoom}, rgb(0x5cc4ad, 90));
    }
    for (const Box& box : boxes_) {
        if (box.rect.Overlaps(panel)) draw_node(box, hovered);
    }
}

void Sheet::draw_node(const Box& box, const Spot& hovered) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const graph::SceneNode& node = *box.node;
    const float zoom = view_.zoom, rounding = 6 * zoom;
    const Faults& faults = bench_.state().notes->faults;
    const auto fault = faults.find(node.name);
    const ImU32 color = box.type && !node.bypass ? color_of(box.type->family) : ink::edge;
    const ImVec4 fill = ImLerp(ImColor(ink::raised).Value, ImColor(color).Value, 0.16F);
    list.AddRectFilled(box.rect.Min, box.rect.Max, node.bypass ? ink::panel : ImU32(ImColor(fill)),
                       rounding);
    list.AddRectFilled(box.rect.Min, {box.rect.Min.x + rounding, box.rect.Max.y}, color, rounding,
                       ImDrawFlags_RoundCornersLeft);
    const bool is_selected = bench_.selected.contains(node.name);
    if (is_selected || fault != faults.end())
        list.AddRect(box.rect.Min, box.rect.Max, is_selected ? ink::text : ink::trouble, rounding,
                     0, std::max(1.0F, 1.6F * zoom));

    const auto is_hovered = [&](Part part) {
        return hovered.part == part && hovered.node == node.name;
    };
    const bool is_displayed = std::ranges::count(scene_->output, node.name) > 0;
    for (const auto& [part, is_on, lit] : {std::tuple(Part::bypass, node.bypass, ink::accent),
                                           std::tuple(Part::display, is_displayed, ink::calm)}) {
        const ImRect rect = flag(box, part);
        const ImU32 off = is_hovered(part) ? ink::faint : rgb(0x191c21, 150);
        list.AddRectFilled(rect.Min, rect.Max, is_on ? lit : off,
                           part == Part::display ? rounding : zoom);
    }
    for (const Part part : {Part::input, Part::output}) {
        if (part == Part::input && box.type && box.type->inputs == graph::Inputs::none) continue;
        list.AddCircleFilled(socket_of(box.rect, part), 6 * zoom, ink::deep);
        list.AddCircleFilled(socket_of(box.rect, part), 4.2F * zoom,
                             is_hovered(part) ? ink::text : color);
    }
    if (zoom >= least_zoom_for_text)
        draw_labels(box, fault == faults.end() ? nullptr : &fault->second);
}

void Sheet::draw_labels(const Box& box, const std::string* fault) const {
    const float zoom = view_.zoom;
    const auto label = [&](ImFont* font, float size, ImVec2 offset, float room, ImU32 color,
                           const std::string& text, float wrap = 0) {
        const ImVec2 corner = box.rect.Min + offset * zoom;
        const ImVec4 clip(corner.x, corner.y, corner.x + room * zoom, corner.y + 64 * zoom);
        ImGui::GetWindowDrawList()->AddText(font, std::round(size * zoom), corner, color,
                                            text.data(), text.data() + text.size(), wrap * zoom,
                                            &clip);
    };
    const graph::SceneNode& node = *box.node;
    label(strong_font(), 17, {13, 4}, node_width - 53, node.bypass ? ink::faint : ink::text,
          node.name);
    const auto& times = bench_.state().notes->cook_ms;
    const auto time = times.find(node.name);
    float room = node_width - 24;
    if (time != times.end() && !fault) {
        const std::string text = fmt::format("{:.{}f} ms", time->second, time->second < 10 ? 1 : 0);
        const float width =
            ImGui::GetFont()->CalcTextSizeA(std::round(14 * zoom), FLT_MAX, 0, text.c_str()).x /
            zoom;
        label(nullptr, 14, {node_width - 11 - width, 26}, width + 1, ink::faint, text);
        room -= width + 3;
    }
    label(nullptr, 15, {13, 25}, room, rgb(0xaab2c0), node.type);
    if (fault)
        label(nullptr, 15, {2, node_height + 3}, node_width + 34, ink::trouble, *fault,
              node_width + 34);
}

}  // namespace rumple::studio
