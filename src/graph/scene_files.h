// Where scenes, and the files that they name, are found. Paths are UTF-8.
#pragma once

#include <filesystem>

#include <span>

#include "graph/scene.h"

namespace rumple::graph {

struct Example {
    std::string_view name, text;
};

/// The files of examples/, which the build puts into the program.
std::span<const Example> examples();

/// Fails with the nearest name if there is none.
const Example& find_example(std::string_view name);

/// Reads a scene file, or else the bundled example of that name.
Scene load_scene(const std::string& path_or_example);

/// A path starts at the scene's folder. One that was not `written_in_scene`, but typed on the
/// command line, may start at the working folder instead. A backslash parts folders, as on
/// Windows, unless a file has it in its name.
std::string resolve_path(const Scene& scene, const std::string& path, bool written_in_scene);

/// The meshes that the nodes name, resolved, whether or not the nodes are in use.
std::vector<std::string> files_named_by(const Scene& scene);

/// Makes its paths relative to another folder, so that it can be saved there. With none, they
/// become absolute.
void move_scene(Scene& scene, const std::optional<std::filesystem::path>& folder);
void move_node(const Scene& scene, SceneNode& node,
               const std::optional<std::filesystem::path>& folder);

/// Makes all that it knows of files absolute, so that the working folder may change.
void anchor_scene(Scene& scene);

}  // namespace rumple::graph
