// What the programs that drive Jolt share.
#pragma once

// clang-format off
#include <Jolt/Jolt.h>  // Before any other header of Jolt's.
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <optional>

#include "driver.h"

/// A world on one thread.
class Driver {
    // The system refers to these, so they come before it.
    JPH::BroadPhaseLayerInterfaceTable layers_{2, 2};
    JPH::ObjectLayerPairFilterTable pairs_{2};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> broad_pairs_;
    JPH::TempAllocatorImpl scratch_{1 << 26};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};

public:
    static constexpr JPH::ObjectLayer moving = 0, fixed = 1;
    JPH::PhysicsSystem system;

    Driver(JPH::uint bodies, bool collide) {
        for (const JPH::ObjectLayer layer : {moving, fixed}) {
            layers_.MapObjectToBroadPhaseLayer(
                layer, JPH::BroadPhaseLayer(static_cast<JPH::uint8>(layer)));
            if (collide) pairs_.EnableCollision(moving, layer);
        }
        system.Init(bodies, 0, 16 * bodies, 10 * bodies, layers_,
                    broad_pairs_.emplace(layers_, 2, pairs_, 2), pairs_);
        system.SetGravity({0, -9.81F, 0});
    }

    /// Gives the time that it took, in ms.
    double step(float seconds, int collision_steps) {
        JPH::EPhysicsUpdateError error{};
        const double ms =
            ms_of([&] { error = system.Update(seconds, collision_steps, &scratch_, &jobs_); });
        if (error != JPH::EPhysicsUpdateError::None) throw std::runtime_error("a buffer is full");
        return ms;
    }
};

inline int run_jolt(int count, char** arguments, double (*simulate)(std::istream&, std::ostream&)) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    return run_driver(count, arguments, simulate);
}
