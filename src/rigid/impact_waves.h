// An impact that runs through bouncy bodies which touch, one contact after another, as in Newton's
// cradle. Theory: docs/rigid.md.
#pragma once

#include "core/disjoint_sets.h"
#include "rigid/scene.h"

namespace rumple {

class ImpactWaves {
public:
    /// Gives the bodies that a wave reaches in this pass their velocities after it.
    void strike(const RigidPass& pass, std::span<const ContactLink> links);

    /// Once the pass has moved them: until the impact, they were still moving as they came.
    void restore_approach(const RigidPass& pass);

private:
    /// A bouncy contact at one point.
    struct Point {
        const RigidContact* contact = nullptr;
        double wait = 0;     ///< s until it is hit; 0 if it touches.
        double impulse = 0;  ///< N*s, in the present wave.
        std::uint32_t cluster = 0;
    };
    struct Struck {
        std::uint32_t body = 0;
        Motion before;
        double wait = 0;  ///< s into the pass.
    };

    void strike_cluster(const RigidPass& pass, std::span<Point> points);
    static bool run_wave(const RigidPass& pass, std::span<Point> points);

    std::vector<Point> points_;
    DisjointSets clusters_;
    std::vector<Struck> struck_;
};

}  // namespace rumple
