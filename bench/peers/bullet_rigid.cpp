// Runs a heap of solids through Bullet. The files are those of jolt_rigid.cpp, whose slop is here
// the margin of a box.
#include <btBulletDynamicsCommon.h>

#include <iomanip>
#include <memory>
#include <vector>

#include "driver.h"

namespace {

struct Solid {
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body;
};

Solid read_solid(std::istream& in, float margin, float friction) {
    btVector3 half, center;
    btQuaternion turn;
    float radius = 0, density = 0;
    in >> half[0] >> half[1] >> half[2] >> radius >> density >> center[0] >> center[1] >>
        center[2] >> turn[0] >> turn[1] >> turn[2] >> turn[3];
    if (!in) throw std::runtime_error("cannot read the heap");
    Solid solid;
    float volume = SIMD_PI * radius * radius * (4 * radius / 3 + 2 * half.y());
    if (radius == 0) {
        solid.shape = std::make_unique<btBoxShape>(half);
        solid.shape->setMargin(margin);
        volume = 8 * half.x() * half.y() * half.z();
    } else if (half.y() > 0) {
        solid.shape = std::make_unique<btCapsuleShape>(radius, 2 * half.y());
    } else {
        solid.shape = std::make_unique<btSphereShape>(radius);
    }
    btVector3 inertia(0, 0, 0);
    solid.shape->calculateLocalInertia(density * volume, inertia);
    solid.body =
        std::make_unique<btRigidBody>(density * volume, nullptr, solid.shape.get(), inertia);
    solid.body->setCenterOfMassTransform(btTransform(turn.normalized(), center));
    solid.body->setFriction(btSqrt(friction));  // Bullet multiplies a pair's two.
    if (density > 0) solid.body->setActivationState(DISABLE_DEACTIVATION);
    return solid;
}

double simulate(std::istream& in, std::ostream& poses) {
    int frames = 0, steps = 0, iterations = 0;
    float fps = 0, margin = 0, friction = 0;
    std::size_t count = 0;
    in >> frames >> fps >> steps >> iterations >> margin >> friction >> count;
    std::vector<Solid> solids(count);
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
    world.setGravity({0, -9.81F, 0});
    world.getSolverInfo().m_numIterations = iterations;
    for (Solid& solid : solids) {
        solid = read_solid(in, margin, friction);
        world.addRigidBody(solid.body.get());
    }
    const double total = ms_of([&] {
        for (int step = 0; step < frames * steps; ++step)
            world.stepSimulation(1 / (fps * steps), 0);
    });
    poses << std::setprecision(9);
    for (const Solid& solid : solids) {
        const btVector3 center = solid.body->getCenterOfMassPosition();
        const btQuaternion turn = solid.body->getOrientation();
        poses << center.x() << ' ' << center.y() << ' ' << center.z() << ' ' << turn.x() << ' '
              << turn.y() << ' ' << turn.z() << ' ' << turn.w() << '\n';
    }
    return total / frames;
}

}  // namespace

int main(int count, char** arguments) {
    return run_driver(count, arguments, simulate);
}
