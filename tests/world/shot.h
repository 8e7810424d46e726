// A world, and the meshes in it, for tests that watch cloth move.
#pragma once

#include <rumple/rumple.h>

#include <deque>
#include <functional>

#include "geometry/mesh.h"

namespace rumple::testing {

inline constexpr double gravity = 9.81;
inline constexpr double frame_time = 1.0 / 60;

/// A sheet with no weave: 0.2 kg/m^2 and 1 mm thick.
ClothMaterial plain_cloth(double stretch = 1000, double poisson = 0, double bend = 1e-5);

using PointMap = std::function<Vec3(const Vec3&)>;
Mesh mapped(Mesh mesh, const PointMap& map);

/// Turned about an axis through the origin.
Mesh turned(const Mesh& mesh, const Vec3& axis, double degrees);

std::vector<Pin> pins_where(const Mesh& mesh, const std::function<bool(const Vec3&)>& chosen);

class Shot {
public:
    struct Body {
        Mesh first, mesh;
        ClothId cloth;
        ColliderId collider;
        Shape shape;
        std::vector<Pin> pins;
    };

    explicit Shot(const WorldDef& def = {});

    /// Fills in the definition's positions and triangles.
    Body& add_cloth(const Mesh& mesh, ClothDef def = {});
    Body& add_mesh(const Mesh& mesh, double friction = 0.5);
    Body& add_shape(const Shape& shape, const Pose& pose, double friction = 0.5);
    void add_ground(double friction = 0.5);

    /// Sends a mesh collider, or a cloth's pins, to where the map takes their first places.
    void move(Body& body, const PointMap& map);
    void move(Body& body, const Pose& pose);

    StepReport step(double seconds = frame_time);
    void run(double seconds);

    /// Edges through triangles, by the independent check. Those among colliders are left out.
    [[nodiscard]] std::size_t crossings(bool with_colliders = true) const;
    [[nodiscard]] double top_speed(const Body& body) const;
    [[nodiscard]] BodyMeasures measure(const Body& body);

    World world;
    std::deque<Body> bodies;
    double time = 0;
};

/// The mean of |length / first length - 1| over the edges.
double mean_stretch(const Shot::Body& body);

}  // namespace rumple::testing
