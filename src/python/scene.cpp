// Scenes: reading, editing, saving, and running one to files.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <sstream>

#include "cli/commands.h"
#include "formats/leftover.h"
#include "formats/mesh_source.h"
#include "formats/output_file.h"
#include "graph/arguments.h"
#include "graph/names.h"
#include "graph/output_guard.h"
#include "graph/reference.h"
#include "graph/scene_files.h"
#include "python/bindings.h"

namespace rumple::python {
namespace {

using graph::Scene;

// A refused edit leaves the scene as it was. A path is made absolute when it is given, as a script
// may change its working folder at any time.

Scene anchored(Scene scene) {
    graph::anchor_scene(scene);
    return scene;
}

void add_node(Scene& scene, const std::string& name, const std::string& json) {
    if (name.empty() || std::ranges::count(scene.nodes, name, &graph::SceneNode::name) > 0)
        fail("{}: a node needs a name that no other has, and not {}", scene.source,
             graph::quote(name));
    graph::SceneNode node{.name = name};
    graph::Value given = graph::parse_json(json);
    for (auto& [key, value] : std::get<graph::Value::Members>(given.data))
        graph::within([&] { return graph::printable(name) + "." + key; },
                      [&] { node.set(key, std::move(value)); });
    static_cast<void>(graph::Arguments(scene, node));
    graph::move_node(scene, node, std::nullopt);
    scene.nodes.push_back(std::move(node));
}

void assign(Scene& scene, const std::string& target, const std::string& json) {
    Scene edited = scene;
    graph::within([&] { return graph::printable(target); },
                  [&] { edited.assign(target + "=" + json); });
    for (const graph::SceneNode& node : edited.nodes) {
        if (target.starts_with(node.name + ".")) static_cast<void>(graph::Arguments(edited, node));
    }
    scene = anchored(std::move(edited));
}

void remove_node(Scene& scene, const std::string& name) {
    scene.nodes.erase(scene.nodes.begin() + (&scene.node(name) - scene.nodes.data()));
    for (graph::SceneNode& node : scene.nodes) std::erase(node.inputs, name);
    std::erase(scene.output, name);
}

std::string text_for(Scene scene, const std::optional<std::string>& folder) {
    graph::move_scene(scene, folder);
    return graph::scene_text(scene);
}

void save(Scene& scene, const std::string& name) {
    const std::filesystem::path path(name);
    graph::OutputGuard guard;
    guard.protect_inputs(scene);
    guard.claim(path);
    write_file(path, text_for(scene, path.parent_path().string()));
    if (const std::string own = absolute(path).string(); std::ranges::count(scene.files, own) == 0)
        scene.files.push_back(own);
}

std::vector<std::string> files_of(const std::string& mesh) {
    const std::vector<std::filesystem::path> paths = files_of_mesh(mesh);
    std::vector<std::string> names(paths.size());
    std::ranges::transform(paths, names.begin(), [](const auto& path) { return path.string(); });
    return names;
}

/// Returns all that the command line would say.
nb::str run(Scene scene, const cli::RunOptions& options) {
    std::ostringstream said;
    std::atomic<bool> is_stopping = false;
    run_interruptibly(
        [&] { cli::run_scene(std::move(scene), options, {said, said, false, &is_stopping}); },
        [&] { is_stopping = true; });
    return text_of(said.str());
}

}  // namespace

void bind_scene(nb::module_& module) {
    nb::class_<graph::Device>(module, "Device")
        .def("__init__", [](graph::Device* device, const std::string& text) {
            new (device) graph::Device(graph::parse_device(text));
        });

    using cli::RunOptions;
    nb::class_<RunOptions>(module, "RunOptions")
        .def(nb::init())
        .def_rw("outputs", &RunOptions::outputs)
        .def_rw("only", &RunOptions::only)
        .def_rw("cache", &RunOptions::cache)
        .def_rw("source_space", &RunOptions::source_space)
        .def_rw("report", &RunOptions::report, nb::arg().none())
        .def_rw("size", &RunOptions::size, nb::arg().none())
        .def_rw("device", &RunOptions::device)
        .def_rw("threads", &RunOptions::threads);

    nb::class_<Scene>(module, "Scene")
        .def("__init__", [](Scene* scene) { new (scene) Scene{.source = "scene"}; })
        .def_static(
            "load", [](const std::string& source) { return anchored(graph::load_scene(source)); },
            nb::call_guard<nb::gil_scoped_release>())
        .def_static(
            "parse",
            [](const std::string& text, const std::string& source, const std::string& folder) {
                return anchored(graph::parse_scene(text, source, folder));
            })
        .def("copy", [](const Scene& scene) { return scene; })
        .def_prop_ro("source", [](const Scene& scene) { return text_of(scene.source); })
        .def_rw("files", &Scene::files)
        .def_rw("imported", &Scene::imported)
        .def_ro("fps", &Scene::fps)
        .def_ro("frames", &Scene::frames)
        .def("names",
             [](const Scene& scene) {
                 nb::list names;
                 for (const graph::SceneNode& node : scene.nodes) names.append(text_of(node.name));
                 return names;
             })
        .def("add", &add_node)
        .def("assign", &assign)
        .def("remove", &remove_node)
        .def("check", [](const Scene& scene) { static_cast<void>(graph::Graph(scene)); })
        .def("text", &text_for, nb::arg("folder").none())
        .def("save", &save)
        .def("run", &run);

    using graph::OutputGuard;
    nb::class_<OutputGuard>(module, "OutputGuard")
        .def(nb::init())
        .def("protect", &OutputGuard::protect)
        .def("claim", [](OutputGuard& guard, const std::string& path, int last_frame) {
            guard.claim(path, last_frame);
        });

    module.def("discard_leftovers", &discard_leftovers);
    module.def("files_of_mesh", &files_of);
    module.def("family_of", [](const std::string& type) {
        constexpr std::array names{"geometry",  "modifier",   "body",
                                   "influence", "simulation", "look"};
        return names.at(static_cast<std::size_t>(graph::find_node_type(type).family));
    });
    module.def("has_own_name", [](const std::string& type) {
        return std::ranges::any_of(graph::node_types(), [&](const graph::NodeType& own) {
            return own.name == type &&
                   std::ranges::count(own.parameters, "name", &graph::Parameter::name) > 0;
        });
    });
    module.def("node_types", [] { return graph::node_types_json(graph::node_types()); });
}

}  // namespace rumple::python
