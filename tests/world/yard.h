// A world, for tests that watch rigid bodies move.
#pragma once

#include <numbers>

#include "core/rotation.h"
#include "support/assertions.h"
#include "world/shot.h"

namespace rumple::testing {

inline constexpr double degree = std::numbers::pi / 180;

class Yard : public Shot {
public:
    /// Nothing sleeps, as that would hide jitter and creep.
    explicit Yard(WorldDef def = {}, bool sleep = false) : Shot((def.sleep = sleep, def)) {}

    RigidId add(const Shape& shape, const Pose& pose, RigidDef def = {}) {
        const PlacedShape placed{shape, pose};
        def.shapes = {&placed, 1};
        return add_rigid(world, def).value();
    }
    RigidId add(const Mesh& mesh, RigidDef def = {}) {
        def.positions = mesh.points;
        def.triangles = mesh.faces->triangles;
        return add_rigid(world, def).value();
    }
    RigidId add_cube(double side, const Vec3& center, const RigidDef& def = {}) {
        return add(box_shape({side, side, side}), {center}, def);
    }
    JointId join(const JointDef& def) { return add_joint(world, def).value(); }

    RigidMeasures operator[](RigidId id) { return rumple::measure(world, id).value(); }
    JointMeasures operator[](JointId id) { return rumple::measure(world, id).value(); }
    double energy(RigidId id) { return (*this)[id].kinetic + (*this)[id].potential; }

    /// Where a point of the body at the start is now.
    [[nodiscard]] Vec3 carried(RigidId id, const Vec3& point) const {
        return to_world(read_pose(world, id).value(), point);
    }
};

inline std::string method_name(const ::testing::TestParamInfo<RigidMethod>& test) {
    return std::array{"soft_step", "prox", "impulse",
                      "shape_matching"}[static_cast<std::size_t>(test.param)];
}

}  // namespace rumple::testing
