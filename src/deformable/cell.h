// The element of a lattice: a box with eight corners, for any scalar. Theory: docs/soft.md.
//
// Linear tetrahedra cannot bend without shearing and swelling, so a thin part that is made of them
// locks. A cell takes its material's energy at one deformation F, that at the material's centre,
// where bending leaves no such strain. What F cannot see are the four hourglass modes of Flanagan
// and Belytschko (1981): the mixed derivatives xy, yz, zx and xyz of the position. Each of those,
// h, adds k |h|^2 / 2, which no turn changes. With k = E I, for the second moment I of the material
// about its centre, a bar bends as theory says, even if it is one cell thick.
#pragma once

#include <array>
#include <bit>

#include "deformable/tetrahedron.h"

namespace rumple {

/// One vector for each corner but the first.
template <class T>
struct CellEdges {
    Vector3<T> a, b, c, d, e, f, g;
};

/// m: for each mode, the sum of the corners' positions, each times its `hourglass_sign`.
template <class T>
struct Hourglass {
    Vector3<T> xy, yz, zx, xyz;
};

/// N/m: of each of those.
template <class T>
struct HourglassStiffness {
    T xy, yz, zx, xyz;
};

/// `axes` has a bit for each axis of the mode, as `corner` has for each edge that it lies along.
constexpr float hourglass_sign(unsigned axes, unsigned corner) {
    return std::popcount(axes & corner) % 2 == 0 ? 1 : -1;
}

/// `edges` run from the first corner to the others.
template <class T>
RUMPLE_INLINE Hourglass<T> hourglass_of(const CellEdges<T>& edges) {
    const auto& [x, y, xy, z, zx, yz, xyz] = edges;
    const Vector3<T> low = xy - x - y, high = (xyz - zx) - (yz - z);
    return {low + high, (yz - y - z) + ((xyz - xy) - (zx - x)),
            (zx - x - z) + ((xyz - xy) - (yz - y)), low - high};
}

/// J.
template <class T>
RUMPLE_INLINE T hourglass_energy(const HourglassStiffness<T>& k, const Hourglass<T>& h) {
    return (k.xy * length_squared(h.xy) + k.yz * length_squared(h.yz) +
            k.zx * length_squared(h.zx) + k.xyz * length_squared(h.xyz)) *
           T(0.5F);
}

/// F, given the gradients of those corners' weights (1/m) at the material's centre.
template <class T>
RUMPLE_INLINE Triad<T> deformation_of(const CellEdges<T>& slopes, const CellEdges<T>& edges) {
    return Triad<T>{edges.a, edges.b, edges.c} *
               transposed(Triad<T>{slopes.a, slopes.b, slopes.c}) +
           Triad<T>{edges.d, edges.e, edges.f} *
               transposed(Triad<T>{slopes.d, slopes.e, slopes.f}) +
           dyad(edges.g, slopes.g);
}

}  // namespace rumple
