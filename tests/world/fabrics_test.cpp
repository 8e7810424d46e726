#include <gtest/gtest.h>

#include "geometry/primitives.h"
#include "world/shot.h"

namespace rumple::testing {
namespace {

TEST(Fabrics, EachPresetWeighsWhatItSays) {
    for (const FabricPreset& preset : fabric_presets()) {
        Shot shot;
        const auto& cloth =
            shot.add_cloth(make_grid({2, 1}, {5, 5}), {.material = {preset.fabric}});
        EXPECT_NEAR(shot.measure(cloth).mass, 2 * preset.fabric.density, 1e-6) << preset.name;
    }
}

}  // namespace
}  // namespace rumple::testing
