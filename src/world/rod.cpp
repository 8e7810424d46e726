// Adding rods, and changing them.
#include <algorithm>

#include "core/rotation.h"
#include "geometry/curves.h"
#include "world/finishes.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// An edge under this part of its curve's mean, or under this (m), only repeats a point.
constexpr double shortest_part = 1e-3, shortest_edge = 1e-7;

/// Radians a joint. Past half a turn, a twist cannot be told from one the other way.
constexpr double most_twist = 1.5;

void check_rod_materials(std::string_view name, std::span<const RodMaterial> materials,
                         std::size_t points) {
    if (materials.size() != 1) check_count(name, "material", materials.size(), points);
    for (const RodMaterial& material : materials) {
        check_range(name, "radius", material.radius, 1e-6, 5);
        check_range(name, "density", material.density, 1e-3, 1e8);
        check_range(name, "young", material.young, 1e-3, 1e13);
        check_range(name, "poisson", material.poisson, 0, 0.5);
        check_range(name, "damping", material.damping, 0, 1e3);
        check_range(name, "friction", material.friction, 0, 1e3);
    }
}

/// The points of each curve.
std::vector<std::span<const std::uint32_t>> checked_curves(const RodDef& def) {
    const std::size_t count = def.positions.size();
    check_mesh(def.name, def.positions, {}, {});
    if (!def.rest.empty()) check_count(def.name, "rest", def.rest.size(), count);
    check_points(def.name, "rest", def.rest);
    check_vector(def.name, "velocity", def.velocity);
    check_range(def.name, "twist", def.twist, -1e9, 1e9);
    check_pins(def.name, def.pins, count);
    std::vector<std::span<const std::uint32_t>> curves;
    if (def.curve_starts.empty()) curves.push_back(def.curve_points);
    for (std::size_t k = 0; k + 1 < def.curve_starts.size(); ++k) {
        const std::size_t begin = def.curve_starts[k], end = def.curve_starts[k + 1];
        if (begin > end || end > def.curve_points.size())
            fail("{}: curve {} runs from {} to {} of its {} curve_points", def.name, k, begin, end,
                 def.curve_points.size());
        curves.push_back(def.curve_points.subspan(begin, end - begin));
    }
    for (std::size_t k = 0; k < curves.size(); ++k) {
        for (const std::uint32_t point : curves[k]) check_index(def.name, "curve", k, point, count);
    }
    return curves;
}

/// Joins each point that only repeats the one before it, or at its end the first, to that.
std::vector<std::uint32_t> weld_repeats(const Deformable& body,
                                        std::span<const std::span<const std::uint32_t>> curves) {
    DisjointSets sets(body.positions.size());
    for (const auto curve : curves) {
        if (curve.size() < 2) continue;
        const double least =
            max(shortest_part * curve_length(body.rest, curve) / (curve.size() - 1), shortest_edge);
        const auto weld = [&](std::uint32_t a, std::uint32_t b, const std::vector<Vec3>& shape) {
            if (length(shape[a] - shape[b]) < least) sets.join(a, b);
        };
        for (std::size_t k = 1; k < curve.size(); ++k) weld(curve[k - 1], curve[k], body.rest);
        if (length(body.positions[curve.front()] - body.positions[curve.back()]) < least)
            weld(curve.front(), curve.back(), body.rest);
    }
    std::vector<std::uint32_t> welded(body.positions.size());
    for (std::uint32_t point = 0; point < welded.size(); ++point) welded[point] = sets.find(point);
    return welded;
}

/// Each point that an earlier curve has is copied, so that every curve is a chain of its own.
void add_curves(std::span<const std::span<const std::uint32_t>> curves, Deformable& body) {
    RodParts& own = *body.rod();
    std::vector<bool> used(body.positions.size());
    for (const auto given : curves) {
        RodCurve curve;
        for (const std::uint32_t point : given) {
            if (curve.points.empty() || curve.points.back() != body.welded[point])
                curve.points.push_back(body.welded[point]);
        }
        curve.closed = curve.points.size() > 3 && curve.points.front() == curve.points.back();
        if (curve.closed) curve.points.pop_back();
        if (curve.points.size() < 2) continue;
        for (std::uint32_t& point : curve.points) {
            if (!used[point]) {
                used[point] = true;
                continue;
            }
            own.junctions.push_back({point, point});
            for (std::vector<Vec3>* shape : {&body.positions, &body.rest})
                shape->push_back((*shape)[point]);
            body.welded.push_back(point = static_cast<std::uint32_t>(body.welded.size()));
        }
        own.curves.push_back(std::move(curve));
    }
    if (own.curves.empty()) fail("{}: it has no curve with any length; a rod needs one", body.name);
}

/// A pin on a junction holds each of its curves.
void add_pins(std::span<const Pin> pins, Deformable& body) {
    RodParts& own = *body.rod();
    std::vector<std::uint32_t> pin_at(body.positions.size(), no_index);
    for (const Pin& pin : pins) {
        pin_at[body.welded[pin.point]] = static_cast<std::uint32_t>(body.pins.size());
        body.pins.push_back(
            {pin.point, pin.weight, body.positions[pin.point], body.positions[pin.point]});
    }
    for (std::size_t k = 0; k < own.junctions.size(); ++k) {
        const std::uint32_t pin = pin_at[own.junctions[k][0]];
        if (pin == no_index) continue;
        own.junction_pins.push_back({pin, pin});
        body.pins.push_back(body.pins[pin]);
        body.pins.back().point = static_cast<std::uint32_t>(body.given_points() + k);
    }
}

void find_frames(bool clamps, Deformable& body) {
    RodParts& own = *body.rod();
    own.frames.resize(body.positions.size());
    std::vector<RodClamp> at_points(body.positions.size());
    for (const RodCurve& curve : own.curves) {
        const std::vector<Vec3> points = places_on(curve, body.positions);
        for (std::size_t k = 0; k < curve.edge_count(); ++k) {
            if (length(points[curve.next(k)] - points[k]) < shortest_edge)
                fail("{}: its points {} and {} start at one place, but are apart at rest",
                     body.name, curve.points[k], curve.points[curve.next(k)]);
        }
        if (abs(own.twist) > most_twist * static_cast<double>(curve.edge_count()))
            fail("{}: a curve of {} points cannot hold so much twist; give it {} or more",
                 body.name, points.size(), std::ceil(abs(own.twist) / most_twist) + 1);
        const std::vector<Quat> frames =
            matching_frames(points, places_on(curve, body.rest), curve.closed);
        for (std::size_t k = 0; k < points.size(); ++k) {
            if (k < frames.size()) own.frames[curve.points[k]] = frames[k];
            const Quat frame = frame_at(frames, k, curve.closed);
            at_points[curve.points[k]] = {frame, frame};
        }
    }
    for (std::size_t k = 0; clamps && k < body.pins.size(); ++k)
        own.clamps.push_back(at_points[body.welded[body.pins[k].point]]);
}

/// Contact, attachments and water take a rod as they would cloth of its thickness.
void take_materials(std::span<const RodMaterial> given, Deformable& body) {
    std::vector<RodMaterial>& materials = body.rod()->materials;
    materials.assign(given.begin(), given.end());
    for (std::size_t k = 0; given.size() > 1 && k < body.rod()->junctions.size(); ++k)
        materials.push_back(given[body.rod()->junctions[k][0]]);
    body.materials.clear();
    double friction = 0;
    for (const RodMaterial& own : materials) {
        body.materials.push_back(
            {.fabric = {.density = own.density * 2 * own.radius, .thickness = 2 * own.radius},
             .friction = own.friction});
        friction += own.friction / static_cast<double>(materials.size());
    }
    body.finish.friction = min(friction, greatest_friction);
}

Deformable make_rod(const RodDef& def) {
    const auto curves = checked_curves(def);
    const auto materials = def.painted.empty() ? std::span(&def.material, 1) : def.painted;
    check_rod_materials(def.name, materials, def.positions.size());
    Deformable body;
    body.name = def.name;
    body.positions.assign(def.positions.begin(), def.positions.end());
    body.rest = def.rest.empty() ? body.positions : std::vector(def.rest.begin(), def.rest.end());
    body.parts = RodParts{.straight = def.straight, .twist = def.twist};
    body.welded = weld_repeats(body, curves);
    add_curves(curves, body);
    body.first_positions = body.positions;
    body.velocities.assign(body.positions.size(), def.velocity);
    add_pins(def.pins, body);
    find_frames(def.clamp, body);
    body.finish = checked_finish({def.name, def.material_name, 0, 0, def.grain});
    take_materials(materials, body);
    body.self_collision = def.self_collision;
    return body;
}

Deformable& find_rod(World& world, ClothId id) {
    Deformable& body = find_body(id, world.data().handles, world.data().deformables);
    if (body.rod() == nullptr) fail("{}: it is not a rod", body.name);
    return body;
}

}  // namespace

Result<ClothId> add_rod(World& world, const RodDef& def) {
    return attempt([&] {
        World::Data& data = world.data();
        if (data.def.method != Method::newton)
            fail("{}: only the method newton takes a rod; choose that", def.name);
        const ClothId id = add_deformable(data, make_rod(def), def.pin_to);
        seat_clamps(data, data.deformables.back());
        return id;
    });
}

Result<void> turn_pins(World& world, ClothId id, std::span<const Quat> turns) {
    return attempt([&] {
        Deformable& body = find_rod(world, id);
        check_count(body.name, "turns", turns.size(), body.given_pins());
        for (const Quat& turn : turns)
            check_range(body.name, "a turn's length",
                        std::hypot(length(Vec3{turn.x, turn.y, turn.z}), turn.w), 0.5, 2);
        std::vector<RodClamp>& clamps = body.rod()->clamps;
        for (std::size_t k = 0; k < clamps.size(); ++k) {
            const std::size_t pin = k < turns.size() ? k : body.middle_pins()[k - turns.size()][0];
            clamps[k].to = normalized(turns[pin]);
        }
    });
}

Result<void> set_rod_material(World& world, ClothId id, std::span<const RodMaterial> material) {
    return attempt([&] {
        Deformable& body = find_rod(world, id);
        check_rod_materials(body.name, material, body.given_points());
        const std::vector<RodMaterial> before = body.rod()->materials;
        take_materials(material, body);
        if (before != body.rod()->materials) world.data().change_materials();
    });
}

}  // namespace rumple
