// Another device that may take a world's steps. The host's state stays whole between steps, so any
// step that a back end declines is taken on the CPU.
#pragma once

#include <rumple/world.h>

#include "deformable/pass.h"
#include "geometry/mesh.h"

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

    /// Its part of transfer_state, which comes after the host's.
    virtual void transfer(World::Data& world, Archive& archive) = 0;

    /// The points of the deformable with this index, if the device has them as they now are.
    virtual DevicePoints positions(const World::Data& world, std::size_t index) = 0;
};

/// What read_positions gives, on the GPU that took the last step. Otherwise it has no cloud.
DevicePoints device_positions(const World& world, Handle<struct ClothTag> id);

}  // namespace rumple
