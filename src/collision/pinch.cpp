#include "collision/pinch.h"

#include <algorithm>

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

PinchRelief::Demand PinchRelief::demand_of(const Touch& touch, const Forecast& forecast) {
    const Contact& contact = touch.contact;
    const float side = std::copysign(1.0F, contact.link.weights[0]);
    const Record drive = touch.collider.count > 0
                             ? touch.collider.combine(forecast.motion.data()) * -1
                             : contact.link.drive;
    Demand demand{contact.normal * side, drive.xyz() * side, contact.offset - touch.distance,
                  touch.with_ground, touch.with_shape() ? touch.other_body : no_index};
    if (const auto points = touch.collider.used(); points.size() == 1 || points.size() == 2)
        demand.ridge = {points.front(), points.back()};
    return demand;
}

void PinchRelief::note(std::uint32_t point, const Demand& demand) {
    Demands& known = demands_[point];
    Demand& side =
        known[known[0].normal != Vec3f{} && dot(known[0].normal, demand.normal) < opposite_in_pinch
                  ? 1
                  : 0];
    if (demand.depth() > side.depth()) side = demand;
}

/// What one layer is asked to do, it asks of the next, less the room between them.
void PinchRelief::pass_on(const Touch& touch) {
    const Link& link = touch.contact.link;
    for (std::uint32_t from = 0; from < link.count; ++from) {
        if (abs(link.weights[from]) < main_weight) continue;
        const float toward = link.weights[from] < 0 ? 1 : -1;
        for (Demand demand : demands_[link.points[from]]) {
            if (dot(demand.normal, touch.contact.normal) * toward < -opposite) continue;
            // Layers that lie too close claim nothing for that: around a loop it would add up.
            demand.overlap += min(touch.contact.offset - touch.distance, 0.0F);
            for (std::uint32_t to = 0; to < link.count; ++to) {
                if (link.weights[to] * toward >= main_weight) note(link.points[to], demand);
            }
        }
    }
}

/// Only the colliders' motion against each other counts: cloth can follow what they share.
float PinchRelief::share_of_excess(const Touch& touch, const Surfaces& surfaces,
                                   const Forecast& forecast) const {
    const Link& link = touch.contact.link;
    const Demand own = demand_of(touch, forecast);
    float give = 0;
    for (std::uint32_t k = 0; k < link.count; ++k) {
        if (abs(link.weights[k]) < main_weight) continue;
        for (const Demand& other : demands_[link.points[k]]) {
            if (own.is_back_to_back(other)) continue;
            if (dot(other.normal, own.normal) >
                (surfaces.skins[link.points[k]].pinched ? opposite_in_pinch : opposite))
                continue;
            const float closing = dot(own.normal - other.normal, own.motion - other.motion) / 2;
            const float excess =
                own.overlap + other.overlap + closing - grip * touch.contact.offset;
            const float share = other.from_ground ? 1 : 0.5F;
            const float most = squash * touch.contact.offset + max(-touch.distance, 0.0F) +
                               max(closing, 0.0F) * share;
            give = max(give, min(excess * share, most));
        }
    }
    return give;
}

void PinchRelief::relieve(std::span<Touch* const> touches, Surfaces& surfaces,
                          const Forecast& forecast, Particles& particles, bool through_layers) {
    demands_.assign(particles.cloth_count, {});
    for (const Touch* touch : touches) {
        const Link& link = touch->contact.link;
        for (std::uint32_t k = 0;
             !touch->with_cloth && !surfaces.is_rigid(touch->other_body) && k < link.count; ++k) {
            if (abs(link.weights[k]) >= main_weight)
                note(link.points[k], demand_of(*touch, forecast));
        }
    }
    for (int layer = 1; through_layers && layer < most_layers; ++layer) {
        for (const Touch* touch : touches) {
            if (touch->with_cloth) pass_on(*touch);
        }
    }
    for (Touch* listed : touches) {
        Touch& touch = *listed;
        if (touch.with_cloth || touch.with_ground || surfaces.is_rigid(touch.other_body)) continue;
        touch.give = share_of_excess(touch, surfaces, forecast);
        if (touch.collider.count > 0)
            touch.retreat = max(touch.give - squash * touch.contact.offset, 0.0F);
        touch.give -= touch.retreat;
        for (std::uint32_t k = 0; touch.retreat > 0 && k < touch.collider.count; ++k) {
            const std::uint32_t point = touch.collider.points[k];
            const Vec3f back =
                touch.contact.normal * std::copysign(1.0F, touch.collider.weights[k]);
            const float given = dot(back, (particles.shift[point] - forecast.motion[point]).xyz());
            particles.shift[point] += to_record(back * max(touch.retreat - given, 0.0F));
        }
    }
    for (Skin& skin : std::span(surfaces.skins).first(particles.cloth_count)) skin.pinched = false;
    for (const Touch* touch : touches) {
        if (touch->give <= squash * touch->contact.offset || touch->collider.count > 0) continue;
        for (const std::uint32_t point : touch->contact.link.used()) {
            surfaces.skins[point].pinched = true;
            for (const std::uint32_t other : surfaces.neighbours[point])
                surfaces.skins[other].pinched = true;
        }
    }
}

}  // namespace rumple
