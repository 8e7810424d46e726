// Finds cloth that colliders leave no room for, and has them give way before the solver meets
// demands that cannot all be kept. An exact shape lets the cloth sink into it, and eases it out
// afterwards. A mesh's points step back, like flesh, so that the cloth never gets behind them.
#pragma once

#include "collision/touches.h"

namespace rumple {

class PinchRelief {
public:
    /// Sets the `give` of touches with shapes, and changes the shifts of mesh colliders' points.
    /// Pinches through several layers of cloth are looked for only `through_layers`.
    void relieve(std::span<Touch* const> touches, const Forecast& forecast, Particles& particles,
                 bool through_layers);

private:
    /// A collider needs a point to go `depth` (m) further along `normal` than it is forecast to.
    struct Demand {
        Vec3f normal;
        float depth = -HUGE_VALF;
        bool from_ground = false;
    };
    /// The greatest demand on a point, from each of two opposite sides.
    using Demands = std::array<Demand, 2>;

    void note(std::uint32_t point, const Demand& demand);
    void pass_on(const Touch& touch, float depth);
    [[nodiscard]] float share_of_excess(const Touch& touch, float depth) const;

    std::vector<Demands> demands_;
    std::vector<float> depths_;
};

}  // namespace rumple
