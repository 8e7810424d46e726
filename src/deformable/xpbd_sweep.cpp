#include "deformable/xpbd_sweep.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/xpbd_sweep.cpp"
#include <hwy/foreach_target.h>

#include "deformable/triangle_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// Velocity comes from the corrections alone, and never from a difference of positions, whose
/// rounding would swamp gravity at small steps.
void move_points(Particles& particles, SweepData& data, float substep, Range points) {
    const Floats tag;
    float* shifts = &particles.shift.front().x;
    float* velocities = &particles.velocity.front().x;
    float* predictions = &data.predicted.front().x;
    const float* applied = &data.applied.front().x;
    const Wide frequency = 1 / substep;
    for (std::size_t k = 4 * points.begin; k < 4 * points.end; k += width) {
        const Wide shift = hn::LoadU(tag, shifts + k);
        const Wide change = (shift - hn::LoadU(tag, predictions + k)) * frequency +
                            Wide(hn::LoadU(tag, applied + k)) * substep;
        const Wide velocity = change + hn::LoadU(tag, velocities + k);
        const Wide moved = shift + velocity * substep;
        hn::StoreU(velocity.raw, tag, velocities + k);
        hn::StoreU(moved.raw, tag, shifts + k);
        hn::StoreU(moved.raw, tag, predictions + k);
    }
}

void pull_tethers(Particles& particles, const SweepData& data, Range points) {
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const TetherBlock& block = data.tethers.blocks[point / block_size];
        const std::size_t lane = point % block_size;
        const WideRecord shift = load(&particles.shift[point]);
        const Wide3 place = load(&particles.anchor[point]).xyz + shift.xyz;
        const auto excess = [&](std::size_t k) HWY_ATTR {
            const Wide3 away = place - gather(data.tether_ends.data(), block.end[k], lane).xyz;
            const Wide nearness = inverse_sqrt(length_squared(away) + 1e-20F);
            return away * max(1.0F - load(block.reach[k], lane) * nearness, 0.0F);
        };
        store(shift.xyz - (excess(0) + excess(1)) * load(block.gain, lane), shift.w,
              &particles.shift[point]);
    }
}

HWY_FLATTEN void predict(Particles& particles, SweepData& data, float substep, Range points) {
    move_points(particles, data, substep, points);
    if (!data.tethers.blocks.empty()) pull_tethers(particles, data, points);
}

HWY_FLATTEN void project(const SheetView& surface, SweepData& data, SweepKind kind, Range blocks) {
    Record* shifts = surface.particles.shift.data();
    const TriangleBlock* triangles = surface.sheets.triangles.data();
    const Block<TriangleEdges>* start_edges = surface.state.start_edges.data();
    const Block<Symmetric>* inverses = data.inverse.data();
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const Corners corners = gather_corners(shifts, triangles[block], lane);
            const auto shape = load(triangles[block].shape, lane);
            const auto state =
                membrane_state(shape, shifted(load(start_edges[block], lane), corners));
            Wide3 yarn = state.strain;
            Wide3 impulse;
            if (kind == SweepKind::plain) {
                impulse = load(inverses[block], lane) * state.strain;
            } else {
                const auto mobility = load(data.mobility[block], lane);
                const Wide kept = kind == SweepKind::damped ? mobility.retention : 1.0F;
                const Symmetric<Wide> inverse = load(inverses[block], lane);
                impulse = inverse * (state.strain - load(data.strain[block], lane) * kept);
                if (surface.sheets.buckles) {
                    // A projection answers strain like a stiffness of `inverse`.
                    const MembraneStiffness<Wide> answer{inverse.diagonal.x, inverse.diagonal.y,
                                                         inverse.off.z, inverse.diagonal.z};
                    const Wide3 wrinkle =
                        wrinkles(answer, load(data.buckling[block], lane), impulse);
                    impulse += inverse * wrinkle;
                    yarn += wrinkle;
                }
                store(yarn - mobility.matrix() * impulse, data.strain[block], lane);
            }
            // With R held still the projection is exact, and cannot overshoot even on a sliver.
            const TriangleEdges<Wide> push = membrane_gradient(shape, state, impulse, Wide(-0.0F));
            const auto& points = triangles[block].points;
            scatter_add((push.first + push.second) * corners[0].w, shifts, points[0], lane);
            scatter_add(push.first * -corners[1].w, shifts, points[1], lane);
            scatter_add(push.second * -corners[2].w, shifts, points[2], lane);
        }
    }
}

HWY_FLATTEN float measure(const SheetView& surface, const SweepData& data, Range blocks) {
    Wide sum = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const auto state = membrane_state(load(surface.sheets.triangles[block].shape, lane),
                                              present_edges(surface, block, lane));
            const Wide3 undone = state.strain - load(data.strain[block], lane);
            sum += dot(undone, load(data.inverse[block], lane) * undone);
        }
    }
    return sum_of(sum);
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {

HWY_EXPORT(predict);
HWY_EXPORT(project);
HWY_EXPORT(measure);

float remaining_error(const SheetView& surface, const SweepData& data, Range blocks) {
    return HWY_DYNAMIC_DISPATCH(measure)(surface, data, blocks);
}

void predict_points(Particles& particles, SweepData& data, float substep, Range points) {
    HWY_DYNAMIC_DISPATCH(predict)(particles, data, substep, points);
}

void project_triangles(const SheetView& surface, SweepData& data, SweepKind kind, Range blocks) {
    HWY_DYNAMIC_DISPATCH(project)(surface, data, kind, blocks);
}

}  // namespace rumple
#endif
