// Drops a body of tetrahedra on a floor in Jolt, for bench/engines.py.
//
//     jolt_soft BODY FRAMES_FILE
//
// BODY is text: the frame count, frames a second, substeps, friction, the inverse mass of a point,
// and the compliances of an edge and of six times a volume; then the points, the edges and the
// tetrahedra, each after their count. FRAMES_FILE gets every frame's points as floats.

#include "jolt_soft_driver.h"
// clang-format off
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
// clang-format on

namespace {

using Solid = JPH::SoftBodySharedSettings;

template <class Items>
Items& sized(std::istream& in, Items& items) {
    std::size_t count = 0;
    in >> count;
    items.resize(count);
    return items;
}

double simulate(std::istream& in, std::ostream& out) {
    int frames = 0;
    JPH::uint32 substeps = 0;
    float fps = 0, friction = 0, inverse_mass = 0, edge_compliance = 0, volume_compliance = 0;
    in >> frames >> fps >> substeps >> friction >> inverse_mass >> edge_compliance >>
        volume_compliance;
    const JPH::Ref<Solid> solid = new Solid;
    for (Solid::Vertex& point : sized(in, solid->mVertices)) {
        in >> point.mPosition.x >> point.mPosition.y >> point.mPosition.z;
        point.mInvMass = inverse_mass;
    }
    for (Solid::Edge& edge : sized(in, solid->mEdgeConstraints)) {
        in >> edge.mVertex[0] >> edge.mVertex[1];
        edge.mCompliance = edge_compliance;
    }
    for (Solid::Volume& volume : sized(in, solid->mVolumeConstraints)) {
        for (JPH::uint32& point : volume.mVertex) in >> point;
        volume.mCompliance = volume_compliance;
    }
    if (!in) throw std::runtime_error("cannot read the body");
    solid->CalculateEdgeLengths();
    solid->CalculateVolumeConstraintVolumes();
    solid->Optimize();

    Driver driver(16, true);
    JPH::BodyCreationSettings floor(new JPH::BoxShape({50, 1, 50}, 0), JPH::RVec3(0, -1, 0),
                                    JPH::Quat::sIdentity(), JPH::EMotionType::Static,
                                    Driver::fixed);
    floor.mFriction = friction;
    driver.system.GetBodyInterface().CreateAndAddBody(floor, JPH::EActivation::DontActivate);
    JPH::SoftBodyCreationSettings settings(solid, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                           Driver::moving);
    settings.mNumIterations = substeps;
    settings.mFriction = friction;
    return run_soft_body(driver, settings, frames, fps, out);
}

}  // namespace

int main(int count, char** arguments) {
    return run_jolt(count, arguments, simulate);
}
