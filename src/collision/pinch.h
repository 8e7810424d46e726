// Finds cloth that colliders leave no room for, and has them give way before the solver meets
// demands that cannot all be kept. An exact shape lets the cloth sink into it, and eases it out
// afterwards. A mesh's points step back, like flesh, so that the cloth never gets behind them.
#pragma once

#include "collision/candidates.h"

namespace rumple {

class PinchRelief {
public:
    /// Sets the touches' `give` and the skins' `pinched`, and shifts mesh colliders' points.
    /// Pinches through several layers of cloth are looked for only `through_layers`.
    void relieve(std::span<Candidate* const> candidates, Surfaces& surfaces,
                 const Forecast& forecast, Particles& particles, const Workers& workers,
                 bool through_layers);

private:
    /// A collider's claim on a point of cloth.
    struct Demand {
        Vec3f normal;
        Vec3f motion;                ///< m: the collider's, in this pass.
        float overlap = -HUGE_VALF;  ///< m, at the start, with that of any layers in between.
        bool from_ground = false;
        std::uint32_t shape = no_index;  ///< Its body, if it is convex, and so cannot pinch alone.
        /// The ends of a mesh's edge, or its point twice. A face has none.
        std::array<std::uint32_t, 2> ridge{no_index, no_index};

        [[nodiscard]] float depth() const { return overlap + dot(normal, motion); }
        /// Cloth that folds around one shape or one corner is pushed both ways, but has room.
        [[nodiscard]] bool is_back_to_back(const Demand& other) const;
    };
    /// The greatest demand on a point, from each of two sides.
    using Demands = std::array<Demand, 2>;

    static Demand demand_of(const Candidate& candidate, const Forecast& forecast);
    void note(std::uint32_t point, const Demand& demand);
    void pass_on(const Candidate& candidate);
    [[nodiscard]] float share_of_excess(const Candidate& candidate, const Surfaces& surfaces,
                                        const Forecast& forecast) const;

    std::vector<Demands> demands_;
    std::vector<std::uint32_t> claimed_;  ///< All the points that have any.
};

}  // namespace rumple
