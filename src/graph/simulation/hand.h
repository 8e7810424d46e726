// Carries out touches on a stage.
#pragma once

#include "graph/simulation/actor.h"
#include "graph/simulation/touch.h"

namespace rumple::graph {

class Hand {
public:
    /// One that names no body of this stage does nothing.
    void take(Stage& stage, const Touch& touch);

    /// Before the actors aim a step of this length (s). It moves the inputs of colliders.
    void lead(Stage& stage, double seconds);

private:
    void let_go(Stage& stage);

    std::optional<Touch> held_;
    std::optional<Vec3> place_;           ///< m: where the hand has got to.
    std::map<std::string, Vec3> shifts_;  ///< m: of the colliders that it has moved.
};

}  // namespace rumple::graph
