// Carries contact over a change in which bodies there are.
#include <algorithm>

#include "collision/collisions.h"

namespace rumple {

void ContactSearch::resume(const ContactSearch& old, std::span<const std::uint32_t> sources) {
    surprises_.resize(sources.size());
    for (std::size_t point = 0; point < sources.size(); ++point) {
        if (sources[point] < old.surprises_.size())
            surprises_[point] = old.surprises_[sources[point]];
    }
}

void Collisions::inherit_loads(const Collisions& old, const Lineage& lineage, const Vec3f& shift) {
    for (ContactLoad load : old.loads_) {
        load.bodies = {lineage.new_bodies[load.bodies[0]], lineage.new_bodies[load.bodies[1]]};
        load.place += shift;
        if (std::ranges::count(load.bodies, no_index) == 0) loads_.push_back(load);
    }
}

void Collisions::resume(const Collisions& old, const Lineage& lineage) {
    const auto renumbered = [&](std::uint32_t body) {
        return body == no_index ? no_index : lineage.new_bodies[body];
    };
    for (std::size_t point = 0; point < lineage.old_points.size(); ++point) {
        if (lineage.old_points[point] == no_index) continue;
        const Skin fresh = surfaces_.skins[point];
        Skin& skin = surfaces_.skins[point] = old.surfaces_.skins[lineage.old_points[point]];
        skin.body = fresh.body;
        skin.piece = fresh.piece;
        skin.triangle = fresh.triangle;
        skin.edge = fresh.edge;
        skin.stitch = fresh.stitch;
        skin.sunk_in = renumbered(skin.sunk_in);
        skin.rooted_in = renumbered(skin.rooted_in);
    }
    search_.resume(old.search_, lineage.old_points);
    if (replanned_) {  // It has not been inspected.
        tangled_ = false;
        replanned_ = old.replanned_;
        root_count_ = old.root_count_;
    }
    tangled_ |= old.tangled_;
    pinching_ = old.pinching_;
    counts_ = old.counts_;
    // The next pass finds out. So it is taken even if all sleep, and meets any newcomer.
    thinned_ = true;
}

}  // namespace rumple
