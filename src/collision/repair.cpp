#include "collision/repair.h"

#include <algorithm>
#include <numeric>

#include "collision/ccd.h"
#include "collision/patches.h"
#include "collision/rod_lengths.h"

namespace rumple {
namespace {

constexpr int rounds_before_zones = 16;
constexpr int rounds_before_lifts = 2;
/// After these, points count as equally heavy. A light one that is caught would pass a push on too
/// slowly.
constexpr int rounds_with_masses = 10;
/// A zone between two colliders' shapes may find no place, so after these they are left out, and
/// the zones end.
constexpr int rounds_with_shapes = 48;
/// In a tight pack, a rod that keeps its length only runs into the next. So if these rounds have
/// not been enough, the pushes start over, and may stretch it.
constexpr int rounds_with_lengths = 8;
constexpr int sweeps = 16;

/// m. A pair this close may come no closer: frames written with seven decimals must not cross.
constexpr float least_gap = 5e-6F;

/// A pair has collided once it is within this part of its offset, and is pushed back to twice that.
constexpr float impact_offset = 0.25F;

/// In a zone, a pin or a collider counts as this many kilograms.
constexpr float given_mass = 1e4F;

std::uint32_t if_rigid(const Surfaces& surfaces, std::uint32_t body) {
    return surfaces.is_rigid(body) ? body : no_index;
}

bool is_driven(const Jacobian& jacobian, const Particles& particles) {
    return jacobian.drive.xyz() != Vec3f{} ||
           std::ranges::any_of(jacobian.used(), [&](std::uint32_t point) {
               return particles.inverse_mass(point) == 0 && particles.shift[point].xyz() != Vec3f{};
           });
}

void part_evenly(const Jacobian& jacobian, const Vec3f& by, Float4* shifts) {
    const auto weight = [&](std::uint32_t k) {
        return shifts[jacobian.points[k]].w > 0 ? jacobian.weights[k] : 0;
    };
    float sum = 0;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) sum += square(weight(k));
    for (std::uint32_t k = 0; k < jacobian.count; ++k)
        shifts[jacobian.points[k]] += to_float4(by * (weight(k) / sum));
}

}  // namespace

void Repair::Push::insist(const Particles& particles, float more) {
    const float parting = dot(normal, jacobian.motion(particles.shift.data(), 1));
    room = min(room, -parting - more);
}

void Repair::certify(const NearPair& pair, const ContactSearch::Scene& scene, float rounding,
                     int round, Found& found) {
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
    const std::optional<Impact> impact = ccd(pair.kind, start, motion, allowed(offset, distance));
    if (!impact) return;

    Push push{.normal = vector_cast<float>(impact->normal), .key = pair_key(pair)};
    const float gap = max(impact_offset * offset, least_gap);
    double room = -2 * gap;
    for (std::size_t k = 0; k < 4; ++k) {
        push.jacobian.add(points[k], static_cast<float>(impact->weights[k]));
        room += impact->weights[k] * dot(impact->normal, start[k] - start[0]);
    }
    push.room = static_cast<float>(room);
    push.insist(particles, gap * static_cast<float>(round));
    push.rigid_body =
        if_rigid(scene.surfaces, scene.surfaces.skins[std::max(points[0], points[3])].body);
    found.pushes.push_back(push);
}

void Repair::certify(const ShapePair& pair, const ContactSearch::Scene& scene, float rounding,
                     int round, Found& found) {
    const Skin& skin = scene.surfaces.skins[pair.points[0]];
    const float gap = max(impact_offset * (skin.radius - skin.thinning), least_gap);
    if (pair.clearance(scene.particles, scene.particles.shift) - 2 * rounding > gap) return;
    const std::optional<Candidate> candidate =
        scene.shapes[pair.shape].impact(pair, scene.surfaces, scene.particles, gap);
    const auto pinched = [&](std::uint32_t point) { return scene.surfaces.skins[point].pinched; };
    if (!candidate || std::ranges::any_of(pair.used(), pinched)) return;
    Push push{candidate->contact.jacobian,
              candidate->contact.normal,
              candidate->distance > -gap ? candidate->distance - 2 * gap : 0,
              if_rigid(scene.surfaces, candidate->other_body),
              candidate->contact.key,
              true};
    push.insist(scene.particles, gap * static_cast<float>(round));
    found.pushes.push_back(push);
}

std::size_t Repair::find_pushes(ContactSearch& search, const ContactSearch::Scene& scene,
                                int round) {
    const bool zoned = round >= rounds_before_zones;
    const auto any_moved = [&](std::span<const std::uint32_t> points) {
        return std::ranges::any_of(points, [&](std::uint32_t point) { return moved_[point] != 0; });
    };
    // Most pairs were forecast to stay so far apart that what the forecast missed cannot matter.
    const std::span<const float> misses = search.misses();
    doubts_.resize(misses.size());
    for_each_point(scene.workers, misses.size(), [&](std::size_t point) {
        doubts_[point] = misses[point] + impact_offset * scene.surfaces.skins[point].radius +
                         least_gap + 4 * search.rounding();
    });
    const auto is_clear = [&](const NearPair& pair) {
        const auto [a, b, c, d] = pair.points;
        return pair.least_distance >
               2 * max(max(doubts_[a], doubts_[b]), max(doubts_[c], doubts_[d]));
    };
    found_.resize(search.buckets().size());
    scene.workers.for_each_uneven(found_.size(), [&](std::size_t index) {
        Found& found = found_[index];
        found.pushes.clear();
        for (const NearPair& pair : search.buckets()[index].pairs) {
            if (is_clear(pair) || !any_moved(pair.points)) continue;
            const auto with_first = [&](std::uint32_t point) {
                return zone_of_[point] == zone_of_[pair.points[0]];
            };
            if (zoned && zone_of_[pair.points[0]] != no_index &&
                std::ranges::all_of(pair.points, with_first))
                continue;
            certify(pair, scene, search.rounding(), round, found);
        }
        for (const ShapePair& pair : search.buckets()[index].shape_pairs) {
            const std::uint32_t body = scene.shapes[pair.shape].body();
            const auto seat = seats_.find(body);
            const auto with_body = [&](std::uint32_t point) {
                return zone_of_[point] == zone_of_[seat->second];
            };
            const bool is_settled =
                scene.surfaces.is_rigid(body)
                    ? seat != seats_.end() && std::ranges::all_of(pair.used(), with_body)
                    : round >= rounds_with_shapes;
            if (!is_settled && any_moved(pair.used()))
                certify(pair, scene, search.rounding(), round, found);
        }
    });
    std::ranges::fill(moved_, 0);
    const std::size_t first_new = pushes_.size();
    for (Found& found : found_) {
        pushes_.insert(pushes_.end(), found.pushes.begin(), found.pushes.end());
        met_touching_ |= std::exchange(found.touching, false);
    }
    return first_new;
}

/// Points that a stitch has drawn together move as one. Pairs across a seam are not certified, so
/// a push on one side alone could take it through the other.
void Repair::find_twins(const Surfaces& surfaces, const Particles& particles) {
    twins_.resize(particles.size());
    std::iota(twins_.begin(), twins_.end(), 0);
    const auto end = [&](std::uint32_t point) {
        return (particles.anchor[point] + particles.shift[point]).xyz();
    };
    for (std::uint32_t point = 0; point < particles.cloth_count; ++point) {
        const Skin& skin = surfaces.skins[point];
        if (skin.stitch != no_index && length(end(point) - end(skin.stitch)) < 2 * skin.radius)
            std::swap(twins_[point], twins_[skin.stitch]);
    }
}

bool Repair::apply(const Push& push, Particles& particles) {
    Float4* shifts = particles.shift.data();
    const Jacobian& jacobian = push.jacobian;
    const float depth = -(push.room + dot(push.normal, jacobian.motion(shifts, 1)));
    if (depth <= 0.1F * least_gap) return false;
    if (!can_yield(jacobian, particles)) return false;
    const Vec3f moment = push.normal * (depth / jacobian.mobility(shifts));
    std::array<Vec3f, 4> before;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) before[k] = shifts[jacobian.points[k]].xyz();
    if (heeds_masses_ || push.rigid_body != no_index || jacobian.angular != nullptr)
        jacobian.apply(moment, shifts);
    else
        part_evenly(jacobian, push.normal * depth, shifts);
    for (std::uint32_t k = 0; push.rigid_body != no_index && k < jacobian.count; ++k) {
        if (particles.inverse_mass(jacobian.points[k]) > 0)
            shoves_.push_back({push.rigid_body, jacobian.points[k], moment * jacobian.weights[k]});
    }
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        const std::uint32_t point = jacobian.points[k];
        moved_[point] = 1;
        for (std::uint32_t twin = twins_[point]; twin != point; twin = twins_[twin]) {
            if (shifts[twin].w == 0 || std::ranges::count(jacobian.used(), twin) > 0) continue;
            shifts[twin] += to_float4(shifts[point].xyz() - before[k]);
            moved_[twin] = 1;
        }
    }
    return true;
}

/// The solver's own contacts take part, so that one layer is not just pushed into the next.
void Repair::keep_contacts(std::span<Candidate* const> candidates, const Surfaces& surfaces,
                           const Particles& particles) {
    kept_.clear();
    for (const Candidate* candidate : candidates) {
        if (candidate->give > 0 || candidate->distance <= 0) continue;
        Push push{candidate->contact.jacobian, candidate->contact.normal,
                  max(candidate->distance - 2 * impact_offset * candidate->contact.offset, 0.0F),
                  if_rigid(surfaces, candidate->other_body)};
        for (std::uint32_t k = 0; k < candidate->collider.count; ++k)
            push.jacobian.add(candidate->collider.points[k], candidate->collider.weights[k]);
        // Those that the solver has broken are the certificate's business.
        push.room =
            max(push.room, -dot(push.normal, push.jacobian.motion(particles.shift.data(), 1)));
        kept_.push_back(push);
    }
}

void Repair::project(Particles& particles) {
    bool pushed = true;
    for (int sweep = 0; sweep < sweeps && pushed; ++sweep) {
        pushed = false;
        for (const Push& push : kept_) {
            const auto& [a, b, c, d] = push.jacobian.points;
            if ((moved_[a] | moved_[b] | moved_[c] | moved_[d]) != 0)
                pushed |= apply(push, particles);
        }
        for (const Push& push : pushes_) pushed |= apply(push, particles);
    }
}

/// Cloth that has nowhere to go, between a rigid body and something else, moves the body instead.
bool Repair::lift_rigid_bodies(Particles& particles, const RigidBodies& rigid) {
    for (const Push& push : pushes_) {
        if (push.rigid_body == no_index) apply(push, particles);
    }
    const auto net_weight = [](const Jacobian& jacobian) {
        return jacobian.weights[0] + jacobian.weights[1] + jacobian.weights[2] +
               jacobian.weights[3];
    };
    bool lifted = false;
    for (const Push& push : pushes_) {
        const float depth =
            -(push.room + dot(push.normal, push.jacobian.motion(particles.shift.data(), 1)));
        if (push.rigid_body == no_index || depth < least_gap) continue;
        const auto cloth =
            std::ranges::min_element(push.jacobian.used()) - push.jacobian.used().begin();
        const Vec3f away = push.normal * -std::copysign(depth, push.jacobian.weights[cloth]);
        rigid.lift(push.rigid_body, away);
        lifted = true;
        // A mesh's points are in the Jacobian, and a shape's motion is its drive.
        for (auto* list : {&pushes_, &kept_}) {
            for (Push& other : *list) {
                if (other.rigid_body == push.rigid_body)
                    other.jacobian.drive += to_float4(away * net_weight(other.jacobian));
            }
        }
    }
    return lifted;
}

/// Pushes that cannot all be met fight each other, and can throw points by many edges. So the zones
/// start from the round that left the fewest pairs colliding.
void Repair::return_to_best(Particles& particles) {
    std::ranges::copy(best_.shifts, particles.shift.begin());
    pushes_.resize(best_.pushes);
    shoves_.resize(best_.shoves);
    std::ranges::fill(moved_, 1);
}

void Repair::start_over(Particles& particles) {
    std::copy_n(solved_.begin(), particles.cloth_count, particles.shift.begin());
    pushes_.clear();
    shoves_.clear();
    best_.failures = SIZE_MAX;
    std::ranges::fill(moved_, 1);
}

void Repair::note_round(const Particles& particles, std::size_t first_new) {
    if (pushes_.size() - first_new > best_.failures) return;
    const auto shifts = std::span(particles.shift).first(particles.cloth_count);
    best_.shifts.assign(shifts.begin(), shifts.end());
    best_.failures = pushes_.size() - first_new;
    best_.pushes = first_new;
    best_.shoves = shoves_.size();
}

void Repair::begin_zones(const Particles& particles, std::span<const Range> whole) {
    zones_.reset(particles.size());
    zone_of_.assign(particles.size(), no_index);
    zone_sums_.resize(particles.size());
    for (const Range points : whole) {
        const std::size_t first = zoned_.size();
        for (auto point = static_cast<std::uint32_t>(points.begin); point < points.end; ++point) {
            if (particles.inverse_mass(point) == 0) continue;
            zoned_.push_back(point);
            zones_.join(zoned_[first], point);
        }
    }
    for (const std::uint32_t point : zoned_) zone_of_[point] = zones_.find(point);
}

void Repair::grow_zones(std::span<const Push> pushes, const std::optional<RigidBodies>& rigid) {
    for (const Push& push : pushes) {
        /// Returns whether it was in no zone before.
        const auto join = [&](std::uint32_t point) {
            zones_.join(push.jacobian.points[0], point);
            const bool is_new = std::exchange(zone_of_[point], point) == no_index;
            if (is_new) zoned_.push_back(point);
            return is_new;
        };
        for (const std::uint32_t point : push.jacobian.used()) {
            join(point);
            for (std::uint32_t twin = twins_[point]; twin != point; twin = twins_[twin]) join(twin);
        }
        if (!rigid || push.rigid_body == no_index) continue;
        const auto [seat, shift] = rigid->seat(push.rigid_body);
        if (join(seat)) solved_[seat].set(shift);
        seats_[push.rigid_body] = seat;
    }
    for (const std::uint32_t point : zoned_) zone_of_[point] = zones_.find(point);
}

void Repair::move_zones(std::span<Candidate* const> candidates, const Surfaces& surfaces,
                        Particles& particles) {
    for (const std::uint32_t point : zoned_) zone_sums_[point] = {};
    for (const std::uint32_t point : zoned_) {
        if (point >= particles.cloth_count && surfaces.is_rigid(surfaces.skins[point].body))
            continue;
        const float mass = 1 / max(particles.inverse_mass(point), 1 / given_mass);
        zone_sums_[zone_of_[point]] += to_float4(solved_[point].xyz() * mass, mass);
    }
    for (const std::uint32_t point : zoned_) {
        if (zone_of_[point] == point)
            zone_sums_[point] = zone_sums_[point] * (1 / zone_sums_[point].w);
    }
    // A zone is lifted out of any collider's shape that one of its points would enter.
    const auto lift = [&](const Jacobian& jacobian, const Vec3f& normal, float room) {
        const std::uint32_t zone = zone_of_[jacobian.points[0]];
        if (zone == no_index) return;
        const float depth = -room - dot(normal, (zone_sums_[zone] - jacobian.drive).xyz());
        if (depth > 0) zone_sums_[zone] += to_float4(normal * depth);
    };
    for (const Candidate* candidate : candidates) {
        const Contact& contact = candidate->contact;
        if (candidate->with_shape() && !surfaces.is_rigid(candidate->other_body))
            lift(contact.jacobian, contact.normal,
                 candidate->give + max(candidate->distance - 0.7F * contact.offset, 0.0F));
    }
    for (const Push& push : pushes_) {
        if (push.with_shape && push.rigid_body == no_index)
            lift(push.jacobian, push.normal, push.room);
    }
    for (const std::uint32_t point : zoned_) {
        const Vec3f shift = zone_sums_[zone_of_[point]].xyz();
        moved_[point] = shift != particles.shift[point].xyz() ? 1 : 0;
        particles.shift[point].set(shift);
    }
}

bool Repair::carry_rigid_bodies(Particles& particles, const RigidBodies& rigid) {
    for (const auto [body, seat] : seats_) {
        rigid.carry(body, zone_sums_[zone_of_[seat]].xyz());
        particles.shift[seat].set({});
    }
    return !seats_.empty();
}

void Repair::find_failures(ContactSearch& search, const ContactSearch::Scene& scene,
                           std::vector<std::uint64_t>& keys) {
    pushes_.clear();
    shoves_.clear();
    seats_.clear();
    moved_.assign(scene.particles.size(), 1);
    met_touching_ = false;
    search.follow(scene);
    find_pushes(search, scene, 0);
    keys.clear();
    for (const Push& push : pushes_) keys.push_back(push.key);
    std::ranges::sort(keys);
}

Repair::Outcome Repair::run(ContactSearch& search, const ContactSearch::Scene& scene,
                            std::span<Candidate* const> candidates, Particles& particles,
                            float duration, const std::optional<RigidBodies>& rigid,
                            std::span<const Range> whole) {
    pushes_.clear();
    zoned_.clear();
    shoves_.clear();
    seats_.clear();
    moved_.assign(particles.size(), 1);
    met_touching_ = false;
    Outcome outcome{.rounds = whole.empty() ? 0 : rounds_before_zones};
    const int first_round = outcome.rounds;
    solved_ = particles.shift;
    best_.failures = SIZE_MAX;
    for (bool keeps_lengths = true, has_drawn = false;; ++outcome.rounds) {
        if (outcome.rounds == rounds_before_zones && whole.empty()) return_to_best(particles);
        search.follow(scene);
        if (outcome.rounds == rounds_before_zones) begin_zones(particles, whole);
        heeds_masses_ = outcome.rounds < rounds_with_masses;
        const bool zoned = outcome.rounds >= rounds_before_zones;
        const std::size_t first_new = find_pushes(search, scene, outcome.rounds);
        if (first_new == pushes_.size()) break;
        if (outcome.rounds == rounds_with_lengths && std::exchange(keeps_lengths, false) &&
            has_drawn) {
            start_over(particles);
            outcome.rounds = -1;
            continue;
        }
        for (const Push& push : std::span(pushes_).subspan(first_new))
            outcome.driven |= push.rigid_body == no_index && is_driven(push.jacobian, particles);
        if (outcome.rounds == first_round) {
            keep_contacts(candidates, scene.surfaces, particles);
            find_twins(scene.surfaces, particles);
        }
        bool rigid_moved = false;
        if (zoned) {
            grow_zones(std::span(pushes_).subspan(first_new), rigid);
            move_zones(candidates, scene.surfaces, particles);
            rigid_moved = rigid && carry_rigid_bodies(particles, *rigid);
        } else {
            note_round(particles, first_new);
            // A pair that cannot be pushed, such as one of pins, must come up again all the same.
            for (const Push& push : std::span(pushes_).subspan(first_new))
                moved_[push.jacobian.points[0]] = 1;
            project(particles);
            if (keeps_lengths)
                has_drawn |= restore_rod_lengths(scene.surfaces, solved_, particles, moved_);
            rigid_moved = rigid && outcome.rounds >= rounds_before_lifts &&
                          lift_rigid_bodies(particles, *rigid);
        }
        if (!rigid_moved) continue;
        search.renew_shapes(scene);
        std::ranges::fill(moved_, 1);
    }
    // A zone takes the place of the pushes that its points had.
    std::erase_if(shoves_, [&](const Shove& shove) {
        return !zoned_.empty() && zone_of_[shove.point] != no_index;
    });
    for (std::size_t point = 0; outcome.rounds > 0 && point < particles.cloth_count; ++point) {
        if (particles.inverse_mass(point) == 0) continue;
        particles.velocity[point] += (particles.shift[point] - solved_[point]) * (1 / duration);
    }
    outcome.zoned_points = zoned_.size();
    for (const std::uint32_t point : zoned_) {
        const float change = length((particles.shift[point] - solved_[point]).xyz());
        const bool is_rigid = point >= particles.cloth_count &&
                              scene.surfaces.is_rigid(scene.surfaces.skins[point].body);
        if (particles.inverse_mass(point) == 0 && !is_rigid && change > least_gap)
            outcome.forced = {zone_of_[point], point};
    }
    return outcome;
}

}  // namespace rumple
