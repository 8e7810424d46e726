#include "deformable/solver/workspace.h"

#include <algorithm>

#include "deformable/terms/terms.h"

namespace rumple {

Workspace::Workspace(const Model& model, StiffnessMatrix matrix)
    : histories(model.pieces.size()),
      sums(histories.size()),
      stored(histories.size()),
      borne(histories.size()),
      rows(model, std::move(matrix)),
      inertia(model) {
    for (auto* values : {&trails, &resting_places, &forces, &direction, &line_start, &kept_line})
        values->resize(model.point_count);
    std::ranges::move(other_terms(), std::back_inserter(terms));
}

std::uint32_t IslandPass::worst_point() const {
    std::pair<float, std::size_t> worst{0, view.model.pieces[island.pieces[0]].begin};
    for (const auto [points, piece] : island.tasks.points) {
        for (std::size_t point = points.begin; point < points.end && !view.model.is_rigid(piece);
             ++point) {
            const float own =
                length_squared(space.forces[point].xyz()) * view.particles.inverse_mass(point);
            if (own > worst.first) worst = {own, point};
        }
    }
    return static_cast<std::uint32_t>(worst.second);
}

}  // namespace rumple
