// All the bodies of a world at one moment, as rays meet them.
#pragma once

#include <rumple/running.h>

#include <deque>

#include "geometry/ray.h"
#include "solids/placement.h"
#include "solids/solid_mesh.h"

namespace rumple {

class RayTargets {
public:
    explicit RayTargets(const World& world);

    /// Whether the world has neither stepped nor had its bodies changed since.
    [[nodiscard]] bool is_of(const World& world) const;

    /// The direction is a unit vector.
    [[nodiscard]] std::optional<RayHit> cast(const Ray& ray) const;

private:
    /// Triangles if it has any, and otherwise the shape.
    struct Target {
        FoundBody body;
        Placement place;
        Shape shape;
        std::span<const Vec3> points;
        std::span<const Triangle> triangles;
        const StaticBvh* tree = nullptr;  ///< Null for a hull, which has few.
    };
    struct Surface {
        std::vector<Vec3> points;
        std::vector<Triangle> triangles;
        StaticBvh tree{points, triangles};
    };

    void add(const Target& target, const Bounds& own_bounds);
    void add_surface(const FoundBody& body, std::vector<Vec3> points,
                     std::vector<Triangle> triangles);
    void add_deformables(const World::Data& world);
    void add_solids(const World::Data& world);
    void add_waters(const World& world);
    static void meet(const Target& target, const Ray& ray, RayHit& nearest);

    double time_ = 0;  ///< s.
    std::uint64_t changes_ = 0;
    std::vector<Target> targets_, grounds_;
    std::deque<Surface> surfaces_;
    std::vector<Vec3> corners_;  ///< Two for each target's box.
    std::optional<StaticBvh> tree_;
};

}  // namespace rumple
