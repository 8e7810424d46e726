// One simulate node's world, and the actors in it.
#pragma once

#include "graph/cook.h"
#include "graph/simulation/hand.h"
#include "graph/simulation/incidents.h"

namespace rumple::graph {

/// The solver's figures for a frame. Counts of contacts are those of its last step.
struct FrameFigures {
    double solve_ms = 0;  ///< In the engine's steps alone.
    StepReport solver;    ///< Without its incidents.

    /// Sums the counts and the times, and keeps the worst of the errors.
    void add(const FrameFigures& other);
};

class Simulation final : public NodeState {
public:
    /// Builds the world from the input at frame 0.
    Simulation(const WorldDef& def, Cook& cook);

    /// Takes the step that ends at the cook's clock.
    void advance(const Cook& cook);

    /// It acts from the next step on.
    void touch(const Touch& touch) { hand_.take(stage_, touch); }

    [[nodiscard]] Stream output() const;

    [[nodiscard]] World& world() { return stage_.world; }
    [[nodiscard]] const FrameFigures& figures() const { return figures_; }

    /// The moving bodies, in the order of the inputs.
    void measure_bodies(MeasureSink sink);

    /// About all the frames since the last call. The fewer the calls, the fewer the warnings.
    std::vector<std::string> take_warnings();

private:
    void cast(std::vector<Object> objects);

    std::shared_ptr<const Arguments> arguments_;
    Stage stage_;
    std::vector<std::size_t> input_of_player_;  ///< Its index among the input's objects.
    FrameFigures figures_;
    IncidentLog incidents_;
    Hand hand_;
};

}  // namespace rumple::graph
