#include "studio/window/viewport.h"

#include <algorithm>
#include <bit>

#include "gpu/device.h"
#include "graph/parts.h"
#include "studio/editing/stand_in.h"

namespace rumple::studio {
namespace {

/// s. Software Vulkan draws quickly, at half size and with no shadows, until the view has been
/// still for this long.
constexpr double settling_time = 0.4;

}  // namespace

void Viewport::begin(const Workbench& bench) {
    options = {.grid =
                   std::ranges::count(bench.scene().nodes, "camera", &graph::SceneNode::type) == 0};
    if (bench.heritage() == Heritage::jello)
        options = {.style = Style::wireframe,
                   .translucent = true,
                   .grid = false,
                   .springs = {true},
                   .springs_only_in_wireframe = true};
    camera = render::framing_camera({{-1, 0, -1}, {1, 1, 1}}, size_.aspect());
    awaits_camera_ = true;
    picking_.reset();
}

Vec2 Viewport::pointer() const {
    return {ImGui::GetMousePos().x - corner_.x, ImGui::GetMousePos().y - corner_.y};
}

std::optional<ImVec2> Viewport::screen_of(const Vec3& point) const {
    const std::optional<Vec2> pixel = lens().pixel_of(point);
    if (!pixel) return {};
    return corner_ + ImVec2(static_cast<float>(pixel->x), static_cast<float>(pixel->y));
}

void Viewport::frame(const Workbench& bench) {
    if (!bench.shown()) return;
    std::vector<graph::Object> surfaces =
        frame_in_view(bench.shown()->frame, bench.scene().z_up).surfaces;
    const auto is_other = [&](const graph::Object& surface) {
        return !bench.selected.contains(node_of_surface(bench.scene(), surface.name));
    };
    if (!std::ranges::all_of(surfaces, is_other)) std::erase_if(surfaces, is_other);
    frame_bounds(camera, bounds_of(graph::surface_parts(surfaces)), size_.aspect());
}

void Viewport::reset_camera(const Workbench& bench) {
    if (!bench.shown()) return;
    const graph::Frame shown = frame_in_view(bench.shown()->frame, bench.scene().z_up);
    Bounds bounds = bounds_of(graph::surface_parts(shown.surfaces));
    if (const auto& view = shown.view) {
        camera = {view->eye, view->target, view->up, view->field_of_view};
        // A scene's camera is set for a wide picture.
        if (bench.heritage() != Heritage::jello && !bench.scene().z_up)
            set_distance(camera, distance_of(camera) * max(1.0, 1.4 / size_.aspect()));
    } else if (!bounds.empty()) {
        // With room for things to fall: to the ground, or else by half their size.
        double low = bounds.low.y - length(bounds.size()) / 2;
        if (!shown.grounds.empty())
            low = max(shown.grounds[0].position.y, low - length(bounds.size()));
        const bool may_fall =
            std::ranges::count(bench.scene().nodes, "simulate", &graph::SceneNode::type) > 0 ||
            bench.scene().nodes.size() == 1;
        const bool has_pool =
            std::ranges::any_of(graph::surface_parts(shown.surfaces), graph::water_depths);
        if (may_fall && !has_pool) bounds.grow({bounds.center().x, low, bounds.center().z});
        camera = render::framing_camera(bounds, size_.aspect());
        set_distance(camera, 1.2 * distance_of(camera));
    }
    awaits_camera_ = bounds.empty() && !shown.view;
}

void Viewport::refresh_picture(Workbench& bench) {
    const ImVec2 pixels = extent_ * ImGui::GetIO().DisplayFramebufferScale;
    const render::ImageSize size{std::clamp(static_cast<int>(pixels.x), 2, render::max_image_side),
                                 std::clamp(static_cast<int>(pixels.y), 2, render::max_image_side)};
    bool changed = std::exchange(size_, size) != size;
    if (awaits_camera_ && ImGui::GetFrameCount() > 2) reset_camera(bench);
    const bool z_up = bench.scene().z_up;
    if (bench.shown() != drawn_ || options != drawn_options_ || z_up != drawn_z_up_) {
        std::tie(drawn_, drawn_options_, drawn_z_up_) = std::tie(bench.shown(), options, z_up);
        scene_ = drawn_ ? view_of(*drawn_, bench.state().first ? *bench.state().first : *drawn_,
                                  z_up, options)
                        : render::Scene{};
        lines_without_grid_ = scene_.lines.size();
        changed = true;
    }
    changed |= std::exchange(scene_.camera, camera) != camera;
    if (changed) changed_at_ = ImGui::GetTime();
    const bool is_quiet = ImGui::GetTime() - changed_at_ > settling_time && !bench.is_playing() &&
                          !ImGui::IsAnyMouseDown() && !ImGui::GetIO().WantTextInput;
    if (!changed && !(is_rough_ && is_quiet)) return;

    scene_.lines.resize(lines_without_grid_);
    if (options.grid && !scene_.floor) add_grid(scene_);
    if (!renderer_) renderer_.emplace(render::ImageSize{1920, 1080});
    is_rough_ = changed && gpu::Device::shared()->is_software();
    scene_.shadows = options.shadows && !is_rough_;
    picture_ = nullptr;
    bench.try_to([&] {
        picture_ = is_rough_
                       ? renderer_->draw(with_stand_ins(scene_), {size.width / 2, size.height / 2})
                       : renderer_->draw(scene_, size);
    });
}

render::Image Viewport::take_picture() {
    scene_.shadows = options.shadows;
    picture_ = nullptr;
    render::Image image = renderer_.value().render(scene_, size_);
    picture_ = renderer_->picture();
    is_rough_ = false;
    return image;
}

void Viewport::draw(Workbench& bench, ImVec2 size) {
    corner_ = ImGui::GetCursorScreenPos();
    extent_ = {std::max(size.x, 2.0F), std::max(size.y, 2.0F)};
    ImGui::InvisibleButton("view", extent_,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    if (picking_ && !find_node(bench.scene(), picking_->node)) end_picking(bench);
    take_mouse(bench);
    refresh_picture(bench);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (picture_) list.AddImage(std::bit_cast<ImTextureID>(picture_), corner_, corner_ + extent_);
    list.PushClipRect(corner_, corner_ + extent_, true);
    draw_marks(bench);
    draw_captions(bench);
    list.PopClipRect();
}

void Viewport::begin_picking(Workbench& bench, const FieldRequest& request) {
    const graph::SceneNode* node = find_node(bench.scene(), request.node);
    if (!node || selected_from(bench.scene(), *node).empty())
        return bench.say("There are no points to pick; give it an input or a body first", true);
    picking_ = request;
    bench.show_input_of(request.node);
}

void Viewport::end_picking(Workbench& bench) {
    if (std::exchange(picking_, {})) bench.show_input_of({});
}

}  // namespace rumple::studio
