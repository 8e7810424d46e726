#include "studio/editing/dressing.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/cancel.h"
#include "formats/mesh_source.h"
#include "studio/editing/layout.h"

namespace rumple::studio {
namespace {

constexpr double dressing_fps = 30;
constexpr double dressing_ease = 0.5, shortest_shot = 2, longest_shot = 20;  // s.

/// As a file node would give it, in its bind pose.
Bounds bounds_of_source(const MeshSource& source) {
    Bounds bounds;
    for (const Vec3& point : source.mesh.points) bounds.grow(source.space.to_world(point));
    return bounds;
}

/// People and their clothes measure between 0.3 and 3 m, which tells centimetres and millimetres.
double guessed_scale(const MeshSource& source) {
    const Vec3 size = bounds_of_source(source).size();
    const double largest = std::max({size.x, size.y, size.z});
    return largest > 300 ? 0.001 : largest > 10 ? 0.01 : 1;
}

graph::SceneNode file_node_for(const char* name, const std::filesystem::path& path,
                               const MeshSource& source) {
    graph::SceneNode node{.name = name, .type = "file"};
    node.set("path", {absolute(path).generic_string()});
    if (const double scale = guessed_scale(source); scale != 1) node.set("scale", {scale});
    return node;
}

}  // namespace

graph::Scene dressed_character(const std::filesystem::path& character,
                               const std::filesystem::path& garment,
                               const OnProgress& on_progress) {
    on_progress("Reading " + character.filename().string(), 0, 2);
    const MeshSource person = read_mesh(character);
    on_progress("Reading " + garment.filename().string(), 1, 2);
    const MeshSource clothes = read_mesh(garment);
    check_cancelled();
    graph::Scene scene{
        .source = character.stem().string() + "-dressed",
        .fps = dressing_fps,
        .nodes = {file_node_for("character", character, person),
                  {"body", "collider", {"character"}},
                  file_node_for("model", garment, clothes),
                  {"garment", "cloth", {"model"}, {{"fabric", {std::string("cotton")}}}},
                  {"sim", "simulate", {"garment", "body"}}},
        .output = {"sim"}};
    // People are far taller than they are deep. The garment lies as its wearer does.
    const Bounds body = bounds_of_source(person);
    const int up = body.size().z > 2 * body.size().y ? 2 : 1;
    for (const char* file : {"character", "model"}) {
        if (up == 2) scene.node(file).set("up", {std::string("z")});
    }
    // What ends below the chest has no shoulders to hang from, so its waist is pinned.
    const double top = component(bounds_of_source(clothes).high, up) * guessed_scale(clothes),
                 chest = component(lerp(body.low, body.high, 0.72), up) * guessed_scale(person);
    if (top < chest) {
        const char* place = up == 2 || clothes.space.z_up ? "[0.5, 0.5, 1]" : "[0.5, 1, 0.5]";
        scene.node("garment").set("pin",
                                  graph::parse_json(fmt::format(R"({{"borders": [{}]}})", place)));
        scene.node("garment").set("pin_to", {std::string("body")});
    }
    place_new_nodes(scene);
    double seconds = shortest_shot;
    for (const Clip& clip : person.clips) {
        if (clip.plays_by_default) seconds = max(seconds, dressing_ease + clip.duration);
    }
    if (!person.clips.empty()) scene.nodes[0].set("ease", {dressing_ease});
    scene.frames = static_cast<int>(std::ceil(min(seconds, longest_shot) * dressing_fps));
    scene.notes.push_back(
        {"Space plays the shot, and Ctrl+E exports it.\n"
         "If the garment is out of place, select it: G moves it, T turns it and S scales it.\n"
         "If it slides off, select it and press I to pin it, and set its pin_to to the body.\nThe "
         "character's clip chooses its motion.",
         {0, 2.4 * row_pitch},
         {3.6 * node_width, 2 * node_height}});
    return scene;
}

}  // namespace rumple::studio
