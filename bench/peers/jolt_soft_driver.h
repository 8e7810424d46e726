// What the drivers of Jolt's soft bodies share.
#pragma once

#include "jolt_driver.h"
// clang-format off
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
// clang-format on

inline void write_frame(const JPH::Body& body, std::ostream& out) {
    const auto* motion =
        static_cast<const JPH::SoftBodyMotionProperties*>(body.GetMotionProperties());
    const JPH::RMat44 to_world = body.GetCenterOfMassTransform();
    for (const JPH::SoftBodyVertex& point : motion->GetVertices()) {
        JPH::Float3 place;
        (to_world * point.mPosition).StoreFloat3(&place);
        out.write(reinterpret_cast<const char*>(&place), sizeof place);
    }
    if (!out.flush()) throw std::runtime_error("cannot write the frames");
}

/// With no damping and no sleep. Writes every frame, and gives the mean ms of one.
inline double run_soft_body(Driver& driver, JPH::SoftBodyCreationSettings settings, int frames,
                            float fps, std::ostream& out) {
    settings.mLinearDamping = 0;
    settings.mAllowSleeping = false;
    JPH::BodyInterface& bodies = driver.system.GetBodyInterface();
    const JPH::Body* body = bodies.CreateSoftBody(settings);
    bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
    driver.system.OptimizeBroadPhase();

    double total = 0;
    write_frame(*body, out);
    for (int frame = 0; frame < frames; ++frame) {
        total += driver.step(1 / fps, 1);
        write_frame(*body, out);
    }
    return total / frames;
}
