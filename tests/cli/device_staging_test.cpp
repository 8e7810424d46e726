// What only a build with the renderer has.
#include <gtest/gtest.h>

#include "cli/spool.h"
#include "staging/staging.h"

namespace rumple::cli {
namespace {

TEST(Pictures, ShowTheSpooledShotOverAFloor) {
    graph::Graph graph(graph::parse_scene(R"({"nodes": {"box": {"type": "box"},
        "sheet": {"type": "grid", "center": {"formula": [0, "-60 * t", 0]}},
        "fade": {"type": "material", "in": "sheet", "opacity": {"formula": "30 * t"}},
        "cloth": {"type": "cloth", "in": "fade"}}})",
                                          "shot"));
    Spool spool;
    staging::ShotBounds shot;
    for (int frame = 0; frame < 3; ++frame) {
        spool.write(graph.cook(frame));
        shot.grow(graph.cook(frame));
    }
    for (int frame = 0; frame < 3; ++frame) {
        const render::Scene scene = staging::stage_frame(spool.read(frame), shot, 1.5);
        EXPECT_EQ(scene.drawables.at(0).surface.placed().points,
                  graph.cook(0).surfaces[0].parts[0].placed().points);
        EXPECT_DOUBLE_EQ(scene.drawables.at(1).surface.placed().points[0].y, -frame);
        EXPECT_DOUBLE_EQ(scene.drawables[1].opacity, frame / 2.0);
        EXPECT_NE(scene.drawables[0].color, scene.drawables[1].color);
        EXPECT_LT(scene.floor.value_or(0), -2);
    }
}

}  // namespace
}  // namespace rumple::cli
