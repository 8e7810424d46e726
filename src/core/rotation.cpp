#include "core/rotation.h"

namespace rumple {

Quat normalized(const Quat& q) {
    const double norm = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / norm, q.y / norm, q.z / norm, q.w / norm};
}

Quat rotation_about(const Vec3& axis, double radians) {
    const Vec3 part = axis * std::sin(radians / 2);
    return {part.x, part.y, part.z, std::cos(radians / 2)};
}

Quat slerp(const Quat& a, const Quat& b, double t) {
    if (a == b) return a;
    return rotation_by(turn_of(b * inverse(a)) * t) * a;
}

Quat nearer_sign(const Quat& q, const Quat& last) {
    return (q * inverse(last)).w < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q;
}

}  // namespace rumple
