// Another device that may take a world's steps. The host's state stays whole between steps, so any
// step that a back end declines is taken on the CPU.
#pragma once

#include <rumple/world.h>

#include "deformable/pass.h"

namespace rumple {

class Backend {
public:
    virtual ~Backend() = default;

    /// Such as "gpu (NAME)".
    [[nodiscard]] virtual std::string name() const = 0;

    /// Either takes all the passes and leaves the result in the world, or changes nothing and
    /// returns false.
    virtual bool advance(World::Data& world, std::span<const Pass> passes, double seconds,
                         StepReport& report) = 0;
};

}  // namespace rumple
