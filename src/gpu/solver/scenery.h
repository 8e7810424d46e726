// What the host moves: pins, colliders, and the exact shapes, which the device knows as triangles.
#pragma once

#include "gpu/solver/search.h"
#include "world/world_data.h"

namespace rumple::gpu {

class Scenery {
public:
    explicit Scenery(const World::Data& world);

    /// Whether straight paths are true enough to how the shapes turn in the next step.
    [[nodiscard]] static bool can_follow(const World::Data& world);

    /// m, from the origin: the particles that follow the host's, at the start of the next step.
    [[nodiscard]] std::vector<Vec3> starts(const World::Data& world) const;
    /// m: how far each of `driven` goes in that step.
    [[nodiscard]] std::vector<Vec3> travels(const World::Data& world) const;
    /// Puts the host's pins and colliders exactly where that step leaves them.
    static void land(World::Data& world);

    Outline outline;
    std::vector<std::uint32_t> driven;

private:
    struct Facets {
        std::size_t collider = 0;
        Shape shape;               ///< As it was cut.
        std::vector<Vec3> points;  ///< m, in its own frame.
    };
    void add_shape(const World::Data& world, std::size_t index, double tolerance);
    [[nodiscard]] std::vector<Vec3> shape_points(const World::Data& world,
                                                 MovingShape::State ColliderBody::* when) const;

    std::vector<Facets> shapes_;
};

}  // namespace rumple::gpu
