// SIMD lanes in double precision, for the few sums that single precision cannot hold.
// Like core/lanes.h, it is included once for each instruction set.

#if defined(RUMPLE_CORE_DOUBLE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RUMPLE_CORE_DOUBLE_LANES_H
#undef RUMPLE_CORE_DOUBLE_LANES_H
#else
#define RUMPLE_CORE_DOUBLE_LANES_H
#endif

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {

using Doubles = hn::CappedTag<double, block_size>;
using RoundedDoubles = hn::Rebind<float, Doubles>;

/// 2, 4 or 8.
inline constexpr std::size_t deep_width = hn::MaxLanes(Doubles());

struct Deep {
    hn::Vec<Doubles> raw;
    Deep() = default;
    Deep(hn::Vec<Doubles> value) : raw(value) {}
    Deep(double value) : raw(hn::Set(Doubles(), value)) {}
};

using Deep3 = Vector3<Deep>;

inline Deep operator+(Deep a, Deep b) {
    return hn::Add(a.raw, b.raw);
}
inline Deep operator-(Deep a, Deep b) {
    return hn::Sub(a.raw, b.raw);
}
inline Deep operator*(Deep a, Deep b) {
    return hn::Mul(a.raw, b.raw);
}
inline Deep operator-(Deep a) {
    return hn::Neg(a.raw);
}
inline Deep max(Deep a, Deep b) {
    return hn::Max(a.raw, b.raw);
}

/// Zero where it is not positive, or where single precision could not hold its inverse.
inline Deep inverse_or_zero(Deep a) {
    return hn::IfThenElseZero(hn::Gt(a.raw, Deep(1e-30).raw), hn::Div(Deep(1.0).raw, a.raw));
}

inline Deep load(const double* values) {
    return hn::LoadU(Doubles(), values);
}
inline void store(Deep value, double* values) {
    hn::StoreU(value.raw, Doubles(), values);
}

inline Deep widened(const LaneFloats& values, std::size_t lane) {
    return hn::PromoteTo(Doubles(), hn::LoadU(RoundedDoubles(), values.data() + lane));
}

template <template <class> class Struct, std::size_t... field>
inline Struct<Deep> widened_fields(const Block<Struct>& block, std::size_t lane,
                                   std::index_sequence<field...> /*fields*/) {
    return Struct<Deep>{widened(block.fields[field], lane)...};
}

template <template <class> class Struct>
inline Struct<Deep> widened(const Block<Struct>& block, std::size_t lane) {
    return widened_fields(block, lane, std::make_index_sequence<Block<Struct>::field_count>());
}

inline void store_rounded(Deep value, LaneFloats& values, std::size_t lane) {
    hn::StoreU(hn::DemoteTo(RoundedDoubles(), value.raw), RoundedDoubles(), values.data() + lane);
}

}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
