// Symmetric 3x3 matrices, for any scalar.
#pragma once

#include "core/vector.h"

namespace rumple {

template <class T>
struct Symmetric {
    Vector3<T> diagonal;
    Vector3<T> off;  ///< yz, zx, xy: each lacks the axis that it is named after.
};

template <class T>
RUMPLE_INLINE Symmetric<T> operator+(const Symmetric<T>& a, const Symmetric<T>& b) {
    return {a.diagonal + b.diagonal, a.off + b.off};
}
template <class T>
RUMPLE_INLINE Symmetric<T> operator-(const Symmetric<T>& a, const Symmetric<T>& b) {
    return {a.diagonal - b.diagonal, a.off - b.off};
}
template <class T>
RUMPLE_INLINE Symmetric<T> operator*(const Symmetric<T>& a, const std::type_identity_t<T>& s) {
    return {a.diagonal * s, a.off * s};
}
template <class T>
RUMPLE_INLINE Vector3<T> operator*(const Symmetric<T>& a, const Vector3<T>& v) {
    return {a.diagonal.x * v.x + a.off.z * v.y + a.off.y * v.z,
            a.off.z * v.x + a.diagonal.y * v.y + a.off.x * v.z,
            a.off.y * v.x + a.off.x * v.y + a.diagonal.z * v.z};
}

template <class T>
RUMPLE_INLINE Symmetric<T> scaled_identity(const T& s) {
    return {{s, s, s}, {T(0.0F), T(0.0F), T(0.0F)}};
}

/// (a b' + b a') / 2.
template <class T>
RUMPLE_INLINE Symmetric<T> outer(const Vector3<T>& a, const Vector3<T>& b) {
    return {
        {a.x * b.x, a.y * b.y, a.z * b.z},
        Vector3<T>{a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x} * T(0.5F)};
}

/// a a'.
template <class T>
RUMPLE_INLINE Symmetric<T> outer(const Vector3<T>& a) {
    return {{a.x * a.x, a.y * a.y, a.z * a.z}, {a.y * a.z, a.z * a.x, a.x * a.y}};
}

/// The inverse of a positive definite matrix, through L D L'. Pivots are kept above `floor` times
/// the trace, so the result stays positive definite where rounding has spoilt the input.
template <class T>
RUMPLE_INLINE Symmetric<T> inverse(const Symmetric<T>& a, const T& floor) {
    const T least = (a.diagonal.x + a.diagonal.y + a.diagonal.z) * floor + T(1e-30F);
    const T first = T(1.0F) / max(a.diagonal.x, least);
    const T yx = a.off.z * first;
    const T zx = a.off.y * first;
    const T second = T(1.0F) / max(a.diagonal.y - yx * a.off.z, least);
    const T coupling = a.off.x - zx * a.off.z;
    const T zy = coupling * second;
    const T third = T(1.0F) / max(a.diagonal.z - zx * a.off.y - zy * coupling, least);
    const T corner = yx * zy - zx;
    return {{first + yx * yx * second + corner * corner * third, second + zy * zy * third, third},
            {-zy * third, corner * third, -yx * second - corner * zy * third}};
}

}  // namespace rumple
