#include "graph/import/simunet_file.h"

#include <algorithm>
#include <map>

#include "graph/names.h"
#include "graph/parameter.h"
#include "graph/place.h"

namespace rumple::graph {
namespace {

struct Type {
    std::string_view name;
    std::size_t inputs;
    std::string_view defaults;
};

constexpr std::array<Type, 13> simunet_types{{
    {"Cube", 0, R"("position": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1])"},
    {"Icosphere", 0,
     R"("subdivisions": 2, "position": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1])"},
    {"Plane", 0,
     R"("width": 2, "height": 2, "position": [0, 0, 0], "rotation": [0, 0, 0], "subdivision": 1)"},
    {"Torus", 0,
     R"("majorRadius": 1, "minorRadius": 0.4, "tubularSegments": 32, "radialSegments": 16, "position": [0, 0, 0], "rotation": [0, 0, 0])"},
    {"Transform", 1, R"("translation": [0, 0, 0], "rotation": [0, 0, 0], "scale": [1, 1, 1])"},
    {"Noise", 1,
     R"("strength": 0.5, "scale": 1, "seed": 0, "noiseStyle": 0, "modificationStyle": 0)"},
    {"RecomputeNormals", 1, ""},
    {"Material", 1, R"("color": [1, 1, 1])"},
    {"AttribRand", 1, R"("scaleMin": 0.5, "scaleMax": 2, "rotation": 0)"},
    {"CopyToPoints", 2, ""},
    {"Merge", 2, ""},
    {"Cloth", 2,
     R"("stiffness": 3, "mass": 0.1, "damping": 3, "gravity": 5, "pinningMode": 0, "particleRadius": 0.1, "staticFriction": 0.6, "kineticFriction": 0.4)"},
    {"Rigidbody", 1,
     R"("mass": 1, "gravity": 9.8, "damping": 0.01, "bounciness": 0.7, "initialVelocity": [0, 0, 0])"},
}};

const Type& type_named(const std::string& label) {
    const auto found = std::ranges::find(simunet_types, label, &Type::name);
    if (found == simunet_types.end())
        fail_unknown("type of SimuNet node", label, names_of(simunet_types));
    return *found;
}

const Value* find_member(const Value& object, std::string_view key) {
    const auto* members = object.as<Value::Members>();
    if (!members) return nullptr;
    const auto found = std::ranges::find(*members, key, &Member::key);
    return found == members->end() || found->value.is_null() ? nullptr : &found->value;
}

const Value& member(const Value& object, std::string_view key) {
    const Value* found = find_member(object, key);
    if (!found) fail("expected an object with {}, not {}", quote(key), abridged(object));
    return *found;
}

std::string text(const Value& object, std::string_view key) {
    return std::get<std::string>(read_argument({.kind = Kind::text}, member(object, key)));
}

double real(const Value& object, std::string_view key) {
    return read_vector({}, member(object, key)).x;
}

void read_controls(const Value& controls, SimunetNode& node, std::vector<std::string>& warnings) {
    read_argument({.kind = Kind::group}, controls);
    for (const Member& given : *controls.as<Value::Members>()) {
        const auto place = [&] { return node.place + "." + printable(given.key); };
        const auto known = std::ranges::find(node.controls, given.key, &Member::key);
        if (known == node.controls.end()) {
            warnings.push_back(place() + ": there is no such control, so it is ignored");
        } else if (const Value* value = find_member(given.value, "value")) {
            known->value = within(place, [&] {
                return known->value.as<double>()
                           ? Value{real(given.value, "value")}
                           : value_of({real(*value, "x"), real(*value, "y"), real(*value, "z")});
            });
        } else if (!given.value.as<Value::Members>()) {
            fail("its control {} must be an object with a \"value\"", quote(given.key));
        }
    }
}

std::vector<std::size_t> inputs_first(std::span<const SimunetNode> nodes) {
    std::vector<std::vector<std::size_t>> users(nodes.size());
    std::vector<int> waiting(nodes.size());
    std::vector<std::size_t> order;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        for (const auto& input : nodes[k].inputs) {
            if (!input) continue;
            users[*input].push_back(k);
            ++waiting[k];
        }
        if (waiting[k] == 0) order.push_back(k);
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const std::size_t user : users[order[next]]) {
            if (--waiting[user] == 0) order.push_back(user);
        }
    }
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        if (waiting[k] > 0)
            fail("{}: the wires that lead here form a cycle; remove one", nodes[k].place);
    }
    return order;
}

}  // namespace

double SimunetNode::number(std::string_view key) const {
    return std::get<double>(std::ranges::find(controls, key, &Member::key)->value.data);
}

Vec3 SimunetNode::vector(std::string_view key) const {
    return read_vector({.size = 3}, std::ranges::find(controls, key, &Member::key)->value);
}

std::size_t SimunetNode::choice(std::string_view key, int count) const {
    return within(
        [&] { return place + "." + std::string(key); },
        [&] {
            return static_cast<std::size_t>(
                read_vector({.kind = Kind::integer, .range = {0, count - 1.0}}, {number(key)}).x);
        });
}

bool is_simunet_graph(const Value& root) {
    const Value* nodes = find_member(root, "nodes");
    return nodes && nodes->as<Value::List>() && find_member(root, "connections");
}

SimunetFile read_simunet(const Value& root, const std::string& source) {
    SimunetFile file;
    std::map<std::string, std::size_t> indices;
    const auto for_each = [&](const char* key, const auto& read) {
        const Value* list = find_member(root, key);
        if (!list) return;
        if (!list->as<Value::List>())
            fail("{}: {} must be a list", place_in(source, list->line), quote(key));
        std::size_t index = 0;
        for (const Value& item : *list->as<Value::List>()) {
            const std::string place =
                fmt::format("{}: {}[{}]", place_in(source, item.line), key, index++);
            within([&] { return std::string(place); }, [&] { read(item, place); });
        }
    };
    for_each("nodes", [&](const Value& item, const std::string& place) {
        if (!indices.emplace(text(item, "id"), file.nodes.size()).second)
            fail("an earlier node has the same id");
        SimunetNode& node = file.nodes.emplace_back(SimunetNode{.label = text(item, "label")});
        node.controls = std::get<Value::Members>(
            parse_json(fmt::format("{{{}}}", type_named(node.label).defaults)).data);
        node.place = place + " " + node.label;
        if (const Value* controls = find_member(item, "controls"))
            read_controls(*controls, node, file.warnings);
    });
    for_each("connections", [&](const Value& item, const std::string&) {
        const auto end = [&](const char* key) {
            const auto found = indices.find(text(item, key));
            if (found == indices.end())
                fail("its {} is {}, but no node has that id", key, quote(text(item, key)));
            return found->second;
        };
        SimunetNode& target = file.nodes[end("target")];
        const std::string socket = text(item, "targetInput");
        const std::size_t slot = socket == "geometry1" ? 1 : 0;
        if ((slot == 0 && socket != "geometry" && socket != "geometry0") ||
            slot >= type_named(target.label).inputs)
            fail("a {} has no input {}", target.label, quote(socket));
        if (target.inputs[slot])
            fail("the input {} of this {} has a wire already", quote(socket), target.label);
        file.nodes[target.inputs[slot].emplace(end("source"))].is_leaf = false;
    });
    for_each("nodePositions", [&](const Value& item, const std::string&) {
        const Value& position = member(item, "position");
        if (const auto found = indices.find(text(item, "id")); found != indices.end())
            file.nodes[found->second].layout = {real(position, "x"), real(position, "y")};
    });
    file.order = inputs_first(file.nodes);
    return file;
}

}  // namespace rumple::graph
