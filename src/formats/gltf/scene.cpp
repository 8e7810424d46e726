#include "formats/gltf/scene.h"

#include <algorithm>
#include <ranges>

#include "formats/text.h"

namespace rumple::gltf {
namespace {

Placement read_placement(const Field& node) {
    Placement placement;
    if (const Field field = node["matrix"]) placement = to_placement(to_map(field.numbers(16)));
    if (const Field field = node["translation"])
        placement.translation = to_vector(field.numbers(3));
    if (const Field field = node["scale"]) placement.set_scale(to_vector(field.numbers(3)));
    if (const Field field = node["rotation"]) placement.rotation = to_rotation(field.numbers(4));
    return placement;
}

NodeOrder read_nodes(const Document& document, Rig& rig) {
    const std::vector<Field> nodes = document["nodes"].items();
    std::vector<std::uint32_t> parents(nodes.size(), no_index);
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        for (const Field& child : nodes[node]["children"].items()) {
            std::uint32_t& parent = parents[child.index_in(document["nodes"])];
            if (parent != no_index) child.refuse("names a node that already has a parent");
            parent = node;
        }
    }

    NodeOrder order{std::vector<std::uint32_t>(nodes.size(), no_index)};
    const auto add_tree = [&](std::size_t root, bool is_in_scene) {
        if (parents[root] != no_index || order.in_rig[root] != no_index) return;
        for (std::vector stack{std::pair(root, is_in_scene)}; !stack.empty();) {
            const auto [node, is_under_shown] = stack.back();
            stack.pop_back();
            order.in_rig[node] = static_cast<std::uint32_t>(rig.nodes.size());
            rig.nodes.push_back({node == root ? no_index : order.in_rig[parents[node]],
                                 {read_placement(nodes[node])}});
            const Field visible = nodes[node]["extensions"]["KHR_node_visibility"]["visible"];
            const bool is_shown = is_under_shown && (!visible || visible.is_true());
            if (is_shown) order.shown.emplace_back(nodes[node], order.in_rig[node]);
            order.has_hidden |= is_under_shown && !is_shown;
            const std::vector<Field> children = nodes[node]["children"].items();
            for (const Field& child : std::views::reverse(children))
                stack.emplace_back(child.whole(), is_shown);
        }
    };
    const std::vector<Field> scenes = document["scenes"].items();
    if (!scenes.empty()) {
        const Field chosen = document["scene"];
        const Field scene = chosen ? chosen.pick_from(document["scenes"]) : scenes.front();
        for (const Field& root : scene["nodes"].items())
            add_tree(root.index_in(document["nodes"]), true);
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) add_tree(node, scenes.empty());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (order.in_rig[node] == no_index) nodes[node].refuse("its parents go round in a circle");
    }
    return order;
}

std::vector<Joint> read_skin(Document& document, const Field& skin, const NodeOrder& order) {
    std::vector<Joint> joints;
    for (const Field& joint : skin["joints"].items()) {
        joints.push_back({order.in_rig[joint.index_in(document["nodes"])]});
    }
    if (const Field index = skin["inverseBindMatrices"]) {
        const std::vector<double> matrices = document.read(index, 16);
        if (matrices.size() < 16 * joints.size()) index.refuse("has fewer matrices than joints");
        for (std::size_t k = 0; k < joints.size(); ++k) {
            joints[k].inverse_bind = to_map(std::span(matrices).subspan(16 * k));
        }
    }
    return joints;
}

/// The position of `text` among `names`.
template <class Choice>
std::optional<Choice> choose(std::string_view text, std::initializer_list<std::string_view> names) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) return std::nullopt;
    return static_cast<Choice>(found - names.begin());
}

std::vector<double> read_times(Document& document, const Field& input) {
    std::vector<double> times = document.read(input, 1);
    if (times.empty() || !std::ranges::is_sorted(times)) {
        input.refuse("should be one or more times, in order. Export the file again");
    }
    return times;
}

void read_values(Document& document, const Field& sampler, Channel& channel) {
    const auto interpolation = choose<Channel::Interpolation>(
        sampler["interpolation"].text("LINEAR"), {"STEP", "LINEAR", "CUBICSPLINE"});
    if (!interpolation) sampler["interpolation"].refuse("should be STEP, LINEAR or CUBICSPLINE");
    channel.interpolation = *interpolation;
    const std::size_t count =
        channel.times.size() * (interpolation == Channel::Interpolation::cubic ? 3 : 1);
    channel.values = channel.target == Channel::Target::weights
                         ? document.read(sampler["output"], 1, count * channel.width)
                         : document.read(sampler["output"], channel.width, count);
}

}  // namespace

NodeOrder read_skeleton(Document& document, Rig& rig) {
    NodeOrder order = read_nodes(document, rig);
    for (const Field& skin : document["skins"].items()) {
        rig.skins.push_back(read_skin(document, skin, order));
    }
    return order;
}

Field instance_attributes(const Field& node) {
    return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
}

std::size_t count_instances(const Document& document, const Field& node) {
    const Field attributes = instance_attributes(node);
    const std::vector<std::string> names = attributes.keys();
    return names.empty() ? 1 : document.count(attributes[names.front()]);
}

std::vector<Affine> read_instances(Document& document, const Field& node) {
    const Field attributes = instance_attributes(node);
    std::vector<Placement> placements(count_instances(document, node));
    const auto read = [&](const char* name, std::size_t width, const auto& take) {
        if (!attributes[name]) return;
        const std::vector<double> values =
            document.read(attributes[name], width, placements.size());
        for (std::size_t k = 0; k < placements.size(); ++k)
            take(placements[k], std::span(values).subspan(k * width, width));
    };
    read("TRANSLATION", 3, [](Placement& one, auto value) { one.translation = to_vector(value); });
    read("ROTATION", 4, [](Placement& one, auto value) { one.rotation = to_rotation(value); });
    read("SCALE", 3, [](Placement& one, auto value) { one.set_scale(to_vector(value)); });
    std::vector<Affine> maps(placements.size());
    std::ranges::transform(placements, maps.begin(), to_affine);
    return maps;
}

std::vector<Clip> read_animations(Document& document, const NodeOrder& order, Rig& rig,
                                  MeshDraft& draft) {
    std::vector<Clip> clips;
    for (const Field& field : document["animations"].items()) {
        Animation& animation = rig.animations.emplace_back();
        double start = HUGE_VAL, end = 0;
        for (const Field& entry : field["channels"].items()) {
            const Field sampler = entry["sampler"].pick_from(field["samplers"]);
            Channel channel{.times = read_times(document, sampler["input"])};
            start = min(start, channel.times.front());
            end = max(end, channel.times.back());

            const std::string path = entry["target"]["path"].text();
            const auto target =
                choose<Channel::Target>(path, {"translation", "rotation", "scale", "weights"});
            if (!target || !entry["target"]["node"]) {
                draft.warn(fmt::format("the animation of {} is left out", excerpt(path)));
                continue;
            }
            channel.target = *target;
            channel.node = order.in_rig[entry["target"]["node"].index_in(document["nodes"])];
            channel.width = target == Channel::Target::rotation ? 4 : 3;
            if (target == Channel::Target::weights) {
                channel.width = rig.nodes[channel.node].given.morph_weights.size();
                if (channel.width == 0) continue;  // Its mesh is not in the scene.
            }
            read_values(document, sampler, channel);
            animation.channels.push_back(std::move(channel));
        }
        animation.start = min(start, end);
        clips.push_back({field["name"].text(), end, end});
    }
    return clips;
}

}  // namespace rumple::gltf
