// An exact shape's path through one pass, and how a point, an edge or a triangle of cloth meets it.
#pragma once

#include "collision/candidates.h"
#include "collision/shape_distance.h"

namespace rumple {

/// A primitive that may come within reach of a shape.
struct ShapePair {
    Primitive points{};
    std::uint32_t count = 0;      ///< Of points.
    std::uint32_t primitive = 0;  ///< Its index among those of its size.
    std::uint32_t shape = 0;      ///< The caller's index for the shape.
    MovingPlane plane;            ///< The shape lies behind it.
    bool is_weighed = false;      ///< As in NearPair.

    [[nodiscard]] std::span<const std::uint32_t> used() const { return {points.data(), count}; }

    /// m: the least distance of any corner in front of the plane, at either end of the pass.
    [[nodiscard]] float clearance(const Particles& particles,
                                  std::span<const Float4> motion) const {
        float least = HUGE_VALF;
        for (const std::uint32_t point : points) {
            const Float4& start = particles.anchor[point];
            least =
                min(least, min(dot(plane.start.xyz(), start.xyz()) - plane.start.w,
                               dot(plane.end.xyz(), (start + motion[point]).xyz()) - plane.end.w));
        }
        return least;
    }
};

class MovingShape {
public:
    /// Positions are from the particles' origin.
    struct State {
        Shape shape;
        Pose pose;
    };

    MovingShape(const State& start, const State& end, float friction, std::uint32_t body);

    [[nodiscard]] bool is_ground() const { return start_.shape.kind == Shape::Kind::ground; }
    [[nodiscard]] std::uint32_t body() const { return body_; }
    [[nodiscard]] const MovingBox<float>& box() const { return box_; }

    /// Its tangent plane that is nearest to a place at the start of the pass.
    [[nodiscard]] MovingPlane plane_facing(const Vec3f& place) const;

    /// Sets the pair's plane, and returns whether that fails to keep it out of reach.
    bool is_near(ShapePair& pair, const Forecast& forecast) const;

    /// The contact that the solver needs for a near pair, if any.
    [[nodiscard]] std::optional<Candidate> candidate(const ShapePair& pair,
                                                     const Surfaces& surfaces,
                                                     const Forecast& forecast, bool pushing) const;
    [[nodiscard]] std::uint64_t key_of(const ShapePair& pair) const {
        return contact_key(1 + pair.count, pair.primitive, body_);
    }

    /// The contact that the particles' shifts have broken, if they bring the pair within `gap` (m)
    /// or half as near as it starts. What starts inside is left to the solver, which eases it out.
    [[nodiscard]] std::optional<Candidate> impact(const ShapePair& pair, const Surfaces& surfaces,
                                                  const Particles& particles, double gap) const;

    /// m: after the particles' shifts. Infinite for a triangle whose border is nearest.
    [[nodiscard]] double final_distance(const ShapePair& pair, const Particles& particles) const;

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

    /// A primitive's motion, as the shape sees it. A shape counts with the size that it ends with.
    /// If it grows, the start is enlarged as much, so that what starts outside is still outside.
    struct Path {
        std::array<Vec3, 3> from, by;
        std::size_t count = 0;
        double reach = 0;
    };

    struct Approach {
        ShapeDistance nearest;
        double time = 0;
    };

    [[nodiscard]] Vec3 start_as_seen(const Vec3& point) const;
    [[nodiscard]] Path path_of(const ShapePair& pair, const Particles& particles,
                               std::span<const Float4> motion) const;
    [[nodiscard]] std::optional<ShapeDistance> nearest_at(const Path& path, double time) const;
    [[nodiscard]] bool is_screened(const ShapePair& pair, const Path& path, const Vec3& normal,
                                   const Surfaces& surfaces, const Particles& particles) const;
    [[nodiscard]] bool corners_suffice(const ShapePair& pair, const Surfaces& surfaces,
                                       const Particles& particles) const;
    [[nodiscard]] std::optional<Approach> approach(const Path& path, double gap,
                                                   int most_jumps) const;
    [[nodiscard]] std::optional<Approach> corner_approach(const Path& path, double gap) const;
    [[nodiscard]] Vec3 surface_motion(const Vec3& surface, const Vec3& normal, double growth) const;
    [[nodiscard]] std::optional<Candidate> make_candidate(const ShapePair& pair, const Path& path,
                                                          const Approach& approach,
                                                          const Surfaces& surfaces,
                                                          const Particles& particles) const;

    Frame start_, end_;
    Vec3 turn_;    ///< The axis of its rotation in the pass, times the angle.
    Vec3 growth_;  ///< By what factor, along each of its axes.
    bool still_;
    MovingBox<float> box_;
    MovingPlane ground_plane_;
    float friction_;
    std::uint32_t body_;
};

}  // namespace rumple
