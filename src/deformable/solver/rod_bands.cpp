#include "deformable/solver/rod_bands.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "deformable/solver/rod_bands.cpp"
#include <hwy/foreach_target.h>

#include "core/double_lanes.h"
#include "deformable/rod_lanes.h"
#include "deformable/solver/band_order.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

/// The lower half of some lanes' matrices, row by row, after a band of rows that stay zero.
template <bool closed>
class Band {
public:
    using Order = BandOrder<closed>;
    static constexpr std::size_t reach = Order::reach;

    explicit Band(const Bundle& bundle)
        : order{bundle.rows}, entries_((order.size() + reach) * (reach + 1) * deep_width) {}

    void clear() { std::ranges::fill(entries_, 0); }

    void add(std::size_t i, std::size_t j, Deep value) {
        double* entry = at(std::max(i, j) + reach, reach + std::min(i, j) - std::max(i, j));
        store(load(entry) + value, entry);
    }

    /// Adds a symmetric block, between the points whose first unknowns these are.
    void add(std::size_t i, std::size_t j, const Symmetric<Deep>& block) {
        add(i, j, block.diagonal.x);
        add(i + 1, j + 1, block.diagonal.y);
        add(i + 2, j + 2, block.diagonal.z);
        const auto add_off = [&](std::size_t a, std::size_t b, Deep value) HWY_ATTR {
            add(i + a, j + b, value);
            if (i != j) add(i + b, j + a, value);
        };
        add_off(1, 2, block.off.x);
        add_off(2, 0, block.off.y);
        add_off(0, 1, block.off.z);
    }

    /// Adds J' J, where J has three rows, and its columns are those of these unknowns.
    template <std::size_t count>
    void add(const std::array<std::size_t, count>& unknowns,
             const std::array<Deep3, count>& columns) {
#pragma GCC unroll 11
        for (std::size_t i = 0; i < count; ++i) {
#pragma GCC unroll 11
            for (std::size_t j = 0; j <= i; ++j)
                add(unknowns[i], unknowns[j], dot(columns[i], columns[j]));
        }
    }

    /// An unknown that nothing resists, such as a pin's, has an inverse pivot of zero.
    void factor(LaneFloats* factors, std::size_t lane) {
        for (std::size_t row = reach; row < order.size() + reach; ++row) {
            std::array<Deep, reach> scaled;  // L D.
            const Deep whole =
                load(at(row, reach)) * ((row - reach) % 4 == 3 ? 1.0 + roll_anchor : 1);
            Deep pivot = whole;
#pragma GCC unroll 19
            for (std::size_t m = 0; m < reach; ++m) {
                const std::size_t above = row - reach + m;
                scaled[m] = load(at(row, m));
#pragma GCC unroll 19
                for (std::size_t n = 0; n < m; ++n)
                    scaled[m] = scaled[m] - scaled[n] * load(at(above, reach + n - m));
                const Deep entry = scaled[m] * load(at(above, reach));
                pivot = pivot - entry * scaled[m];
                store(entry, at(row, m));
                store_rounded(entry, *factors++, lane);
            }
            const Deep inverse = inverse_or_zero(max(pivot, whole * 1e-14));
            store(inverse, at(row, reach));
            store_rounded(inverse, *factors++, lane);
        }
    }

    Order order;

private:
    double* at(std::size_t row, std::size_t place) {
        return &entries_[(row * (reach + 1) + place) * deep_width];
    }

    std::vector<double> entries_;
};

struct BandSource {
    const Rods& rods;
    const RodState& state;
    const LinearData& data;
    const RodBands::Data& bands;
    const Bundle& bundle;
    std::size_t lane = 0;

    [[nodiscard]] std::size_t block(std::size_t row) const {
        return rods.first_point(row) / block_size;
    }
    [[nodiscard]] Deep moves(std::size_t row) const {
        return widened(data.matrix.moves[block(row)], lane);
    }
};

template <bool closed>
void add_edges(const BandSource& source, Band<closed>& band) {
    const Bundle& bundle = source.bundle;
    const std::size_t lane = source.lane;
    for (std::size_t row = bundle.rows.begin; row < bundle.rows.end; ++row) {
        band.add(band.order(row), band.order(row),
                 (widened(source.data.own[source.block(row)], lane) +
                  widened(source.data.diagonal[source.block(row)], lane)) *
                     source.moves(row));
    }
    for (std::size_t edge = bundle.edges.begin; edge < bundle.edges.end; ++edge) {
        const EdgeTangent<Deep> own = widened(source.state.tangents[edge], lane);
        const Symmetric<Deep> block =
            outer(own.direction) * (own.along - own.across) + scaled_identity(own.across);
        const std::size_t next = closed ? bundle.next(edge) : edge + 1;
        const std::size_t i = band.order(edge), j = band.order(next);
        band.add(i, i, block * source.moves(edge));
        band.add(j, j, block * source.moves(next));
        band.add(j, i,
                 (widened(source.bands.links[edge], lane) - block) *
                     (source.moves(edge) * source.moves(next)));
    }
}

template <bool closed>
void add_joint(const BandSource& source, std::size_t index, Band<closed>& band) {
    const RodJoint& joint = source.rods.joints[index];
    const Triad<Deep> slopes = widened(source.state.slopes[index], source.lane);
    // How the joint's three strains grow with an edge's own x, y and z, and with its roll.
    struct Growth {
        Triad<Deep> span;
        Deep3 roll;
    };
    const auto growth = [&](std::size_t edge) HWY_ATTR {
        const EdgeTangent<Deep> own = widened(source.state.tangents[edge], source.lane);
        const Deep3 arm = own.direction * own.inverse_length;
        return Growth{transposed(Triad<Deep>{cross(slopes.x, arm), cross(slopes.y, arm),
                                             cross(slopes.z, arm)}),
                      transposed(slopes) * own.direction};
    };
    const auto next = [&](std::size_t row) { return closed ? source.bundle.next(row) : row + 1; };
    const std::size_t edge = std::min(joint.before, joint.after);
    if (!source.rods.is_edge(joint.before) || !source.rods.is_edge(joint.after)) {
        const auto [span, roll] = growth(edge);
        const Triad<Deep> a = scaled(span, -source.moves(edge));
        const Triad<Deep> b = scaled(span, source.moves(next(edge)));
        const std::size_t i = band.order(edge), j = band.order(next(edge));
        return band.template add<7>({i, i + 1, i + 2, i + 3, j, j + 1, j + 2},
                                    {a.x, a.y, a.z, roll, b.x, b.y, b.z});
    }
    const std::size_t first = joint.before, second = next(first), third = next(second);
    const Growth before = growth(first), after = growth(second);
    const Triad<Deep> a = scaled(before.span, source.moves(first));
    const Triad<Deep> b = scaled(before.span + after.span, -source.moves(second));
    const Triad<Deep> c = scaled(after.span, source.moves(third));
    const std::size_t i = band.order(first), j = band.order(second), k = band.order(third);
    band.template add<11>({i, i + 1, i + 2, i + 3, j, j + 1, j + 2, j + 3, k, k + 1, k + 2},
                          {a.x, a.y, a.z, -before.roll, b.x, b.y, b.z, after.roll, c.x, c.y, c.z});
}

template <bool closed>
void factor_as(BandSource source, LaneFloats* factors) {
    Band<closed> band(source.bundle);
    const LaneFloats& lengths = source.rods.edges[source.bundle.rows.begin].fields[0];
    for (; source.lane < block_size && lengths[source.lane] > 0; source.lane += deep_width) {
        if (source.lane > 0) band.clear();
        add_edges(source, band);
        for (std::size_t k = source.bundle.joints.begin; k < source.bundle.joints.end; ++k)
            add_joint(source, k, band);
        band.factor(factors, source.lane);
    }
}

HWY_FLATTEN void factor_bundle(const ModelView& view, const LinearData& data, RodBands::Data& bands,
                               std::size_t index) {
    const Rods& rods = view.model.rods;
    const BandSource source{rods, view.state.rods, data, bands, rods.bundles[index]};
    LaneFloats* factors = &bands.factors[bands.firsts[index]];
    source.bundle.is_closed() ? factor_as<true>(source, factors)
                              : factor_as<false>(source, factors);
}

template <bool closed>
void solve_as(const RodLanes& lanes, const LaneFloats* factors, LaneFloats* values,
              LinearData& data, RodBands::Sums& sums) {
    const BandOrder<closed> order{lanes.bundle.rows};
    constexpr std::size_t reach = BandOrder<closed>::reach;
    const auto block = [&](std::size_t row) { return lanes.rods.first_point(row) / block_size; };
    LaneFloats* own = values + reach;
    Wide3 force{};
    for (std::size_t row = order.rows.begin; row < order.rows.end; ++row) {
        const Wide3 residual = lanes.get(data.residual[block(row)]);
        force += residual;
        const std::array parts{residual.x, residual.y, residual.z, Wide(0.0F)};
        for (std::size_t k = 0; k < 4; ++k) lanes.put(parts[k], own[order(row) + k]);
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
        Wide sum = lanes.get(own[i]);
#pragma GCC unroll 19
        for (std::size_t m = 0; m < reach; ++m)
            sum = sum - lanes.get(factors[i * (reach + 1) + m]) * lanes.get(values[i + m]);
        lanes.put(sum, own[i]);
    }
    Wide error = 0.0F;
    std::array<Wide, reach + 1> taken{};  // From the unknowns up to this one, by those after it.
    for (std::size_t i = order.size(); i-- > 0;) {
        const Wide scaled = lanes.get(own[i]) * lanes.get(factors[i * (reach + 1) + reach]);
        error += scaled * lanes.get(own[i]);
        const Wide value = scaled - taken[reach];
        lanes.put(value, own[i]);
#pragma GCC unroll 19
        for (std::size_t m = reach; m > 0; --m)
            taken[m] = taken[m - 1] + lanes.get(factors[i * (reach + 1) + m - 1]) * value;
    }
    for (std::size_t row = order.rows.begin; row < order.rows.end; ++row) {
        const LaneFloats* first = own + order(row);
        lanes.put(Wide3{lanes.get(first[0]), lanes.get(first[1]), lanes.get(first[2])},
                  data.preconditioned[block(row)]);
    }
    sums.error += sum_of(error);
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
        const std::size_t unknowns = BandOrder<false>{bundle.rows}.size();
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
void RodBands::link(const Rods& rods, const Jacobian& jacobian, const Symmetric<float>& stiffness) {
    for (std::uint32_t k = 0; k + 1 < jacobian.count; ++k) {
        const std::uint32_t point = jacobian.points[k];
        if (jacobian.points[k + 1] != point + block_size || !rods.holds(point) ||
            !rods.holds(point + block_size) || jacobian.weights[k] * jacobian.weights[k + 1] < 0)
            continue;
        Block<Symmetric>& block = data_.links[rods.row_of(point)];
        block.set(point % block_size,
                  block.get(point % block_size) +
                      stiffness * (jacobian.weights[k] * jacobian.weights[k + 1]));
        ++k;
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
