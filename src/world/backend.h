// Another device, which takes some of a world's work. The host's state stays whole between passes,
// so the CPU takes whatever a back end declines, or fails at.
#pragma once

#include <rumple/world.h>

#include <memory>

#include "core/function_ref.h"

namespace rumple {

class Accelerator;

class Backend {
public:
    virtual ~Backend() = default;

    /// Such as "gpu (NAME)".
    [[nodiscard]] virtual std::string name() const = 0;

    /// For one engine's method.
    virtual std::unique_ptr<Accelerator> make_accelerator() = 0;

    /// For a world that has only water to move. It either takes the whole step, or changes nothing
    /// and returns false. As on the CPU, each of its `passes` is whole substeps.
    virtual bool advance_waters(World::Data& world, double seconds, int passes,
                                StepReport& report) = 0;

    /// Says what it has done since the last call, and whether it has failed.
    virtual void finish_step(StepReport& report) = 0;
};

}  // namespace rumple
