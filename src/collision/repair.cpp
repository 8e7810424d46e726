#include "collision/repair.h"

#include <algorithm>

#include "collision/sweep.h"

namespace rumple {
namespace {

constexpr int rounds_before_colliders_yield = 5;
constexpr int rounds_before_zones = 10;
constexpr int sweeps = 8;

/// m. A pair this close may come no closer: frames written with seven decimals must not cross.
constexpr float least_gap = 5e-6F;

/// A pair has collided once it is within this part of its offset, and is pushed back to twice that.
constexpr float impact_offset = 0.25F;

/// In a zone, a pin or a collider counts as this many kilograms.
constexpr float given_mass = 1e4F;

}  // namespace

void Repair::certify(const NearPair& pair, const ContactSearch::Scene& scene, float rounding,
                     Found& found) {
    const Particles& particles = scene.particles;
    const auto& points = pair.points;
    const float radii =
        scene.surfaces.skins[points[0]].radius + scene.surfaces.skins[points[3]].radius;
    const auto allowed = [&](float offset, float start) {
        return min(max(impact_offset * offset, least_gap),
                   max(start / 2, min(least_gap, 0.98F * start)));
    };
    PairPoints<float> end;
    for (std::size_t k = 1; k < 4; ++k) {
        end[k] = ((particles.anchor[points[k]] - particles.anchor[points[0]]) +
                  (particles.shift[points[k]] - particles.shift[points[0]]))
                     .xyz();
    }
    const float clear = min(pair.distance, separation(pair.kind, end, pair.normal)) - 2 * rounding;
    if (clear > max(allowed(radii, pair.distance), 0.0F)) return;

    PairPoints<double> start;
    PairPoints<double> motion;
    for (std::size_t k = 0; k < 4; ++k) {
        start[k] = particles.start(points[k]);
        motion[k] = vector_cast<double>(particles.shift[points[k]].xyz());
    }
    const auto distance = static_cast<float>(
        separation(pair.kind, start, normalized(proximity(pair.kind, start).apart)));
    if (distance < touching_distance(rounding)) {
        found.touching = true;
        return;
    }
    const float offset =
        pair_offset(scene.surfaces, points, pair_weights(pair.kind, pair.s, pair.t));
    const std::optional<Impact> impact =
        first_impact(pair.kind, start, motion, allowed(offset, distance));
    if (!impact) return;

    Push push{.normal = vector_cast<float>(impact->normal)};
    double room = -2 * max(impact_offset * offset, least_gap);
    for (std::size_t k = 0; k < 4; ++k) {
        push.link.add(points[k], static_cast<float>(impact->weights[k]));
        room += impact->weights[k] * dot(impact->normal, start[k] - start[0]);
    }
    push.room = static_cast<float>(room);
    found.pushes.push_back(push);
}

void Repair::certify(const ShapePair& pair, const ContactSearch::Scene& scene, Found& found) {
    const Skin& skin = scene.surfaces.skins[pair.points[0]];
    const float gap = max(impact_offset * (skin.radius - skin.thinning), least_gap);
    const std::optional<Touch> touch =
        scene.shapes[pair.shape].impact(pair, scene.surfaces, scene.particles, gap);
    const auto pinched = [&](std::uint32_t point) { return scene.surfaces.skins[point].pinched; };
    if (!touch || std::ranges::any_of(pair.used(), pinched)) return;
    const float room = touch->distance > -gap ? touch->distance - 2 * gap : 0;
    found.pushes.push_back({touch->contact.link, touch->contact.normal, room});
}

std::size_t Repair::find_pushes(ContactSearch& search, const ContactSearch::Scene& scene,
                                bool zoned) {
    scene.workers.for_each_uneven(found_.size(), [&](std::size_t index) {
        Found& found = found_[index];
        found.pushes.clear();
        for (const NearPair& pair : search.buckets()[index].pairs) {
            const auto with_first = [&](std::uint32_t point) {
                return zone_of_[point] == zone_of_[pair.points[0]];
            };
            if (zoned && zone_of_[pair.points[0]] != no_index &&
                std::ranges::all_of(pair.points, with_first))
                continue;
            certify(pair, scene, search.rounding(), found);
        }
        if (zoned) return;
        for (const ShapePair& pair : search.buckets()[index].shape_pairs)
            certify(pair, scene, found);
    });
    const std::size_t first_new = pushes_.size();
    for (Found& found : found_) {
        pushes_.insert(pushes_.end(), found.pushes.begin(), found.pushes.end());
        met_touching_ |= std::exchange(found.touching, false);
    }
    return first_new;
}

void Repair::project(Particles& particles, bool colliders_yield) {
    Record* shifts = particles.shift.data();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (const Push& push : pushes_) {
            const Link& link = push.link;
            const float depth = -(push.room + dot(push.normal, link.motion(shifts, 1)));
            if (depth <= 0) continue;
            const auto on_collider = [&](std::uint32_t point) {
                return point >= particles.cloth_count;
            };
            if (colliders_yield && std::ranges::any_of(link.used(), on_collider)) {
                // The collider's side steps back as one, and leaves the cloth to its other
                // contacts.
                const Record back =
                    to_record(push.normal * (on_collider(link.points[0]) ? depth : -depth));
                for (const std::uint32_t point : link.used()) {
                    if (on_collider(point)) shifts[point] += back;
                }
            } else if (can_yield(link, particles)) {
                link.apply(push.normal * (depth / link.mobility(shifts)), shifts);
            }
        }
    }
}

void Repair::move_zones(std::span<Touch* const> touches, Particles& particles,
                        std::size_t first_new) {
    for (const Push& push : std::span(pushes_).subspan(first_new)) {
        for (const std::uint32_t point : push.link.used()) {
            zones_.join(push.link.points[0], point);
            if (std::exchange(zone_of_[point], point) == no_index) zoned_.push_back(point);
        }
    }
    for (const std::uint32_t point : zoned_) {
        zone_of_[point] = zones_.find(point);
        zone_sums_[point] = {};
    }
    for (const std::uint32_t point : zoned_) {
        const float mass = 1 / max(particles.inverse_mass(point), 1 / given_mass);
        zone_sums_[zone_of_[point]] += to_record(solved_[point].xyz() * mass, mass);
    }
    for (const std::uint32_t point : zoned_) {
        if (zone_of_[point] == point)
            zone_sums_[point] = zone_sums_[point] * (1 / zone_sums_[point].w);
    }
    // A zone is lifted out of any shape that one of its points would enter.
    for (const Touch* touch : touches) {
        const Contact& contact = touch->contact;
        const std::uint32_t zone = zone_of_[contact.link.points[0]];
        if (zone == no_index || touch->with_cloth || touch->collider.count > 0) continue;
        const float closing = -dot(contact.normal, (zone_sums_[zone] - contact.link.drive).xyz());
        const float depth =
            closing - touch->give - max(touch->distance - 0.7F * contact.offset, 0.0F);
        if (depth > 0) zone_sums_[zone] += to_record(contact.normal * depth);
    }
    for (const std::uint32_t point : zoned_)
        particles.shift[point].set(zone_sums_[zone_of_[point]].xyz());
}

Repair::Outcome Repair::run(ContactSearch& search, const ContactSearch::Scene& scene,
                            std::span<Touch* const> touches, Particles& particles, float duration) {
    pushes_.clear();
    zoned_.clear();
    met_touching_ = false;
    Outcome outcome;
    for (;; ++outcome.rounds) {
        search.follow(scene);
        if (outcome.rounds == rounds_before_zones) {
            zones_.reset(particles.size());
            zone_of_.assign(particles.size(), no_index);
            zone_sums_.resize(particles.size());
        }
        const bool zoned = outcome.rounds >= rounds_before_zones;
        const std::size_t first_new = find_pushes(search, scene, zoned);
        if (first_new == pushes_.size()) break;
        if (outcome.rounds == 0) solved_ = particles.shift;
        if (zoned) {
            move_zones(touches, particles, first_new);
        } else {
            project(particles, outcome.rounds >= rounds_before_colliders_yield);
        }
    }
    for (std::size_t point = 0; outcome.rounds > 0 && point < particles.cloth_count; ++point) {
        if (particles.inverse_mass(point) == 0) continue;
        particles.velocity[point] += (particles.shift[point] - solved_[point]) * (1 / duration);
    }
    outcome.zoned_points = zoned_.size();
    return outcome;
}

}  // namespace rumple
