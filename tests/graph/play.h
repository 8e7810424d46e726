// Scenes that a test plays forward, in both qualities.
#pragma once

#include "scenes.h"
#include "verify/play.h"

namespace rumple::graph {

using verify::gravity;
using verify::Play;
using verify::with;

/// For what must hold in both quality tiers.
class EachQuality : public ::testing::TestWithParam<std::string> {
protected:
    static Play play(const std::string& nodes, const std::string& settings = {}) {
        return Play(scene_of(nodes, settings), GetParam());
    }
};

#define RUMPLE_FOR_EACH_QUALITY(suite)                                            \
    using suite = EachQuality; /* NOLINT(bugprone-macro-parentheses) */           \
    INSTANTIATE_TEST_SUITE_P(Quality, suite, ::testing::Values("final", "draft"), \
                             [](const auto& test) { return test.param; })

}  // namespace rumple::graph
