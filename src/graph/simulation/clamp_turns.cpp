// A straight curve cannot show its roll. It then rolls as its part does, and otherwise not at all.
#include "graph/simulation/clamp_turns.h"

#include "core/archive.h"
#include "core/rotation.h"
#include "geometry/curves.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// So many points to either side of a pin fit its roll.
constexpr std::size_t roll_points = 3;
/// Radians. A curve that bends by less than about this over those counts as straight.
constexpr double least_bend = 0.01;
/// m: how far from a pin the points are that ride on a surface with it.
constexpr double probe_distance = 1e-3;

std::vector<Quat> orientations_of(std::span<const Part> parts) {
    std::vector<Quat> all;
    for (const Part& part : parts) {
        const Vec3 x = normalized(part.placing.axes[0]);
        const Vec3 z = normalized(cross(x, part.placing.axes[1]));
        all.push_back(length(z) > 0.5 ? orientation_of({x, cross(z, x), z}) : Quat{});
    }
    return all;
}

/// The shortest, between unit vectors. If they are opposite, it is about a normal to both.
Quat turn_between(const Vec3& from, const Vec3& to) {
    Vec3 axis = cross(from, to);
    const double angle = std::atan2(length(axis), dot(from, to));
    if (length(axis) < 1e-12) axis = cross(from, abs(from.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    return rotation_about(normalized(axis), angle);
}

}  // namespace

ClampTurns::ClampTurns(const Curves& curves, std::span<const std::uint32_t> pins,
                       std::span<const Part> input, std::span<const Part> anchor)
    : first_(joined_points(input)), turns_(pins.size()), parts_(orientations_of(input)) {
    std::vector<std::uint32_t> pin_at(first_.size(), no_index);
    for (std::uint32_t k = 0; k < pins.size(); ++k) pin_at[pins[k]] = k;
    const std::vector<std::uint32_t> part_of = joined_triangles(input).weld_groups;
    gauges_.resize(pins.size());
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const std::span<const std::uint32_t> curve = curves[index];
        for (std::size_t k = 0; k < curve.size(); ++k) {
            if (pin_at[curve[k]] == no_index) continue;
            const auto at = [&](std::size_t place) {
                return curve[std::min(place, curve.size() - 1)];
            };
            Gauge& gauge = gauges_[pin_at[curve[k]]] = {curve[k],
                                                        {at(k > 0 ? k - 1 : 0), at(k + 1)},
                                                        {},
                                                        part_of.empty() ? 0 : part_of[curve[k]]};
            for (std::size_t near = k - std::min(k, roll_points); near <= k + roll_points; ++near)
                gauge.others.push_back(at(near));
        }
    }
    if (anchor.empty()) return;
    std::vector<Vec3> probes;
    for (std::uint32_t k = 0; k < pins.size(); ++k) {
        for (const Vec3& away : {Vec3{}, Vec3{probe_distance, 0, 0}, Vec3{0, probe_distance, 0}})
            probes.push_back(first_[pins[k]] + away);
        gauges_[k] = {3 * k, {3 * k, 3 * k + 1}, {3 * k + 2}};
    }
    first_ = std::move(probes);
    binding_.emplace(first_, std::vector<SmoothBinding::Link>(), joined_points(anchor),
                     joined_triangles(anchor).triangles);
}

std::span<const Quat> ClampTurns::follow(std::span<const Part> input,
                                         std::span<const Part> anchor) {
    const std::vector<Vec3> now =
        binding_ ? binding_->follow(joined_points(anchor)) : joined_points(input);
    const std::vector<Quat> last = std::exchange(parts_, orientations_of(input));
    for (std::size_t k = 0; k < gauges_.size(); ++k) {
        const auto& [center, direction, others, part] = gauges_[k];
        Quat turn = binding_ ? turns_[k] : parts_[part] * inverse(last[part]) * turns_[k];
        const Vec3 axis = normalized(now[direction[1]] - now[direction[0]]);
        const Vec3 first_axis = normalized(first_[direction[1]] - first_[direction[0]]);
        if (axis != Vec3{} && first_axis != Vec3{})
            turn = turn_between(rotate(turn, first_axis), axis) * turn;
        double sine = 0, cosine = 1e-30;
        for (const std::uint32_t other : others) {
            const Vec3 then = rotate(turn, first_[other] - first_[center]);
            const Vec3 arm = now[other] - now[center];
            sine += dot(axis, cross(then, arm));
            cosine +=
                dot(cross(axis, then), cross(axis, arm)) + square(least_bend) * dot(then, then);
        }
        turns_[k] = normalized(rotation_by(axis * std::atan2(sine, cosine)) * turn);
    }
    return turns_;
}

void ClampTurns::transfer(Archive& archive) {
    archive(turns_, parts_);
}

}  // namespace rumple::graph
