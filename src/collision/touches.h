// Turns nearness into contacts: with exact shapes, and between triangle meshes.
#pragma once

#include <rumple/shape.h>

#include <optional>

#include "collision/contact.h"
#include "collision/near_pairs.h"

namespace rumple {

/// A contact before the colliders' motion and the undoing of overlap are put into it.
struct Touch {
    Contact contact;
    float distance = 0;  ///< m, at the start of the pass; negative inside a shape.
    float give = 0;      ///< m: how far the collider gives way, because the cloth is pinched.
    Link collider;       ///< The mesh collider's points, if it has any.
    std::uint32_t other_body = 0;  ///< The collider's, or the second side's.
    bool with_ground = false;
    bool with_cloth = false;  ///< Whether both sides are cloth.
};

/// An exact shape's path through one pass, from the particles' origin.
class MovingShape {
public:
    struct State {
        Shape shape;
        Pose pose;
    };

    MovingShape(const State& start, const State& end, float friction, std::uint32_t body);

    [[nodiscard]] bool is_ground() const { return start_.shape.kind == Shape::Kind::ground; }
    [[nodiscard]] const MovingBox<float>& box() const { return box_; }

    /// Nothing if the primitive stays out of reach. `id` tells it from others of its size.
    [[nodiscard]] std::optional<Touch> touch(const Surfaces& surfaces, const Forecast& forecast,
                                             std::span<const std::uint32_t> points,
                                             std::uint32_t id) const;

private:
    struct Frame {
        Shape shape;
        Vec3 position;
        std::array<Vec3, 3> axes;

        explicit Frame(const State& state);
        [[nodiscard]] Vec3 to_local(const Vec3& point) const;
        [[nodiscard]] Vec3 turn(const Vec3& local) const;
        [[nodiscard]] Bounds bounds() const;
    };

    [[nodiscard]] Vec3 surface_motion(const Vec3& surface, const Vec3& normal) const;

    Frame start_, end_;
    Vec3 turn_;  ///< The axis of its rotation in the pass, times the angle.
    bool still_;
    MovingBox<float> box_;
    float friction_;
    std::uint32_t body_;
};

/// m: how far apart a pair's surfaces are meant to stay.
float pair_offset(const Surfaces& surfaces, const std::array<std::uint32_t, 4>& points,
                  const std::array<float, 4>& weights);

/// Whether a pair may pass through itself: it is of a cloth with no self-collision, or loose.
bool is_exempt(const Surfaces& surfaces, const Particles& particles, const NearPair& pair);

/// Nothing if the solver has no need of the pair. Closer than `touching` (m), a pair has no side.
std::optional<Touch> touch_pair(const Surfaces& surfaces, const Forecast& forecast,
                                const NearPair& pair, float touching);

/// Puts a weighted point into the cloth's link or the collider's.
void add_point(Touch& touch, const Particles& particles, std::uint32_t point, float weight);

/// Whether enough of a link is free of pins for a push on it to stay in bounds.
bool can_yield(const Link& link, const Particles& particles);

}  // namespace rumple
