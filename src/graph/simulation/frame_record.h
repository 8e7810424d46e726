// What a simulation gave at one frame, as a cache keeps it. Every later release must read this, so
// each number has a fixed width and place. The layout: docs/cache.md.
#pragma once

#include "core/archive.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {

/// The solver's figures for a frame. Counts of contacts are those of its last step.
struct FrameFigures {
    double solve_ms = 0;     ///< In the engine's steps alone.
    StepReport solver;       ///< With the incidents of all the frame's steps.
    bool is_cached = false;  ///< Whether it was read, and not simulated.

    /// Sums the counts and the times, and keeps the worst of the errors.
    void add(const FrameFigures& other);
};

struct FrameRecord {
    struct Body {
        std::string name;
        bool is_rigid = false;
        RigidMeasures measures;
    };
    /// Where one part of a moving body is.
    struct Place {
        Affine placing;
        Pose exact;
        std::vector<Vec3> points;  ///< Empty if they are those of frame 0.
        /// Of water, the depth at each point. Of what has torn, the point at each corner.
        std::vector<double> values;
    };

    StepReport solver;
    std::vector<Body> bodies;
    std::vector<Place> places;

    void transfer(Archive& archive);
};

/// `again` is the same part, asked for a second time. One that moves as a whole has the same mesh.
FrameRecord::Place place_of(const Part& part, const Part& again);
/// Fails if it does not fit.
bool place_fits(const Part& part, const FrameRecord::Place& place);
void put_in_place(Part& part, const FrameRecord::Place& place);

}  // namespace rumple::graph
