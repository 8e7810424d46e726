// The exact volume, centre and inertia of shapes and closed meshes.
#pragma once

#include <rumple/shape.h>

#include <span>

#include "core/symmetric.h"
#include "solids/placement.h"

namespace rumple {

/// Integrals over a solid, which add up.
struct Integrals {
    double area = 0;           ///< m^2: of its surface.
    double volume = 0;         ///< m^3: of 1.
    Vec3 first;                ///< m^4: of x.
    Symmetric<double> second;  ///< m^5: of x x'.

    Integrals& operator+=(const Integrals& other);
};

Integrals integrate(const Shape& shape, const Placement& place);

/// Negative if the triangles face inward.
Integrals integrate(std::span<const Vec3> points, std::span<const Triangle> triangles);

/// The eigenvectors of a matrix that is positive definite.
std::array<Vec3, 3> principal_axes(const Symmetric<double>& spread);

struct PrincipalInertia {
    Placement frame;  ///< At the centre of mass, along the principal axes.
    Vec3 moments;     ///< m^5.
};

PrincipalInertia principal_inertia(const Integrals& integrals);

}  // namespace rumple
