// The geometry of a rigid body or a collider. Theory: docs/rigid.md.
#pragma once

#include <rumple/rigid.h>

#include <memory>
#include <vector>

#include "solids/placement.h"

namespace rumple {

struct Hull;
class SolidMesh;

/// One exact shape, convex hull or triangle mesh of a solid.
struct SolidPart {
    /// A pair of parts is always worked out with the earlier kind first.
    enum class Kind : std::uint8_t { sphere, capsule, cylinder, box, hull, mesh, ground };

    Kind kind = Kind::ground;
    Shape shape;
    Placement place;  ///< In the solid.
    Bounds bounds;    ///< In its own coordinates.
    double size = 0;  ///< m: half the diagonal of those.
    std::shared_ptr<const Hull> hull;
    std::shared_ptr<SolidMesh> mesh;
};

/// A body's solid has its origin at its centre of mass, and its principal axes for axes.
struct Solid {
    std::vector<SolidPart> parts;
    double volume = 0;  ///< m^3; times the density, the mass.
    Vec3 moments;       ///< m^5; times the density, the principal moments of inertia.
    double reach = 0;   ///< m: the radius of a ball about its origin that holds it.
    double width = 0;   ///< m: 6 * volume / area, which is a cube's side and a ball's diameter.

    [[nodiscard]] bool is(SolidPart::Kind kind) const {
        return parts.size() == 1 && parts[0].kind == kind;
    }
    /// Its mesh is always its last part.
    [[nodiscard]] SolidMesh* mesh() const { return parts.back().mesh.get(); }
};

struct PlacedSolid {
    Solid solid;
    Pose pose;  ///< Takes the solid's coordinates to those of the definition.
};

/// The definition's numbers must be finite, its sizes positive and its indices in range.
/// Fails, naming the body, if it has no shape and no triangle with an area.
PlacedSolid make_solid(const RigidDef& def);

// Colliders have no mass, and are never the thinner of a pair.

/// Makes a solid into this shape, in the shape's own coordinates.
void reshape(Solid& solid, const Shape& shape);

/// In the world's coordinates. The triangles must be clean.
Solid make_surface(std::vector<Vec3> points, std::vector<Triangle> triangles);

/// To be called once a surface's points have moved.
void refit_surface(Solid& solid);

/// In the world. The ground's is huge.
Bounds bounds_of(const Solid& solid, const Placement& place);

}  // namespace rumple
