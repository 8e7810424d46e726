// Runs a heap of solids through Jolt, for bench/engines.py.
//
//     jolt_rigid HEAP POSES_FILE
//
// HEAP is text: the frame count, frames a second, collision steps, velocity iterations, slop (m),
// friction and the number of solids; then for each the half extents, radius, density, centre and
// quaternion of bench/solids.py. POSES_FILE gets their last poses as text.

#include "jolt_driver.h"
// clang-format off
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
// clang-format on

#include <iomanip>
#include <vector>

namespace {

JPH::BodyCreationSettings read_solid(std::istream& in) {
    JPH::Float3 half{}, center{};
    JPH::Float4 turn{};
    float radius = 0, density = 0;
    in >> half.x >> half.y >> half.z >> radius >> density >> center.x >> center.y >> center.z >>
        turn.x >> turn.y >> turn.z >> turn.w;
    if (!in) throw std::runtime_error("cannot read the heap");

    JPH::Ref<JPH::ConvexShape> shape;
    if (radius == 0) {
        shape = new JPH::BoxShape(JPH::Vec3(half), 0);  // With sharp edges.
    } else if (half.y > 0) {
        shape = new JPH::CapsuleShape(half.y, radius);
    } else {
        shape = new JPH::SphereShape(radius);
    }
    const bool free = density > 0;
    if (free) shape->SetDensity(density);
    JPH::BodyCreationSettings settings(shape, JPH::RVec3(center),
                                       JPH::Quat(turn.x, turn.y, turn.z, turn.w).Normalized(),
                                       free ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                       free ? Driver::moving : Driver::fixed);
    settings.mLinearDamping = settings.mAngularDamping = 0;
    settings.mAllowSleeping = false;
    return settings;
}

double simulate(std::istream& in, std::ostream& poses) {
    int frames = 0, steps = 0;
    float fps = 0, friction = 0;
    JPH::PhysicsSettings settings;
    JPH::uint count = 0;
    in >> frames >> fps >> steps >> settings.mNumVelocitySteps >> settings.mPenetrationSlop >>
        friction >> count;
    Driver driver(count, true);
    driver.system.SetPhysicsSettings(settings);
    JPH::BodyInterface& bodies = driver.system.GetBodyInterface();
    std::vector<JPH::BodyID> ids;
    for (JPH::uint k = 0; k < count; ++k) {
        JPH::BodyCreationSettings solid = read_solid(in);
        solid.mFriction = friction;
        ids.push_back(bodies.CreateAndAddBody(solid, JPH::EActivation::Activate));
    }
    driver.system.OptimizeBroadPhase();

    double total = 0;
    for (int frame = 0; frame < frames; ++frame) total += driver.step(1 / fps, steps);
    poses << std::setprecision(9);
    for (const JPH::BodyID id : ids) {
        const JPH::RVec3 center = bodies.GetPosition(id);
        const JPH::Quat turn = bodies.GetRotation(id);
        for (const float value : {center.GetX(), center.GetY(), center.GetZ(), turn.GetX(),
                                  turn.GetY(), turn.GetZ(), turn.GetW()})
            poses << value << ' ';
        poses << '\n';
    }
    return total / frames;
}

}  // namespace

int main(int count, char** arguments) {
    return run_jolt(count, arguments, simulate);
}
