#include "deformable/solver/rod_bands.h"

#include "deformable/solver/rod_band.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/solver/rod_bands.cpp"
#include <hwy/foreach_target.h>

#include "core/double_lanes.h"
#include "deformable/rod_lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// Some lanes of one bundle, in double precision.
struct DeepLanes {
    using Number = Deep;

    const Rods& rods;
    const Bundle& bundle;
    std::size_t lane = 0;

    [[nodiscard]] auto get(const auto& item) const { return widened(item, lane); }
    [[nodiscard]] std::size_t block(std::size_t row) const {
        return rods.first_point(row) / block_size;
    }
};

/// As RodBand asks. The factors are also kept rounded.
template <std::size_t reach>
struct DeepEntries {
    static constexpr double margin = 1e-14;

    const DeepLanes& lanes;
    const LinearData& data;
    const RodBands::Data& bands;
    LaneFloats* factors = nullptr;
    std::vector<double> all;

    static std::size_t at(std::size_t row, std::size_t place) { return row * (reach + 1) + place; }
    [[nodiscard]] Deep get(std::size_t row, std::size_t place) const {
        return load(&all[at(row, place) * deep_width]);
    }
    void set(std::size_t row, std::size_t place, const Deep& value) {
        store(value, &all[at(row, place) * deep_width]);
    }
    void keep(std::size_t row, std::size_t place, const Deep& value) {
        set(row, place, value);
        store_rounded(value, factors[at(row - reach, place)], lanes.lane);
    }

    [[nodiscard]] Symmetric<Deep> own(std::size_t row) const {
        return lanes.get(data.own[lanes.block(row)]) + lanes.get(data.diagonal[lanes.block(row)]);
    }
    [[nodiscard]] Symmetric<Deep> links(std::size_t edge) const {
        return lanes.get(bands.links[edge]);
    }
    [[nodiscard]] Deep moves(std::size_t row) const {
        return lanes.get(data.matrix.moves[lanes.block(row)]);
    }
};

template <bool closed>
void factor_as(const ModelView& view, const LinearData& data, RodBands::Data& bands,
               std::size_t index) {
    using Entries = DeepEntries<BandOrder<closed>::reach>;
    DeepLanes lanes{view.model.rods, view.model.rods.bundles[index]};
    Entries entries{lanes, data, bands, &bands.factors[bands.firsts[index]]};
    const std::size_t rows = BandOrder<closed>::size(lanes.bundle.rows) + BandOrder<closed>::reach;
    const LaneFloats& lengths = lanes.rods.edges[lanes.bundle.rows.begin].fields[0];
    for (; lanes.lane < block_size && lengths[lanes.lane] > 0; lanes.lane += deep_width) {
        entries.all.assign(Entries::at(rows, 0) * deep_width, 0);
        RodBand<closed, DeepLanes, Entries> band(lanes, entries);
        band.assemble(view.state.rods);
        band.factor();
    }
}

HWY_FLATTEN void factor_bundle(const ModelView& view, const LinearData& data, RodBands::Data& bands,
                               std::size_t index) {
    view.model.rods.bundles[index].is_closed() ? factor_as<true>(view, data, bands, index)
                                               : factor_as<false>(view, data, bands, index);
}

template <bool closed>
void solve_as(const RodLanes& lanes, const LaneFloats* factors, LaneFloats* values,
              LinearData& data, RodBands::Sums& sums) {
    const auto block = [&](std::size_t row) { return lanes.rods.first_point(row) / block_size; };
    Wide3 force{};
    const auto residual_at = [&](std::size_t row) HWY_ATTR {
        const Wide3 residual = lanes.get(data.residual[block(row)]);
        force += residual;
        return residual;
    };
    sums.error += sum_of(solve_band<closed>(
        lanes, factors, values, residual_at, [&](std::size_t row, const Wide3& solution) HWY_ATTR {
            lanes.put(solution, data.preconditioned[block(row)]);
        }));
    sums.force += {sum_of(force.x), sum_of(force.y), sum_of(force.z)};
}

HWY_FLATTEN RodBands::Sums solve_bundle(const Rods& rods, LinearData& data, RodBands::Data& bands,
                                        std::size_t index) {
    RodBands::Sums sums;
    const LaneFloats* factors = &bands.factors[bands.firsts[index]];
    LaneFloats* values = &bands.values[bands.origins[index]];
    for_rod_lanes(rods, {index, index + 1}, [&](const RodLanes& lanes) HWY_ATTR {
        lanes.bundle.is_closed() ? solve_as<true>(lanes, factors, values, data, sums)
                                 : solve_as<false>(lanes, factors, values, data, sums);
    });
    return sums;
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(factor_bundle);
HWY_EXPORT(solve_bundle);

}  // namespace

RodBands::RodBands(const Rods& rods) {
    std::size_t factors = 0, values = 0;
    for (const Bundle& bundle : rods.bundles) {
        const std::size_t reach =
            bundle.is_closed() ? BandOrder<true>::reach : BandOrder<false>::reach;
        const std::size_t unknowns = BandOrder<false>::size(bundle.rows);
        data_.firsts.push_back(std::exchange(factors, factors + unknowns * (reach + 1)));
        data_.origins.push_back(std::exchange(values, values + unknowns + reach));
    }
    data_.links.resize(rods.edges.size());
    data_.factors.resize(factors);
    data_.values.resize(values);
}

void RodBands::clear(const Bundle& bundle) {
    std::fill_n(&data_.links[bundle.rows.begin], bundle.rows.size(), Block<Symmetric>{});
}

// No point is in two of the links, so what is kept of the spring is positive semi-definite.
unsigned linked_corners(const Rods& rods, const Jacobian& jacobian) {
    unsigned corners = 0;
    for (std::uint32_t k = 0; k + 1 < jacobian.count; ++k) {
        const std::uint32_t point = jacobian.points[k];
        if (jacobian.points[k + 1] == point + block_size && rods.holds(point) &&
            rods.holds(point + block_size) && !(jacobian.weights[k] * jacobian.weights[k + 1] < 0))
            corners |= 1U << k++;
    }
    return corners;
}

void RodBands::link(const Rods& rods, const Jacobian& jacobian, const Symmetric<float>& stiffness) {
    for (unsigned left = linked_corners(rods, jacobian); left != 0; left &= left - 1) {
        const auto k = static_cast<std::size_t>(std::countr_zero(left));
        const std::uint32_t point = jacobian.points[k];
        Block<Symmetric>& block = data_.links[rods.row_of(point)];
        block.set(point % block_size,
                  block.get(point % block_size) +
                      stiffness * (jacobian.weights[k] * jacobian.weights[k + 1]));
    }
}

Symmetric<float> RodBands::factor(const ModelView& view, const LinearData& data,
                                  std::size_t bundle) {
    HWY_DYNAMIC_DISPATCH(factor_bundle)(view, data, data_, bundle);
    const Range points = view.model.pieces[view.model.rods.first_piece + bundle];
    Float4 diagonal, off;
    for (std::size_t quad = points.begin / 4; quad < points.end / 4; ++quad) {
        diagonal += data.quad_diagonals[quad];
        off += data.quad_offs[quad];
    }
    return {diagonal.xyz(), off.xyz()};
}

RodBands::Sums RodBands::solve(const Rods& rods, LinearData& data, std::size_t bundle) {
    return HWY_DYNAMIC_DISPATCH(solve_bundle)(rods, data, data_, bundle);
}

}  // namespace rumple
#endif
