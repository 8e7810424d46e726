// Runs a pinned sheet through Jolt's soft bodies, for bench/engines.py.
//
//     jolt_cloth SHEET FRAMES_FILE
//
// SHEET is text: the frame count, frames a second, substeps and compliance (m/N); the number of
// points, and each one's x, y, z and inverse mass; the number of triangles, and their points.
// FRAMES_FILE gets every frame's points as floats.

#include "jolt_soft_driver.h"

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

double simulate(std::istream& in, std::ostream& frames) {
    const Shot shot = read_shot(in);
    Driver driver(16, false);
    JPH::SoftBodyCreationSettings settings(shot.sheet, JPH::RVec3::sZero(), JPH::Quat::sIdentity(),
                                           Driver::moving);
    settings.mNumIterations = shot.substeps;

    settings.mUpdatePosition = false;  // As Jolt advises for a body that is pinned to the world.
    return run_soft_body(driver, settings, shot.frames, shot.fps, frames);
}

}  // namespace

int main(int count, char** arguments) {
    return run_jolt(count, arguments, simulate);
}
