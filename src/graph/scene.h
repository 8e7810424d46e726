// A scene as its file has it: the document that editors change. The format: docs/scenes.md.
#pragma once

#include <array>
#include <optional>

#include "graph/controls.h"

namespace rumple::graph {

inline constexpr int scene_version = 1;
inline constexpr int max_frames = 1'000'000;
inline constexpr std::size_t max_nodes = 1'000'000;

struct SceneNode {
    std::string name, type;
    std::vector<std::string> inputs;
    Value::Members parameters;  ///< Only those that were given.
    int line = 0;
    std::optional<std::array<double, 2>> layout;  ///< Its place on an editor's canvas, with y down.
    bool bypass = false;                          ///< Whether it only passes its inputs on.

    /// Sets "type", "in", "layout", "bypass" or a parameter. Null takes a parameter back to its
    /// default.
    void set(const std::string& key, Value value);
    bool operator==(const SceneNode&) const = default;
};

inline constexpr std::size_t max_notes = 10'000;

/// Words on an editor's canvas, which change no frame.
struct Note {
    std::string text;
    std::array<double, 2> layout{}, size{200, 100};
    bool is_frame = false;  ///< A frame lies behind nodes, and takes them along when it is moved.
    bool operator==(const Note&) const = default;
};

/// Only its form is checked here. A Graph checks its types, parameters and wires.
struct Scene {
    std::string source;  ///< What messages call it.
    std::string folder;  ///< Where its paths start, in UTF-8.
    std::string description;
    std::string schema;  ///< Where a text editor finds the format's JSON Schema.
    double fps = 60;
    Value fps_control;  ///< If not null, the {"control": ...} that gives `fps`.
    int frames = 120;
    bool z_up = false;  ///< Whether pictures stand on the plane of X and Y.
    Controls controls;
    Value overlay;
    std::vector<SceneNode> nodes;
    std::vector<Note> notes;
    std::vector<std::string> output;    ///< If empty, every node that no other uses.
    std::vector<std::string> files;     ///< Its own: those that it was read from, or saved as.
    std::vector<std::string> imported;  ///< The files of another program that it was made from.
    std::vector<std::string> warnings;  ///< About those.

    /// Sets any key of the file but "nodes", or "controls.NAME".
    void set(std::string_view key, const Value& value);

    /// Fails with the nearest name if there is no such node.
    SceneNode& node(std::string_view name);

    /// Takes "NODE.PARAMETER=VALUE" or "KEY=VALUE", where VALUE is JSON or a bare word.
    void assign(std::string_view assignment);
    bool operator==(const Scene&) const = default;
};

Scene parse_scene(std::string_view text, std::string source, std::string folder = {});

/// As a file, with a line for each node.
std::string scene_text(const Scene& scene);

}  // namespace rumple::graph
