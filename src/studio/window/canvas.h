// The node canvas: what the mouse does there.
#pragma once

#include "studio/window/add_menu.h"
#include "studio/window/sheet.h"

namespace rumple::studio {

class Canvas {
public:
    /// It fills what is left of the present ImGui window.
    void draw(Workbench& bench);

    /// These act at the pointer if it is over the canvas, and otherwise in the middle.
    void open_add_menu();
    void paste(Workbench& bench, const std::string& text);

    /// Brings the selection into view, or with none, everything.
    void frame() { frames_ = true; }
    [[nodiscard]] bool is_hovered() const { return is_hovered_; }
    /// Whether a right click on a node has just asked for its menu.
    bool take_menu_request() { return std::exchange(wants_menu_, false); }

private:
    enum class Gesture : std::uint8_t { none, move, box, wire };

    [[nodiscard]] Place target() const;
    void fit(const Workbench& bench);
    void navigate();
    void press(Workbench& bench, const Sheet::Spot& spot);
    void release(Workbench& bench, const Sheet& sheet, const Sheet::Spot& spot);
    void finish_wire(Workbench& bench, const Sheet::Spot& spot);
    void add_chosen(Workbench& bench, const graph::NodeType& type);

    CanvasView view_;
    ImRect panel_;
    bool frames_ = true, is_hovered_ = false, wants_menu_ = false;
    Gesture gesture_ = Gesture::none;
    Sheet::Spot pressed_;  ///< The node, or the wire that is lifted.
    Sheet::Spot anchor_;   ///< The socket at the fixed end of a wire that is being drawn.
    AddMenu menu_;
    Place menu_place_{};
    Sheet::Spot menu_anchor_;  ///< What the new node is to be wired to.
};

}  // namespace rumple::studio
