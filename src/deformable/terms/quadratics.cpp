// The term of quadratic tetrahedra, with their damping. Formulas: quadratics.h and tetrahedron.h.
#include "deformable/terms/terms.h"
#include "deformable/terms/volume_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/terms/quadratics.cpp"
#include <hwy/foreach_target.h>

#include "deformable/element_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// From the first node's record to each one's.
AtNodes<Wide3> differences(const Float4* records, const QuadraticBlock& block, std::size_t lane) {
    const Wide3 first = gather(records, block.points[0], lane).xyz;
    AtNodes<Wide3> edges{};
    for (std::size_t k = 1; k < quadratic_nodes; ++k)
        edges[k] = gather(records, block.points[k], lane).xyz - first;
    return edges;
}

/// Calls visit(point, its index).
template <class Visit>
void for_gauss_points(const ModelView& view, std::size_t block, std::size_t lane,
                      const Visit& visit) {
    const Volumes& volumes = view.model.volumes;
    for (std::size_t gauss = 0; gauss < gauss_points; ++gauss) {
        const NodeVectors& slopes = volumes.quadratics.blocks[block].slopes[gauss];
        const auto slope = [&](std::size_t node) HWY_ATTR { return load(slopes[node - 1], lane); };
        GaussPoint<Wide, decltype(slope)> point{slope};
        std::optional<PlasticPoint<Wide>> flow;
        if (volumes.yields())
            point.yielding =
                &flow.emplace(yielding_of(view, volumes.quadratic_points(block, gauss), lane));
        visit(point, gauss);
    }
}

HWY_FLATTEN Energy add_quadratic_forces(const ElementSet& elements, const Evaluation& out,
                                        Range blocks) {
    const Volumes& volumes = elements.view.model.volumes;
    ElementState& history = elements.view.state;
    Wide stored = 0.0F, lost = 0.0F;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const QuadraticBlock& own = volumes.quadratics.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            AtNodes<Wide3> edges = differences(elements.view.particles.shift.data(), own, lane);
            for (std::size_t k = 1; k < quadratic_nodes; ++k)
                edges[k] += load(history.quadratic_edges[block][k - 1], lane);
            AtNodes<Wide3> gradients{};
            AtNodes<Symmetric<Wide>> diagonals{};
            const auto add = [&](const auto& point, std::size_t gauss) HWY_ATTR {
                const Symmetric<Wide> last = load(history.last_gauss_strain[block][gauss], lane);
                const VolumeLoad<Wide> now(
                    [&]() HWY_ATTR {
                        return material_point(load(own.material, lane), point.deformation(edges),
                                              volumes.any_stvk);
                    },
                    point.yielding, &last, elements.frequency);
                stored += now.stored;
                lost += now.lost;
                store(now.element.state.strain, history.gauss_strain[block][gauss], lane);
                point.spread(now.gradient, gradients);
                if (out.edges == nullptr) return;
                const VolumeHessian<Wide> hessian = now.hessian();
                store(hessian.tangent(), history.gauss_tangents[block][gauss], lane);
                point.add_diagonals(hessian, diagonals);
            };
            for_gauss_points(elements.view, block, lane, add);
            for (std::size_t k = 0; k < quadratic_nodes; ++k) {
                scatter_add(-gradients[k], out.forces, own.points[k], lane);
                if (out.edges != nullptr)
                    scatter_diagonal(diagonals[k], *out.edges, own.points[k], lane);
            }
        }
    }
    return {sum_of(stored), sum_of(lost)};
}

HWY_FLATTEN void multiply_quadratics(const ElementSet& elements, const Float4* direction,
                                     Float4* product, Range blocks) {
    const ModelView& view = elements.view;
    for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
        const QuadraticBlock& own = view.model.volumes.quadratics.blocks[block];
        for (std::size_t lane = 0; lane < block_size; lane += width) {
            const AtNodes<Wide3> edges = differences(direction, own, lane);
            AtNodes<Wide3> pulls{};
            for_gauss_points(view, block, lane, [&](const auto& point, std::size_t gauss) HWY_ATTR {
                const VolumeTangent<Wide> tangent =
                    load(view.state.gauss_tangents[block][gauss], lane);
                point.spread(tangent(point.deformation(edges)), pulls);
            });
            for (std::size_t k = 0; k < quadratic_nodes; ++k)
                scatter_add(pulls[k], product, own.points[k], lane);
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
