// A square of cloth that hangs from a moving hand. It needs only an installed Rumple.
#include <rumple/rumple.h>

#include <cstdio>
#include <vector>

int main() {
    using namespace rumple;
    World world = World::create({.method = Method::newton}).value();

    std::vector<Vec3> points{{0, 1, 0}, {0, 1, 1}, {1, 1, 1}, {1, 1, 0}};
    const std::vector<Triangle> triangles{{0, 1, 2}, {0, 2, 3}};
    const std::vector<Pin> pins{{.point = 0}};
    const ClothId cloth =
        add_cloth(world, {.positions = points, .triangles = triangles, .pins = pins}).value();
    add_collider(world, ShapeColliderDef{.shape = {Shape::Kind::ground}}).value();

    for (int frame = 1; frame <= 60; ++frame) {
        const std::vector<Vec3> hand{{0.01 * frame, 1, 0}};
        move_pins(world, cloth, hand).value();
        const Result<StepReport> report = step(world, 1.0 / 60);
        if (!report) return std::puts(report.error().message.c_str());
    }
    read_positions(world, cloth, points).value();
    std::printf("The far corner is %.2f m up.\n", points[2].y);
}
