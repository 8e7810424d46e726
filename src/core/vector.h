// Vector maths, written once for double, float and SIMD lanes.
#pragma once

#include <rumple/core.h>

#include <cmath>
#include <concepts>
#include <type_traits>

// A SIMD kernel is compiled for its own instruction set, and so is all that is inlined into it.
#if defined(_MSC_VER)
#define RUMPLE_INLINE __forceinline
#else
#define RUMPLE_INLINE [[gnu::always_inline]] inline
#endif

namespace rumple {

class Archive;  // Whatever has state lists it in a `transfer`: see core/archive.h.

using Vec3f = Vector3<float>;

struct Vec2 {
    double x = 0, y = 0;
    bool operator==(const Vec2&) const = default;
};

// The scalar forms of what core/lanes.h offers for lanes, so that one template serves both.
using std::abs;
using std::sqrt;

template <std::floating_point T>
RUMPLE_INLINE T min(T a, T b) {
    return b < a ? b : a;
}
template <std::floating_point T>
RUMPLE_INLINE T max(T a, T b) {
    return a < b ? b : a;
}
template <std::floating_point T>
RUMPLE_INLINE T select(bool condition, T yes, T no) {
    return condition ? yes : no;
}
template <std::floating_point T>
RUMPLE_INLINE T inverse_sqrt(T value) {
    return 1 / sqrt(value);
}

template <class T>
RUMPLE_INLINE T square(const T& value) {
    return value * value;
}

template <class T>
RUMPLE_INLINE Vector3<T> operator+(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
RUMPLE_INLINE Vector3<T> operator-(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
RUMPLE_INLINE Vector3<T> operator-(const Vector3<T>& a) {
    return {-a.x, -a.y, -a.z};
}
template <class T>
RUMPLE_INLINE Vector3<T> operator*(const Vector3<T>& a, const std::type_identity_t<T>& s) {
    return {a.x * s, a.y * s, a.z * s};
}
template <class T>
RUMPLE_INLINE Vector3<T> operator*(const std::type_identity_t<T>& s, const Vector3<T>& a) {
    return a * s;
}
template <class T>
RUMPLE_INLINE Vector3<T> operator/(const Vector3<T>& a, const std::type_identity_t<T>& s) {
    return {a.x / s, a.y / s, a.z / s};
}
template <class T>
RUMPLE_INLINE Vector3<T>& operator+=(Vector3<T>& a, const Vector3<T>& b) {
    return a = a + b;
}
template <class T>
RUMPLE_INLINE Vector3<T>& operator-=(Vector3<T>& a, const Vector3<T>& b) {
    return a = a - b;
}

template <class T>
RUMPLE_INLINE T dot(const Vector3<T>& a, const Vector3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
RUMPLE_INLINE Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class T>
RUMPLE_INLINE Vector3<T> row_product(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class T>
RUMPLE_INLINE T length_squared(const Vector3<T>& a) {
    return dot(a, a);
}
template <class T>
RUMPLE_INLINE T length(const Vector3<T>& a) {
    return sqrt(dot(a, a));
}

/// The unit vector along `a`; zero stays zero.
template <class T>
RUMPLE_INLINE Vector3<T> normalized(const Vector3<T>& a) {
    return a * inverse_sqrt(max(dot(a, a), T(1e-36F)));
}

template <class T>
RUMPLE_INLINE Vector3<T> min(const Vector3<T>& a, const Vector3<T>& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T>
RUMPLE_INLINE Vector3<T> max(const Vector3<T>& a, const Vector3<T>& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class Mask, class T>
RUMPLE_INLINE Vector3<T> select(const Mask& condition, const Vector3<T>& yes,
                                const Vector3<T>& no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y),
            select(condition, yes.z, no.z)};
}

template <class T>
RUMPLE_INLINE Vector3<T> lerp(const Vector3<T>& a, const Vector3<T>& b,
                              const std::type_identity_t<T>& t) {
    return a + (b - a) * t;
}

template <class To, class From>
RUMPLE_INLINE Vector3<To> vector_cast(const Vector3<From>& a) {
    return {static_cast<To>(a.x), static_cast<To>(a.y), static_cast<To>(a.z)};
}

template <std::floating_point T>
T component(const Vector3<T>& a, int axis) {
    if (axis == 0) return a.x;
    return axis == 1 ? a.y : a.z;
}

template <std::floating_point T>
bool is_finite(const Vector3<T>& a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

/// An axis-aligned box, empty until it grows.
struct Bounds {
    Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Vec3 high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    void grow(const Vec3& point) {
        low = min(low, point);
        high = max(high, point);
    }
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Vec3 center() const { return (low + high) * 0.5; }
    [[nodiscard]] Vec3 size() const { return high - low; }
};

}  // namespace rumple
