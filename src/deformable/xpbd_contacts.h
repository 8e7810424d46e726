// Contacts as projections, for the draft quality.
#pragma once

#include "deformable/sandwiches.h"

namespace rumple {

class ContactProjection {
public:
    void begin_pass(const Particles& particles, std::span<const Contact> contacts);

    /// One sweep, when `fraction` of the pass has gone by. `frequency` is the substep's, in Hz.
    void project(Particles& particles, std::span<Contact> contacts, float fraction,
                 float frequency);

private:
    std::vector<Sandwich> sandwiches_;
    std::vector<float> loads_;  ///< kg*m, for each contact: from its sandwiches, in this sweep.
};

}  // namespace rumple
