// The engine's incidents as warnings that a person can act on.
#pragma once

#include "graph/simulation/actor.h"
#include "graph/warning.h"

namespace rumple::graph {

/// Names the bodies, the place, and the faces that cross, as the user's meshes number them.
std::string describe_starting_tangle(const Incident& incident, const Stage& stage);

/// Gathers incidents into one warning for each kind and pair of bodies.
class IncidentLog {
public:
    /// Frames come in order.
    void add(int frame, const Incident& incident);

    [[nodiscard]] Warnings warnings() const;

private:
    struct Run {
        int first = 0, last = 0;
    };
    struct Entry {
        Incident first;
        std::vector<Run> runs;  ///< The last takes in all that come after a few.
        bool has_hidden_gaps = false;
    };
    std::vector<Entry> entries_;
};

}  // namespace rumple::graph
