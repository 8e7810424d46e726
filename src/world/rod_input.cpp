// What the engine is told of the rods, and what they keep when it is built again.
#include <numbers>

#include "world/world_data.h"

namespace rumple {
namespace {

/// Calls visit(the body's frame, the model's block of frames, its lane) for each edge and clamp.
template <class Visit>
void for_rod_frames(World::Data& world, const Visit& visit) {
    const Rods& rods = world.engine->model.rods;
    for (Deformable& body : world.deformables) {
        if (body.rod() == nullptr) continue;
        RodParts& own = *body.rod();
        for (const RodCurve& curve : own.curves) {
            for (const std::uint32_t point : std::span(curve.points).first(curve.edge_count()))
                visit(own.frames[point], rods.row_of(body.particles[point]),
                      body.particles[point] % block_size);
        }
        for (std::size_t k = 0; k < own.clamps.size(); ++k) {
            const std::uint32_t particle = body.particles[body.pins[k].point];
            if (particle != no_index)
                visit(own.clamps[k].frame, rods.clamp_of_row[rods.row_of(particle)],
                      particle % block_size);
        }
    }
}

}  // namespace

std::vector<Vec3> places_on(const RodCurve& curve, std::span<const Vec3> points) {
    std::vector<Vec3> places;
    places.reserve(curve.points.size());
    for (const std::uint32_t point : curve.points) places.push_back(points[point]);
    return places;
}

std::vector<RodInput> rod_inputs(std::span<const Deformable> deformables) {
    std::vector<RodInput> inputs;
    std::uint32_t first_point = 0;
    for (std::uint32_t index = 0; index < deformables.size(); ++index) {
        const Deformable& body = deformables[index];
        const std::uint32_t first = std::exchange(first_point, first_point + body.positions.size());
        if (body.rod() == nullptr) continue;
        std::vector<bool> clamped(body.positions.size());
        for (std::size_t k = 0; k < body.rod()->clamps.size(); ++k)
            clamped[body.welded[body.pins[k].point]] = true;
        for (const RodCurve& curve : body.rod()->curves) {
            RodInput& input = inputs.emplace_back(RodInput{curve,
                                                           index,
                                                           places_on(curve, body.rest),
                                                           {},
                                                           body.rod()->straight,
                                                           body.rod()->twist});
            for (std::uint32_t& point : input.curve.points) {
                input.clamped.push_back(clamped[point]);
                point += first;
            }
        }
    }
    return inputs;
}

std::vector<Triangle> rod_segments(const Deformable& body) {
    std::vector<Triangle> segments;
    for (const RodCurve& curve : body.rod()->curves) {
        for (std::size_t k = 0; k < curve.edge_count(); ++k) {
            const std::uint32_t next = curve.points[curve.next(k)];
            segments.push_back({curve.points[k], next, next});
        }
    }
    return segments;
}

void apply_rod_materials(World::Data& world) {
    Model& model = world.engine->model;
    std::vector<RodPoint> points(model.rods.points.size());
    for (const Deformable& body : world.deformables) {
        if (body.rod() == nullptr) continue;
        const std::vector<RodMaterial>& materials = body.rod()->materials;
        for_particles(body, [&](std::uint32_t point, std::uint32_t particle) {
            points[particle - model.rods.points.begin].material =
                materials[materials.size() > 1 ? point : 0];
        });
        for (std::size_t k = 0; k < body.rod()->clamps.size(); ++k) {
            const std::uint32_t particle = body.particles[body.pins[k].point];
            if (particle == no_index) continue;
            double& clamp = points[particle - model.rods.points.begin].clamp;
            clamp = max(clamp, body.pins[k].weight);
        }
    }
    set_rod_materials(model, points);
}

// Contact keeps two places on one rod no further apart than they are at rest. One that would be
// straight is then a line, or if it is closed, a circle.
void apply_rod_skins(const Deformable& body, std::span<Skin> skins) {
    for (const RodCurve& curve : body.rod()->curves) {
        const std::vector<Vec3> rest = places_on(curve, body.rest);
        std::vector<double> reaches{0};
        for (std::size_t k = 0; k < curve.edge_count(); ++k)
            reaches.push_back(reaches.back() + length(rest[curve.next(k)] - rest[k]));
        const double radius = reaches.back() / (2 * std::numbers::pi);
        for (std::size_t k = 0; k < rest.size(); ++k) {
            const double angle = reaches[k] / radius;
            Skin& skin = skins[body.particles[curve.points[k]]];
            const Vec3 unbent = curve.closed ? Vec3{std::cos(angle), std::sin(angle), 0} * radius
                                             : Vec3{reaches[k]};
            skin.first_place =
                vector_cast<float>(body.rod()->straight ? unbent : rest[k] - rest[0]);
            skin.is_root = false;
        }
    }
    for (const PinState& pin : body.pins) {
        if (pin.weight > 0 && body.particles[pin.point] != no_index)
            skins[body.particles[pin.point]].is_root = true;
    }
    for (std::size_t k = 0; k < body.rod()->junctions.size(); ++k) {
        const std::uint32_t first = body.particles[body.rod()->junctions[k][0]];
        skins[first].stitch = skins[body.particles[body.given_points() + k]].stitch = first;
    }
}

void give_rod_frames(World::Data& world) {
    for_rod_frames(world, [&](const Quat& frame, std::size_t block, std::size_t lane) {
        world.engine->state.rods.last.frames[block].set(lane, versor_of(frame));
    });
}

void keep_rod_frames(World::Data& world) {
    for_rod_frames(world, [&](Quat& frame, std::size_t block, std::size_t lane) {
        frame = quat_of(world.engine->state.rods.last.frames[block].get<double>(lane));
    });
}

}  // namespace rumple
