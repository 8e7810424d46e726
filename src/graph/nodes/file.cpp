#include <algorithm>
#include <numeric>

#include "formats/samples.h"
#include "geometry/curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/file_space.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

struct Asset {
    MeshSource source;
    std::vector<std::size_t> clips;
};

/// A clip that is called "all" comes before that word's meaning. A still file has a clip 0.
std::vector<std::size_t> find_clips(const MeshSource& source, const Names& names) {
    std::vector<std::size_t> found;
    if (names == Names{"all"} && std::ranges::count(source.clips, "all", &Clip::name) == 0) {
        found.resize(source.clips.size());
        std::iota(found.begin(), found.end(), 0U);
    } else if (names != Names{"0"} || !source.clips.empty()) {
        for (const std::string& name : names) found.push_back(source.find_clip(name));
    }
    return found;
}

Asset load(const Cook& cook) {
    const Arguments& arguments = cook.arguments;
    const double fps = arguments.is_given("fps") ? arguments.number("fps") : cook.clock.fps;
    Asset asset{arguments.about("path", [&] { return read_mesh(arguments.text("path"), fps); })};
    if (arguments.is_given("cache")) {
        arguments.about("cache", [&] {
            play_point_cache(asset.source, arguments.text("cache"), fps, arguments.is_given("fps"));
        });
    }
    Mesh& mesh = asset.source.mesh;
    mesh.origins = std::make_shared<std::vector<Vec3>>(mesh.points);
    mark_curves(mesh);
    for (const std::string& warning : asset.source.warnings) {
        cook.warnings.push_back({arguments.place("path") + ": " + warning});
    }
    Names& clips = cook.offers["clip"] = {};
    for (const Clip& clip : asset.source.clips)
        clips.push_back(clip.name.empty() ? std::to_string(clips.size()) : clip.name);
    if (const auto* names = arguments.find<Names>("clip"))
        asset.clips = arguments.about("clip", [&] { return find_clips(asset.source, *names); });
    return asset;
}

/// The clip waits at its start while the pose eases into it.
Playback playback_at(const Cook& cook, const std::vector<std::size_t>& clips) {
    if (!cook.arguments.flag("play")) return {.weight = 0};
    const double ease = cook.number("ease");
    const double part = cook.time() < ease ? cook.time() / ease : 1;
    return {.clips = clips,
            .time = cook.number("offset") + cook.number("speed") * max(cook.time() - ease, 0.0),
            .loop = cook.arguments.flag("loop"),
            .weight = part * part * (3 - 2 * part)};
}

Stream cook_file(Cook& cook) {
    const Asset& asset = cook.remember([&] { return load(cook); });
    Mesh mesh = asset.source.mesh;
    if (asset.source.motion) {
        cook.moves |=
            cook.arguments.flag("play") && (!asset.source.clips.empty() || cook.number("ease") > 0);
        mesh.points = asset.source.points_at(playback_at(cook, asset.clips));
    }
    const SourceSpace space = space_of_file(cook.arguments, cook.time(), asset.source.space);
    for (Vec3& point : mesh.points) point = space.to_world(point);
    scale_curve_radii(mesh, space.unit);
    cook.arguments.about("scale", [&] { check_points(mesh.points, 0); });
    return stream_of(std::move(mesh));
}

}  // namespace

NodeType file_node() {
    return {
        .name = "file",
        .family = Family::geometry,
        .help =
            "A mesh from an OBJ, PLY, STL, glTF, GLB, USD or FBX file, or tetrahedra from a "
            "TetGen, "
            "Gmsh or VTK file. A file with animation gives moving geometry.",
        .inputs = Inputs::none,
        .parameters =
            {
                {.name = "path",
                 .kind = Kind::path,
                 .required = true,
                 .help = "The file, relative to the scene's. A run of # in its name reads a "
                         "numbered sequence."},
                {.name = "cache",
                 .kind = Kind::path,
                 .help = "A .pc2 or .mdd file with the same points, in the same units and axes. It "
                         "is then the only clip."},
                {.name = "scale",
                 .range = positive,
                 .initial = "1",
                 .keyed = true,
                 .grows = true,
                 .help = "Metres in one of the file's units: 0.01 for centimetres. A USD or FBX "
                         "file states its units, and this multiplies them."},
                {.name = "up",
                 .kind = Kind::choice,
                 .choices = {"y", "z"},
                 .initial = R"("y")",
                 .help = "The file's upward axis. z maps (x, y, z) to (x, z, -y). A USD or FBX "
                         "file that states Z is turned in that way once, whatever is given here."},
                {.name = "clip",
                 .kind = Kind::name_or_index,
                 .help = "The animation to play, by name or index; a list of them, which play "
                         "together; "
                         "or \"all\". By default the first, and with it each later one that moves "
                         "only what no earlier one does."},
                {.name = "offset",
                 .unit = "s",
                 .initial = "0",
                 .help = "The clip's time is offset + speed * t."},
                {.name = "speed",
                 .range = {-1000, 1000},
                 .initial = "1",
                 .help = "Seconds of the clip in each of the shot. Below 0, it plays backward."},
                flag_parameter("loop", false, "Repeats the clip. Otherwise its last pose is held."),
                flag_parameter("play", true, "If false, the mesh stays in its bind pose."),
                {.name = "ease",
                 .unit = "s",
                 .range = not_negative,
                 .initial = "0",
                 .help = "The time taken to move from the bind pose into the clip, which then "
                         "starts. A garment modelled on the bind pose needs it."},
                {.name = "fps",
                 .unit = "1/s",
                 .range = {0.01, 1e6},
                 .help = "Frames a second in a numbered sequence or a point cache. By default, the "
                         "scene's frame rate, or an .mdd's own times."},
            },
        .cook = cook_file,
    };
}

}  // namespace rumple::graph
