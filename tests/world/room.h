// A world with a body of each kind, for tests that change it between its steps.
#pragma once

#include "world/yard.h"

namespace rumple::testing {

/// A sheet, a jelly, a rope and two stacked cubes, which lie apart on the ground.
struct Room : Yard {
    ColliderId floor = add_ground().collider;
    RigidId low = add_cube(0.2, {1, 0.1, 0}), high = add_cube(0.1, {1, 0.25, 0});
    ClothId sheet, rope;
    SoftId jelly;

    explicit Room(bool sleep = true, const WorldDef& def = {}) : Yard(def, sleep) {
        const std::vector<Vec3> corners{
            {-0.2, 0.002, -0.2}, {-0.2, 0.002, 0.2}, {0.2, 0.002, 0.2}, {0.2, 0.002, -0.2}};
        const std::vector<Triangle> halves{{0, 1, 2}, {0, 2, 3}};
        sheet =
            rumple::add_cloth(world, {.name = "sheet", .positions = corners, .triangles = halves})
                .value();
        const std::vector<Vec3> tips{
            {-1, 0.001, 0}, {-1, 0.001, 0.2}, {-0.8, 0.001, 0}, {-1, 0.2, 0}};
        const std::vector<Triangle> sides{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
        jelly = add_soft(world, {.name = "jelly",
                                 .mesh = fill_with_tetrahedra(
                                             {.positions = tips, .triangles = sides, .cell = 0.05})
                                             .value()})
                    .value();
        const std::vector<Vec3> line{{0, 0.011, 1}, {0.1, 0.011, 1}, {0.2, 0.011, 1}};
        const std::vector<std::uint32_t> order{0, 1, 2};
        rope = add_rod(world, {.name = "rope",
                               .positions = line,
                               .curve_points = order,
                               .material = {.radius = 0.01}})
                   .value();
    }

    /// N: that of `on` from `from`.
    [[nodiscard]] Vec3 force_between(BodyId on, BodyId from) const {
        Vec3 sum;
        for (const ContactForce& contact : contacts(world).value()) {
            if (contact.bodies[0].id == on && contact.bodies[1].id == from) sum += contact.force;
            if (contact.bodies[1].id == on && contact.bodies[0].id == from) sum -= contact.force;
        }
        return sum;
    }

    [[nodiscard]] std::vector<Vec3> centers() {
        return {(*this)[low].center, (*this)[high].center,
                rumple::measure(world, sheet).value().center,
                rumple::measure(world, jelly).value().center,
                rumple::measure(world, rope).value().center};
    }
};

}  // namespace rumple::testing
