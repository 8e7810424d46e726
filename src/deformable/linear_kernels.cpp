#include "deformable/linear_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/linear_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

constexpr std::size_t quad = 4;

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
        Record* cuts = &data.cuts[4 * (slice.first_cut + level) + lane / quad];
        store_quad_sums(sum.diagonal - Wide3{wings, wings, wings}, cuts);
        store_quad_sums(sum.off, cuts + 2);
    }
}

HWY_FLATTEN void assemble(LinearData& data, const Record* inertia, Range points) {
    StiffnessMatrix& matrix = data.matrix;
    const Record* records = matrix.edges.records.data();
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Slice& slice = matrix.slices[block];
        Symmetric<Wide> diagonal{};
        for (std::size_t k = slice.ring.begin; k < slice.ring.end; ++k) {
            const BlockSource& source = matrix.sources[k];
            const Wide weight = load(source.weight, lane);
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
            const Wide weight = load(matrix.wings[k].weight, lane);
            diagonal.diagonal -= Wide3{weight, weight, weight};
        }
        store(diagonal, data.diagonal[block], lane);
        store(scaled_identity(load(inertia + point).w), data.own[block], lane);
        sum_cuts(data, slice, lane);
    }
}

HWY_FLATTEN void factor(LinearData& data, const Record* forces, Range points) {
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
        store(load(forces + point).xyz * moves, data.residual[block], lane);
        store(Wide3{}, data.product[block], lane);
        store(Wide3{}, data.solution[block], lane);
    }
}

HWY_FLATTEN float multiply(LinearData& data, bool linked, Range points) {
    const StiffnessMatrix& matrix = data.matrix;
    const Record* direction = data.direction.data();
    Wide sum = 0.0F;
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Slice& slice = matrix.slices[block];
        const Wide3 here = load(direction + point).xyz;
        Wide3 product = load(data.own[block], lane) * here;
        for (std::size_t k = slice.ring.begin; k < slice.ring.end; ++k) {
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

HWY_FLATTEN float descend(LinearData& data, float step, Record* quads, Range points) {
    Wide sum = 0.0F;
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Wide3 residual =
            load(data.residual[block], lane) - load(data.product[block], lane) * step;
        const Wide3 preconditioned = load(data.inverse[block], lane) * residual;
        store(residual, data.residual[block], lane);
        store(preconditioned, data.preconditioned[block], lane);
        store_quad_sums(residual, quads + point / quad);
        sum += dot(residual, preconditioned);
    }
    return sum_of(sum);
}

HWY_FLATTEN void redirect(LinearData& data, float step, float keep, const Record* quads,
                          Range points) {
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const std::size_t block = point / block_size;
        const std::size_t lane = point % block_size;
        const Wide3 old = load(&data.direction[point]).xyz;
        store(load(data.solution[block], lane) + old * step, data.solution[block], lane);
        const Wide3 coarse =
            load_quads(quads + point / quad) * load(data.matrix.moves[block], lane);
        store(load(data.preconditioned[block], lane) + coarse + old * keep, 0.0F,
              &data.direction[point]);
    }
}

HWY_FLATTEN float follow(LinearData& data, const Record* motion, Range points) {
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

HWY_FLATTEN float measure(const LinearData& data, const Record* forces, Range points) {
    Wide sum = 0.0F;
    for (std::size_t point = points.begin; point < points.end; point += width) {
        const Wide3 force = load(forces + point).xyz;
        sum += dot(force, load(data.inverse[point / block_size], point % block_size) * force);
    }
    return sum_of(sum);
}

LinearKernels kernels() {
    return {assemble, factor, multiply, descend, redirect, follow, measure};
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
