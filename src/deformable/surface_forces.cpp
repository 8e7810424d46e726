#include "deformable/surface_forces.h"

#include "deformable/responses.h"
#include "deformable/volume_forces.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/surface_forces.cpp"
#include <hwy/foreach_target.h>

#include "deformable/triangle_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void take_edges(const SheetView& surface, Range blocks) {
    const Particles& particles = surface.particles;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TriangleBlock& triangles = surface.sheets.triangles[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            store(shifted(edges_of(gather_corners(particles.anchor.data(), triangles, lane)),
                          gather_corners(particles.remainder.data(), triangles, lane)),
                  surface.state.start_edges[block], lane);
        }
    }
}

HWY_FLATTEN void find_normals(const SheetView& surface, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const TriangleEdges<Wide> edges = present_edges(surface, block, lane);
            store(normalized(cross(edges.first, edges.second)), 0.0F,
                  &surface.state.normals[block * block_size + lane]);
        }
    }
}

HWY_FLATTEN void find_moments(const SheetView& surface, Range blocks) {
    SurfaceState& state = surface.state;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const HingeBlock& hinges = surface.sheets.hinges[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const std::array<Wide3, 3> sides = triangle_sides(present_edges(surface, block, lane));
            const Wide3 normal = load(&state.normals[block * block_size + lane]).xyz;
            const auto response = load(state.response[block], lane);
            const auto bend_at = [&](std::size_t side) HWY_ATTR {
                const Wide3 other = gather(state.normals.data(), hinges.slot[side], lane).xyz *
                                    load(hinges.facing.fields[side], lane);
                const Wide angle = wrap_angle(hinge_angle(normal, other, sides[side]) -
                                              load(hinges.rest_angle.fields[side], lane));
                store(angle, state.angle[block].fields[side], lane);
                return damped_bend(response, angle,
                                   load(state.last_angle[block].fields[side], lane));
            };
            const Wide3 bends{bend_at(0), bend_at(1), bend_at(2)};
            store(load(hinges.stiffness, lane) * bends, state.moments[block], lane);
        }
    }
}

/// The moments at a triangle's hinges, with its neighbours' parts.
Wide3 whole_moments(const SheetView& surface, std::size_t block, std::size_t lane) {
    const HingeBlock& hinges = surface.sheets.hinges[block];
    const float* all = surface.state.moments.front().fields.front().data();
    const Wide3 facing = load(hinges.facing, lane);
    return load(surface.state.moments[block], lane) +
           Wide3{facing.x * gather(all, hinges.side[0], lane),
                 facing.y * gather(all, hinges.side[1], lane),
                 facing.z * gather(all, hinges.side[2], lane)};
}

Wide fold_at(const SheetView& surface, std::size_t block, std::size_t lane) {
    const HingeBlock& hinges = surface.sheets.hinges[block];
    return fold_tension(load(surface.state.angle[block], lane) + load(hinges.rest_angle, lane),
                        load(hinges.separate, lane));
}

void add_hessian(const MembraneHessian<Wide>& hessian, const MembraneShape<Wide>& shape,
                 EdgeBlocks& edges, std::size_t block, std::size_t lane) {
    const EdgeBlocks::Sides& sides = edges.sides[block];
    const auto add = [&](std::size_t side, const HessianBlock<Wide>& value) HWY_ATTR {
        Record* records = edges.records.data();
        scatter_add(value.symmetric.diagonal, records, sides.record[side], lane);
        scatter_add(value.symmetric.off, records + 1, sides.record[side], lane);
        scatter_add(value.skew * load(sides.direction.fields[side], lane), records + 2,
                    sides.record[side], lane);
    };
    const auto blocks = side_blocks(hessian, shape);
    add(0, blocks[0]);
    add(1, blocks[1]);
    add(2, blocks[2]);
}

/// Returns the gradient at corners 1 and 2.
TriangleEdges<Wide> stretch(const SheetView& surface, const TriangleEdges<Wide>& edges,
                            float frequency, EdgeBlocks* blocks, std::size_t block,
                            std::size_t lane) {
    const auto material = load(surface.sheets.materials[block], lane);
    const auto shape = load(surface.sheets.triangles[block].shape, lane);
    const MembraneState<Wide> state = membrane_state(shape, edges);
    store(state.strain, surface.state.strain[block], lane);
    const Wide3 stress =
        damped_stress<Wide>(material, state.strain, load(surface.state.last_strain[block], lane),
                            frequency, surface.sheets.buckles);
    if (blocks != nullptr) {
        const Wide fold = surface.sheets.bends ? fold_at(surface, block, lane) : 0.0F;
        add_hessian(damped_hessian<Wide>(material, state, stress, frequency, fold), shape, *blocks,
                    block, lane);
    }
    return membrane_gradient(shape, state, stress);
}

/// With a frequency of zero, the membrane is left out.
HWY_FLATTEN void add_forces(const SheetView& surface, float frequency, Record* forces,
                            EdgeBlocks* hessian, Range blocks) {
    const Sheets& sheets = surface.sheets;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const TriangleEdges<Wide> edges = present_edges(surface, block, lane);
            const auto material = load(sheets.materials[block], lane);
            const Wide3 twice_area = cross(edges.first, edges.second);
            TriangleEdges<Wide> force{};
            if (sheets.bends) {
                force = bending_forces(edges, bending_lever(twice_area, material.area),
                                       whole_moments(surface, block, lane));
            }
            if (frequency > 0) {
                const auto gradient = stretch(surface, edges, frequency, hessian, block, lane);
                force = {force.first - gradient.first, force.second - gradient.second};
            }
            const Wide3 pushed = twice_area * (material.pressure * (1.0F / 6));
            const auto& points = sheets.triangles[block].points;
            scatter_add(pushed - force.first - force.second, forces, points[0], lane);
            scatter_add(pushed + force.first, forces, points[1], lane);
            scatter_add(pushed + force.second, forces, points[2], lane);
        }
    }
}

Wide3 mean_of(const Corners& corners) {
    return (corners[0].xyz + corners[1].xyz + corners[2].xyz) * (1.0F / 3);
}

HWY_FLATTEN void add_air(const SheetView& surface, const Air& air, Record* forces, Range blocks) {
    const Particles& particles = surface.particles;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TriangleBlock& triangles = surface.sheets.triangles[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const TriangleEdges<Wide> edges = present_edges(surface, block, lane);
            const Wide3 place = mean_of(gather_corners(particles.anchor.data(), triangles, lane));
            const Wide3 velocity =
                mean_of(gather_corners(particles.velocity.data(), triangles, lane));
            const Mask filled = load(surface.sheets.materials[block], lane).area > 0.0F;
            const AirForce<Wide> third = air_force(cross(edges.first, edges.second) * 0.5F,
                                                   velocity - air_velocity(air, place),
                                                   select(filled, air.density / 3, 0.0F));
            for (const LaneIndices& points : triangles.points) {
                scatter_add(third.force, forces, points, lane, third.resistance);
            }
        }
    }
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(take_edges);
HWY_EXPORT(find_normals);
HWY_EXPORT(find_moments);
HWY_EXPORT(add_forces);
HWY_EXPORT(add_air);

/// For kernels that write only to their own triangles.
void for_blocks(const SheetView& surface, void (*kernel)(const SheetView&, Range)) {
    surface.workers.for_ranges(surface.sheets.triangles.size(), blocks_in_task,
                               [&](Range blocks) { kernel(surface, blocks); });
}

}  // namespace

SurfaceState::SurfaceState(const Sheets& sheets)
    : start_edges(sheets.triangles.size()),
      strain(start_edges.size()),
      last_strain(start_edges.size()),
      angle(start_edges.size()),
      last_angle(start_edges.size()),
      moments(start_edges.size()),
      normals(sheets.slot_count()),
      response(start_edges.size()),
      volume_edges(sheets.volumes.blocks.size()),
      volume_strain(volume_edges.size()),
      last_volume_strain(volume_edges.size()),
      rider_starts(sheets.volumes.riders.size()),
      rider_offsets(rider_starts.size()),
      last_rider_offsets(rider_starts.size()) {}

void begin_pass(const SheetView& surface) {
    for_blocks(surface, HWY_DYNAMIC_POINTER(take_edges));
    begin_volume_pass(surface);
}

void remember_shape(const SheetView& surface) {
    std::vector<Record> unused(surface.sheets.point_count);
    add_all_forces(surface, 1, unused.data(), nullptr);
    surface.state.remember();
    surface.state.remember_volumes();
}

void add_bending_and_pressure(const SheetView& surface, Record* forces) {
    add_all_forces(surface, 0, forces, nullptr);
}

void add_all_forces(const SheetView& surface, float frequency, Record* forces,
                    EdgeBlocks* hessian) {
    if (surface.sheets.bends) {
        for_blocks(surface, HWY_DYNAMIC_POINTER(find_normals));
        for_blocks(surface, HWY_DYNAMIC_POINTER(find_moments));
    }
    surface.sheets.for_triangles(surface.workers, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(add_forces)(surface, frequency, forces, hessian, blocks);
    });
    if (frequency > 0) add_volume_forces(surface, frequency, forces, hessian);
}

void add_air_forces(const SheetView& surface, const Air& air, Record* forces) {
    surface.sheets.for_triangles(surface.workers, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(add_air)(surface, air, forces, blocks);
    });
}

}  // namespace rumple
#endif
