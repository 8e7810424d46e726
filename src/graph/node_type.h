// A kind of node, declared once. The file nodes/NAME.cpp defines `NodeType NAME_node()`, and the
// build lists it. Checks, `--set`, `rumple nodes` and docs/nodes.md all come from that.
#pragma once

#include "graph/parameter.h"

namespace rumple::graph {

class Arguments;
class Cook;

enum class Inputs : std::uint8_t {
    none,
    some,  ///< One or more, which it takes as if they were merged.
};

/// When a node must be cooked.
enum class Timing : std::uint8_t {
    any_time,        ///< Its output depends only on its inputs at the same time.
    from_start,      ///< First at frame 0, whose input it remembers.
    before_preroll,  ///< The same, but the simulations before it have not taken their preroll.
    /// At frame 0 and then at every step: it is a simulation. It has the parameter `substeps`.
    every_step,
};

/// How editors sort and colour it.
enum class Family : std::uint8_t { geometry, modifier, body, influence, simulation, look };

/// A lower bound on what a node gives.
struct Amount {
    double points = 0, faces = 0, meshes = 0;
    std::string_view cause;  ///< The parameter to blame if it is too much.
};

struct NodeType {
    std::string_view name;
    Family family = Family::modifier;
    std::string_view help;
    Inputs inputs = Inputs::some;
    Timing timing = Timing::any_time;
    bool needs_no_wire = false;  ///< Whether it takes effect even if the output does not use it.
    /// Whether it takes a cloth that tears, though it is not cooked at `any_time`.
    bool follows_tears = false;
    std::vector<Parameter> parameters;
    /// Its objects, their parts and their faces are the same at every time; only values change.
    /// The one exception is a part whose Look `tears`.
    Stream (*cook)(Cook&) = nullptr;
    /// From its inputs', so that a scene that is too large is refused before any of it is made.
    /// Without this, geometry and simulations promise nothing, and other nodes all of their input.
    Amount (*least)(const Arguments&, std::span<const Amount> inputs, const Amount& sum) = nullptr;
};

/// In order of name.
std::span<const NodeType> node_types();

/// Fails with the nearest name if there is none.
const NodeType& find_node_type(std::string_view name);

/// For each of the type's parameters, the value that it has unless one is given.
std::span<const Argument> default_arguments(const NodeType& type);

}  // namespace rumple::graph
