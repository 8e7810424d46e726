#include "deformable/element_forces.h"

#include "deformable/rod_forces.h"
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/element_forces.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void take_edges(const ModelView& view, Range blocks) {
    const Particles& particles = view.particles;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TriangleBlock& triangles = view.model.sheets.triangles[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            store(shifted(edges_of(gather_corners(particles.anchor.data(), triangles, lane)),
                          gather_corners(particles.remainder.data(), triangles, lane)),
                  view.state.start_edges[block], lane);
        }
    }
}

HWY_FLATTEN void take_volume_edges(const ModelView& view, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TetrahedronBlock& own = view.model.volumes.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            store(gather_edges(view.particles.anchor.data(), own, lane).edges +
                      gather_edges(view.particles.remainder.data(), own, lane).edges,
                  view.state.volume_edges[block], lane);
        }
    }
}

HWY_FLATTEN void take_cell_edges(const ModelView& view, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const CellBlock& own = view.model.volumes.cells.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const CellEdges<Wide> anchors = shifted({}, view.particles.anchor.data(), own, lane);
            store(shifted(anchors, view.particles.remainder.data(), own, lane),
                  view.state.cell_edges[block], lane);
        }
    }
}

HWY_FLATTEN void take_quadratic_edges(const ModelView& view, Range blocks) {
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const auto& points = view.model.volumes.quadratics.blocks[block].points;
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const auto edge = [&](const std::vector<Float4>& records, std::size_t k) HWY_ATTR {
                return gather(records.data(), points[k], lane).xyz -
                       gather(records.data(), points[0], lane).xyz;
            };
            for (std::size_t k = 1; k < quadratic_nodes; ++k) {
                store(edge(view.particles.anchor, k) + edge(view.particles.remainder, k),
                      view.state.quadratic_edges[block][k - 1], lane);
            }
        }
    }
}

Wide3 mean_of(const Corners& corners) {
    return (corners[0].xyz + corners[1].xyz + corners[2].xyz) * (1.0F / 3);
}

HWY_FLATTEN void add_air(const ModelView& view, const Air& air, const Float4* velocities,
                         Float4* forces, Range blocks) {
    const Particles& particles = view.particles;
    const bool is_steady = air.eddies[0].velocity == Vec3f{};
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const TriangleBlock& triangles = view.model.sheets.triangles[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const TriangleEdges<Wide> edges = present_edges(view, block, lane);
            const Wide3 wind =
                is_steady
                    ? Wide3{air.velocity.x, air.velocity.y, air.velocity.z}
                    : air_velocity(
                          air, mean_of(gather_corners(particles.anchor.data(), triangles, lane)));
            const Wide3 velocity = mean_of(gather_corners(velocities, triangles, lane));
            const Wide exposure = load(view.model.sheets.materials[block], lane).exposure;
            const AirForce<Wide> third = air_force(cross(edges.first, edges.second) * 0.5F,
                                                   velocity - wind, exposure * (air.density / 3));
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
HWY_EXPORT(take_volume_edges);
HWY_EXPORT(take_cell_edges);
HWY_EXPORT(take_quadratic_edges);
HWY_EXPORT(add_air);

}  // namespace

ElementState::ElementState(const Model& model)
    : start_edges(model.sheets.triangles.size()),
      strain(start_edges.size()),
      last_strain(start_edges.size()),
      angle(start_edges.size()),
      last_angle(start_edges.size()),
      moments(start_edges.size()),
      folds(start_edges.size()),
      normals(model.sheets.slot_count()),
      response(start_edges.size()),
      volume_edges(model.volumes.blocks.size()),
      volume_strain(volume_edges.size()),
      last_volume_strain(volume_edges.size()),
      rider_starts(model.volumes.riders.size()),
      rider_offsets(rider_starts.size()),
      last_rider_offsets(rider_starts.size()),
      cell_edges(model.volumes.cells.blocks.size()),
      cell_strain(cell_edges.size()),
      last_cell_strain(cell_edges.size()),
      hourglass(cell_edges.size()),
      last_hourglass(cell_edges.size()),
      cell_tangents(cell_edges.size()),
      hourglass_gains(cell_edges.size()),
      quadratic_edges(model.volumes.quadratics.blocks.size()),
      gauss_strain(quadratic_edges.size()),
      last_gauss_strain(quadratic_edges.size()),
      gauss_tangents(quadratic_edges.size()),
      rods(model.rods) {}

void begin_pass(const ModelView& view) {
    const Volumes& volumes = view.model.volumes;
    run_tasks(view.workers, view.model.tasks.triangle_blocks,
              [&](Range blocks) { HWY_DYNAMIC_DISPATCH(take_edges)(view, blocks); });
    run_tasks(view.workers, view.model.tasks.tetrahedra,
              [&](Range blocks) { HWY_DYNAMIC_DISPATCH(take_volume_edges)(view, blocks); });
    view.workers.for_ranges(volumes.cells.blocks.size(), blocks_in_task, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(take_cell_edges)(view, blocks);
    });
    run_tasks(view.workers, view.model.tasks.quadratics,
              [&](Range blocks) { HWY_DYNAMIC_DISPATCH(take_quadratic_edges)(view, blocks); });
    take_rod_edges(view, view.model.tasks.rods);
    for (std::size_t k = 0; k < volumes.riders.size(); ++k) {
        view.state.rider_starts[k] = volumes.riders[k].offset(view.particles.anchor.data()) +
                                     volumes.riders[k].offset(view.particles.remainder.data());
    }
}

void remember_shape(const ModelView& view) {
    std::vector<Float4> scratch(view.model.point_count);
    remember_shape(view, scratch.data());
}

void remember_shape(const ModelView& view, Float4* scratch) {
    add_all_forces(view, 1, scratch);
    view.state.remember();
    view.state.remember_volumes();
    rods_term().accept({view, view.model.tasks});
}

void set_bending_response(const ModelView& view, double substep) {
    for (std::size_t slot = 0; slot < view.model.sheets.slot_count(); ++slot) {
        view.state.response[slot / block_size].set(
            slot % block_size,
            BendingResponse<double>{1, view.model.sheets.material(slot).damping / substep});
    }
}

void add_bending_and_pressure(const ModelView& view, Float4* forces) {
    Evaluation out{forces};
    for (const ElementTerm& term : {bending_term(), pressure_term()})
        term.evaluate({view, view.model.tasks}, out);
}

void add_all_forces(const ModelView& view, float frequency, Float4* forces) {
    Evaluation out{forces};
    for (const ElementTerm& term : element_terms())
        term.evaluate({view, view.model.tasks, frequency}, out);
}

void add_air_forces(const ModelView& view, const Tasks& tasks, const Air& air, Float4* forces,
                    const Float4* velocities) {
    if (velocities == nullptr) velocities = view.particles.velocity.data();
    run_tasks(view.workers, tasks.triangles, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(add_air)(view, air, velocities, forces, blocks);
    });
    add_air_on_rods(view, tasks.rods, air, velocities, forces);
}

}  // namespace rumple
#endif
