// The settings of the classic methods. Theory: docs/classic.md.
#pragma once

#include <optional>

namespace rumple {

/// Each stiffness is the part of an error, from 0 to 1, that a substep undoes.
struct PbdSettings {
    double stretch = 0.9, shear = 0.8, bend = 0.01;
    double damping = 0;         ///< 1/s: of each piece's motion, apart from that as a rigid body.
    double self_stiffness = 1;  ///< Of contacts of cloth with cloth, in each iteration.
    int self_contacts = 0;      ///< The most triangles for one point, deepest first. 0 takes all.
};

struct ClassicSettings {
    PbdSettings pbd;
    /// Provot's limit on the strain of structural and shear springs, under `fast_mass_spring` and
    /// `jacobi_chebyshev`.
    std::optional<double> strain_limit;
    double spectral_radius = 0.99;  ///< Chebyshev's guess at Jacobi's; 0 is plain Jacobi.
};

}  // namespace rumple
