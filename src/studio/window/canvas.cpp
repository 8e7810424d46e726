#include "studio/window/canvas.h"

#include <algorithm>

#include "studio/editing/layout.h"
#include "studio/window/theme.h"

namespace rumple::studio {
namespace {

using Part = Sheet::Part;

constexpr float least_zoom = 0.05F, greatest_zoom = 2.5F;

bool adds_to_selection() {
    return ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift;
}

bool has_dragged(ImGuiMouseButton button) {
    return ImGui::IsMouseDragPastThreshold(button, scaled(4));
}

ImRect dragged_box() {
    const ImGuiIO& io = ImGui::GetIO();
    return {ImMin(io.MouseClickedPos[0], io.MousePos), ImMax(io.MouseClickedPos[0], io.MousePos)};
}

}  // namespace

Place Canvas::target() const {
    const ImVec2 place = view_.to_canvas(
        panel_.Contains(ImGui::GetMousePos()) ? ImGui::GetMousePos() : panel_.GetCenter());
    return {std::round(place.x - node_width / 2), std::round(place.y - node_height / 2)};
}

void Canvas::open_add_menu() {
    menu_.open();
    menu_place_ = target();
    menu_anchor_ = {};
}

void Canvas::paste(Workbench& bench, const std::string& text) {
    Names added;
    if (bench.edit([&](graph::Scene& scene) { added = paste_nodes(scene, text, target()); }))
        bench.selected = added;
}

void Canvas::fit(const Workbench& bench) {
    ImRect all(FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX);
    for (const graph::SceneNode& node : bench.scene().nodes) {
        if (!node.layout || (!bench.selected.empty() && !bench.selected.contains(node.name)))
            continue;
        const ImVec2 corner(static_cast<float>((*node.layout)[0]),
                            static_cast<float>((*node.layout)[1]));
        all.Add(ImRect(corner, corner + ImVec2(node_width, node_height)));
    }
    if (all.IsInverted()) all = {};
    all.Expand(20);
    view_.zoom = std::clamp(
        std::min(panel_.GetWidth() / all.GetWidth(), panel_.GetHeight() / all.GetHeight()),
        least_zoom, scaled(1));
    view_.scroll = all.GetCenter() - panel_.GetSize() / (2 * view_.zoom);
}

void Canvas::navigate() {
    const ImGuiIO& io = ImGui::GetIO();
    if (is_hovered_ && io.MouseWheel != 0 && gesture_ == Gesture::none) {
        const ImVec2 under = view_.to_canvas(io.MousePos);
        view_.zoom = std::clamp(view_.zoom * std::pow(1.15F, io.MouseWheel), least_zoom,
                                scaled(greatest_zoom));
        view_.scroll += under - view_.to_canvas(io.MousePos);
    }
    if (ImGui::IsItemActive() && gesture_ == Gesture::none && !ImGui::IsItemActivated() &&
        (io.MouseDown[1] || io.MouseDown[2] || io.KeyAlt))
        view_.scroll -= io.MouseDelta / view_.zoom;
}

void Canvas::press(Workbench& bench, const Sheet::Spot& spot) {
    pressed_ = anchor_ = spot;
    const graph::SceneNode* node = find_node(bench.scene(), spot.node);
    switch (spot.part) {
        case Part::none:
            gesture_ = Gesture::box;
            return;
        case Part::bypass:
            bench.edit([&](graph::Scene& scene) { scene.node(spot.node).bypass = !node->bypass; });
            return;
        case Part::display:
            bench.edit([&](graph::Scene& scene) {
                toggle_display(scene, spot.node, adds_to_selection());
            });
            return;
        case Part::body:
            if (adds_to_selection() && bench.selected.erase(spot.node) > 0) return;
            if (!adds_to_selection() && !bench.selected.contains(spot.node)) bench.selected.clear();
            bench.selected.insert(spot.node);
            gesture_ = Gesture::move;
            return;
        default:
            break;
    }
    // An input that has wires gives up its last.
    if (spot.part == Part::input && !node->inputs.empty())
        pressed_ = {Part::wire, spot.node, node->inputs.size() - 1};
    if (pressed_.part == Part::wire) anchor_ = {Part::output, node->inputs[pressed_.input]};
    gesture_ = Gesture::wire;
}

void Canvas::finish_wire(Workbench& bench, const Sheet::Spot& spot) {
    const bool was_lifted = pressed_.part == Part::wire,
               lands = spot.part != Part::none && spot.part != Part::wire;
    if (!has_dragged(0) || (was_lifted && lands && spot.node == pressed_.node)) return;
    if (!was_lifted && !lands) {
        open_add_menu();
        menu_anchor_ = anchor_;
        return;
    }
    bench.edit([&](graph::Scene& scene) {
        if (was_lifted) disconnect(scene, pressed_.node, pressed_.input);
        if (lands && anchor_.part == Part::output) connect(scene, anchor_.node, spot.node);
        if (lands && anchor_.part == Part::input) connect(scene, spot.node, anchor_.node);
    });
}

void Canvas::release(Workbench& bench, const Sheet& sheet, const Sheet::Spot& spot) {
    const Gesture gesture = std::exchange(gesture_, Gesture::none);
    if (gesture == Gesture::wire) finish_wire(bench, spot);
    if (gesture == Gesture::box) {
        if (!adds_to_selection()) bench.selected.clear();
        bench.selected.merge(sheet.nodes_in(dragged_box()));
    }
    if (gesture != Gesture::move) return;
    if (!has_dragged(0)) {
        if (!adds_to_selection()) bench.selected = {pressed_.node};
        return;
    }
    const ImVec2 way = (ImGui::GetMousePos() - ImGui::GetIO().MouseClickedPos[0]) / view_.zoom;
    bench.edit([&](graph::Scene& scene) {
        for (graph::SceneNode& node : scene.nodes) {
            const Place from = node.layout.value_or(Place{});
            if (bench.selected.contains(node.name))
                node.layout = {std::round(from[0] + way.x), std::round(from[1] + way.y)};
        }
    });
}

void Canvas::add_chosen(Workbench& bench, const graph::NodeType& type) {
    std::string name;
    bench.edit([&](graph::Scene& scene) {
        name = add_node(scene, type.name, menu_place_);
        if (menu_anchor_.part == Part::input) connect(scene, name, menu_anchor_.node);
        if (menu_anchor_.part != Part::output || type.inputs == graph::Inputs::none) return;
        connect(scene, menu_anchor_.node, name);
        std::ranges::replace(scene.output, menu_anchor_.node, name);
    });
    if (find_node(bench.scene(), name)) bench.selected = {name};
}

void Canvas::draw(Workbench& bench) {
    view_.corner = ImGui::GetCursorScreenPos();
    panel_ = {view_.corner, view_.corner + ImMax(ImGui::GetContentRegionAvail(), {1, 1})};
    // The panels take a frame or two to find their sizes.
    if (frames_ && ImGui::GetFrameCount() > 2) {
        fit(bench);
        frames_ = false;
    }
    ImGui::InvisibleButton("canvas", panel_.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    is_hovered_ = ImGui::IsItemHovered();
    navigate();

    const ImGuiIO& io = ImGui::GetIO();
    const bool is_carrying = gesture_ == Gesture::move && has_dragged(0);
    const Sheet sheet(bench, view_, is_carrying ? io.MousePos - io.MouseClickedPos[0] : ImVec2());
    const Sheet::Spot spot = is_hovered_ ? sheet.spot_at(io.MousePos) : Sheet::Spot{};
    sheet.draw(panel_, spot, gesture_ == Gesture::wire ? pressed_ : Sheet::Spot{});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (gesture_ == Gesture::wire) {
        const ImVec2 fixed = sheet.socket(anchor_.node, anchor_.part);
        const bool leads = anchor_.part == Part::output;
        sheet.draw_wire(leads ? fixed : io.MousePos, leads ? io.MousePos : fixed, ink::accent);
    } else if (gesture_ == Gesture::box) {
        list.AddRectFilled(dragged_box().Min, dragged_box().Max, rgb(0x5fa8e8, 40));
        list.AddRect(dragged_box().Min, dragged_box().Max, ink::calm);
    }
    if (bench.scene().nodes.empty()) {
        const char* const hint = "Press Tab, or right-click, to add a node";
        list.AddText(panel_.GetCenter() - ImGui::CalcTextSize(hint) / 2, ink::faint, hint);
    }
    if (spot.part == Part::bypass) tooltip("Bypass: pass the inputs on, unchanged");
    if (spot.part == Part::display)
        tooltip("Display: make this the output. Shift adds it to the others");

    if (is_hovered_ && io.MouseClicked[0] && !io.KeyAlt)
        press(bench, spot);
    else if (gesture_ != Gesture::none && !io.MouseDown[0])
        release(bench, sheet, spot);
    if (is_hovered_ && io.MouseReleased[1] && !has_dragged(1)) {
        wants_menu_ = spot.part != Part::none && spot.part != Part::wire;
        if (!wants_menu_)
            open_add_menu();
        else if (!bench.selected.contains(spot.node))
            bench.selected = {spot.node};
    }
    if (const graph::NodeType* type = menu_.draw()) add_chosen(bench, *type);
}

}  // namespace rumple::studio
