#include "read_anything.h"

#include "formats/fbx/outline.h"
#include "formats/input_file.h"
#include "formats/samples.h"
#include "formats/shot/point_cache.h"
#include "geometry/survey.h"
#include "graph/cache/entry.h"
#include "graph/formula.h"
#include "graph/scene_files.h"
#include "graph/simulation/frame_record.h"
#include "graph/wiring.h"
#ifdef RUMPLE_STUDIO
#include "studio/session/packet.h"
#endif

namespace rumple::testing {
namespace {

void read_as_mesh(const std::filesystem::path& path) {
    static_cast<void>(files_of_mesh(path));
    const MeshSource source = read_mesh(path);
    for (std::size_t clip = 0; clip < source.clips.size(); ++clip)
        static_cast<void>(
            source.points_at({.clips = {clip}, .time = 0.7, .loop = true, .weight = 0.5}));
    if (source.mesh.faces->triangles.size() < 500) survey_mesh(source.mesh);
}

/// What is accepted must also be accepted once it has been saved.
void read_as_scene(const std::filesystem::path& path) {
    const graph::Scene scene = graph::load_scene(path.string());
    graph::wire(scene);
    const auto again =
        attempt([&] { graph::wire(graph::parse_scene(graph::scene_text(scene), "saved")); });
    if (!again && !scene.nodes.empty()) throw std::logic_error(again.error().message);
}

}  // namespace

void read_anything(const std::filesystem::path& path) {
    // The rest of an FBX file is Assimp's to parse, in a program of its own.
    if (path.extension() == ".fbx") return static_cast<void>(fbx::read_outline(path));
    if (is_mesh_file(path)) return read_as_mesh(path);
    if (is_point_cache(path)) {
        MeshSource source{.mesh = {.points = std::vector<Vec3>(1)}};
        play_point_cache(source, path, 24);
        static_cast<void>(source.points_at({.time = 0.7, .loop = true, .weight = 0.5}));
    } else if (path.extension() == ".frame") {
        graph::unpack_entry(read_bytes(path), "");
    } else if (path.extension() == ".record") {
        const std::string bytes = read_bytes(path);
        Archive(bytes).pass(graph::FrameRecord());
    } else if (path.extension() == ".formula") {
        static_cast<void>(graph::Formula(read_bytes(path)).at(0.7));
    } else if (path.extension() == ".packet") {
#ifdef RUMPLE_STUDIO
        studio::unpack(read_bytes(path));
#endif
    } else {
        read_as_scene(path);
    }
}

}  // namespace rumple::testing
