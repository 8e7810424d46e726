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

#include <chrono>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>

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
        const auto start = std::chrono::steady_clock::now();
        const JPH::EPhysicsUpdateError error =
            system.Update(seconds, collision_steps, &scratch_, &jobs_);
        const std::chrono::duration<double, std::milli> spent =
            std::chrono::steady_clock::now() - start;
        if (error != JPH::EPhysicsUpdateError::None) throw std::runtime_error("a buffer is full");
        return spent.count();
    }
};

/// The arguments are a file to read and one to write. What `simulate` gives, the mean ms of a
/// frame, goes to standard output.
inline int run_driver(int count, char** arguments,
                      double (*simulate)(std::istream&, std::ostream&)) try {
    if (count != 3) throw std::runtime_error("expected a file to read and one to write");
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    std::ifstream in(arguments[1]);
    std::ofstream out(arguments[2], std::ios::binary);
    std::cout << simulate(in, out) << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << arguments[0] << ": " << error.what() << '\n';
    return 1;
}
