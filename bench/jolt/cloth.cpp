// Runs a pinned sheet through Jolt's soft bodies, for bench/engines.py.
//
//     jolt_cloth SHEET FRAMES_FILE
//
// SHEET is text: the frame count, frames a second, substeps and compliance (m/N); the number of
// points, and each one's x, y, z and inverse mass; the number of triangles, and their points.
// FRAMES_FILE gets every frame's points as floats. The mean ms of a frame goes to standard output.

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
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>
#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>
#include <Jolt/RegisterTypes.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <stdexcept>

namespace {

using Sheet = JPH::SoftBodySharedSettings;

struct Shot {
    int frames = 0;
    float fps = 0;
    JPH::uint32 substeps = 0;
    JPH::Ref<Sheet> sheet = new Sheet;
};

Shot read_shot(std::istream& in) {
    Shot shot;
    float compliance = 0;
    std::size_t count = 0;
    in >> shot.frames >> shot.fps >> shot.substeps >> compliance >> count;
    shot.sheet->mVertices.resize(count);
    for (Sheet::Vertex& point : shot.sheet->mVertices) {
        in >> point.mPosition.x >> point.mPosition.y >> point.mPosition.z >> point.mInvMass;
    }
    in >> count;
    shot.sheet->mFaces.resize(count);
    for (Sheet::Face& face : shot.sheet->mFaces) {
        in >> face.mVertex[0] >> face.mVertex[1] >> face.mVertex[2];
    }
    if (!in) throw std::runtime_error("cannot read the sheet");

    // A spring on each edge and a tether on each point. With no tolerance, no pair of triangles
    // counts as a square, so Jolt is not made to solve second diagonals that the mesh lacks.
    const Sheet::VertexAttributes attributes(compliance, compliance, FLT_MAX,
                                             Sheet::ELRAType::EuclideanDistance);
    shot.sheet->CreateConstraints(&attributes, 1, Sheet::EBendType::None, 0);
    shot.sheet->Optimize();
    return shot;
}

void write_frame(const JPH::Body& body, std::ostream& out) {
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

/// Gives the mean time of a frame, in ms.
double simulate(const Shot& shot, std::ostream& frames) {
    // One layer, which collides with nothing.
    JPH::BroadPhaseLayerInterfaceTable layers(1, 1);
    layers.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
    const JPH::ObjectLayerPairFilterTable pairs(1);
    const JPH::ObjectVsBroadPhaseLayerFilterTable broad_pairs(layers, 1, pairs, 1);
    JPH::PhysicsSystem system;
    system.Init(16, 0, 16, 16, layers, broad_pairs, pairs);
    system.SetGravity({0, -9.81F, 0});

    JPH::SoftBodyCreationSettings settings(shot.sheet, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                           0);
    settings.mNumIterations = shot.substeps;
    settings.mLinearDamping = 0;
    settings.mAllowSleeping = false;
    settings.mUpdatePosition = false;  // As Jolt advises for a body that is pinned to the world.
    JPH::BodyInterface& bodies = system.GetBodyInterface();
    const JPH::Body* body = bodies.CreateSoftBody(settings);
    bodies.AddBody(body->GetID(), JPH::EActivation::Activate);
    system.OptimizeBroadPhase();

    JPH::TempAllocatorImpl scratch(1 << 22);
    JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
    std::chrono::duration<double, std::milli> total{};
    write_frame(*body, frames);
    for (int frame = 0; frame < shot.frames; ++frame) {
        const auto start = std::chrono::steady_clock::now();
        const JPH::EPhysicsUpdateError error = system.Update(1 / shot.fps, 1, &scratch, &jobs);
        total += std::chrono::steady_clock::now() - start;
        if (error != JPH::EPhysicsUpdateError::None) throw std::runtime_error("a buffer is full");
        write_frame(*body, frames);
    }
    return total.count() / shot.frames;
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 3) throw std::runtime_error("expected the arguments SHEET FRAMES_FILE");
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
    std::ifstream sheet(arguments[1]);
    std::ofstream frames(arguments[2], std::ios::binary);
    std::cout << simulate(read_shot(sheet), frames) << '\n';
} catch (const std::exception& error) {
    std::cerr << "jolt_cloth: " << error.what() << '\n';
    return 1;
}
