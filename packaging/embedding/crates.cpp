// Asks and changes a world between its steps.
#include <rumple/rumple.h>

#include <cstdio>
#include <vector>

namespace {

using namespace rumple;

void run(World& world, int frames) {
    for (int frame = 0; frame < frames; ++frame) step(world, 1.0 / 60).value();
}

RigidId add_crate(World& world, const Vec3& center) {
    const PlacedShape cube{{.kind = Shape::Kind::box, .size = {0.2, 0.2, 0.2}}, {center}};
    return add_rigid(world, {.name = "crate", .shapes = {&cube, 1}}).value();
}

AttachmentId tie_flag_to(World& world, AnyBodyId pole) {
    const std::vector<Vec3> corners{{0.11, 0.15, 0}, {0.3, 0.15, 0.1}, {0.3, 0.15, -0.1}};
    const Triangle face{0, 1, 2};
    const ClothId flag = add_cloth(world, {.positions = corners, .triangles = {&face, 1}}).value();
    return add_attachment(world, {.body = flag, .points = {face.data(), 1}, .to = {&pole, 1}})
        .value();
}

double height_at_origin(World& world) {
    return raycast(world, {0, 5, 0}, {0, -1, 0}).value().value_or(RayHit{}).point.y;
}

void play() {
    World world = World::create().value();
    const Shape ground{Shape::Kind::ground};
    const ColliderId floor = add_collider(world, ShapeColliderDef{.shape = ground}).value();
    const RigidId low = add_crate(world, {0, 0.1, 0});
    run(world, 30);
    const RigidId high = add_crate(world, {0, 0.3, 0});
    run(world, 30);

    double borne = 0;
    for (const ContactForce& contact : contacts(world).value()) {
        if (contact.bodies[1].id == BodyId(floor)) borne += contact.force.y;
    }
    std::printf("The floor bears %.0f N.\n", borne);

    const std::string state = save(world).value();
    set_pose(world, high, {1, 1, 0}, {}).value();
    set_velocity(world, high, {1, 0, 0}, {}).value();
    move_collider(world, floor, ground, {{0, -0.01, 0}}).value();
    const AttachmentId tie = tie_flag_to(world, low);
    run(world, 30);
    remove(world, tie).value();
    remove(world, high).value();
    restore(world, state).value();  // The flag goes, and the crate comes back.

    const JointId spindle =
        add_joint(world, {.kind = JointKind::hinge, .body = high, .anchor = {0, 0.3, 0}}).value();
    set_motor(world, spindle, {.speed = 3, .strength = 100}).value();
    remove(world, low).value();
    run(world, 30);
    remove(world, spindle).value();
    run(world, 60);
    std::printf("One crate is left, %.1f m high.\n", height_at_origin(world));
}

}  // namespace

int main() {
    try {
        play();
    } catch (const Failure& failure) {
        return std::puts(failure.what());
    }
}
