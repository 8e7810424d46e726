#include "world/denting.h"

#include "collision/patches.h"
#include "core/error.h"

namespace rumple {
namespace {

/// The gap that a body opens where it meets itself: so many times the thickest cloth, which lets
/// two garments wrinkle there, and at least so many metres.
constexpr double gap_layers = 5, least_gap = 0.008;
/// m: the gap is opened this far around the cloth, so that it is there before the cloth is.
constexpr double gap_reach = 0.1;

/// m: a pin this near to the skin sits on it.
constexpr double seat_reach = 0.04;
/// In a dent, it stands at most this part of the gap off the skin.
constexpr double seat_height = 0.4;

}  // namespace

Denting::Denting(const ColliderBody& collider, std::span<const Deformable> deformables)
    : dents_(collider.first_positions, collider.clean.triangles) {
    for (std::size_t k = 0; k < deformables.size() && !collider.clean.triangles.empty(); ++k) {
        std::vector<Vec3> places;
        for (const PinState& pin : deformables[k].pins)
            places.push_back(deformables[k].first_positions[pin.point]);
        if (places.empty()) continue;
        const auto found = attempt([&] {
            return bind_to_surface(places, collider.first_positions, collider.clean.triangles);
        });
        for (std::size_t pin = 0; found && pin < places.size(); ++pin) {
            const SurfaceBinding& binding = found.value()[pin];
            if (length(binding.offset) < seat_reach)
                seats_.push_back(
                    {k, pin, collider.clean.triangles[binding.triangle], binding.weights});
        }
    }
}

/// Were it left where it is, the far side of the gap would crush the cloth against it.
Vec3 Denting::dent_of(const PinState& pin, const Seat& seat, const Dents::Motion& motion,
                      const ColliderBody& collider) {
    Vec3 dent, height = lerp(pin.from, pin.to, motion.to);
    for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t corner = seat.corners[k];
        dent += collider.dent_at(corner) * seat.weights[k];
        height -= lerp(motion.first[corner], motion.last[corner], motion.to) * seat.weights[k];
    }
    // One that the skin has left behind does not ride on it.
    const double riding = std::clamp(2 - length(height) / seat_reach, 0.0, 1.0);
    const double excess = max(length(height) - seat_height * motion.gap, 0.0);
    return (dent - normalized(height) * min(excess, 2 * length(dent))) * riding;
}

void Denting::advance(Dents::Motion motion, ColliderBody& collider,
                      std::span<Deformable> deformables, const Particles& particles,
                      std::span<Skin> skins, const Workers& workers) {
    motion.gap = least_gap;
    struct Cloth {
        Bounds bounds;
        float radius = 0;
    };
    const auto add = [&](std::size_t point, Cloth& cloth) {
        if (!skins[point].is_cloth) return;
        cloth.radius = max(cloth.radius, skins[point].radius);
        cloth.bounds.grow(particles.origin + particles.start(point));
    };
    reduce_points<Cloth>(workers, particles.cloth_count, add, [&](const Cloth& own) {
        motion.gap = max(motion.gap, gap_layers * 2 * own.radius);
        motion.cloth = {min(motion.cloth.low, own.bounds.low),
                        max(motion.cloth.high, own.bounds.high)};
    });
    const Vec3 pad{gap_reach, gap_reach, gap_reach};
    motion.cloth = {motion.cloth.low - pad, motion.cloth.high + pad};
    collider.dents.resize(collider.positions.size());
    if (!dents_.advance(motion, collider.dents, workers)) collider.dents.clear();

    for_particles(collider, workers, [&](std::uint32_t point, std::uint32_t particle) {
        skins[particle].friction = !collider.dents.empty() && collider.dents[point].slick > 0
                                       ? 0
                                       : static_cast<float>(collider.surface_at(point).friction);
    });
    for (const Seat& seat : seats_) {
        PinState& pin = deformables[seat.deformable].pins[seat.pin];
        pin.dent += dent_of(pin, seat, motion, collider);
    }
}

}  // namespace rumple
