// Opens a gap for cloth wherever an animated body meets itself. Theory: docs/characters.md.
//
// Each point has a follower, which goes with it but is kept the gap's width in front of any other
// part, as that is animated. The point is set back by its share of the way to its follower. The
// thinner of two parts has the greater share, so a hand flattens against a thigh. No dent depends
// on the far side's, so none can feed on itself. Cloth meets only the dented body.
#pragma once

#include "collision/bvh.h"
#include "collision/facing.h"
#include "core/lists.h"
#include "geometry/closest_point.h"
#include "geometry/topology.h"

namespace rumple {

struct Dent {
    Vec3 offset;           ///< m, from the animation.
    double share = 1;      ///< Of the way to the follower.
    double slick = 0;      ///< s: how much longer the point has no friction.
    bool is_held = false;  ///< Whether another part kept it open in the last pass.
};

class Dents {
public:
    /// In the body's first pose. Pieces that enclose nothing, such as flat sheets, take no part.
    Dents(std::span<const Vec3> points, std::span<const Triangle> triangles);

    /// One pass, of a step in which the body goes straight from one pose to another.
    struct Motion {
        std::span<const Vec3> first, last;
        double from = 0, to = 0;  ///< Fractions of the step.
        double duration = 0;      ///< s.
        double gap = 0;           ///< m.
        Bounds cloth;             ///< No gap is opened outside this.
    };

    /// Takes each point's dent from the start of the pass to its end. Returns whether any is left.
    bool advance(const Motion& motion, std::span<Dent> dents, const Workers& workers);

private:
    /// The second finds where the first has put the followers, on a surface that is curved.
    static constexpr std::size_t searches = 2;

    /// The mean place and direction of some triangles.
    struct Facet {
        Vec3 center, normal;
        [[nodiscard]] double height_of(const Facet& other) const {
            return dot(normal, other.center - center);
        }
    };

    /// A few triangles that hang together, and face much the same way.
    struct Patch {
        std::uint32_t piece = 0;
        std::vector<Triangle> triangles;
        std::vector<std::uint32_t> corners;
        std::size_t owned = 0;  ///< The first so many corners are in no earlier patch.
        Facet first, now;
        double thinnest = HUGE_VAL, thickest = 0;  ///< m: of its part, at its corners.

        // In a pass.
        std::vector<std::uint32_t> met;             ///< The patches that its points may meet.
        bool is_met = false;                        ///< If so, the rest is up to date.
        Bounds box;                                 ///< Of its end.
        std::vector<Block<MovingTriangle>> blocks;  ///< From the low corner of that.
    };

    /// The place on another part that a point must stay in front of.
    struct Witness {
        double distance = HUGE_VAL;  ///< m.
        double gap = 0;              ///< m.
        Triangle corners{};
        Barycentric weights{};
    };

    void find_patches(double radius);
    void find_thicknesses();
    void find_slender_parts();
    static Facet facet_of(const Patch& patch, std::span<const Vec3> points);
    void begin(const Motion& motion, std::span<Dent> dents, const Workers& workers);
    void fit_boxes(const Motion& motion, const Workers& workers);
    static bool may_meet(const Patch& a, const Patch& b, double gap);
    void find_meetings(const Motion& motion, const Workers& workers);
    void take_triangles(Patch& patch) const;
    void find_witness(std::uint32_t point, const Patch& other, Witness& witness, double gap) const;
    [[nodiscard]] Vec3 normal_at(std::uint32_t point) const;
    bool project(std::uint32_t point, const Witness& witness, double duration, Dent& dent);
    void lead_followers(const Patch& patch, const Motion& motion, std::span<Dent> dents);
    [[nodiscard]] bool finish(const Motion& motion, std::span<Dent> dents, const Workers& workers);

    std::vector<Vec3> first_;
    std::vector<Triangle> triangles_;  ///< Facing outward.
    Lists triangles_at_;
    std::vector<Patch> patches_;
    std::vector<double> thicknesses_;  ///< m, for each point: of its part.
    Pieces slender_parts_;

    /// Patch k's box is that of an edge, between the anchors 2k and 2k + 1.
    Particles box_corners_;
    std::vector<Float4> box_motions_;  ///< None.
    std::vector<std::uint8_t> near_cloth_;
    Bvh tree_;

    // For each point, in a pass.
    std::vector<Vec3> start_, end_;                ///< m: as it is animated.
    std::vector<Vec3> follower_start_, follower_;  ///< m.
    std::vector<Vec3> spread_;                     ///< m: the mean of the dents round it.
    /// Those that it has found in each search, where there was little room.
    std::vector<std::array<Triangle, searches>> cramping_;
};

}  // namespace rumple
