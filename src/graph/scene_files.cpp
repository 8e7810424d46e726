#include "graph/scene_files.h"

#include <algorithm>
#include <filesystem>

#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "formats/paths.h"
#include "graph/arguments.h"
#include "graph/import/jello_world.h"
#include "graph/import/prox_scene.h"
#include "graph/import/simunet_file.h"
#include "graph/import/simunet_scene.h"
#include "graph/names.h"

namespace rumple::graph {
namespace {

namespace fs = std::filesystem;

/// A path that cannot be looked at counts as present, so that reading it gives the reason.
bool is_missing(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::exists(path, error) || error) return false;
    const auto files =
        attempt([&] { return is_numbered(path) ? find_numbered_files(path).size() : 0; });
    return !files || files.value() == 0;
}

bool is_path(const SceneNode& node, const Member& member) {
    const auto type = std::ranges::find(node_types(), node.type, &NodeType::name);
    if (type == node_types().end() || !member.value.as<std::string>()) return false;
    const auto parameter = std::ranges::find(type->parameters, member.key, &Parameter::name);
    return parameter != type->parameters.end() && parameter->kind == Kind::path;
}

std::string path_of(const Scene& scene, const Member& member) {
    return resolve_path(scene, *member.value.as<std::string>(), member.value.line > 0);
}

}  // namespace

const Example& find_example(std::string_view name) {
    const auto all = examples();
    const auto found = std::ranges::find(all, name, &Example::name);
    if (found == all.end()) fail_unknown("example", name, names_of(all));
    return *found;
}

Scene load_scene(const std::string& path_or_example) {
    const std::filesystem::path path(path_or_example);
    const bool is_bare_word = !path.has_parent_path() && !path.has_extension();
    const bool is_example = std::ranges::count(examples(), path_or_example, &Example::name) > 0;
    std::error_code ignored;
    // `run drape -o drape/####.obj` makes a folder, which must not hide the example next time.
    if ((is_bare_word && is_missing(path)) ||
        (is_example && std::filesystem::is_directory(path, ignored))) {
        const auto place = [&] { return printable(path_or_example) + " is not a file"; };
        return within(place, [&] {
            return parse_scene(find_example(path_or_example).text, path_or_example);
        });
    }
    if (extension_of(path) == ".cfg") return import_prox(path);
    if (extension_of(path) == ".w") return import_jello(path);
    if (is_mesh_file(path)) {
        fail("{}: this is a mesh, not a scene; read it with a `file` node in a scene",
             printable(path_or_example));
    }
    const std::string text = read_text(path), source = printable(path_or_example);
    if (text.find("\"connections\"") != std::string::npos) {
        if (const Value root = parse_json(text, source); is_simunet_graph(root)) {
            Scene scene = import_simunet(root, source);
            scene.imported = {path_or_example};
            return scene;
        }
    }
    Scene scene = parse_scene(text, source, path.parent_path().string());
    scene.files = {path_or_example};
    return scene;
}

std::string resolve_path(const Scene& scene, const std::string& path, bool written_in_scene) {
    const fs::path folder(scene.folder), given(path), portable = with_slashes(path);
    if (written_in_scene && portable == given) return (folder / given).string();
    for (const fs::path& name : {given, portable}) {
        if (!is_missing(folder / name)) return (folder / name).string();
        if (!written_in_scene && !is_missing(name)) return name.string();
    }
    return (folder / portable).string();
}

void move_node(const Scene& scene, SceneNode& node, const std::optional<fs::path>& folder) {
    for (Member& member : node.parameters) {
        if (!is_path(node, member)) continue;
        const fs::path path = fs::absolute(path_of(scene, member));
        member.value.data =
            (folder ? proximate(path, absolute(*folder / ".")) : path).generic_string();
    }
}

void move_scene(Scene& scene, const std::optional<fs::path>& folder) {
    for (SceneNode& node : scene.nodes) move_node(scene, node, folder);
    if (folder) scene.folder = folder->string();
}

void anchor_scene(Scene& scene) {
    move_scene(scene, std::nullopt);
    if (!scene.folder.empty() || !scene.files.empty())
        scene.folder = (fs::current_path() / scene.folder).string();
    for (std::vector<std::string>* paths : {&scene.files, &scene.imported}) {
        for (std::string& path : *paths) path = fs::absolute(path).string();
    }
}

std::vector<std::string> files_named_by(const Scene& scene) {
    std::vector<std::string> paths;
    for (const SceneNode& node : scene.nodes) {
        for (const Member& member : node.parameters) {
            if (is_path(node, member)) paths.push_back(path_of(scene, member));
        }
    }
    return paths;
}

}  // namespace rumple::graph
