#include "deformable/solver/linear_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/solver/linear_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

constexpr std::size_t quad = 4;
/// About two slices.
constexpr std::size_t columns_ahead = 12;

void sum_cuts(LinearData& data, const Slice& slice, std::size_t lane) {
    const StiffnessMatrix& matrix = data.matrix;
    for (int level = 0; level < slice.cut_levels; ++level) {
        const Wide above = static_cast<float>(level);
        Symmetric<Wide> sum{};
        for (std::size_t k = slice.ring.begin; k < slice.ring.end; ++k) {
            const Wide cut = select(load(matrix.ring_levels[k], lane) > above, 1.0F, 0.0F);
            const Matrix<Wide> m = load(matrix.ring[k].block, lane);
            sum.diagonal -= Wide3{m.x.x, m.y.y, m.z.z} * cut;
            sum.off -= Wide3{m.y.z + m.z.y, m.z.x + m.x.z, m.x.y + m.y.x} * (cut * 0.5F);
        }
        Wide wings = 0.0F;
        for (std::size_t k = slice.wings.begin; k < slice.wings.end; ++k) {
            wings += select(load(matrix.wing_levels[k], lane) > above,
                            load(matrix.wings[k].weight, lane), 0.0F);
        }
        Float4* cuts = &data.cuts[4 * (slice.first_cut + level) + lane / quad];
        store_quad_sums(sum.diagonal - Wide3{wings, wings, wings}, cuts);
        store_quad_sums(sum.off, cuts + 2);
    }
}

HWY_FLATTEN void assemble(LinearData& data, const Float4* inertia, float frequency, Range points) {
    StiffnessMatrix& matrix = data.matrix;
    const Float4* records = matrix.edges.records.data();
    const auto weight_of = [&](const ScalarSource& source, std::size_t lane) HWY_ATTR {
        return load(source.stiffness, lane) + load(source.viscosity, lane) * frequency;
    };
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Slice& slice = matrix.slices[block];
        Symmetric<Wide> diagonal{};
        for (std::size_t k = slice.ring.begin; k < slice.ring.end; ++k) {
            prefetch(matrix.ring, k + columns_ahead);
            prefetch(matrix.sources, k + columns_ahead);
            const BlockSource& source = matrix.sources[k];
            const Wide weight = weight_of(source.scalar, lane);
            const Wide3 d =
                gather(records, source.record, lane).xyz + Wide3{weight, weight, weight};
            const Wide3 o = gather(records + 1, source.record, lane).xyz;
            const Wide3 s =
                gather(records + 2, source.record, lane).xyz * load(source.direction, lane);
            store(Matrix<Wide>{{d.x, o.z + s.z, o.y - s.y},
                               {o.z - s.z, d.y, o.x + s.x},
                               {o.y + s.y, o.x - s.x, d.z}},
                  matrix.ring[k].block, lane);
            diagonal = diagonal - Symmetric<Wide>{d, o};
        }
        for (std::size_t k = slice.wings.begin; k < slice.wings.end; ++k) {
            const Wide weight = weight_of(matrix.wing_sources[k], lane);
            store(weight, matrix.wings[k].weight, lane);
            diagonal.diagonal -= Wide3{weight, weight, weight};
        }
        if (!matrix.edges.diagonals.empty()) {
            const Symmetric<Wide> own{load(&matrix.edges.diagonals[point]).xyz,
                                      load(&matrix.edges.offs[point]).xyz};
            const Wide moves = load(matrix.moves[block], lane);
            store_quad_sums(own.diagonal * moves, &data.element_diagonals[point / quad]);
            store_quad_sums(own.off * moves, &data.element_offs[point / quad]);
            diagonal = diagonal + own;
        }
        store(diagonal, data.diagonal[block], lane);
        store(scaled_identity(load(inertia + point).w), data.own[block], lane);
        sum_cuts(data, slice, lane);
    }
}

HWY_FLATTEN void factor(LinearData& data, Range points) {
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Wide moves = load(data.matrix.moves[block], lane);
        const Symmetric<Wide> own = load(data.own[block], lane) * moves;
        store(inverse(own + load(data.diagonal[block], lane) + scaled_identity(1.0F - moves),
                      Wide(1e-7F)) *
                  moves,
              data.inverse[block], lane);
        store_quad_sums(own.diagonal, &data.quad_diagonals[point / quad]);
        store_quad_sums(own.off, &data.quad_offs[point / quad]);
        store(Wide3{}, data.solution[block], lane);
        store(Wide3{}, 0.0F, &data.direction[point]);
    }
}

HWY_FLATTEN float multiply(LinearData& data, bool linked, Range points) {
    const StiffnessMatrix& matrix = data.matrix;
    const Float4* direction = data.direction.data();
    Wide sum = 0.0F;
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Slice& slice = matrix.slices[block];
        const Wide3 here = load(direction + point).xyz;
        Wide3 product = load(data.own[block], lane) * here;
        for (std::size_t k = slice.ring.begin; k < slice.ring.end; ++k) {
            prefetch(matrix.ring, k + columns_ahead);
            const Wide3 there = gather(direction, matrix.ring[k].point, lane).xyz - here;
            const Matrix<Wide> m = load(matrix.ring[k].block, lane);
            product += Wide3{dot(m.x, there), dot(m.y, there), dot(m.z, there)};
        }
        for (std::size_t k = slice.wings.begin; k < slice.wings.end; ++k) {
            const Wide3 there = gather(direction, matrix.wings[k].point, lane).xyz - here;
            product += there * load(matrix.wings[k].weight, lane);
        }
        if (linked) {
            product += load(&data.linked[point]).xyz;
            for (std::size_t k = 0; k < width; ++k) data.linked[point + k] = {};
        }
        store(product * load(matrix.moves[block], lane), data.product[block], lane);
        sum += dot(here, product);
    }
    return sum_of(sum);
}

HWY_FLATTEN ResidualSums update_residual(LinearData& data, float alpha, Float4* quads, bool spins,
                                         Range points) {
    Wide sum = 0.0F;
    Wide3 torque{};
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Wide3 residual =
            load(data.residual[block], lane) - load(data.product[block], lane) * alpha;
        const Wide3 preconditioned = load(data.inverse[block], lane) * residual;
        store(residual, data.residual[block], lane);
        store(preconditioned, data.preconditioned[block], lane);
        store_quad_sums(residual, quads + point / quad);
        sum += dot(residual, preconditioned);
        if (spins) torque += cross(load(data.arms[block], lane), residual);
    }
    return {sum_of(sum), {sum_of(torque.x), sum_of(torque.y), sum_of(torque.z)}};
}

HWY_FLATTEN void update_direction(LinearData& data, float alpha, float beta, const Float4* quads,
                                  const SpinMotion<float>* spin, Range points) {
    const SpinMotion<float> whole = spin != nullptr ? *spin : SpinMotion<float>{};
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Wide3 old = load(&data.direction[point]).xyz;
        store(load(data.solution[block], lane) + old * alpha, data.solution[block], lane);
        Wide3 coarse = load_quads(quads + point / quad);
        if (spin != nullptr)
            coarse +=
                broadcast(whole.shift) + cross(broadcast(whole.turn), load(data.arms[block], lane));
        coarse = coarse * load(data.matrix.moves[block], lane);
        store(load(data.preconditioned[block], lane) + coarse + old * beta, 0.0F,
              &data.direction[point]);
    }
}

HWY_FLATTEN float follow(LinearData& data, const Float4* motion, Range points) {
    Wide sum = 0.0F;
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Wide3 direction = (load(motion + point).xyz + load(data.solution[block], lane)) *
                                load(data.matrix.moves[block], lane);
        store(direction, 0.0F, &data.direction[point]);
        sum += dot(direction, load(data.residual[block], lane));
    }
    return sum_of(sum);
}

HWY_FLATTEN void restart(LinearData& data, const Float4* forces, Range points) {
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        store(load(forces + point).xyz * load(data.matrix.moves[block], lane), data.residual[block],
              lane);
        store(Wide3{}, data.product[block], lane);
    }
}

LinearKernels kernels() {
    return {assemble, factor, multiply, update_residual, update_direction, follow, restart};
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {

HWY_EXPORT(kernels);

LinearKernels linear_kernels() {
    return HWY_DYNAMIC_DISPATCH(kernels)();
}

}  // namespace rumple
#endif
