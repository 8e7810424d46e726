// Everyday things, dropped at random: none gains energy, crosses or fails. A failure prints the
// scene.
#include "dice.h"
#include "graph/simulation/devices.h"
#include "play.h"
#include "support/environment.h"

namespace rumple::graph {
namespace {

/// From 8 to 60 cm long, and as narrow as 1:25. A sheet has no thickness.
std::string random_shape(Dice& dice, double size, bool is_sheet) {
    const auto side = [&] {
        return dice.below(2) == 0 ? size / dice.of_any_order(1, 25) : size * dice.between(0.5, 1);
    };
    if (is_sheet) {
        const std::size_t points = 6 + dice.below(27);
        return fmt::format(R"("grid", "size": [{}, {}], "points": {})", size, side(), points);
    }
    const std::array sides{size, side(), side()};
    const std::array shapes{
        fmt::format(R"("box", "size": {}, "points": {})", sides, 2 + dice.below(5)),
        fmt::format(R"("icosphere", "radius": {}, "subdivisions": 2)", size / 2),
        fmt::format(R"("cylinder", "radius": {}, "height": {})", sides[1] / 2, size)};
    return shapes.at(dice.below(shapes.size()));
}

/// One to three bodies, each within a storey of its own, over the ground. They are of the first
/// `kinds` of cloth, soft and rigid.
Scene random_drop(Dice& dice, std::size_t kinds) {
    std::string nodes = R"("floor": {"type": "ground"})", bodies = R"("floor")";
    double height = 0;
    for (std::size_t k = 0, count = 1 + dice.below(3); k < count; ++k) {
        const std::size_t kind = dice.below(kinds);
        const double size = dice.between(0.08, 0.6), density = dice.of_any_order(200, 8000);
        const std::string shape = random_shape(dice, size, kind == 0);
        const std::array materials{
            fmt::format(R"("cloth", "fabric": "{}")",
                        dice.one_of({"silk", "cotton", "denim", "wool", "leather", "rubber"})),
            fmt::format(R"("soft", "young": {}, "density": {})", dice.of_any_order(3e3, 3e6),
                        density),
            fmt::format(R"("rigid", "density": {})", density)};
        const std::string turn = dice.below(4) == 0 ? "[0, 0, 0]" : dice.vector(-90, 90);
        const std::string velocity = dice.vector(-0.4, 0.4);
        const double reach = 0.87 * size, friction = dice.between(0, 1);
        height += reach + dice.between(0.01, 0.2);
        nodes += fmt::format(R"(,
            "shape{0}": {{"type": {1}}}, "placed{0}": {{"type": "transform", "in": "shape{0}", "rotate": {2}, "translate": [0, {3}, 0]}},
            "body{0}": {{"type": {4}, "in": "placed{0}", "friction": {5}, "velocity": {6}}})",
                             k, shape, turn, height, materials.at(kind), friction, velocity);
        bodies += fmt::format(R"(, "body{}")", k);
        height += reach;
    }
    return scene_of(fmt::format(R"({}, "sim": {{"type": "simulate", "in": [{}]}})", nodes, bodies));
}

void expect_no_gain_and_no_crossing(int seed, Device device) {
    Dice dice(seed);
    const Scene scene = random_drop(dice, device == Device::gpu ? 2 : 3);
    const std::string quality = dice.one_of({"final", "draft"});
    SCOPED_TRACE(quality + ": " + scene_text(scene));
    Play shot(scene, quality, device);
    const double first = shot.energy();
    double most = 0;
    int crossed = 0;
    for (int frame = 1; frame <= 60; ++frame) {
        ASSERT_NO_THROW(shot.next());
        most = max(most, shot.energy() / first);
        crossed += shot.crossings() > 0 ? 1 : 0;
    }
    ::testing::Test::RecordProperty("scene", quality + ": " + scene_text(scene));
    ::testing::Test::RecordProperty("most_energy", fmt::format("{}", most));
    ::testing::Test::RecordProperty("warnings", fmt::format("{}", shot.warnings()));
    ::testing::Test::RecordProperty("solve_seconds", fmt::format("{}", shot.ms_a_frame() * 0.06));
    EXPECT_LE(most, 1.01);
    EXPECT_EQ(crossed, 0);
    EXPECT_EQ(shot.gpu_frames(), device == Device::gpu ? 60 : 0);
}

class Drop : public ::testing::TestWithParam<int> {};

TEST_P(Drop, GainsNoEnergyAndCrossesNothing) {
    expect_no_gain_and_no_crossing(GetParam(), Device::cpu);
}

class GpuDrop : public ::testing::TestWithParam<int> {};

TEST_P(GpuDrop, GainsNoEnergyAndCrossesNothing) {
    if (adapters().empty()) GTEST_SKIP() << "there is no GPU";
    expect_no_gain_and_no_crossing(GetParam(), Device::gpu);
}

INSTANTIATE_TEST_SUITE_P(Random, GpuDrop,
                         ::testing::Range(0, rumple::testing::full_size() ? 40 : 3));
INSTANTIATE_TEST_SUITE_P(Random, Drop,
                         ::testing::Range(0, rumple::testing::full_size() ? 1000 : 12));
/// A fine strip buckles faster than the contacts of a pass can follow: as it lands, and under a
/// box.
INSTANTIATE_TEST_SUITE_P(Wrenched, Drop, ::testing::Values(473, 364));

}  // namespace
}  // namespace rumple::graph
