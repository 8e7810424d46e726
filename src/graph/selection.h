// Ways to pick some of the points of a mesh.
#pragma once

#include <variant>

#include "graph/formula.h"
#include "graph/stream.h"
#include "graph/value.h"

namespace rumple::graph {

class Selection {
public:
    /// From {"points": ...}, {"box": ...}, {"where": ...} or {"group": ...}.
    explicit Selection(const Value& value);

    /// The indices, without repeats. A `points` list keeps its order; the others are ascending.
    /// `more` are further points, which `box` and `where` may pick too.
    [[nodiscard]] std::vector<std::uint32_t> pick(std::span<const Part> parts,
                                                  std::span<const Vec3> more = {}) const;

private:
    using Indices = std::vector<std::uint32_t>;
    std::variant<Indices, Bounds, Formula, std::string> rule_;
};

}  // namespace rumple::graph
