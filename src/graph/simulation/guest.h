// A body, a joint or a tie that comes to a running simulation, with the nodes that describe it.
#pragma once

#include <set>

#include "core/archive.h"
#include "graph/cook.h"

namespace rumple::graph {

/// One thing that was added to a simulation by hand, or removed from it.
struct Edit {
    std::string name;
    std::string scene;       ///< Of an addition: as a file, whose output is the node `name`.
    int frame = 0;           ///< At which it was made.
    std::size_t points = 0;  ///< How many its mesh had.
    /// m: the points, as they then were, of each collider that it names.
    std::vector<std::vector<Vec3>> anchors;

    // The guest that it adds or takes from, or 0; and those that this one names.
    std::uint64_t guest = 0;
    std::vector<std::uint64_t> uses;

    void transfer(Archive& archive) { archive(name, scene, frame, points, anchors); }
};

class Guest {
public:
    /// Cooks an addition at its frame. Fails if its nodes have a fault.
    Guest(const Graph& host, const Edit& edit);

    [[nodiscard]] const Object& first() const { return first_; }
    [[nodiscard]] Object at(const Clock& clock) const;
    [[nodiscard]] bool moves() const { return graph_ != nullptr; }

    std::uint64_t serial = 0;  ///< In its simulation, from 1.
    /// Until it has entered: the names of its nodes, and what their cooking had to say.
    std::set<std::string> nodes;
    Warnings warnings;

private:
    std::string name_;
    std::unique_ptr<Graph> graph_;  ///< It is kept only if it changes in time.
    Object first_;
};

/// An addition of the last of these nodes. Any others that they name are taken from the guests of
/// `edits`, or else from the host's scene.
Edit addition_of(std::vector<SceneNode> nodes, const Graph& host, std::span<const Edit> edits);

}  // namespace rumple::graph
