// Ways to pick some of the points of a mesh.
#pragma once

#include <variant>

#include "graph/borders.h"
#include "graph/formula.h"
#include "graph/value.h"

namespace rumple::graph {

class Selection {
public:
    /// From {KIND: ...}, where that is points, places, sides, borders, box, where or group.
    explicit Selection(const Value& value);

    /// The indices, without repeats. A list of `points` or `places` keeps its order; the others are
    /// ascending. `more` are further points, which `box` may pick too, and a `where` that reads no
    /// attribute.
    [[nodiscard]] std::vector<std::uint32_t> pick(std::span<const Part> parts,
                                                  std::span<const Vec3> more = {}) const;

private:
    using Indices = std::vector<std::uint32_t>;
    struct Borders {
        std::vector<MeshPlace> places;
        Run run = Run::side;
    };
    std::variant<Indices, std::vector<MeshPlace>, Borders, Bounds, Formula, std::string> rule_;
};

/// As a scene has it.
Value place_value(const MeshPlace& place);

/// The selection {"places": ...} of these points.
Value selection_of_points(std::span<const Part> parts, std::span<const std::uint32_t> points);

}  // namespace rumple::graph
