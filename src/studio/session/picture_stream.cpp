#include "studio/session/picture_stream.h"

#include "geometry/colors.h"
#include "graph/parts.h"
#include "studio/editing/cameras.h"
#include "studio/editing/stand_in.h"
#include "studio/session/commands.h"

namespace rumple::studio {
namespace {

/// More would only blacken the mesh.
constexpr std::size_t most_dots = 20'000;
/// What is picked from has this colour, against which the marks and the backdrop both stand out.
constexpr render::Color calico{0.95, 0.9, 0.78};

std::vector<Vec3> thinned(const std::vector<Vec3>& points, std::size_t most) {
    std::vector<Vec3> kept;
    for (std::size_t k = 0; k < points.size(); k += 1 + points.size() / most)
        kept.push_back(points[k]);
    return kept;
}

Json bounds_json(const Bounds& bounds) {
    return bounds.empty() ? Json() : std::array{bounds.low, bounds.high};
}

Json lines_json(const std::vector<render::Line>& lines, PacketBody& body) {
    std::vector<Vec3> ends, colors;
    for (const auto& [from, to, color] : lines) {
        ends.insert(ends.end(), {from, to});
        colors.insert(colors.end(), 2,
                      convert_color({color.red, color.green, color.blue}, ColorSpace::srgb,
                                    ColorSpace::linear));
    }
    return object({{"ends", body.add_vectors(ends)}, {"colors", body.add_vectors(colors)}});
}

/// What is drawn over the picture, and is no part of one that is saved.
Json marks_json(const Desk& desk, const graph::Frame& frame, const Marks& marks,
                const PickMarks& picked, PacketBody& body) {
    const bool z_up = desk.bench.scene().z_up;
    std::vector<Vec3> pins = thinned(picked.picked, Marks::most), contacts, normals, threads;
    for (std::size_t k = 0; desk.view.pins && k < marks.pins.size(); ++k)
        pins.push_back(to_view(marks.pins[k], z_up));
    for (std::size_t k = 0; desk.view.contacts && k < marks.contacts.size(); ++k) {
        contacts.push_back(to_view(marks.contacts[k].place, z_up));
        normals.push_back(to_view(marks.contacts[k].direction, z_up));
    }
    for (const auto& [from, to] : picked.threads) threads.insert(threads.end(), {from, to});
    std::vector<graph::Object> selected = frame.surfaces;
    std::erase_if(selected, [&](const graph::Object& surface) {
        return desk.picker ||
               !desk.bench.selected.contains(node_of_surface(desk.bench.scene(), surface.name));
    });
    const bool has_dots = desk.picker && desk.picker->kind() == Picked::points;
    return object({{"pins", body.add_vectors(pins)},
                   {"dots", body.add_vectors(has_dots ? thinned(picked.points, most_dots)
                                                      : std::vector<Vec3>())},
                   {"offered", body.add_vectors(picked.offered)},
                   {"contacts", body.add_vectors(contacts)},
                   {"contactNormals", body.add_vectors(normals)},
                   {"threads", body.add_vectors(threads)},
                   {"selection", bounds_json(bounds_of(graph::surface_parts(selected)))}});
}

}  // namespace

Json camera_json(const render::Camera& camera) {
    return object({{"eye", camera.eye},
                   {"target", camera.target},
                   {"up", camera.up},
                   {"fov", camera.field_of_view}});
}

Json PictureStream::write(const Desk& desk, PacketBody& body) {
    const Workbench& bench = desk.bench;
    if (is_awaited_ || (!bench.shown() && bench.state().is_busy)) return {};
    const Subject subject{bench.shown(),
                          desk.view,
                          bench.selected,
                          desk.picker ? bench.document().scene() : nullptr,
                          desk.picker ? desk.picker->offer() : graph::Value{},
                          desk.openings,
                          bench.scene().z_up,
                          desk.picker && desk.picker->is_half_sewn(),
                          desk.recording.has_value()};
    const Subject before = std::exchange(sent_, subject);
    const bool is_detail = std::exchange(wants_detail_, false) && subject == before;
    if (subject == before && !is_detail) return {};
    is_awaited_ = true;

    const Cooked nothing, &cooked = subject.cooked ? *subject.cooked : nothing;
    const graph::Frame frame = frame_in_view(cooked.frame, subject.z_up);
    const std::vector<graph::Part> parts = graph::surface_parts(frame.surfaces);
    render::Scene scene =
        view_of(cooked, subject.cooked ? bench.first() : nothing, subject.z_up, desk.view);
    const PickMarks picked = desk.picker ? desk.picker->marks(bench) : PickMarks();
    for (render::Drawable& drawable : scene.drawables) {
        if (desk.picker) drawable.color = calico;
    }
    if (!picked.paint.empty()) color_points(scene, parts, picked.paint);

    bool is_rough = false;
    if (is_drawn_slowly && !is_detail && !desk.recording && picked.paint.empty()) {
        render::Scene rough = with_stand_ins(scene);
        is_rough = !std::ranges::equal(rough.drawables, scene.drawables, {},
                                       &render::Drawable::surface, &render::Drawable::surface);
        scene = std::move(rough);
    }
    constexpr auto shadings = std::to_array<Word>({"lit", "position", "normal", "strain"});
    return object(
        {{"opening", desk.openings},
         {"isRough", is_rough},
         {"isDetail", is_detail},
         {"isRecorded", desk.recording && subject.cooked &&
                            (subject.cooked != before.cooked || !before.is_recording)},
         {"shading", word_for(scene.shading, shadings)},
         {"camera", frame.view ? camera_json(*own_camera(bench, desk.view.aspect)) : Json()},
         {"floor", scene.floor},
         {"bounds", bounds_json(bounds_of(parts))},
         {"surfaces", (is_rough ? rough_ : full_).write(scene, body)},
         {"lines", lines_json(scene.lines, body)},
         {"marks", marks_json(desk, frame, cooked.marks, picked, body)}});
}

}  // namespace rumple::studio
