// How a rod bends and twists between two of its edges, for any scalar. Theory: docs/rods.md.
//
// Each edge has a frame R, whose third axis lies along it. The strain between frames a and b is the
// rotation vector W = log(Ra' Rb), as in the geometrically exact beam of Crisfield and Jelenic
// (1999). Its first two parts are the bend, and the third is the twist.
#pragma once

#include "core/arc.h"
#include "deformable/aerodynamics.h"
#include "deformable/tetrahedron.h"

namespace rumple {

/// A rotation, as a unit quaternion.
template <class T>
struct Versor {
    Vector3<T> v;
    T w;
};

inline Versor<double> versor_of(const Quat& q) {
    return {{q.x, q.y, q.z}, q.w};
}
inline Quat quat_of(const Versor<double>& q) {
    return {q.v.x, q.v.y, q.v.z, q.w};
}

/// The turn b, and then the turn a.
template <class T>
RUMPLE_INLINE Versor<T> operator*(const Versor<T>& a, const Versor<T>& b) {
    return {b.v * a.w + a.v * b.w + cross(a.v, b.v), a.w * b.w - dot(a.v, b.v)};
}
template <class T>
RUMPLE_INLINE Versor<T> conjugate(const Versor<T>& a) {
    return {-a.v, a.w};
}
template <class T>
RUMPLE_INLINE Versor<T> unit(const Versor<T>& a) {
    const T scale = inverse_sqrt(dot(a.v, a.v) + a.w * a.w + T(1e-30F));
    return {a.v * scale, a.w * scale};
}
/// a, and b times a weight.
template <class T>
RUMPLE_INLINE Versor<T> blend(const Versor<T>& a, const Versor<T>& b, const T& weight) {
    return unit(Versor<T>{a.v + b.v * weight, a.w + b.w * weight});
}

template <class T>
RUMPLE_INLINE Triad<T> axes_of(const Versor<T>& q) {
    const Vector3<T> twice = q.v + q.v, sines = twice * q.w;
    const T diagonal = q.w * q.w - dot(q.v, q.v);
    return {twice * q.v.x + Vector3<T>{diagonal, sines.z, -sines.y},
            twice * q.v.y + Vector3<T>{-sines.z, diagonal, sines.x},
            twice * q.v.z + Vector3<T>{sines.y, -sines.x, diagonal}};
}

/// The frame, turned the shortest way until its third axis is a unit `direction`. Where that is
/// half a turn, it goes about its first axis.
template <class T>
RUMPLE_INLINE Versor<T> transported(const Versor<T>& frame, const Vector3<T>& direction) {
    const Triad<T> axes = axes_of(frame);
    const T w = T(1.0F) + dot(axes.z, direction);
    return unit(Versor<T>{select(w > T(1e-6F), cross(axes.z, direction), axes.x), w} * frame);
}

/// The frame, turned about its third axis by 2 atan(angle / 2): for a small one, the angle itself.
template <class T>
RUMPLE_INLINE Versor<T> rolled(const Versor<T>& frame, const T& angle) {
    return unit(frame * Versor<T>{{T(0.0F), T(0.0F), angle}, T(2.0F)});
}

template <class T>
struct JointStrain {
    Vector3<T> angles;  ///< Radians: W.
    /// When b turns against a by a small vector, each part of W grows by its dot with one of these.
    Triad<T> slopes;
};

/// With n the axis of W, 2 p its angle, and M the frame halfway, the slopes are the columns of
/// M (s + (1 - s) n n'), where s = p / sin p. A joint that folds right back goes on a little past
/// half a turn, the way that it `last` went.
template <class T>
RUMPLE_INLINE JointStrain<T> joint_strain(const Versor<T>& a, const Versor<T>& b,
                                          const Vector3<T>& last = {}) {
    const Versor<T> between = conjugate(a) * b;
    const T sign = select(between.w + dot(between.v, last) * T(0.1F) < T(0.0F), T(-1.0F), T(1.0F));
    const T sine = sqrt(length_squared(between.v) + T(1e-20F)), cosecant = T(1.0F) / sine;
    const T half = arc_size(sine, between.w * sign), s = half * cosecant;
    const Vector3<T> axis = between.v * (sign * cosecant);
    const Triad<T> middle = axes_of(blend(a, b, sign));
    return {axis * (half + half), scaled(middle, s) + dyad(middle * axis * (T(1.0F) - s), axis)};
}

/// Pa*s.
inline constexpr float air_viscosity = 1.8e-5F;

/// On one metre of a cylinder along a unit `direction`, whose `velocity` is through the air. Across
/// it, the drag coefficient is 1 + 4 / sqrt(Re) + 5 / Re. Along it there is only friction: half of
/// the two viscous parts, as for any slender body, and that of the skin.
template <class T>
RUMPLE_INLINE AirForce<T> air_on_cylinder(const Vector3<T>& direction, const T& diameter,
                                          const Vector3<T>& velocity, const T& density) {
    const Vector3<T> along = direction * dot(direction, velocity), across = velocity - along;
    const T flow = density * diameter * length(velocity);  // Pa*s: Re times the viscosity.
    const T viscous = T(2.0F) * sqrt(flow * T(air_viscosity)) +
                      select(diameter > T(0.0F), T(2.5F * air_viscosity), T(0.0F));
    const T normal = T(0.5F) * density * diameter * length(across) + viscous;
    const T tangential = T(0.5F) * viscous + flow * T(skin_coefficient);
    return {-(across * normal + along * tangential), flow + T(1.5F) * viscous};
}

}  // namespace rumple
