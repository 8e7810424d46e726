#include "graph/scene.h"

#include <algorithm>

#include "graph/names.h"
#include "graph/parameter.h"
#include "graph/place.h"

namespace rumple::graph {
namespace {

constexpr std::string_view control_prefix = "controls.";

std::vector<std::string> read_names(const Value& value) {
    const auto* list = value.as<Value::List>();
    std::vector<std::string> names;
    for (const Value& item : list ? std::span(*list) : std::span(&value, 1)) {
        if (!item.as<std::string>()) {
            fail("expected a node's name in quotes, or a list of them, not {}", abridged(item));
        }
        names.push_back(*item.as<std::string>());
    }
    return names;
}

void check_version(const Value& value) {
    const auto* version = value.as<double>();
    if (version && *version > scene_version) {
        fail("this scene is of version {}, but this Rumple reads version {}; use a newer Rumple",
             *version, scene_version);
    }
    if (!version || *version != scene_version) {
        fail("expected the format's version, {}, not {}", scene_version, abridged(value));
    }
}

SceneNode read_node(Member& entry, const std::string& source) {
    SceneNode node{.name = entry.key, .line = entry.value.line};
    const auto place = [&](int line) {
        return place_in(source, line) + ": " + printable(node.name);
    };
    auto* members = std::get_if<Value::Members>(&entry.value.data);
    if (node.name.empty()) fail("the node on line {} needs a name", node.line);
    if (!members || std::ranges::count(*members, "type", &Member::key) == 0) {
        throw PlacedFailure(
            {ErrorKind::input,
             place(node.line) + R"(: a node needs a type, as in {"type": "grid"})"});
    }
    for (Member& member : *members) {
        if (member.key == "type" || member.key == "in" || member.key == "layout" ||
            member.key == "bypass") {
            within([&] { return place(member.value.line) + "." + member.key; },
                   [&] { node.set(member.key, member.value); });
        } else {
            node.parameters.push_back(std::move(member));
        }
    }
    return node;
}

void read_nodes(Scene& scene, Value& value) {
    auto* entries = std::get_if<Value::Members>(&value.data);
    if (!entries) fail(R"(expected {{"NAME": {{"type": ...}}, ...}}, not {})", abridged(value));
    if (entries->size() > max_nodes) {
        fail("there are {} nodes, and the limit is {}", entries->size(), max_nodes);
    }
    scene.nodes.reserve(entries->size());
    for (Member& entry : *entries) scene.nodes.push_back(read_node(entry, scene.source));
}

Note read_note(const Value& value) {
    const auto* members = value.as<Value::Members>();
    if (!members) fail(R"(expected {{"text": ..., "layout": [x, y]}}, not {})", abridged(value));
    Note note;
    for (const auto& [key, member] : *members) {
        if (key == "text") {
            if (!member.as<std::string>())
                fail("expected text in quotes, not {}", abridged(member));
            note.text = *member.as<std::string>();
        } else if (key == "layout" || key == "size") {
            const Vec3 pair =
                read_vector({.size = 2, .range = key == "size" ? positive : any_amount}, member);
            (key == "size" ? note.size : note.layout) = {pair.x, pair.y};
        } else if (key == "frame") {
            note.is_frame = std::get<bool>(read_argument({.kind = Kind::flag}, member));
        } else {
            constexpr std::array<std::string_view, 4> keys{"text", "layout", "size", "frame"};
            fail_unknown("key of a note", key, keys);
        }
    }
    return note;
}

std::vector<Note> read_notes(const Value& value) {
    const auto* list = value.as<Value::List>();
    if (!list) fail("expected a list of notes, not {}", abridged(value));
    if (list->size() > max_notes)
        fail("there are {} notes, and the limit is {}", list->size(), max_notes);
    std::vector<Note> notes(list->size());
    std::ranges::transform(*list, notes.begin(), read_note);
    return notes;
}

/// Text that opens like JSON must be JSON: a slip in a list is not a word.
Value read_json_or_word(std::string_view text) {
    if (text.find_first_of("[{\"") == 0) return parse_json(text);
    Result<Value> parsed = attempt([&] { return parse_json(text); });
    return parsed ? std::move(parsed).value() : Value{std::string(text)};
}

}  // namespace

void SceneNode::set(const std::string& key, Value value) {
    if (key == "type") {
        type = std::get<std::string>(read_argument({.kind = Kind::text}, value));
    } else if (key == "in") {
        inputs = read_names(value);
    } else if (key == "bypass") {
        bypass = std::get<bool>(read_argument({.kind = Kind::flag}, value));
    } else if (key == "layout") {
        const Vec3 place = read_vector({.size = 2}, value);
        layout = {place.x, place.y};
    } else {
        std::erase_if(parameters, [&](const Member& member) { return member.key == key; });
        parameters.push_back({key, std::move(value)});
    }
}

void Scene::set(std::string_view key, const Value& value) {
    if (key == "fps") {
        fps = read_vector({.range = {0.01, 1e7}}, controls.applied_to(value)).x;
        fps_control = value.as<double>() ? Value{} : value;
    } else if (key == "controls") {
        controls.declare(value);
    } else if (key.starts_with(control_prefix)) {
        controls.set(key.substr(control_prefix.size()), value);
        if (!fps_control.is_null()) set("fps", Value(fps_control));
    } else if (key == "overlay") {
        static_cast<void>(controls.lines_of(value, controls));
        overlay = value;
    } else if (key == "notes") {
        notes = read_notes(value);
    } else if (key == "up") {
        z_up = std::get<std::string>(read_argument(
                   {.name = "up", .kind = Kind::choice, .choices = {"y", "z"}}, value)) == "z";
    } else if (key == "frames") {
        const Parameter count{.kind = Kind::integer, .range = {0, max_frames}};
        frames = static_cast<int>(read_vector(count, value).x);
    } else if (key == "output") {
        output = read_names(value);
    } else if (key == "description" || key == "$schema") {
        if (!value.as<std::string>()) fail("expected text in quotes, not {}", abridged(value));
        (key == "description" ? description : schema) = *value.as<std::string>();
    } else if (key == "rumple") {
        check_version(value);
    } else {
        constexpr std::array<std::string_view, 10> keys{
            "rumple",   "description", "fps",   "frames", "up",
            "controls", "overlay",     "nodes", "output", "notes"};
        fail_unknown("top-level key", key, keys);
    }
}

SceneNode& Scene::node(std::string_view name) {
    const auto found = std::ranges::find(nodes, name, &SceneNode::name);
    if (found == nodes.end()) fail_unknown("node", name, names_of(nodes));
    return *found;
}

void Scene::assign(std::string_view assignment) {
    // A node's name may hold dots and equals signs, so look for the longest that fits.
    std::size_t name_size = 0;
    for (const SceneNode& candidate : nodes) {
        if (assignment.starts_with(candidate.name + ".")) {
            name_size = std::max(name_size, candidate.name.size());
        }
    }
    const std::size_t equals = assignment.find('=', name_size);
    if (equals == std::string_view::npos) fail("expected NODE.PARAMETER=VALUE");
    const std::string_view target = assignment.substr(0, equals);
    Value value = read_json_or_word(assignment.substr(equals + 1));
    const std::size_t dot = name_size > 0 ? name_size : target.rfind('.');
    const bool is_control = name_size == 0 && target.starts_with(control_prefix);
    if (dot != std::string_view::npos && !is_control) {
        node(target.substr(0, dot)).set(std::string(target.substr(dot + 1)), std::move(value));
    } else if (is_control || target == "up" || target == "fps" || target == "frames" ||
               target == "output") {
        set(target, value);
    } else {
        fail("expected NODE.PARAMETER=VALUE, with a dot between the node and its parameter");
    }
}

std::string scene_text(const Scene& scene) {
    const auto names = [](const std::vector<std::string>& all) {
        Value::List list;
        for (const std::string& name : all) list.push_back({name});
        return list.size() == 1 ? list[0] : Value{list};
    };
    std::string text = fmt::format("{{\n  \"rumple\": {},\n", scene_version);
    if (!scene.schema.empty()) text += fmt::format("  \"$schema\": {},\n", quote(scene.schema));
    if (!scene.description.empty())
        text += fmt::format("  \"description\": {},\n", quote(scene.description));
    text += fmt::format("  \"fps\": {},\n  \"frames\": {},\n",
                        to_json(scene.fps_control.is_null() ? Value{scene.fps} : scene.fps_control),
                        scene.frames);
    if (scene.z_up) text += "  \"up\": \"z\",\n";
    if (!scene.controls.all.empty())
        text += "  \"controls\": " + to_json({scene.controls.declared}) + ",\n";
    if (!scene.overlay.is_null()) text += "  \"overlay\": " + to_json(scene.overlay) + ",\n";
    text += "  \"nodes\": {";
    for (const SceneNode& node : scene.nodes) {
        Value::Members members{{"type", {node.type}}};
        if (!node.inputs.empty()) members.push_back({"in", names(node.inputs)});
        members.insert(members.end(), node.parameters.begin(), node.parameters.end());
        if (node.bypass) members.push_back({"bypass", {true}});
        if (const auto& place = node.layout)
            members.push_back({"layout", {Value::List{{(*place)[0]}, {(*place)[1]}}}});
        text += fmt::format("{}\n    {}: {}", &node == scene.nodes.data() ? "" : ",",
                            quote(node.name), to_json({std::move(members)}));
    }
    text += "\n  }";
    if (!scene.output.empty()) text += ",\n  \"output\": " + to_json(names(scene.output));
    for (const Note& note : scene.notes) {
        text += fmt::format(R"({}{{"text": {}, "layout": [{}, {}], "size": [{}, {}]{}}})",
                            &note == scene.notes.data() ? ",\n  \"notes\": [\n    " : ",\n    ",
                            quote(note.text), note.layout[0], note.layout[1], note.size[0],
                            note.size[1], note.is_frame ? R"(, "frame": true)" : "");
    }
    return text + (scene.notes.empty() ? "" : "\n  ]") + "\n}\n";
}

Scene parse_scene(std::string_view text, std::string source, std::string folder) {
    Scene scene{.source = std::move(source), .folder = std::move(folder)};
    Value root = parse_json(text, scene.source);
    auto* members = std::get_if<Value::Members>(&root.data);
    if (!members) {
        fail(R"({}: a scene is a JSON object, {{"rumple": 1, "nodes": {{...}}}})", scene.source);
    }
    // Other keys use the controls. The version comes first of all, as it explains any key that this
    // release does not know.
    std::ranges::stable_partition(*members,
                                  [](const Member& one) { return one.key == "controls"; });
    std::ranges::stable_partition(*members, [](const Member& one) { return one.key == "rumple"; });
    for (Member& member : *members) {
        const auto place = [&] {
            return place_in(scene.source, member.value.line) + ": " + printable(member.key);
        };
        within(place, [&] {
            if (member.key == "nodes") return read_nodes(scene, member.value);
            scene.set(member.key, member.value);
        });
    }
    if (scene.nodes.empty()) {
        fail("{}: the scene has no \"nodes\"; `rumple examples drape` prints one to start from",
             scene.source);
    }
    return scene;
}

}  // namespace rumple::graph
