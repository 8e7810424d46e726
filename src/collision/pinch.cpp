#include "collision/pinch.h"

#include <algorithm>

#include "collision/patches.h"

namespace rumple {
namespace {

/// Cosine. Normals that oppose less than this make a wedge, which just squeezes the cloth out.
constexpr float opposite = -0.5F;
/// Beside a place that is pinched already, the cloth has nowhere to go even in a wide wedge.
constexpr float opposite_in_pinch = 0.7F;
/// A point counts as held by a contact if it has this much of its weight.
constexpr float main_weight = 0.3F;
/// The part of the offset that stays squeezed, so that friction lets two pads carry a cloth.
constexpr float grip = 0.04F;
/// The part of the offset that is waived in a gap that is merely narrow. Beyond it, colliders give
/// way only by as much as they close in; otherwise cloth could wedge its way into a body.
constexpr float squash = 0.6F;
constexpr int most_layers = 6;

}  // namespace

bool PinchRelief::Demand::is_back_to_back(const Demand& other) const {
    if (shape != no_index) return shape == other.shape;
    return ridge[0] != no_index && std::ranges::find_first_of(ridge, other.ridge) != ridge.end();
}

PinchRelief::Demand PinchRelief::demand_of(const Candidate& candidate, const Forecast& forecast) {
    const Contact& contact = candidate.contact;
    const float side = std::copysign(1.0F, contact.jacobian.weights[0]);
    const Float4 drive = candidate.collider.count > 0
                             ? candidate.collider.combine(forecast.motion.data()) * -1
                             : contact.jacobian.drive;
    Demand demand{contact.normal * side, drive.xyz() * side, contact.offset - candidate.distance,
                  candidate.with_ground, candidate.with_shape() ? candidate.other_body : no_index};
    if (const auto points = candidate.collider.used(); points.size() == 1 || points.size() == 2)
        demand.ridge = {points.front(), points.back()};
    return demand;
}

void PinchRelief::note(std::uint32_t point, const Demand& demand) {
    Demands& known = demands_[point];
    if (known[0].overlap == -HUGE_VALF) claimed_.push_back(point);
    Demand& side =
        known[known[0].normal != Vec3f{} && dot(known[0].normal, demand.normal) < opposite_in_pinch
                  ? 1
                  : 0];
    if (demand.depth() > side.depth()) side = demand;
}

/// What one layer is asked to do, it asks of the next, less the room between them.
void PinchRelief::pass_on(const Candidate& candidate) {
    const Jacobian& jacobian = candidate.contact.jacobian;
    for (std::uint32_t from = 0; from < jacobian.count; ++from) {
        if (abs(jacobian.weights[from]) < main_weight) continue;
        const float toward = jacobian.weights[from] < 0 ? 1 : -1;
        for (Demand demand : demands_[jacobian.points[from]]) {
            if (dot(demand.normal, candidate.contact.normal) * toward < -opposite) continue;
            // Layers that lie too close claim nothing for that: around a loop it would add up.
            demand.overlap += min(candidate.contact.offset - candidate.distance, 0.0F);
            for (std::uint32_t to = 0; to < jacobian.count; ++to) {
                if (jacobian.weights[to] * toward >= main_weight) note(jacobian.points[to], demand);
            }
        }
    }
}

/// Only the colliders' motion against each other counts: cloth can follow what they share.
float PinchRelief::share_of_excess(const Candidate& candidate, const Surfaces& surfaces,
                                   const Forecast& forecast) const {
    const Jacobian& jacobian = candidate.contact.jacobian;
    const Demand own = demand_of(candidate, forecast);
    float give = 0;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        if (abs(jacobian.weights[k]) < main_weight) continue;
        for (const Demand& other : demands_[jacobian.points[k]]) {
            if (own.is_back_to_back(other)) continue;
            if (dot(other.normal, own.normal) >
                (surfaces.skins[jacobian.points[k]].pinched ? opposite_in_pinch : opposite))
                continue;
            const float closing = dot(own.normal - other.normal, own.motion - other.motion) / 2;
            const float excess =
                own.overlap + other.overlap + closing - grip * candidate.contact.offset;
            const float share = other.from_ground ? 1 : 0.5F;
            const float most = squash * candidate.contact.offset + max(-candidate.distance, 0.0F) +
                               max(closing, 0.0F) * share;
            give = max(give, min(excess * share, most));
        }
    }
    return give;
}

void PinchRelief::relieve(std::span<Candidate* const> candidates, Surfaces& surfaces,
                          const Forecast& forecast, Particles& particles, const Workers& workers,
                          bool through_layers) {
    for (const std::uint32_t point : claimed_) demands_[point] = {};
    claimed_.clear();
    demands_.resize(particles.cloth_count);
    for (const Candidate* candidate : candidates) {
        const Jacobian& jacobian = candidate->contact.jacobian;
        for (std::uint32_t k = 0; !candidate->with_cloth &&
                                  !surfaces.is_rigid(candidate->other_body) && k < jacobian.count;
             ++k) {
            if (abs(jacobian.weights[k]) >= main_weight)
                note(jacobian.points[k], demand_of(*candidate, forecast));
        }
    }
    for (int layer = 1; through_layers && layer < most_layers; ++layer) {
        for (const Candidate* candidate : candidates) {
            if (candidate->with_cloth) pass_on(*candidate);
        }
    }
    for (Candidate* listed : candidates) {
        Candidate& candidate = *listed;
        if (candidate.with_cloth || candidate.with_ground ||
            surfaces.is_rigid(candidate.other_body))
            continue;
        candidate.give = share_of_excess(candidate, surfaces, forecast);
        if (candidate.collider.count > 0)
            candidate.retreat =
                max(candidate.give - candidate.room - squash * candidate.contact.offset, 0.0F);
        candidate.give -= candidate.retreat;
        for (std::uint32_t k = 0; candidate.retreat > 0 && k < candidate.collider.count; ++k) {
            const std::uint32_t point = candidate.collider.points[k];
            const Vec3f back =
                candidate.contact.normal * std::copysign(1.0F, candidate.collider.weights[k]);
            const float given = dot(back, (particles.shift[point] - forecast.motion[point]).xyz());
            particles.shift[point] += to_float4(back * max(candidate.retreat - given, 0.0F));
        }
    }
    // A store would take the skin out of the other threads' caches.
    for_each_point(workers, particles.cloth_count, [&](std::size_t point) {
        if (surfaces.skins[point].pinched) surfaces.skins[point].pinched = false;
    });
    for (const Candidate* candidate : candidates) {
        if (candidate->give <= squash * candidate->contact.offset || candidate->collider.count > 0)
            continue;
        for (const std::uint32_t point : candidate->contact.jacobian.used()) {
            surfaces.skins[point].pinched = true;
            for (const std::uint32_t other : surfaces.neighbours[point])
                surfaces.skins[other].pinched = true;
        }
    }
}

}  // namespace rumple
