// Runs a pinned sheet through Bullet's soft bodies. The files are those of jolt_cloth.cpp, with
// the position iterations of a substep in place of the compliance.
#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <vector>

#include "driver.h"

namespace {

/// A link on each edge.
std::unique_ptr<btSoftBody> read_sheet(std::istream& in, btSoftBodyWorldInfo& surroundings) {
    int count = 0;
    in >> count;
    std::vector<btVector3> points(count, {0, 0, 0});
    std::vector<float> masses(count);
    for (int k = 0; k < count; ++k) {
        in >> points[k][0] >> points[k][1] >> points[k][2] >> masses[k];
        masses[k] = masses[k] > 0 ? 1 / masses[k] : 0;
    }
    auto sheet = std::make_unique<btSoftBody>(&surroundings, count, points.data(), masses.data());
    std::set<std::pair<int, int>> edges;
    for (in >> count; count > 0; --count) {
        std::array<int, 3> corners{};
        if (!(in >> corners[0] >> corners[1] >> corners[2]))
            throw std::runtime_error("cannot read the sheet");
        for (std::size_t k = 0; k < 3; ++k)
            edges.insert(std::minmax(corners[k], corners[(k + 1) % 3]));
    }
    for (const auto& [a, b] : edges) sheet->appendLink(a, b);
    sheet->randomizeConstraints();  // So that one link need not wait for the result of the last.
    return sheet;
}

double simulate(std::istream& in, std::ostream& out) {
    int frames = 0, substeps = 0, iterations = 0;
    float fps = 0;
    in >> frames >> fps >> substeps >> iterations;
    btSoftBodyRigidBodyCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btSoftRigidDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
    world.getWorldInfo().m_gravity = {0, -9.81F, 0};
    const std::unique_ptr<btSoftBody> sheet = read_sheet(in, world.getWorldInfo());
    sheet->m_cfg.piterations = iterations;
    sheet->m_cfg.collisions = 0;
    sheet->setActivationState(DISABLE_DEACTIVATION);
    world.addSoftBody(sheet.get());
    double total = 0;
    for (int frame = 0; frame <= frames; ++frame) {
        for (int step = 0; frame > 0 && step < substeps; ++step)
            total += ms_of([&] { world.stepSimulation(1 / (fps * substeps), 0); });
        for (int k = 0; k < sheet->m_nodes.size(); ++k)
            out.write(reinterpret_cast<const char*>(&sheet->m_nodes[k].m_x), 3 * sizeof(float));
    }
    world.removeSoftBody(sheet.get());
    return total / frames;
}

}  // namespace

int main(int count, char** arguments) {
    return run_driver(count, arguments, simulate);
}
