// An island is a set of pieces that contacts and ties join in one pass. Each takes its own steps.
#pragma once

#include "core/disjoint_sets.h"
#include "deformable/pass.h"

namespace rumple {

struct Island {
    std::vector<std::uint32_t> pieces;  ///< In rising order, so rigid bodies come last.
    Tasks tasks;
    bool is_driven = false;  ///< Whether it has a tie, a pin or a collider that moves.
    std::vector<std::uint32_t> contacts, ties, tethers;  ///< Indices into the pass's.

    /// With the padding.
    [[nodiscard]] std::size_t point_count() const {
        std::size_t count = 0;
        for (const Task& task : tasks.points) count += task.range.size();
        return count;
    }
    [[nodiscard]] bool holds(const Model& model, std::size_t point) const {
        return std::ranges::binary_search(pieces, model.piece_of(point));
    }
};

/// Whether its far side stands still, so that a push of it takes momentum away.
inline bool stands_still(const Contact& contact) {
    return contact.is_on_collider() && !contact.is_driven();
}

/// Whether something that stands still is pushing or pulling on it.
bool is_held(const Pass& pass, const Island& island);

class IslandFinder {
public:
    /// They last until the next call. A rigid body that nothing deformable acts on is in none.
    std::span<const Island> find(const ModelView& view, const Pass& pass);

private:
    DisjointSets sets_;
    std::vector<std::uint32_t> island_of_;  ///< For the first piece of each set.
    std::vector<Island> islands_;           ///< Those past the count keep their memory.
};

}  // namespace rumple
