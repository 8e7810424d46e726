#include "graph/simulation/pins.h"

#include <algorithm>

#include "geometry/topology.h"
#include "graph/common_parameters.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

const PinnedRole& role_of(const Object& body) {
    return static_cast<const PinnedRole&>(*body.role);
}

/// The body that the pins ride on, if it takes part in the simulation. It may have been moved on
/// its way there, so this comes before the node's own output.
const Player* find_anchor(const Stage& stage, const PinnedRole& role) {
    if (std::ranges::count_if(role.anchor, &Object::has_surface) != 1) return nullptr;
    return stage.find(std::ranges::find_if(role.anchor, &Object::has_surface)->name);
}

std::vector<Part> anchor_parts(const Stage& stage, const Object& input) {
    const Player* player = find_anchor(stage, role_of(input));
    return player ? player->input.parts : surface_parts(role_of(input).anchor);
}

}  // namespace

std::vector<Parameter> with_pin_parameters(std::vector<Parameter> parameters) {
    parameters.insert(
        parameters.end(),
        {
            {.name = "pin",
             .kind = Kind::selection,
             .help = "Points that follow the input geometry. By default none, or those with a "
                     "painted `pin_weight`."},
            material_parameter(
                "pin_weight", "", fraction,
                "1 holds a pin exactly, and 0 not at all. Between them a spring holds it, from "
                "which the point's own weight would hang by (1 - weight) / weight centimetres.",
                "1"),
            {.name = "pin_release",
             .unit = "s",
             .range = not_negative,
             .help = "When the pins let go. By default, never."},
            {.name = "pin_to",
             .kind = Kind::node,
             .help = "A body. Each pin keeps its place relative to that body's surface near it, "
                     "instead of following the input."},
            {.name = "rest",
             .kind = Kind::node,
             .help = "A node with the same points, in the shape that has no stress. By "
                     "default, the input at frame 0. Cloth follows it as it moves."},
        });
    return parameters;
}

std::vector<std::uint32_t> pick_pins(const Cook& cook, std::span<const Part> parts,
                                     std::span<const Vec3> more) {
    const Arguments& arguments = cook.arguments;
    std::vector<std::uint32_t> pins;
    if (const auto* selection = arguments.find<Selection>("pin")) {
        pins = arguments.about("pin", [&] { return selection->pick(parts, more); });
        if (pins.empty()) {
            cook.warnings.push_back(
                {arguments.place("pin") + ": the selection holds no point, so nothing is pinned"});
        }
    } else if (arguments.find<Painted>("pin_weight")) {
        const std::vector<double> weights = arguments.painted("pin_weight", parts, 0);
        for (std::uint32_t point = 0; point < weights.size(); ++point) {
            if (weights[point] > 0) pins.push_back(point);
        }
    } else if (arguments.is_given("pin_to")) {
        fail("{}: no point is pinned; add \"pin\" with a selection", arguments.place("pin_to"));
    }
    return pins;
}

std::vector<Vec3> rest_points(const Cook& cook, std::size_t point_count) {
    const Stream* rest = cook.reference("rest");
    if (!rest) return {};
    std::vector<Vec3> points = joined_points(surface_parts(rest->objects()));
    if (points.size() != point_count) {
        fail(
            "{}: {} has {} points, but the input has {}; the rest shape needs the same points, in "
            "the same order",
            cook.arguments.place("rest"), quote(cook.arguments.text("rest")), points.size(),
            point_count);
    }
    return points;
}

void check_same_points(const Arguments& arguments, const Object& input, std::size_t point_count) {
    if (count_points(input.parts) == point_count) return;
    fail(
        "{}: its points change on their way to the simulation; subdivide, extract or remesh before "
        "the {} node, or "
        "after the simulation",
        arguments.place(), arguments.type().name);
}

PinnedRole::PinnedRole(const Cook& cook) : arguments(cook.shared_arguments) {
    if (const Stream* named = cook.reference("pin_to")) anchor = named->objects();
    if (const Stream* named = cook.reference("rest")) rest = surface_parts(named->objects());
    for (const Object& object : anchor) {
        if (object.role) anchor_rank_ = std::max(anchor_rank_, object.role->rank());
    }
}

bool is_made_by(const Object& object, std::string_view type) {
    const auto* role = dynamic_cast<const PinnedRole*>(object.role.get());
    return role != nullptr && role->arguments->type().name == type;
}

Pins::Pins(const Stage& stage, const Object& input, std::span<const std::uint32_t> points,
           const Extension& extension)
    : points_(points), extension_(extension), weights_(weights_at(input, 0)) {
    const Arguments& arguments = *role_of(input).arguments;
    if (arguments.is_given("pin_to")) arguments.about("pin_to", [&] { tie(stage, input); });
}

std::vector<Pin> Pins::list() const {
    std::vector<Pin> pins(points_.size());
    for (std::size_t k = 0; k < pins.size(); ++k) pins[k] = {points_[k], weights_[k]};
    return pins;
}

void Pins::tie(const Stage& stage, const Object& input) {
    const PinnedRole& role = role_of(input);
    const Player* player = find_anchor(stage, role);
    if (player && player->actor) host_ = player->actor->pin_host();
    if (host_ != PinHost{}) return;
    const std::string name = quote(role.arguments->text("pin_to"));
    if (std::ranges::any_of(role.anchor, [](const Object& object) {
            return object.role && object.role->moves();
        })) {
        fail(
            "{} must be one cloth, soft or rigid body that is an input of the same simulation; add "
            "it to \"in\"",
            name);
    }
    anchor_ = anchor_parts(stage, input);
    if (anchor_.empty())
        fail("{} has no surface to follow; to hold points still, \"pin\" is enough", name);
    binding_.emplace(places(input), links(input), joined_points(anchor_),
                     joined_triangles(anchor_).triangles);
}

/// The edges between pins, and the pairs of pins that are at one place.
std::vector<SmoothBinding::Link> Pins::links(const Object& input) const {
    const std::vector<Vec3> points = joined_points(input.parts);
    const JoinedTriangles joined = joined_triangles(input.parts);
    std::vector<std::uint32_t> pin_at(points.size(), no_index);
    for (std::uint32_t k = 0; k < points_.size(); ++k) {
        if (points_[k] < points.size()) pin_at[points_[k]] = k;
    }
    std::vector<SmoothBinding::Link> links;
    const auto link = [&](std::uint32_t a, std::uint32_t b) {
        if (a != b && pin_at[a] != no_index && pin_at[b] != no_index)
            links.push_back({pin_at[a], pin_at[b]});
    };
    for (const Edge& edge : find_edges(joined.triangles)) link(edge.points[0], edge.points[1]);
    const std::vector<std::uint32_t> welded =
        weld_points(points, joined.triangles, joined.weld_groups);
    for (std::uint32_t point = 0; point < welded.size(); ++point) link(point, welded[point]);
    return links;
}

std::vector<Vec3> Pins::places(const Object& input) const {
    const std::vector<Vec3> all = extension_.places(joined_points(input.parts));
    std::vector<Vec3> pinned;
    pinned.reserve(points_.size());
    for (const std::uint32_t point : points_) pinned.push_back(all[point]);
    return pinned;
}

std::vector<double> Pins::weights_at(const Object& input, double time) const {
    const Arguments& arguments = *role_of(input).arguments;
    std::vector<double> weights(points_.size());
    // A step that ends at the time of release still holds the pins.
    if (arguments.is_given("pin_release") && time > arguments.number("pin_release") + 1e-9)
        return weights;
    const std::vector<double> painted =
        extension_.values(arguments.painted("pin_weight", input.parts, 1, time));
    if (painted.empty()) return std::vector(weights.size(), arguments.number("pin_weight", time));
    for (std::size_t k = 0; k < weights.size(); ++k) weights[k] = painted[points_[k]];
    return weights;
}

std::vector<Vec3> Pins::new_targets(const Stage& stage, const Object& input, bool input_moved) {
    if (!binding_) return input_moved && host_ == PinHost{} ? places(input) : std::vector<Vec3>();
    std::vector<Part> now = anchor_parts(stage, input);
    if (same_meshes(now, anchor_)) return {};
    anchor_ = std::move(now);
    return binding_->follow(joined_points(anchor_));
}

}  // namespace rumple::graph
