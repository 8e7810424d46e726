// A rod's matrix as a narrow band, and its factors L D L', for any scalar. `lanes` and `state` are
// as in rod_rolls.h.
#pragma once

#include <algorithm>

#include "deformable/rod_rolls.h"

namespace rumple {

/// Each row of a bundle has four unknowns: its point's x, y and z, and the roll of the edge that
/// starts there. A closed rod's rows are taken from its two ends by turns, so that those which
/// close it lie together.
template <bool closed>
struct BandOrder {
    /// How far from the diagonal a joint's three points and two rolls can be.
    static constexpr unsigned reach = closed ? 19 : 10;

    static auto size(const auto& rows) { return (rows.end - rows.begin) * 4U; }

    /// A row's first unknown.
    static auto first(const auto& rows, auto row) {
        using std::min;
        const auto k = row - rows.begin;
        return (closed ? min(k * 2U, (rows.end - row) * 2U - 1U) : k) * 4U;
    }
};

/// `entries` holds the lower half, row by row, after `reach` rows that stay zero. It has get(row,
/// place), set(row, place, value), and keep(row, place, value) for a factor; and of a row of the
/// bundle, own(row), links(row), and moves(row), which is 0 for a pin.
template <bool closed, class Lanes, class Entries>
class RodBand {
    using T = NumberOf<Lanes>;
    using Order = BandOrder<closed>;
    static constexpr unsigned reach = Order::reach;

public:
    RodBand(const Lanes& lanes, Entries& entries) : lanes_(lanes), entries_(entries) {}

    /// The entries must be zero.
    void assemble(const auto& state) {
        const auto& bundle = lanes_.bundle;
        for_each_in(bundle.rows, [&](auto row) {
            add_own(order(row), entries_.own(row) * entries_.moves(row));
        });
        for_each_in(bundle.edges, [&](auto edge) {
            const EdgeTangent<T> own = lanes_.get(state.tangents[edge]);
            const Symmetric<T> block =
                outer(own.direction) * (own.along - own.across) + scaled_identity(own.across);
            const T first = entries_.moves(edge), second = entries_.moves(next(edge));
            add_own(order(edge), block * first);
            add_own(order(next(edge)), block * second);
            add_between(order(next(edge)), order(edge),
                        (entries_.links(edge) - block) * (first * second));
        });
        for_each_in(bundle.joints, [&](auto k) { add_joint(state, k); });
    }

    /// An unknown that nothing resists, such as a pin's, has an inverse pivot of zero.
    void factor() {
        const auto size = Order::size(lanes_.bundle.rows);
        repeat(size * 0U, size, [&](auto unknown) {
            const auto row = unknown + reach;
            std::array<T, reach> scaled;  // L D.
            T whole = entries_.get(row, reach) * T(1 + Entries::margin);
            when(equal(unknown % 4U, 3U), [&] { whole = whole * T(1.0 + roll_anchor); }, whole);
            T pivot = whole;
#pragma GCC unroll 19
            for (unsigned m = 0; m < reach; ++m) {
                const auto above = unknown + m;
                scaled[m] = entries_.get(row, m);
#pragma GCC unroll 19
                for (unsigned n = 0; n < m; ++n)
                    scaled[m] = scaled[m] - scaled[n] * entries_.get(above, reach + n - m);
                const T entry = scaled[m] * entries_.get(above, reach);
                pivot = pivot - entry * scaled[m];
                entries_.keep(row, m, entry);
            }
            entries_.keep(row, reach, inverse_or_zero(max(pivot, whole * T(Entries::margin))));
        });
    }

private:
    [[nodiscard]] auto order(auto row) const { return Order::first(lanes_.bundle.rows, row); }
    [[nodiscard]] auto next(auto row) const { return closed ? lanes_.bundle.next(row) : row + 1U; }

    void add(auto i, auto j, const T& value) {
        using std::max, std::min;
        const auto row = max(i, j) + reach, place = min(i, j) + reach - max(i, j);
        entries_.set(row, place, entries_.get(row, place) + value);
    }

    // A block, at the points whose first unknowns these are.
    void add_own(auto i, const Symmetric<T>& block) { add_half(i, i, block); }
    void add_between(auto i, auto j, const Symmetric<T>& block) {
        add_half(i, j, block);
        add(i + 2U, j + 1U, block.off.x);
        add(i, j + 2U, block.off.y);
        add(i + 1U, j, block.off.z);
    }
    void add_half(auto i, auto j, const Symmetric<T>& block) {
        add(i, j, block.diagonal.x);
        add(i + 1U, j + 1U, block.diagonal.y);
        add(i + 2U, j + 2U, block.diagonal.z);
        add(i + 1U, j + 2U, block.off.x);
        add(i + 2U, j, block.off.y);
        add(i, j + 1U, block.off.z);
    }

    /// Adds J' J, where J has three rows. Its columns are those of the unknowns of rows that follow
    /// one another, and these are their `firsts`.
    template <unsigned count>
    void add_square(const auto& firsts, const std::array<Vector3<T>, count>& columns) {
#pragma GCC unroll 11
        for (unsigned i = 0; i < count; ++i) {
#pragma GCC unroll 11
            for (unsigned j = 0; j <= i; ++j)
                add(firsts[i / 4] + i % 4, firsts[j / 4] + j % 4, dot(columns[i], columns[j]));
        }
    }

    void add_joint(const auto& state, auto index) {
        using std::min;
        const auto& joint = lanes_.rods.joints[index];
        const Triad<T> slopes = lanes_.get(state.slopes[index]);
        // How the joint's three strains grow with an edge's own x, y and z, and with its roll.
        struct Growth {
            Triad<T> span;
            Vector3<T> roll;
        };
        const auto growth = [&](auto edge) {
            const EdgeTangent<T> own = lanes_.get(state.tangents[edge]);
            const Vector3<T> arm = own.direction * own.inverse_length;
            return Growth{transposed(Triad<T>{cross(slopes.x, arm), cross(slopes.y, arm),
                                              cross(slopes.z, arm)}),
                          transposed(slopes) * own.direction};
        };
        const auto at_clamp = [&] {
            const decltype(index) edge = min(joint.before, joint.after);
            const auto [span, roll] = growth(edge);
            const Triad<T> a = scaled(span, -entries_.moves(edge));
            const Triad<T> b = scaled(span, entries_.moves(next(edge)));
            add_square<7>(std::array{order(edge), order(next(edge))},
                          {a.x, a.y, a.z, roll, b.x, b.y, b.z});
        };
        const auto between_edges = [&] {
            const decltype(index) first = joint.before, second = next(first), third = next(second);
            const Growth before = growth(first), after = growth(second);
            const Triad<T> a = scaled(before.span, entries_.moves(first));
            const Triad<T> b = scaled(before.span + after.span, -entries_.moves(second));
            const Triad<T> c = scaled(after.span, entries_.moves(third));
            add_square<11>(std::array{order(first), order(second), order(third)},
                           {a.x, a.y, a.z, -before.roll, b.x, b.y, b.z, after.roll, c.x, c.y, c.z});
        };
        when_else(lanes_.rods.is_edge(joint.before) && lanes_.rods.is_edge(joint.after),
                  between_edges, at_clamp);
    }

    const Lanes& lanes_;
    Entries& entries_;
};

/// Solves with the factors: for each unknown, its row of L and then the inverse of D. `values` is
/// scratch, whose first `reach` stay zero. It calls take(row, solution) for each force_at(row), and
/// returns the dot product of the two.
template <bool closed, class Lanes, class T = NumberOf<Lanes>>
T solve_band(const Lanes& lanes, const auto& factors, const auto& values, const auto& force_at,
             const auto& take) {
    using Order = BandOrder<closed>;
    constexpr unsigned reach = Order::reach;
    const auto& rows = lanes.bundle.rows;
    const auto size = Order::size(rows);
    const auto factor = [&](auto i, unsigned m) { return lanes.get(factors[i * (reach + 1) + m]); };
    for_each_in(rows, [&](auto row) {
        const Vector3<T> force = force_at(row);
        const std::array parts{force.x, force.y, force.z, T(0.0F)};
        for (unsigned k = 0; k < 4; ++k)
            lanes.put(parts[k], values[Order::first(rows, row) + (reach + k)]);
    });
    repeat(size * 0U, size, [&](auto i) {
        T sum = lanes.get(values[i + reach]);
#pragma GCC unroll 19
        for (unsigned m = 0; m < reach; ++m) sum = sum - factor(i, m) * lanes.get(values[i + m]);
        lanes.put(sum, values[i + reach]);
    });
    Variable<T> product = 0.0F;
    // From the unknowns up to this one, by those after it.
    std::array<Variable<T>, reach + 1> taken{};
    repeat(size * 0U, size, [&](auto count) {
        const auto i = size - 1U - count;
        const T own = lanes.get(values[i + reach]), scaled = own * factor(i, reach);
        product += scaled * own;
        const T value = scaled - taken[reach];
        lanes.put(value, values[i + reach]);
#pragma GCC unroll 19
        for (unsigned m = reach; m > 0; --m) taken[m] = taken[m - 1] + factor(i, m - 1) * value;
    });
    for_each_in(rows, [&](auto row) {
        const auto first = Order::first(rows, row) + reach;
        take(row, Vector3<T>{lanes.get(values[first]), lanes.get(values[first + 1U]),
                             lanes.get(values[first + 2U])});
    });
    return product;
}

}  // namespace rumple
