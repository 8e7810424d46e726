// Gives contact's surfaces other colliders, and keeps the deformables' part of them.
#pragma once

#include "collision/surfaces.h"

namespace rumple {

/// The deformables' points and their triangles are the first so many.
struct Deformed {
    std::size_t points = 0, triangles = 0;
};

Deformed deformed_part(const Surfaces& surfaces, std::size_t points);

/// What Surfaces would make of that part and these triangles. It takes the part's trees from `old`.
Surfaces with_colliders(Surfaces& old, const Deformed& kept, const Particles& particles,
                        std::vector<Triangle> triangles);

/// A copy, which takes all the trees from `old`.
Surfaces with_same_colliders(Surfaces& old);

}  // namespace rumple
