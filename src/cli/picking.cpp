#include "cli/picking.h"

#include <algorithm>
#include <set>

#include "geometry/curves.h"
#include "graph/arguments.h"
#include "graph/file_space.h"
#include "graph/names.h"
#include "graph/parts.h"

namespace rumple::cli {
namespace {

/// NAME, of NAME.k.
std::string_view unnumbered(std::string_view name) {
    const std::size_t dot = name.find_last_not_of("0123456789");
    return dot != std::string_view::npos && dot + 1 < name.size() && name[dot] == '.'
               ? name.substr(0, dot)
               : name;
}

}  // namespace

graph::Frame with_only(graph::Frame frame, std::span<const std::string> names) {
    const auto is_called = [](const graph::Object& surface, const std::string& name) {
        return surface.name == name || unnumbered(surface.name) == name;
    };
    for (const std::string& name : names) {
        if (std::ranges::any_of(frame.surfaces,
                                [&](const auto& surface) { return is_called(surface, name); }))
            continue;
        graph::within([] { return std::string("--only"); },
                      [&] { graph::fail_unknown("body", name, graph::names_of(frame.surfaces)); });
    }
    std::erase_if(frame.surfaces, [&](const graph::Object& surface) {
        return !names.empty() && std::ranges::none_of(names, [&](const auto& name) {
            return is_called(surface, name);
        });
    });
    return frame;
}

SourceSpace source_space_of(const graph::Frame& frame, const graph::Scene& scene) {
    std::map<std::string_view, const graph::SceneNode*> unseen;
    for (const graph::SceneNode& node : scene.nodes) unseen[node.name] = &node;
    std::vector<std::string_view> due;
    due.reserve(frame.surfaces.size());
    for (const graph::Object& surface : frame.surfaces)
        due.push_back(unseen.contains(surface.name) ? surface.name : unnumbered(surface.name));
    std::optional<SourceSpace> space;
    std::string_view its_node;
    while (!due.empty()) {
        const auto entry = unseen.extract(due.back());
        due.pop_back();
        if (!entry) continue;
        const graph::SceneNode& node = *entry.mapped();
        due.insert(due.end(), node.inputs.begin(), node.inputs.end());
        if (node.type != "file" || node.bypass) continue;
        const graph::Arguments arguments(scene, node);
        const SourceSpace own =
            graph::space_of_file(arguments, 0, space_of_mesh(arguments.text("path")));
        if (space && own != *space)
            fail(
                "--source-space: the files of {} and {} differ in scale or in their upward axis; "
                "pick the bodies of one with --only",
                graph::quote(its_node), graph::quote(node.name));
        space = own;
        its_node = node.name;
    }
    if (!space)
        fail(
            "--source-space: none of the bodies that are written comes from a `file` node; leave "
            "this option out");
    return *space;
}

graph::Frame in_space(graph::Frame frame, const SourceSpace& space) {
    const double scale = 1 / space.unit;
    const Affine map{{Vec3{scale, 0, 0}, space.z_up ? Vec3{0, 0, scale} : Vec3{0, scale, 0},
                      space.z_up ? Vec3{0, -scale, 0} : Vec3{0, 0, scale}},
                     {}};
    for (graph::Object& surface : frame.surfaces) {
        for (graph::Part& part : surface.parts) part.placing = map * part.placing;
        const auto has_curves = [](const graph::Part& part) {
            return !part.mesh->faces->curves.empty();
        };
        if (scale != 1 && std::ranges::any_of(surface.parts, has_curves))
            graph::edit_shared_meshes({&surface, 1},
                                      [&](Mesh& mesh) { scale_curve_radii(mesh, scale); });
    }
    return frame;
}

}  // namespace rumple::cli
