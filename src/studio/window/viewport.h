// The picture of the frame, and what the mouse does in it.
#pragma once

#include <imgui.h>

#include "render/renderer.h"
#include "studio/editing/picking.h"
#include "studio/editing/view.h"
#include "studio/window/fields.h"

namespace rumple::studio {

class Viewport {
public:
    ViewOptions options;
    render::Camera camera;
    std::string alert;  ///< If not empty, it stands over the picture, which gets a red frame.

    /// For a scene that has just been opened. The camera is set once it has something to look at.
    void begin(const Workbench& bench);

    /// It fills the given size, in ImGui's units.
    void draw(Workbench& bench, ImVec2 size);

    /// The selected nodes' surfaces; or if they have none, all.
    void frame(const Workbench& bench);
    /// Through the scene's own camera, or as `run` would choose.
    void reset_camera(const Workbench& bench);

    /// Until `end_picking`, the node's input is shown, and clicks edit that selection.
    void begin_picking(Workbench& bench, const FieldRequest& request);
    void end_picking(Workbench& bench);
    [[nodiscard]] bool is_picking() const { return picking_.has_value(); }

    /// In full quality.
    render::Image take_picture();
    [[nodiscard]] render::ImageSize picture_size() const { return size_; }

    /// While it is, letters move the camera.
    [[nodiscard]] bool is_flying() const { return gesture_ == Gesture::look; }
    /// Whether the picture is a quick one, which a better one is to follow.
    [[nodiscard]] bool is_rough() const { return is_rough_; }

private:
    enum class Gesture : std::uint8_t { none, orbit, pan, look, hold, fling, box };

    [[nodiscard]] Lens lens() const { return {camera, {extent_.x, extent_.y}}; }
    [[nodiscard]] Vec2 pointer() const;
    [[nodiscard]] std::optional<ImVec2> screen_of(const Vec3& point) const;
    void refresh_picture(Workbench& bench);

    // viewport_mouse.cpp
    void take_mouse(Workbench& bench);
    void press(Workbench& bench);
    void drag(Workbench& bench);
    void release(Workbench& bench);
    void fly();
    void pick_points(Workbench& bench);
    [[nodiscard]] std::optional<Hit> hit_under_pointer(const Workbench& bench) const;
    /// Of the node's input, in the view's axes, and those of them that are selected.
    [[nodiscard]] std::pair<std::vector<Vec3>, std::vector<std::uint32_t>> points_to_pick(
        const Workbench& bench) const;

    // viewport_overlays.cpp
    void draw_marks(const Workbench& bench) const;
    void draw_captions(const Workbench& bench) const;

    ImVec2 corner_, extent_{1, 1};
    render::ImageSize size_;  ///< In the screen's pixels.
    std::optional<render::Renderer> renderer_;
    render::Scene scene_;
    WGPUTextureViewImpl* picture_ = nullptr;
    // What the picture is of.
    CookedPointer drawn_;
    ViewOptions drawn_options_;
    std::size_t lines_without_grid_ = 0;
    bool drawn_z_up_ = false, is_rough_ = false, awaits_camera_ = true;
    double changed_at_ = 0;  ///< s.
    double scene_size_ = 1;  ///< m.

    Gesture gesture_ = Gesture::none;
    ImGuiMouseButton button_ = 0;
    Hit held_;
    Vec3 hand_;  ///< m: where the pointer is, on the plane through `held_`.
    bool hand_is_level_ = false;
    std::optional<FieldRequest> picking_;
};

}  // namespace rumple::studio
