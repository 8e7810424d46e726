#include <algorithm>

#include "studio/window/theme.h"
#include "studio/window/viewport.h"

namespace rumple::studio {
namespace {

constexpr ImU32 shade = rgb(0x191c21, 228);
/// More would only blacken the mesh.
constexpr std::size_t most_points_drawn = 20'000;

void draw_arrow(ImVec2 from, ImVec2 to, ImU32 color, float width) {
    const float size = std::hypot(to.x - from.x, to.y - from.y);
    if (size < 1) return;
    const ImVec2 back = (from - to) * (4 * width / size), side(-back.y / 2, back.x / 2);
    ImGui::GetWindowDrawList()->AddLine(from, to + back / 2, color, width);
    ImGui::GetWindowDrawList()->AddTriangleFilled(to, to + back - side, to + back + side, color);
}

/// `pivot` is the part of the plate's size that lies before `place`.
void draw_plate(ImVec2 place, ImVec2 pivot, const std::string& text, ImU32 color = ink::text) {
    if (text.empty()) return;
    const ImVec2 margin(scaled(9), scaled(5)),
        size = ImGui::CalcTextSize(text.c_str()) + margin * 2;
    const ImVec2 corner = place - size * pivot;
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, shade, scaled(5));
    ImGui::GetWindowDrawList()->AddText(corner + margin, color, text.c_str());
}

/// Of the first wind, at the playhead.
std::optional<Vec3> wind_of(const Workbench& bench) {
    const graph::Scene& scene = bench.scene();
    const auto node = std::ranges::find(scene.nodes, "wind", &graph::SceneNode::type);
    if (node == scene.nodes.end() || node->bypass) return {};
    const auto velocity = attempt([&] {
        return graph::Arguments(scene, *node).vector("velocity", bench.playhead() / scene.fps);
    });
    return velocity ? std::optional(normalized(to_view(velocity.value(), scene.z_up)))
                    : std::nullopt;
}

/// The wind from above, and beside that how far it blows up or down.
void draw_wind(ImVec2 bottom_left, const Vec3& wind, bool z_up) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float side = scaled(112);
    const ImVec2 corner = bottom_left - ImVec2(0, side), middle = corner + ImVec2(side, side) / 2,
                 upright = middle + ImVec2(side / 2 + scaled(18), 0);
    list.AddRectFilled(corner, corner + ImVec2(side + scaled(36), side), shade, scaled(5));
    list.AddCircle(middle, scaled(38), ink::edge);
    list.AddText(corner + ImVec2(scaled(6), scaled(1)), ink::faint, "Wind");
    list.AddText({upright.x - scaled(4), corner.y + scaled(1)}, ink::faint, z_up ? "Z" : "Y");
    list.AddLine(upright - ImVec2(0, scaled(36)), upright + ImVec2(0, scaled(36)), ink::edge);
    const Vec3f level = vector_cast<float>(normalized(Vec3{wind.x, 0, wind.z}));
    draw_arrow(middle, middle + ImVec2(level.x, level.z) * scaled(38), ink::calm, scaled(2.5F));
    const auto rise = static_cast<float>(wind.y);
    if (abs(rise) > 1e-6F)
        draw_arrow(upright, upright - ImVec2(0, scaled(std::copysign(18.0F, rise) + 18 * rise)),
                   ink::calm, scaled(2.5F));
}

}  // namespace

void Viewport::draw_marks(const Workbench& bench) const {
    if (!drawn_) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool z_up = bench.scene().z_up;
    const auto draw_pin = [&](const Vec3& point) {
        const std::optional<ImVec2> place = screen_of(point);
        if (!place) return;
        list.AddCircleFilled(*place, scaled(4.5F), ink::deep, 10);
        list.AddCircleFilled(*place, scaled(3.2F), ink::accent, 10);
    };
    for (std::size_t k = 0; options.contacts && k < drawn_->marks.contacts.size(); ++k) {
        const Marks::Arrow& contact = drawn_->marks.contacts[k];
        const Vec3 tip = contact.place +
                         contact.direction * (scaled(16) * lens().pixel_size(distance_of(camera)));
        const auto from = screen_of(to_view(contact.place, z_up)),
                   to = screen_of(to_view(tip, z_up));
        if (!from || !to) continue;
        list.AddLine(*from, *to, rgb(0x0a7a3c));
        list.AddRectFilled(*from - ImVec2(2, 2) * scaled(1), *from + ImVec2(2, 2) * scaled(1),
                           rgb(0x12b85a));
    }
    for (std::size_t k = 0; options.pins && k < drawn_->marks.pins.size(); ++k)
        draw_pin(to_view(drawn_->marks.pins[k], z_up));
    if (picking_) {
        const auto [points, picked] = points_to_pick(bench);
        for (std::size_t k = 0; k < points.size(); k += 1 + points.size() / most_points_drawn) {
            if (const auto place = screen_of(points[k]))
                list.AddRectFilled(*place - ImVec2(1, 1) * scaled(1),
                                   *place + ImVec2(1, 1) * scaled(1), rgb(0x24508a));
        }
        for (std::size_t k = 0; k < picked.size(); k += 1 + picked.size() / Marks::most)
            draw_pin(points[picked[k]]);
    }
    const ImGuiIO& io = ImGui::GetIO();
    if (gesture_ == Gesture::box) list.AddRect(io.MouseClickedPos[0], io.MousePos, rgb(0x24508a));
    if (const auto from = screen_of(held_.place); from && gesture_ == Gesture::fling)
        draw_arrow(*from, io.MousePos, rgb(0x9a6fd8), scaled(4));
    if (gesture_ == Gesture::hold) list.AddCircle(io.MousePos, scaled(8), ink::deep, 0, scaled(2));
}

void Viewport::draw_captions(const Workbench& bench) const {
    const ImVec2 margin(scaled(10), scaled(10)), low = corner_ + margin,
                                                 high = corner_ + extent_ - margin;
    std::string overlay;
    for (const graph::Control& control : bench.scene().controls.all) {
        if (!control.keys.empty())
            overlay += fmt::format("{}/{} {}   ", control.keys[0], control.keys[1], control.name);
    }
    if (!overlay.empty())
        overlay += fmt::format("\nR restart   T start-up values   P {}",
                               bench.is_playing() ? "running" : "paused");
    for (const std::string& line : bench.overlay()) overlay += (overlay.empty() ? "" : "\n") + line;
    draw_plate(low, {}, overlay);
    if (const std::optional<Vec3> wind = wind_of(bench); wind && *wind != Vec3{})
        draw_wind({low.x, high.y}, *wind, bench.scene().z_up);
    if (bench.selected.size() == 1) draw_plate({high.x, low.y}, {1, 0}, *bench.selected.begin());

    if (!alert.empty()) {
        ImGui::GetWindowDrawList()->AddRect(corner_, corner_ + extent_, ink::trouble, 0, 0,
                                            scaled(6));
        draw_plate({(low.x + high.x) / 2, low.y}, {0.5F, 0}, alert, ink::trouble);
    }

    const ImVec2 foot((low.x + high.x) / 2, high.y);
    if (picking_) {
        draw_plate(
            foot, {0.5F, 1},
            fmt::format("Picking {}: click a point, or drag a box (Ctrl removes). Enter ends",
                        picking_->parameter->name),
            ink::accent);
    } else if (bench.state().has_failed) {
        draw_plate(foot, {0.5F, 1}, "A node has failed; the canvas says why", ink::trouble);
    } else if (bench.state().is_busy && !bench.is_playing() && drawn_ &&
               drawn_->frame.number < bench.playhead()) {
        draw_plate(foot, {0.5F, 1},
                   fmt::format("Simulating up to frame {}: at {}", bench.playhead(),
                               drawn_->frame.number));
    } else if (options.style == Style::strain) {
        draw_plate(foot, {0.5F, 1},
                   fmt::format("Strain since frame 0: blue -{0:g}%, red +{0:g}%",
                               100 * options.strain_range));
    }
}

}  // namespace rumple::studio
