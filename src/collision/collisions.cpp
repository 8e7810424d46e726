#include "collision/collisions.h"
#include "collision/roots.h"
#include "core/archive.h"

#include <algorithm>
#include <atomic>
#include <ranges>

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
    for (const std::uint32_t point : contact.jacobian.used())
        left = min(left, surfaces.skins[point].sliding);
    if (left == 1 || length(in_plane(contact, contact.jacobian.motion(forecast.motion.data(), 1))) <
                         sliding_speed * duration)
        return;
    contact.friction *= left;
    contact.friction_across *= left;
}

}  // namespace

Collisions::Collisions(Surfaces surfaces) : surfaces_(std::move(surfaces)) {
    search_.plan(surfaces_);
}

void Collisions::renew_roots(const Input& input) {
    if (!std::exchange(replanned_, false)) return;
    const std::ptrdiff_t count = std::ranges::count_if(surfaces_.skins, &Skin::is_root);
    if (count == std::exchange(root_count_, count)) return;
    find_roots(surfaces_, input.particles, input.shapes);
    tangled_ = true;
}

void Collisions::survey_tangles(const Input& input) {
    untangler_.survey(surfaces_, input.particles, input.shapes, input.workers);
    tangled_ = !untangler_.piercings().empty() || !untangler_.sunk().empty();
    if (untangler_.piercings().empty() && tangled_) {
        const std::uint32_t point = untangler_.sunk().front().point;
        const Skin& skin = surfaces_.skins[point];
        troubles_.push_back({true, point, skin.sunk_in, {skin.triangle, no_index}});
    }
    for (const Piercing& piercing : untangler_.piercings()) {
        IndexPair triangles{surfaces_.edge_triangles[piercing.edge][0], piercing.triangle};
        const auto body = [&](std::uint32_t triangle) {
            return surfaces_.skins[surfaces_.triangles[triangle][0]].body;
        };
        if (triangles[0] == no_index) {
            troubles_.push_back(
                {true, surfaces_.edges[piercing.edge][0], body(triangles[1]), triangles});
            continue;
        }
        if (std::pair(body(triangles[1]), triangles[1]) <
            std::pair(body(triangles[0]), triangles[0])) {
            std::swap(triangles[0], triangles[1]);
        }
        troubles_.push_back(
            {true, surfaces_.triangles[triangles[0]][0], body(triangles[1]), triangles});
    }
}

void Collisions::gather_candidates(const Input& input, float duration, bool refit_colliders) {
    search_.begin(scene(input), duration, refit_colliders);
    const Forecast forecast = search_.forecast(input.particles);
    found_.resize(search_.buckets().size());
    input.workers.for_each_uneven(found_.size(), [&](std::size_t index) {
        ContactSearch::Bucket& bucket = search_.buckets()[index];
        const auto keep = [&](const std::optional<Candidate>& candidate) {
            if (candidate) found_[index][candidate->with_cloth ? 0 : 1].push_back(*candidate);
        };
        for (std::vector<Candidate>& candidates : found_[index]) candidates.clear();
        for (NearPair& pair : bucket.pairs) {
            pair.is_weighed = true;
            if (is_far_backstop(surfaces_, pair, search_.rounding())) continue;
            // A point that slides off a collider's triangle must be left to the next one.
            const bool on_face =
                pair.kind != PairKind::edge_edge && pair.points[3] >= input.particles.cloth_count;
            // At the start, a rod is thinned wherever it overlaps, and not only where it does most.
            const bool pushing = duration == 0 ? surfaces_.skins[pair.points[0]].is_rod
                                               : !on_face && memories_[pair_key(pair)].push > 0;
            keep(pair_candidate(surfaces_, forecast, pair, touching_distance(search_.rounding()),
                                pushing));
        }
        for (ShapePair& pair : bucket.shape_pairs) {
            pair.is_weighed = true;
            const MovingShape& shape = input.shapes[pair.shape];
            keep(
                shape.candidate(pair, surfaces_, forecast, memories_[shape.key_of(pair)].push > 0));
        }
    });
    // Gauss-Seidel favours what comes last, and the colliders matter most.
    candidates_.clear();
    for (const std::size_t kind : {0, 1}) {
        for (auto& bucket : found_) {
            for (Candidate& candidate : bucket[kind]) candidates_.push_back(&candidate);
        }
    }
}

void Collisions::inspect_start(const Input& input) {
    troubles_.clear();
    renew_roots(input);
    if (has_pairs()) survey_tangles(input);
    gather_candidates(input, 0, true);
    for (const Candidate* candidate : candidates_) {
        const Jacobian& jacobian = candidate->contact.jacobian;
        const float missing = (candidate->contact.offset - candidate->distance) /
                              (candidate->with_cloth ? 2.0F : 1.0F);
        if (missing <= search_.rounding()) continue;
        for (const std::uint32_t point : jacobian.used()) {
            Skin& skin = surfaces_.skins[point];
            skin.thinning = std::clamp(missing, skin.thinning, skin.radius);
        }
        thinned_ = true;
        if (candidate->distance < -search_.rounding() && candidate->with_shape()) {
            troubles_.push_back({true,
                                 jacobian.points[0],
                                 candidate->other_body,
                                 {surfaces_.skins[jacobian.points[0]].triangle, no_index}});
        }
    }
    keep_roots_thin(surfaces_, input.particles);
}

Contact Collisions::complete(const Candidate& candidate, const Input& input) const {
    Contact contact = candidate.contact;
    const float room = candidate.distance - contact.offset + candidate.give;
    if (candidate.collider.count > 0) {
        contact.jacobian.drive = candidate.collider.combine(input.particles.shift.data()) * -1;
    }
    contact.gap = max(room, -tolerated_overlap * contact.offset);
    contact.recovery = min((contact.gap - room) * recovery_rate, candidate.haste * input.duration);
    contact.jacobian.drive += to_float4(contact.normal * contact.recovery);
    contact.within_cloth = candidate.with_cloth;
    contact.bears = surfaces_.is_rigid(candidate.other_body) ||
                    std::ranges::any_of(contact.jacobian.used(), [&](std::uint32_t point) {
                        return surfaces_.skins[point].solid || surfaces_.skins[point].is_rod;
                    });
    contact.memory = memories_[contact.key];

    return contact;
}

/// Only a collider that really gives way counts, and not a gap that is merely narrow.
void Collisions::note_pinches() {
    for (const Candidate* candidate : candidates_) {
        float lag = 0;
        for (const std::uint32_t point : candidate->collider.used())
            lag = max(lag, surfaces_.skins[point].lag);
        const bool sinks =
            surfaces_.skins[candidate->contact.jacobian.points[0]].pinched && candidate->give > 0;
        if (sinks ||
            candidate->retreat + lag > 0.2F * candidate->contact.offset + search_.rounding()) {
            troubles_.push_back(
                {false, candidate->contact.jacobian.points[0], candidate->other_body});
        }
    }
}

/// An exact shape eases out what is inside it along its normals, unless those lie in the cloth.
void Collisions::turn_sunken(const Particles& particles) {
    std::vector<SunkPoint> sunk;
    const auto is_sunken = [&](const Candidate* candidate) {
        return candidate->with_shape() && !candidate->with_ground && candidate->distance < 0 &&
               !surfaces_.is_rigid(candidate->other_body);
    };
    for (const Candidate* candidate : candidates_ | std::views::filter(is_sunken)) {
        const Contact& contact = candidate->contact;
        const Skin& skin = surfaces_.skins[contact.jacobian.points[0]];
        if (contact.jacobian.count == 1 && skin.is_cloth && !skin.pinched && !pinching_)
            sunk.push_back({contact.jacobian.points[0], -candidate->distance, contact.normal});
    }
    turn_ways_out(sunk, surfaces_, particles);
    std::erase_if(sunk, [](const SunkPoint& each) { return !each.is_turned; });
    std::ranges::sort(sunk, {}, &SunkPoint::point);
    for (Candidate* candidate : candidates_ | std::views::filter(is_sunken)) {
        for (const std::uint32_t point : candidate->contact.jacobian.used()) {
            for (const SunkPoint& turned :
                 std::ranges::equal_range(sunk, point, {}, &SunkPoint::point)) {
                candidate->contact.normal = turned.way;
                candidate->haste = turned.speed();
            }
        }
    }
}

/// Cloth that ends a pass inside an exact shape is still coming out of a pinch, or of a tangle.
void Collisions::note_sunken(const Input& input) {
    pinching_ |=
        std::ranges::any_of(troubles_, [](const Trouble& trouble) { return !trouble.tangle; });
    sunken_.resize(search_.buckets().size());
    input.workers.for_each_uneven(sunken_.size(), [&](std::size_t index) {
        sunken_[index].clear();
        for (const ShapePair& pair : search_.buckets()[index].shape_pairs) {
            const MovingShape& shape = input.shapes[pair.shape];
            if (pair.clearance(input.particles, input.particles.shift) > 0 ||
                shape.final_distance(pair, input.particles) > -search_.rounding())
                continue;
            sunken_[index].push_back({!pinching_,
                                      pair.points[0],
                                      shape.body(),
                                      {surfaces_.skins[pair.points[0]].triangle, no_index}});
        }
    });
    const std::size_t others = troubles_.size();
    std::ranges::copy(sunken_ | std::views::join, std::back_inserter(troubles_));
    pinching_ &= troubles_.size() > others;
}

std::span<Contact> Collisions::find_contacts(const Input& input) {
    troubles_.clear();
    if (thinned_) {
        thinned_ = false;
        for (Skin& skin : surfaces_.skins) {
            const float growth = std::exchange(skin.loaded, false)
                                     ? 0
                                     : skin.radius * input.duration / regrowth_time;
            skin.thinning = max(skin.thinning - growth, min(skin.least_thinning, skin.thinning));
            thinned_ |= skin.thinning > skin.least_thinning;
        }
    }
    renew_roots(input);
    const bool survey = tangled_ && has_pairs();
    if (survey) survey_tangles(input);
    gather_candidates(input, input.duration, input.meshes_move || survey);

    const Forecast forecast = search_.forecast(input.particles);
    if (input.shapes.size() > 1 || !surfaces_.colliders.points.empty()) {
        pinches_.relieve(candidates_, surfaces_, forecast, input.particles, input.workers,
                         input.meshes_move || input.shapes_move);
        note_pinches();
    }
    turn_sunken(input.particles);
    missed_.clear();
    return complete_all(input);
}

std::span<Contact> Collisions::find_missed_contacts(const Input& input) {
    // Where there is no room, more contacts would only ask for what cannot be had.
    if (is_troubled()) return {};
    repair_.find_failures(search_, scene(input), failed_keys_);
    certified_ = failed_keys_.empty();
    if (certified_) return {};
    known_keys_.clear();
    for (const Candidate* candidate : candidates_) known_keys_.push_back(candidate->contact.key);
    std::ranges::sort(known_keys_);

    // The search now expects the motion that was solved for.
    const Forecast forecast = search_.forecast(input.particles);
    const std::size_t first_missed = candidates_.size() - missed_.size();
    std::atomic<bool> helps = false;
    newly_missed_.resize(search_.buckets().size());
    input.workers.for_each_uneven(newly_missed_.size(), [&](std::size_t index) {
        newly_missed_[index].clear();
        ContactSearch::Bucket& bucket = search_.buckets()[index];
        // One that has been weighed has the same forecast as then, or it would have been found
        // anew.
        const auto consider = [&](auto& pair, std::uint64_t key, const auto& make) {
            const bool failed = std::ranges::binary_search(failed_keys_, key);
            if (pair.is_weighed && !failed) return;
            pair.is_weighed = true;
            const std::optional<Candidate> candidate = make(failed);
            if (!candidate || std::ranges::binary_search(known_keys_, key)) return;
            newly_missed_[index].push_back(*candidate);
            if (failed) helps = true;
        };
        for (NearPair& pair : bucket.pairs) {
            consider(pair, pair_key(pair), [&](bool failed) {
                return pair_candidate(surfaces_, forecast, pair,
                                      touching_distance(search_.rounding()), failed);
            });
        }
        for (ShapePair& pair : bucket.shape_pairs) {
            const MovingShape& shape = input.shapes[pair.shape];
            consider(pair, shape.key_of(pair), [&](bool failed) {
                return shape.candidate(pair, surfaces_, forecast, failed);
            });
        }
    });
    if (helps) std::ranges::copy(newly_missed_ | std::views::join, std::back_inserter(missed_));
    candidates_.resize(first_missed);
    for (Candidate& candidate : missed_) candidates_.push_back(&candidate);
    return helps ? complete_all(input) : std::span<Contact>();
}

std::span<Contact> Collisions::complete_all(const Input& input) {
    const Forecast forecast = search_.forecast(input.particles);
    certified_ = false;
    contacts_.resize(candidates_.size());
    if (input.law) angular_jacobians_.resize(candidates_.size());
    input.workers.for_ranges(candidates_.size(), patch_size, [&](Range range) {
        for (std::size_t k = range.begin; k < range.end; ++k) {
            contacts_[k] = complete(*candidates_[k], input);
            if (input.law) (*input.law)(*candidates_[k], contacts_[k], angular_jacobians_[k]);
            let_slide(contacts_[k], surfaces_, forecast, input.duration);
        }
    });
    counts_ = {.made = static_cast<int>(contacts_.size())};
    for (const Contact& contact : contacts_) {
        const float gap = contact.gap_after(contact.jacobian.motion(forecast.motion.data(), 1));
        const int violated = gap < -2 * tolerated_overlap * contact.offset ? 1 : 0;
        counts_.violated_before += violated;
        if (!contact.within_cloth) continue;
        ++counts_.self.made;
        counts_.self.violated_before += violated;
        counts_.self.deepest_before = max(counts_.self.deepest_before, double{-gap});
    }
    if (tangled_) untangler_.push_apart(surfaces_, input.particles, input.duration, contacts_);
    contacts_.insert(contacts_.end(), input.extra.begin(), input.extra.end());
    return contacts_;
}

void Collisions::settle(const Input& input) {
    contacts_.resize(candidates_.size());
    for (const Contact& contact : contacts_) {
        const float depth =
            -contact.gap_after(contact.jacobian.motion(input.particles.shift.data(), 1));
        const int violated = depth > 2 * tolerated_overlap * contact.offset ? 1 : 0;
        counts_.violated_after += violated;
        if (contact.within_cloth) {
            counts_.self.violated_after += violated;
            counts_.self.deepest_after = max(counts_.self.deepest_after, double{depth});
        }
        counts_.deepest = max(counts_.deepest, depth);
        if (thinned_ &&
            contact.memory.push * contact.jacobian.mobility(input.particles.shift.data()) >
                regrowth_load) {
            for (const std::uint32_t point : contact.jacobian.used())
                surfaces_.skins[point].loaded = true;
        }
    }
    memories_.remember(contacts_);
    if (input.shapes_corrected) search_.renew_shapes(scene(input));
    counts_.repair = {};
    if (!certified_ || input.shapes_corrected) repair(input);
    tangled_ |= repair_.met_touching();
    note_sunken(input);
}

void Collisions::repair(const Input& input, std::span<const Range> whole) {
    counts_.repair = repair_.run(search_, scene(input), candidates_, input.particles,
                                 input.duration, input.rigid, whole);
    if (const auto forced = counts_.repair.forced)
        troubles_.push_back({false, (*forced)[0], surfaces_.skins[(*forced)[1]].body});
}

// A contact of a body that sleeps gives no impulse, but remembers its force.
void Collisions::note_loads(const Input& input) {
    loads_.clear();
    loads_.reserve(contacts_.capacity());
    for (std::size_t k = 0; k < candidates_.size(); ++k) {
        const Contact& contact = contacts_[k];
        const Jacobian& jacobian = contact.jacobian;
        if (contact.memory.push == 0) continue;
        const float side = std::copysign(1.0F, jacobian.weights[0]);
        Float4 place;
        for (std::uint32_t own = 0; own < jacobian.count; ++own) {
            const std::uint32_t point = jacobian.points[own];
            place += (input.particles.anchor[point] + input.particles.shift[point]) *
                     max(jacobian.weights[own] * side, 0.0F);
        }
        const Vec3f normal = contact.normal * side;
        const Vec3f force = contact.impulse != Vec3f{}
                                ? contact.impulse / input.duration
                                : contact.normal * contact.memory.push + contact.memory.grip;
        loads_.push_back(
            {{surfaces_.skins[jacobian.points[0]].body, candidates_[k]->other_body},
             place.xyz() - normal * (contact.offset / (contact.within_cloth ? 2.0F : 1.0F)),
             normal,
             force * side});
    }
}

void Collisions::transfer(Archive& archive) {
    archive(surfaces_.skins, search_, memories_, troubles_, counts_, tangled_, thinned_, pinching_,
            root_count_, replanned_, loads_);
    // The trees' order is that of the pose they were built in. Those of cloth are refitted in every
    // pass.
    for (Bvh SurfaceBvhs::* tree :
         {&SurfaceBvhs::points, &SurfaceBvhs::edges, &SurfaceBvhs::triangles}) {
        Bvh& still = surfaces_.colliders.*tree;
        archive((surfaces_.cloth.*tree).leaves, still.leaves, still.levels);
    }
}

}  // namespace rumple
