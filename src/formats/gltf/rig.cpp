#include "formats/gltf/rig.h"

#include <algorithm>

namespace rumple::gltf {
namespace {

using Interpolation = Channel::Interpolation;
using Target = Channel::Target;

/// `part` is -1 for the tangent in, 0 for the value and 1 for the tangent out.
std::span<const double> key_of(const Channel& channel, std::size_t key, int part = 0) {
    const std::size_t index = channel.interpolation == Interpolation::cubic
                                  ? 3 * key + static_cast<std::size_t>(1 + part)
                                  : key;
    return std::span(channel.values).subspan(index * channel.width, channel.width);
}

std::vector<double> between(const Channel& channel, std::size_t from, std::size_t to,
                            double share) {
    const auto a = key_of(channel, from), b = key_of(channel, to);
    std::vector<double> value(a.begin(), a.end());
    if (channel.interpolation == Interpolation::step || from == to) return value;
    if (channel.target == Target::rotation) {
        const Quat q = slerp(to_rotation(a), to_rotation(b), share);
        return {q.x, q.y, q.z, q.w};
    }
    for (std::size_t k = 0; k < value.size(); ++k) value[k] += (b[k] - a[k]) * share;
    return value;
}

std::vector<double> sample(const Channel& channel, double time) {
    const std::vector<double>& times = channel.times;
    const auto to = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
    if (to == 0) return between(channel, 0, 0, 0);
    const std::size_t from = to - 1;
    if (to == times.size()) return between(channel, from, from, 0);
    const double interval = times[to] - times[from], t = (time - times[from]) / interval;
    if (channel.interpolation != Interpolation::cubic) return between(channel, from, to, t);

    // A Hermite spline, whose tangents are per second.
    const auto a = key_of(channel, from), b = key_of(channel, to);
    const auto out = key_of(channel, from, 1), in = key_of(channel, to, -1);
    std::vector<double> value(channel.width);
    for (std::size_t k = 0; k < value.size(); ++k) {
        value[k] = a[k] + (b[k] - a[k]) * t * t * (3 - 2 * t) +
                   interval * t * (1 - t) * (out[k] * (1 - t) - in[k] * t);
    }
    return value;
}

void apply(Target target, std::vector<double> value, NodeState& state) {
    switch (target) {
        case Target::translation:
            state.placement.translation = {value[0], value[1], value[2]};
            break;
        case Target::rotation:
            state.placement.rotation = to_rotation(value);
            break;
        case Target::scale:
            state.placement.set_scale({value[0], value[1], value[2]});
            break;
        case Target::weights:
            state.morph_weights = std::move(value);
            break;
    }
}

}  // namespace

std::vector<NodeState> Rig::given_states() const {
    std::vector<NodeState> states;
    states.reserve(nodes.size());
    for (const Node& node : nodes) states.push_back(node.given);
    return states;
}

std::vector<NodeState> Rig::bind_states() const {
    std::vector<NodeState> states = given_states();
    for (std::size_t k = 0; k < nodes.size(); ++k) states[k].placement = nodes[k].bind;
    return states;
}

std::vector<Affine> Rig::to_scene(std::span<const NodeState> states) const {
    std::vector<Affine> maps(nodes.size());
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        maps[k] = to_affine(states[k].placement);
        if (nodes[k].parent != no_index) maps[k] = maps[nodes[k].parent] * maps[k];
    }
    return maps;
}

std::vector<Vec3> Rig::points_in(std::span<const NodeState> states) const {
    const std::vector<Affine> maps = to_scene(states);
    std::vector<Vec3> points;
    std::vector<Affine> joint_maps;
    for (const Part& part : parts) {
        points.insert(points.end(), part.points.begin(), part.points.end());
        const std::span<Vec3> own = std::span(points).last(part.points.size());
        for (std::size_t target = 0; target < part.morphs.size(); ++target) {
            const double weight = states[part.node].morph_weights[target];
            for (std::size_t i = 0; weight != 0 && i < part.morphs[target].size(); ++i) {
                own[i] += part.morphs[target][i] * weight;
            }
        }
        if (part.instance != Affine{}) {
            for (Vec3& point : own) point = part.instance.point(point);
        }
        if (part.skin == no_index) {
            for (Vec3& point : own) point = maps[part.node].point(point);
            continue;
        }
        // Only its joints place a skinned mesh; glTF has its own node's transform ignored.
        joint_maps.clear();
        for (const Joint& joint : skins[part.skin]) {
            joint_maps.push_back(maps[joint.node] * joint.inverse_bind);
        }
        for (std::size_t i = 0; i < own.size(); ++i) {
            const std::size_t each = part.influences.size() / own.size();
            Vec3 sum;
            for (const auto& [joint, weight] : std::span(part.influences).subspan(i * each, each)) {
                if (weight != 0) sum += joint_maps[joint].point(own[i]) * weight;
            }
            own[i] = sum;
        }
    }
    return points;
}

std::vector<double> Rig::determinants_in(std::span<const NodeState> states) const {
    const std::vector<Affine> maps = to_scene(states);
    std::vector<double> determinants;
    for (const Part& part : parts) {
        const double own = part.instance.determinant();
        if (part.skin == no_index) {
            determinants.insert(determinants.end(), part.points.size(),
                                own * maps[part.node].determinant());
            continue;
        }
        for (std::size_t i = 0; i < part.points.size(); ++i) {
            const std::size_t each = part.influences.size() / part.points.size();
            const Influence& strongest = *std::ranges::max_element(
                std::span(part.influences).subspan(i * each, each), {}, &Influence::weight);
            const Joint& joint = skins[part.skin][strongest.joint];
            determinants.push_back(own * maps[joint.node].determinant() *
                                   joint.inverse_bind.determinant());
        }
    }
    return determinants;
}

std::vector<NodeState> Rig::states_at(std::span<const Cue> cues) const {
    std::vector<NodeState> states = given_states();
    for (const Cue& cue : cues) {
        const Animation& animation = animations[cue.clip];
        // Many exporters put the first key one frame after 0: the time for a cycle to close.
        const bool closing = cue.has_come_round && cue.time < animation.start;
        for (const Channel& channel : animation.channels) {
            apply(channel.target,
                  closing
                      ? between(channel, channel.times.size() - 1, 0, cue.time / animation.start)
                      : sample(channel, cue.time),
                  states[channel.node]);
        }
    }
    return states;
}

std::vector<Vec3> Rig::points_at(std::span<const Cue> cues, double weight) const {
    if (weight == 0) return points_in(bind_states());
    std::vector<NodeState> states = states_at(cues);
    for (std::size_t k = 0; weight < 1 && k < nodes.size(); ++k) {
        states[k].placement = blend(nodes[k].bind, states[k].placement, weight);
        for (std::size_t target = 0; target < states[k].morph_weights.size(); ++target) {
            double& morph = states[k].morph_weights[target];
            morph = std::lerp(nodes[k].given.morph_weights[target], morph, weight);
        }
    }
    return points_in(states);
}

}  // namespace rumple::gltf
