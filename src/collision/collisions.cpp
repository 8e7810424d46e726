#include "collision/collisions.h"
#include "core/archive.h"

#include <algorithm>
#include <bit>

namespace rumple {
namespace {

/// The part of an overlap that one pass undoes.
constexpr float recovery_rate = 0.5F;
/// s: how long cloth that started with no room takes to reach its full thickness.
constexpr float regrowth_time = 0.5F;
/// m/s^2: it waits while a contact presses harder than this, so a tight garment is not stretched.
constexpr float regrowth_load = 10 * earth_gravity;

void let_slide(Contact& contact, const Surfaces& surfaces, const Forecast& forecast,
               float duration) {
    float left = 1;
    for (const std::uint32_t point : contact.link.used())
        left = min(left, surfaces.skins[point].sliding);
    if (left == 1 || length(contact.in_plane(contact.link.motion(forecast.motion.data(), 1))) <
                         sliding_speed * duration)
        return;
    contact.friction *= left;
    contact.friction_across *= left;
}

}  // namespace

Collisions::Collisions(Surfaces surfaces) : surfaces_(std::move(surfaces)), memories_(1) {
    search_.plan(surfaces_);
}

void Collisions::survey_tangles(const Stage& stage) {
    untangler_.survey(surfaces_, stage.particles, stage.workers);
    tangled_ = !untangler_.piercings().empty();
    for (const Piercing& piercing : untangler_.piercings()) {
        IndexPair triangles{surfaces_.edge_triangles[piercing.edge][0], piercing.triangle};
        const auto body = [&](std::uint32_t triangle) {
            return surfaces_.skins[surfaces_.triangles[triangle][0]].body;
        };
        if (std::pair(body(triangles[1]), triangles[1]) <
            std::pair(body(triangles[0]), triangles[0])) {
            std::swap(triangles[0], triangles[1]);
        }
        troubles_.push_back(
            {true, surfaces_.triangles[triangles[0]][0], body(triangles[1]), triangles});
    }
}

void Collisions::gather_touches(const Stage& stage, float duration, bool refit_colliders) {
    search_.begin(scene(stage), duration, refit_colliders);
    const Forecast forecast = search_.forecast(stage.particles);
    stage.workers.for_each_uneven(ContactSearch::bucket_count, [&](std::size_t index) {
        const ContactSearch::Bucket& bucket = search_.buckets()[index];
        const auto keep = [&](const std::optional<Touch>& touch) {
            if (touch) found_[index][touch->with_cloth ? 0 : 1].push_back(*touch);
        };
        for (std::vector<Touch>& touches : found_[index]) touches.clear();
        for (const NearPair& pair : bucket.pairs) {
            const bool pushing = memories_[memory_slot(pair_key(pair))].key != 0;
            keep(touch_pair(surfaces_, forecast, pair, touching_distance(search_.rounding()),
                            pushing));
        }
        for (const ShapePair& pair : bucket.shape_pairs) {
            const MovingShape& shape = stage.shapes[pair.shape];
            keep(shape.touch(pair, surfaces_, forecast,
                             memories_[memory_slot(shape.key_of(pair))].key != 0));
        }
    });
    // Gauss-Seidel favours what comes last, and the colliders matter most.
    touches_.clear();
    for (const std::size_t kind : {0, 1}) {
        for (auto& bucket : found_) {
            for (Touch& touch : bucket[kind]) touches_.push_back(&touch);
        }
    }
}

void Collisions::inspect_start(const Stage& stage) {
    troubles_.clear();
    if (has_pairs()) survey_tangles(stage);
    gather_touches(stage, 0, true);
    for (const Touch* touch : touches_) {
        const Link& link = touch->contact.link;
        const float missing =
            (touch->contact.offset - touch->distance) / (touch->with_cloth ? 2.0F : 1.0F);
        if (missing <= search_.rounding()) continue;
        for (const std::uint32_t point : link.used()) {
            Skin& skin = surfaces_.skins[point];
            skin.thinning = std::clamp(missing, skin.thinning, skin.radius);
        }
        thinned_ = true;
        if (touch->distance < -search_.rounding() && touch->with_shape()) {
            troubles_.push_back({true,
                                 link.points[0],
                                 touch->other_body,
                                 {surfaces_.skins[link.points[0]].triangle, no_index}});
        }
    }
}

std::size_t Collisions::memory_slot(std::uint64_t key) const {
    // Fibonacci hashing. The table is a power of two in size, and never over half full.
    std::size_t slot = (key * 0x9E3779B97F4A7C15U >> 32U) & (memories_.size() - 1);
    while (memories_[slot].key != key && memories_[slot].key != 0)
        slot = (slot + 1) & (memories_.size() - 1);
    return slot;
}

Contact Collisions::complete(const Touch& touch, const Stage& stage) const {
    Contact contact = touch.contact;
    const float room = touch.distance - contact.offset + touch.give;
    if (touch.collider.count > 0) {
        contact.link.drive = touch.collider.combine(stage.particles.shift.data()) * -1;
    }
    contact.gap = max(room, -tolerated_overlap * contact.offset);
    const float recovery =
        min((contact.gap - room) * recovery_rate, recovery_speed * stage.duration);
    contact.link.drive += to_record(contact.normal * recovery);
    contact.within_cloth = touch.with_cloth;
    contact.bears = surfaces_.is_rigid(touch.other_body) ||
                    std::ranges::any_of(contact.link.used(), [&](std::uint32_t point) {
                        return surfaces_.skins[point].solid;
                    });
    contact.memory = memories_[memory_slot(contact.key)].memory;

    return contact;
}

/// Only a collider that really gives way counts, and not a gap that is merely narrow.
void Collisions::note_pinches() {
    for (const Touch* touch : touches_) {
        float lag = 0;
        for (const std::uint32_t point : touch->collider.used())
            lag = max(lag, surfaces_.skins[point].lag);
        const bool sinks =
            surfaces_.skins[touch->contact.link.points[0]].pinched && touch->give > 0;
        if (sinks || touch->retreat + lag > 0.2F * touch->contact.offset + search_.rounding()) {
            troubles_.push_back({false, touch->contact.link.points[0], touch->other_body});
        }
    }
}

/// Cloth that ends a pass inside an exact shape is still coming out of a pinch, or of a tangle.
void Collisions::note_sunken(const Stage& stage) {
    pinching_ |=
        std::ranges::any_of(troubles_, [](const Trouble& trouble) { return !trouble.tangle; });
    bool sunken = false;
    for (const ContactSearch::Bucket& bucket : search_.buckets()) {
        for (const ShapePair& pair : bucket.shape_pairs) {
            const MovingShape& shape = stage.shapes[pair.shape];
            if (pair.clearance(stage.particles, stage.particles.shift) > 0 ||
                shape.final_distance(pair, stage.particles) > -search_.rounding())
                continue;
            sunken = true;
            troubles_.push_back({!pinching_,
                                 pair.points[0],
                                 shape.body(),
                                 {surfaces_.skins[pair.points[0]].triangle, no_index}});
        }
    }
    pinching_ &= sunken;
}

std::span<Contact> Collisions::find_contacts(const Stage& stage) {
    troubles_.clear();
    if (thinned_) {
        thinned_ = false;
        for (Skin& skin : surfaces_.skins) {
            const float growth = std::exchange(skin.loaded, false)
                                     ? 0
                                     : skin.radius * stage.duration / regrowth_time;
            skin.thinning = max(skin.thinning - growth, 0.0F);
            thinned_ |= skin.thinning > 0;
        }
    }
    const bool survey = tangled_ && has_pairs();
    if (survey) survey_tangles(stage);
    gather_touches(stage, stage.duration, stage.meshes_move || survey);

    const Forecast forecast = search_.forecast(stage.particles);
    if (stage.shapes.size() > 1 || !surfaces_.colliders.points.empty()) {
        pinches_.relieve(touches_, surfaces_, forecast, stage.particles,
                         stage.meshes_move || stage.shapes_move);
        note_pinches();
    }
    contacts_.resize(touches_.size());
    if (stage.law) levers_.resize(touches_.size());
    stage.workers.for_ranges(touches_.size(), patch_size, [&](Range range) {
        for (std::size_t k = range.begin; k < range.end; ++k) {
            contacts_[k] = complete(*touches_[k], stage);
            if (stage.law) (*stage.law)(*touches_[k], contacts_[k], levers_[k]);
            let_slide(contacts_[k], surfaces_, forecast, stage.duration);
        }
    });
    counts_ = {.made = static_cast<int>(contacts_.size())};
    for (const Contact& contact : contacts_) {
        const float gap = contact.gap_after(contact.link.motion(forecast.motion.data(), 1));
        const int violated = gap < -2 * tolerated_overlap * contact.offset ? 1 : 0;
        counts_.violated_before += violated;
        if (!contact.within_cloth) continue;
        ++counts_.self.made;
        counts_.self.violated_before += violated;
        counts_.self.deepest_before = max(counts_.self.deepest_before, double{-gap});
    }
    if (tangled_)
        untangler_.push_apart(surfaces_, stage.particles, recovery_speed * stage.duration,
                              contacts_);
    contacts_.insert(contacts_.end(), stage.extra.begin(), stage.extra.end());
    return contacts_;
}

void Collisions::settle(const Stage& stage) {
    contacts_.resize(touches_.size());
    std::size_t pushing = 0;
    for (const Contact& contact : contacts_) {
        const float depth =
            -contact.gap_after(contact.link.motion(stage.particles.shift.data(), 1));
        const int violated = depth > 2 * tolerated_overlap * contact.offset ? 1 : 0;
        counts_.violated_after += violated;
        if (contact.within_cloth) {
            counts_.self.violated_after += violated;
            counts_.self.deepest_after = max(counts_.self.deepest_after, double{depth});
        }
        counts_.deepest = max(counts_.deepest, depth);
        pushing += contact.memory.push > 0 ? 1 : 0;
        if (thinned_ && contact.memory.push * contact.link.mobility(stage.particles.shift.data()) >
                            regrowth_load) {
            for (const std::uint32_t point : contact.link.used())
                surfaces_.skins[point].loaded = true;
        }
    }
    memories_.assign(std::bit_ceil(2 * pushing + 1), {});
    for (const Contact& contact : contacts_) {
        if (contact.memory.push > 0)
            memories_[memory_slot(contact.key)] = {contact.key, contact.memory};
    }
    if (stage.shapes_corrected) search_.renew_shapes(scene(stage));
    const auto outcome =
        repair_.run(search_, scene(stage), touches_, stage.particles, stage.duration, stage.lift);
    tangled_ |= repair_.met_touching();

    if (const auto forced = outcome.forced)
        troubles_.push_back({false, (*forced)[0], surfaces_.skins[(*forced)[1]].body});
    note_sunken(stage);
}

void Collisions::transfer(Archive& archive) {
    archive(surfaces_.skins, search_, memories_, troubles_, tangled_, thinned_, pinching_);
    // The trees' order is that of the pose they were built in. Those of cloth are refitted in every
    // pass.
    for (MotionTree SurfaceTrees::* tree :
         {&SurfaceTrees::points, &SurfaceTrees::edges, &SurfaceTrees::triangles}) {
        MotionTree& still = surfaces_.colliders.*tree;
        archive((surfaces_.cloth.*tree).leaves, still.leaves, still.levels);
    }
}

}  // namespace rumple
