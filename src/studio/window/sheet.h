// The nodes and wires of a scene as shapes: where each lies on the screen, and how it is drawn.
#pragma once

#include <imgui_internal.h>

#include <unordered_map>

#include "studio/editing/workbench.h"

namespace rumple::studio {

struct CanvasView {
    ImVec2 corner;   ///< On the screen, of the panel.
    ImVec2 scroll;   ///< The place on the canvas that is there.
    float zoom = 1;  ///< Pixels for each of the canvas's units.

    [[nodiscard]] ImVec2 to_screen(ImVec2 place) const { return corner + (place - scroll) * zoom; }
    [[nodiscard]] ImVec2 to_canvas(ImVec2 pixel) const { return scroll + (pixel - corner) / zoom; }
};

class Sheet {
public:
    enum class Part : std::uint8_t { none, body, input, output, bypass, display, wire };
    struct Spot {
        Part part = Part::none;
        std::string node;       ///< Of a wire, the one that it leads to.
        std::size_t input = 0;  ///< Of a wire.
    };

    /// The selected nodes are displaced by `carried`, in pixels.
    Sheet(const Workbench& bench, const CanvasView& view, ImVec2 carried);

    [[nodiscard]] Spot spot_at(ImVec2 pixel) const;
    [[nodiscard]] Names nodes_in(const ImRect& pixels) const;
    [[nodiscard]] ImVec2 socket(std::string_view node, Part which) const;

    /// All but the wire that is `lifted`.
    void draw(const ImRect& panel, const Spot& hovered, const Spot& lifted) const;
    void draw_wire(ImVec2 from, ImVec2 to, ImU32 color) const;

private:
    struct Box {
        const graph::SceneNode* node;
        const graph::NodeType* type;
        ImRect rect;
    };

    [[nodiscard]] const Box* find(std::string_view name) const;
    [[nodiscard]] ImRect flag(const Box& box, Part which) const;
    void draw_node(const Box& box, const Spot& hovered) const;
    void draw_labels(const Box& box, const std::string* fault) const;

    const Workbench& bench_;
    ScenePointer scene_;
    CanvasView view_;
    std::vector<Box> boxes_;
    std::unordered_map<std::string_view, std::size_t> index_;
};

}  // namespace rumple::studio
