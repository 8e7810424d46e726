// A world's cloth and soft bodies on the device.
#pragma once

#include "gpu/cloud.h"
#include "gpu/solver/device_newton.h"
#include "gpu/solver/device_xpbd.h"
#include "gpu/solver/scenery.h"

namespace rumple::gpu {

/// What the host queues work for, without knowing how much a step will need. It follows what the
/// steps did need, and so is the same in every run.
struct Allowance {
    ContactRoom contacts;
    IterationRoom iterations{12, 6, 6};
    std::uint32_t repair_rounds = 1;
};

class DeviceBodies {
public:
    /// From the host's state, for substeps like this pass's.
    DeviceBodies(Compute& gpu, World::Data& world, const Pass& pass, const ContactRoom& room);

    enum class Outcome : std::uint8_t { done, needs_more, needs_cpu };
    /// Unless it is done, the host is unchanged, and this object is of no more use.
    Outcome advance(World::Data& world, std::span<const Pass> passes, double seconds,
                    Allowance& allowance, StepReport& report);

    /// Copies where a body's points are. Each must have a particle.
    void gather(const Deformable& body, const Cloud& cloud);

    void transfer(Archive& archive);

private:
    void upload(const World::Data& world) const;
    void drive(const World::Data& world, double seconds) const;
    bool download(World::Data& world) const;

    Scenery scenery_;
    Points points_;
    float quantum_;
    Array<Word> driven_;
    Array<Real3> speeds_;
    std::map<const Deformable*, Array<Word>> particles_of_;
    std::optional<Contacts> contacts_;
    std::optional<Search> search_;
    std::optional<Elements> elements_;
    std::optional<DeviceNewton> newton_;
    std::optional<DeviceXpbd> xpbd_;
};

}  // namespace rumple::gpu
