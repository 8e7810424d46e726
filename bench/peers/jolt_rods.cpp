// Lets clamped rods droop in Jolt, for bench/strands.py.
//
//     jolt_rods RODS FRAMES_FILE
//
// RODS is text: the frame count, frames a second, substeps, the points of each rod, the inverse
// mass of a point and of an edge's turning, the compliance of a joint, and the count of points;
// then the points. Each rod's first edge is held, so its first joint is half as long. FRAMES_FILE
// gets every frame's points as floats.

#include "jolt_soft_driver.h"

namespace {

using Strands = JPH::SoftBodySharedSettings;

double simulate(std::istream& in, std::ostream& out) {
    int frames = 0;
    JPH::uint32 substeps = 0, each = 0, count = 0;
    float fps = 0, inverse_mass = 0, inverse_inertia = 0, compliance = 0;
    in >> frames >> fps >> substeps >> each >> inverse_mass >> inverse_inertia >> compliance >>
        count;
    const JPH::Ref<Strands> strands = new Strands;
    for (JPH::uint32 index = 0; in && index < count; ++index) {
        Strands::Vertex& point = strands->mVertices.emplace_back();
        in >> point.mPosition.x >> point.mPosition.y >> point.mPosition.z;
        const JPH::uint32 along = index % each;
        const auto edge = static_cast<JPH::uint32>(strands->mRodStretchShearConstraints.size());
        point.mInvMass = along < 2 ? 0 : inverse_mass * (along + 1 == each ? 2.0F : 1.0F);
        if (along > 0) strands->mRodStretchShearConstraints.emplace_back(index - 1, index);
        if (along > 1)
            strands->mRodBendTwistConstraints.emplace_back(edge - 1, edge,
                                                           compliance * (along == 2 ? 0.5F : 1.0F));
    }
    if (!in) throw std::runtime_error("cannot read the rods");
    strands->CalculateRodProperties();
    for (Strands::RodStretchShear& edge : strands->mRodStretchShearConstraints)
        edge.mInvMass = edge.mVertex[0] % each == 0 ? 0 : inverse_inertia;
    strands->Optimize();

    Driver driver(16, true);
    JPH::SoftBodyCreationSettings settings(strands, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                           Driver::moving);
    settings.mNumIterations = substeps;
    return run_soft_body(driver, settings, frames, fps, out);
}

}  // namespace

int main(int count, char** arguments) {
    return run_jolt(count, arguments, simulate);
}
