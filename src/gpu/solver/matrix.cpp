#include "gpu/solver/matrix.h"

namespace rumple::gpu {
namespace {

template <class Column>
std::vector<LaneIndices> points_of(const std::vector<Column>& columns) {
    std::vector<LaneIndices> points(columns.size());
    std::ranges::transform(columns, points.begin(), &Column::point);
    return points;
}

std::vector<LaneIndices> edges_of(const StiffnessMatrix& matrix) {
    std::vector<LaneIndices> edges;
    for (const BlockSource& source : matrix.sources) {
        LaneIndices& own = edges.emplace_back();
        for (std::size_t lane = 0; lane < block_size; ++lane)
            own[lane] = source.record[lane] / 3 * 2 + (source.direction[lane] > 0 ? 0 : 1);
    }
    return edges;
}

std::vector<std::array<std::uint32_t, 4>> slices_of(const StiffnessMatrix& matrix) {
    std::vector<std::array<std::uint32_t, 4>> slices(matrix.slices.size());
    const auto word = [](std::size_t index) { return static_cast<std::uint32_t>(index); };
    std::ranges::transform(matrix.slices, slices.begin(), [&](const Slice& slice) {
        return std::array{word(slice.ring.begin), word(slice.ring.end), word(slice.wings.begin),
                          word(slice.wings.end)};
    });
    return slices;
}

}  // namespace

DeviceMatrix::DeviceMatrix(Heap& heap, const StiffnessMatrix& matrix)
    : slices_(heap, slices_of(matrix)),
      ring_points_(heap, points_of(matrix.ring)),
      wing_points_(heap, points_of(matrix.wings)),
      edges_(heap, edges_of(matrix)),
      ring_sources_(heap, ring_points_.size()),
      wing_sources_(heap, matrix.wing_sources),
      ring_levels_(heap, ring_points_.size()),
      wing_levels_(heap, wing_points_.size()),
      blocks_(heap, matrix.edges.records.size() / 3),
      skews_(heap, blocks_.size()),
      weights_(heap, wing_points_.size()) {}

void DeviceMatrix::set_constants(const StiffnessMatrix& matrix) const {
    std::vector<ScalarSource> scalars(matrix.sources.size());
    std::ranges::transform(matrix.sources, scalars.begin(), &BlockSource::scalar);
    ring_sources_.write(scalars);
    wing_sources_.write(matrix.wing_sources);
    ring_levels_.write(matrix.ring_levels);
    wing_levels_.write(matrix.wing_levels);
}

auto DeviceMatrix::sum_entries(Word point, const auto& ring, const auto& wing) const {
    const Words<4> slice = slices_[point >> 3U];
    const auto slot = [&](Word column) { return column * 8U + (point & 7U); };
    const auto sum = sum_over(slice[0], slice[1], [&](Word k) { return ring(slot(k)); }, 6);
    if (wing_points_.size() == 0) return sum;
    return sum + sum_over(slice[2], slice[3], [&](Word k) { return wing(slot(k)); }, 6);
}

// A translation strains nothing, so a row's own block is minus the sum of its others.
Symmetric<Real> DeviceMatrix::assemble(Word point, const Elements& elements) const {
    const auto weight_of = [&](const Scalar& source) {
        return source.stiffness + source.viscosity * elements.frequency();
    };
    const Words<4> slice = slices_[point >> 3U];
    Var<Symmetric<Real>> sum;
    repeat(slice[0], slice[1], [&](Word column) {
        const Word entry = column * 8U + (point & 7U), own = edges_[entry];
        const Real weight = weight_of(ring_sources_[entry]);
        const HessianBlock<Real> block = elements.edge_block(own >> 1U);
        const Symmetric<Real> symmetric = block.symmetric + scaled_identity(weight);
        when(equal(own & 1U, 0U), [&] {
            blocks_.set(own >> 1U, {symmetric, block.skew.x, block.skew.y});
            skews_.set(own >> 1U, block.skew.z);
        });
        sum += symmetric;
    });
    repeat(slice[2], slice[3], [&](Word column) {
        const Word entry = column * 8U + (point & 7U);
        const Real weight = weight_of(wing_sources_[entry]);
        weights_.set(entry, weight);
        sum += scaled_identity(weight);
    });
    return *sum * -1.0F;
}

Real3 DeviceMatrix::multiply(Word point, const Vectors& direction) const {
    const Real3 here = direction[point].xyz;
    const auto ring = [&](Word entry) {
        const Real3 there = direction[ring_points_[entry]].xyz - here;
        const Word own = edges_[entry];
        const Packed block = blocks_[own >> 1U];
        const Real3 skew =
            Real3{block.x, block.y, skews_[own >> 1U]} * (1.0F - 2.0F * real_of(own & 1U));
        return block.symmetric * there + cross(there, skew);
    };
    return sum_entries(point, ring, [&](Word entry) {
        return (direction[wing_points_[entry]].xyz - here) * weights_[entry];
    });
}

Symmetric<Real> DeviceMatrix::cut(Word point, Word level) const {
    const Real least = real_of(level);
    const auto ring = [&](Word entry) {
        return only_if(ring_levels_[entry] >= least, blocks_[edges_[entry] >> 1U].symmetric);
    };
    const auto wing = [&](Word entry) {
        return scaled_identity(only_if(wing_levels_[entry] >= least, weights_[entry]));
    };
    return sum_entries(point, ring, wing) * -1.0F;
}

}  // namespace rumple::gpu
