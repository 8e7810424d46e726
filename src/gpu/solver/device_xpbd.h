// The draft method on the device, as in deformable/xpbd.h. Elements are projected a colour at a
// time.
#pragma once

#include "deformable/xpbd.h"
#include "gpu/solver/contacts.h"
#include "gpu/solver/device_braces.h"
#include "gpu/solver/elements.h"

namespace rumple::gpu {

class DeviceXpbd {
public:
    /// The host's method has its constants ready.
    DeviceXpbd(Elements& elements, const Xpbd& host);

    void advance(const Pass& pass, const Contacts* contacts);

    void transfer(Archive& archive);

private:
    void renew_forces(const Pass& pass);
    void predict(float substep, int done) const;
    void project_triangles(bool first_sweep) const;
    void project_volumes(float substep) const;

    Elements& elements_;
    Points& points_;
    bool tethered_;
    int hold_, until_renewal_ = 0;
    bool started_ = false;
    Array<Symmetric<Real>> inverses_;
    Array<StrainMobility<Real>> mobilities_;
    Array<Words<2>> tether_pins_;
    Array<Real3> tethers_;  ///< m: the two reaches; and the gain.
    Array<Quad> starts_, predicted_, applied_, elastic_;
    std::optional<DeviceBraces> braces_;
};

}  // namespace rumple::gpu
