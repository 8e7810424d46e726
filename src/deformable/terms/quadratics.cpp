// The term of quadratic tetrahedra, with their damping. Formulas: quadratics.h and tetrahedron.h.
#include "deformable/responses.h"
#include "deformable/terms/terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/quadratics.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

using AtNodes = std::array<Wide3, quadratic_nodes>;

/// From the first node's record to each one's.
AtNodes differences(const Float4* records, const QuadraticBlock& block, std::size_t lane) {
    const Wide3 first = gather(records, block.points[0], lane).xyz;
    AtNodes edges{};
    for (std::size_t k = 1; k < quadratic_nodes; ++k)
        edges[k] = gather(records, block.points[k], lane).xyz - first;
    return edges;
}

Triad<Wide> deformation_at(const AtNodes& edges, const NodeVectors& slopes, std::size_t lane) {
    Triad<Wide> sum{};
    for (std::size_t k = 1; k < quadratic_nodes; ++k)
        sum = sum + dyad(edges[k], load(slopes[k - 1], lane));
    return sum;
}

using Stresses = std::array<Triad<Wide>, gauss_points>;

/// Adds to each node what those stresses (J) come to there.
void scatter_stresses(const Stresses& stresses, const QuadraticBlock& block, Float4* sums,
                      std::size_t lane) {
    Wide3 first{};
    for (std::size_t k = 1; k < quadratic_nodes; ++k) {
        Wide3 sum{};
        for (std::size_t gauss = 0; gauss < gauss_points; ++gauss)
            sum += stresses[gauss] * load(block.slopes[gauss][k - 1], lane);
        scatter_add(sum, sums, block.points[k], lane);
        first -= sum;
    }
    scatter_add(first, sums, block.points[0], lane);
}

using Diagonals = std::array<Symmetric<Wide>, quadratic_nodes>;

void add_diagonals(const VolumeHessian<Wide>& hessian, const NodeVectors& slopes,
                   const Triad<Wide>* recovery, Diagonals& sums, std::size_t lane) {
    Wide3 first{};
    for (std::size_t k = 1; k < quadratic_nodes; ++k) {
        Wide3 slope = load(slopes[k - 1], lane);
        if (recovery != nullptr) slope = transposed(*recovery) * slope;
        sums[k] = sums[k] + hessian.diagonal(slope);
        first -= slope;
    }
    sums[0] = sums[0] + hessian.diagonal(first);
}

HWY_FLATTEN Energy add_quadratic_forces(const ElementSet& elements, const Evaluation& out,
                                        Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    ElementState& history = elements.view.state;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const QuadraticBlock& own = volumes.quadratics.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            AtNodes edges = differences(elements.view.particles.shift.data(), own, lane);
            for (std::size_t k = 1; k < quadratic_nodes; ++k)
                edges[k] += load(history.quadratic_edges[block][k - 1], lane);
            Stresses stresses;
            Diagonals diagonals{};
            for (std::size_t gauss = 0; gauss < gauss_points; ++gauss) {
                const std::size_t points = volumes.quadratic_points(block, gauss);
                Triad<Wide> deformation = deformation_at(edges, own.slopes[gauss], lane);
                PlasticState<Wide> kept;
                if (volumes.yields()) {
                    kept = load(history.plastic[points], lane);
                    deformation = deformation * kept.recovery;
                }
                VolumeElement<Wide> element =
                    material_point(load(own.material, lane), deformation, volumes.any_stvk);
                const Wide rate = element.material.damping * elements.frequency * kept.damps;
                const Symmetric<Wide> last = load(history.last_gauss_strain[block][gauss], lane);
                const Triad<Wide> viscous = element.viscous(last, rate);
                lost += hooke_energy(element.material, element.state.strain - last) * rate;
                store(element.state.strain, history.gauss_strain[block][gauss], lane);
                if (volumes.yields())
                    stored +=
                        element.yield(load(volumes.yield_energies[points], lane) * kept.hardening)
                            .excess;
                stored += volume_energy(element.material, element.state);
                stresses[gauss] = scaled(element.gradient() + viscous, Wide(-1.0F));
                if (volumes.yields()) stresses[gauss] = stresses[gauss] * transposed(kept.recovery);
                if (out.edges == nullptr) continue;
                const VolumeHessian<Wide> hessian(element.material, element.state, rate);
                store(hessian.tangent(), history.gauss_tangents[block][gauss], lane);
                add_diagonals(hessian, own.slopes[gauss],
                              volumes.yields() ? &kept.recovery : nullptr, diagonals, lane);
            }
            scatter_stresses(stresses, own, out.forces, lane);
            for (std::size_t k = 0; out.edges != nullptr && k < quadratic_nodes; ++k)
                scatter_diagonal(diagonals[k], *out.edges, own.points[k], lane);
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

HWY_FLATTEN void multiply_quadratics(const ElementSet& elements, const Float4* direction,
                                     Float4* product, Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const QuadraticBlock& own = volumes.quadratics.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const AtNodes edges = differences(direction, own, lane);
            Stresses stresses;
            for (std::size_t gauss = 0; gauss < gauss_points; ++gauss) {
                const VolumeTangent<Wide> tangent =
                    load(elements.view.state.gauss_tangents[block][gauss], lane);
                const Triad<Wide> change = deformation_at(edges, own.slopes[gauss], lane);
                if (!volumes.yields()) {
                    stresses[gauss] = tangent(change);
                    continue;
                }
                const Triad<Wide> recovery =
                    load(elements.view.state.plastic[volumes.quadratic_points(block, gauss)], lane)
                        .recovery;
                stresses[gauss] = tangent(change * recovery) * transposed(recovery);
            }
            scatter_stresses(stresses, own, product, lane);
        }
    }
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(add_quadratic_forces);
HWY_EXPORT(multiply_quadratics);

void evaluate(const ElementSet& elements, Evaluation& out) {
    out.add(elements.view.workers, elements.tasks.quadratics, [&](Range blocks) {
        return HWY_DYNAMIC_DISPATCH(add_quadratic_forces)(elements, out, blocks);
    });
}

void multiply(const ElementSet& elements, const Float4* direction, Float4* product) {
    run_tasks(elements.view.workers, elements.tasks.quadratics, [&](Range blocks) {
        HWY_DYNAMIC_DISPATCH(multiply_quadratics)(elements, direction, product, blocks);
    });
}

void accept(const ElementSet& elements) {
    ElementState& state = elements.view.state;
    run_tasks(elements.view.workers, elements.tasks.quadratics, [&](Range blocks) {
        copy_range(state.gauss_strain, blocks, state.last_gauss_strain);
    });
}

}  // namespace

ElementTerm quadratics_term() {
    return {.evaluate = evaluate, .accept = accept, .multiply = multiply};
}

}  // namespace rumple
#endif
