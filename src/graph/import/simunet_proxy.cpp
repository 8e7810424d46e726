#include "graph/import/simunet_proxy.h"

#include <algorithm>

namespace rumple::graph {
namespace {

/// Cells along a side. Two cores solve about the most in real time, and with under the fewest a
/// proxy would lose the sheet's folds.
constexpr int most_proxy_cells = 100, fewest_proxy_cells = 50;

}  // namespace

SheetProxy proxy_of(Scene& scene, const std::string& sheet) {
    std::vector<SceneNode> nodes;
    const SceneNode* source = &scene.node(sheet);
    for (; source->type != "grid"; source = &scene.node(source->inputs[0])) {
        if (source->type == "transform") {
            nodes.push_back(*source);
        } else if (source->type != "material" && source->type != "normals") {
            return {};
        }
    }
    nodes.push_back(*source);
    std::ranges::reverse(nodes);
    Value& points = std::ranges::find(nodes[0].parameters, "points", &Member::key)->value;
    const int cells = static_cast<int>(*points.as<double>()) - 1;
    if (cells <= most_proxy_cells) return {};
    for (int coarse = most_proxy_cells; coarse >= fewest_proxy_cells; --coarse) {
        if (cells % coarse != 0) continue;
        points = {coarse + 1.0};
        return {std::move(nodes), cells / coarse};
    }
    return {};
}

}  // namespace rumple::graph
