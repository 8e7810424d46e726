#include "collision/pinch.h"

namespace rumple {
namespace {

/// Cosine. Normals that oppose less than this make a wedge, which just squeezes the cloth out.
constexpr float opposite = -0.5F;
/// A point counts as held by a contact if it has this much of its weight.
constexpr float main_weight = 0.3F;
/// The part of the offset that stays squeezed, so that friction lets two pads carry a cloth.
constexpr float grip = 0.04F;
constexpr int most_layers = 6;

}  // namespace

void PinchRelief::note(std::uint32_t point, const Demand& demand) {
    Demands& known = demands_[point];
    Demand& side = known[dot(known[0].normal, demand.normal) < 0 ? 1 : 0];
    if (demand.depth > side.depth) side = demand;
}

/// What one layer is asked to do, it asks of the next, less the room between them.
void PinchRelief::pass_on(const Touch& touch, float depth) {
    const Link& link = touch.contact.link;
    for (std::uint32_t from = 0; from < link.count; ++from) {
        if (abs(link.weights[from]) < main_weight) continue;
        const float toward = link.weights[from] < 0 ? 1 : -1;
        for (const Demand& demand : Demands(demands_[link.points[from]])) {
            if (dot(demand.normal, touch.contact.normal) * toward < -opposite) continue;
            for (std::uint32_t to = 0; to < link.count; ++to) {
                if (link.weights[to] * toward < main_weight) continue;
                note(link.points[to], {demand.normal, demand.depth + depth, demand.from_ground});
            }
        }
    }
}

float PinchRelief::share_of_excess(const Touch& touch, float depth) const {
    const Contact& contact = touch.contact;
    float give = 0;
    for (std::uint32_t k = 0; k < contact.link.count; ++k) {
        if (abs(contact.link.weights[k]) < main_weight) continue;
        for (const Demand& other : demands_[contact.link.points[k]]) {
            if (dot(other.normal, contact.normal * std::copysign(1.0F, contact.link.weights[k])) >
                opposite)
                continue;
            give = max(give, (depth + other.depth - grip * contact.offset) *
                                 (other.from_ground ? 1 : 0.5F));
        }
    }
    return give;
}

void PinchRelief::relieve(std::span<Touch* const> touches, const Forecast& forecast,
                          Particles& particles, bool through_layers) {
    demands_.assign(particles.cloth_count, {});
    depths_.resize(touches.size());
    for (std::size_t index = 0; index < touches.size(); ++index) {
        const Touch& touch = *touches[index];
        if (touch.with_cloth && !through_layers) continue;
        const Contact& contact = touch.contact;
        Vec3f motion = contact.link.motion(forecast.motion.data(), 1);
        if (touch.collider.count > 0) motion += touch.collider.motion(forecast.motion.data(), 1);
        depths_[index] = contact.offset - touch.distance - dot(contact.normal, motion);
        for (std::uint32_t k = 0; !touch.with_cloth && k < contact.link.count; ++k) {
            const float weight = contact.link.weights[k];
            if (abs(weight) < main_weight) continue;
            note(contact.link.points[k],
                 {contact.normal * std::copysign(1.0F, weight), depths_[index], touch.with_ground});
        }
    }
    for (int layer = 1; through_layers && layer < most_layers; ++layer) {
        for (std::size_t index = 0; index < touches.size(); ++index) {
            // Layers that lie too close are their own affair: that is undone slowly anyway.
            if (touches[index]->with_cloth)
                pass_on(*touches[index], min(depths_[index], touches[index]->contact.offset));
        }
    }
    for (std::size_t index = 0; index < touches.size(); ++index) {
        Touch& touch = *touches[index];
        if (touch.with_cloth || touch.with_ground) continue;
        touch.give = share_of_excess(touch, depths_[index]);
        for (std::uint32_t k = 0; touch.give > 0 && k < touch.collider.count; ++k) {
            const std::uint32_t point = touch.collider.points[k];
            const Vec3f back =
                touch.contact.normal * std::copysign(1.0F, touch.collider.weights[k]);
            const float given = dot(back, (particles.shift[point] - forecast.motion[point]).xyz());
            particles.shift[point] += to_record(back * max(touch.give - given, 0.0F));
        }
    }
}

}  // namespace rumple
