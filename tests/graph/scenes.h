// Short ways to write a scene in a test, and to read what it gives.
#pragma once

#include <gmock/gmock.h>

#include "graph/graph.h"
#include "graph/parts.h"
#include "graph/simulation/simulation.h"
#include "support/assertions.h"

namespace rumple::graph {

using rumple::testing::fails_with;
using rumple::testing::near;

/// `nodes` is the inside of the "nodes" object, and `settings` any other members, each with a
/// comma.
inline Scene scene_of(const std::string& nodes, const std::string& settings = {}) {
    return parse_scene("{" + settings + R"("nodes": {)" + nodes + "}}", "test.json");
}

inline Frame frame_of(const std::string& nodes, int frame = 0, const std::string& settings = {}) {
    return Graph(scene_of(nodes, settings), 1).cook(frame);
}

inline std::vector<Vec3> points_of(const Frame& frame, std::size_t surface = 0) {
    return joined_points(frame.surfaces.at(surface).parts);
}

/// Of the moving bodies of the first simulation, as the last cook left them.
inline std::vector<BodyMeasures> measures_of(const Graph& graph) {
    std::vector<BodyMeasures> all;
    graph.simulations().at(0)->measure_bodies(
        [&](const MeasuredBody& body) { all.push_back(body.measures); });
    return all;
}

inline ::testing::AssertionResult refuses(const std::string& nodes, std::string_view words,
                                          int frame = 0) {
    return fails_with(words, [&] { frame_of(nodes, frame); });
}

}  // namespace rumple::graph
