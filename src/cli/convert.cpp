#include "cli/commands.h"
#include "core/error.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "graph/graph.h"
#include "graph/names.h"
#include "graph/output_guard.h"
#include "graph/scene_files.h"

namespace rumple::cli {

void convert_scene(const std::string& source, const std::string& target, const Console& console) {
    const std::string name = graph::printable(target);
    if (extension_of(target) != ".json")
        fail("-o {}: a scene is a JSON file; end the name in .json", name);
    graph::Scene scene = graph::load_scene(source);
    const graph::Graph checked(scene);
    graph::OutputGuard guard;
    guard.protect(scene);
    guard.claim(target);
    for (const std::string& warning : scene.warnings)
        console.messages << "warning: " << warning << '\n';
    graph::move_scene(scene, std::filesystem::path(target).parent_path());
    write_file(target, graph::scene_text(scene));
    console.messages << "wrote " << name << '\n';
}

}  // namespace rumple::cli
