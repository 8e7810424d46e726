// The user's hand in a simulation: it pulls, flings and ripples.
#pragma once

#include "studio/editing/picking.h"
#include "studio/editing/workbench.h"

namespace rumple::studio {

class Hand {
public:
    enum class Grip : std::uint8_t { none, hold, fling, ripple };

    /// Takes hold of what is under the pointer. With `other_way`, what deforms is flung and not
    /// led, and what is rigid moves on the other plane.
    Grip grab(Workbench& bench, const Pointer& pointer, bool other_way);
    void move(Workbench& bench, const Pointer& pointer);
    void let_go(Workbench& bench);

private:
    Grip grip_ = Grip::none;
    Hit held_;
    Vec3 place_;             ///< m: where the pointer is, on the plane through `held_`.
    bool is_level_ = false;  ///< Of that plane. Otherwise it faces the camera.
    double scene_size_ = 1;  ///< m.
};

}  // namespace rumple::studio
