// What a user's hand does to a simulation, before a frame.
#pragma once

#include <string>

#include "core/vector.h"

namespace rumple::graph {

struct Touch {
    enum class Kind : std::uint8_t {
        hold,  ///< Leads a point of cloth or of a soft body, a rigid body or a collider to `place`.
        let_go,
        fling,   ///< Adds `velocity` to all of a body that deforms.
        ripple,  ///< Lets a drop fall at `place`.
    };
    Kind kind = Kind::hold;
    std::string body;
    std::uint32_t point = 0;  ///< Among those of all the body's parts.
    Vec3 place;               ///< m: where that point is to go.
    Vec3 velocity;            ///< m/s.
    double size = 1;          ///< m: of the scene. The hand's speed and the drop's size follow it.
};

}  // namespace rumple::graph
