// The list of terms, besides inertia. Each is in the file of its name.
#pragma once

#include <memory>

#include "deformable/terms/term.h"

namespace rumple {

ElementTerm bending_term();
ElementTerm membrane_term();
ElementTerm yarns_term();
ElementTerm pressure_term();
ElementTerm tetrahedra_term();
ElementTerm cells_term();
ElementTerm quadratics_term();
ElementTerm riders_term();
ElementTerm rods_term();

/// Bending comes first, as the membrane's Hessian takes up the tension of its folds. The yarns
/// follow the membrane, whose strains they read.
inline auto element_terms() {
    return std::array{bending_term(),    membrane_term(),   yarns_term(),
                      pressure_term(),   tetrahedra_term(), cells_term(),
                      quadratics_term(), riders_term(),     rods_term()};
}

std::unique_ptr<Term> ties_term();
std::unique_ptr<Term> tethers_term();
std::unique_ptr<Term> contact_term();

inline auto other_terms() {
    return std::array{ties_term(), tethers_term(), contact_term()};
}

}  // namespace rumple
