// Fills a surface with a lattice of tetrahedra. Theory: docs/soft.md.
#pragma once

#include <rumple/soft.h>

namespace rumple {

/// The definition's numbers must be finite, and its indices in range.
SoftMesh fill_lattice(const FillDef& def);

}  // namespace rumple
