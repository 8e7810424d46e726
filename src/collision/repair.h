// Makes sure that nothing crossed in a pass, whatever the solver did. Theory: docs/contact.md.
//
// Every near pair is certified. Those that fail are pushed apart, and all is certified again. When
// that has not worked for many rounds, what still collides is joined into zones that each move as
// one, with any pins, colliders' points and rigid bodies in them. Zones only grow, so this ends.
#pragma once

#include <map>

#include "collision/search.h"
#include "core/disjoint_sets.h"

namespace rumple {

class Repair {
public:
    struct Outcome {
        int rounds = 0;
        std::size_t zoned_points = 0;
        bool driven = false;  ///< Whether a moving collider or pin has pushed anything.
        /// If a pin or a collider had to give way: a point of the cloth, and one that it met.
        std::optional<IndexPair> forced;
    };

    /// What a repair may do to a rigid body, with its shapes and its meshes' shifts. Each takes the
    /// number that contact has for one of its parts.
    struct RigidBodies {
        /// Moves its end of the pass by so much (m).
        FunctionRef<void(std::uint32_t body, const Vec3f&)> lift;
        /// Has it move by just so much (m) in the pass, with no turn, and go on at that velocity.
        FunctionRef<void(std::uint32_t body, const Vec3f&)> carry;
        /// The point that stands for it and has its mass, and how far its velocity takes it (m).
        FunctionRef<std::pair<std::uint32_t, Vec3f>(std::uint32_t body)> seat;
    };

    /// Certifies every pair, and changes nothing. Lists the keys of those that fail, in order.
    void find_failures(ContactSearch& search, const ContactSearch::Scene& scene,
                       std::vector<std::uint64_t>& keys);

    /// Changes the shifts, and adds the change over `duration` (s) to the cloth's velocities. Each
    /// range of points in `whole` starts as a zone, so nothing strains it.
    Outcome run(ContactSearch& search, const ContactSearch::Scene& scene,
                std::span<Candidate* const> candidates, Particles& particles, float duration,
                const std::optional<RigidBodies>& rigid, std::span<const Range> whole);

    /// A move (kg*m) that the last run gave a point of cloth, off a rigid body.
    struct Shove {
        std::uint32_t rigid_body = 0, point = 0;
        Vec3f moment;
    };
    [[nodiscard]] std::span<Shove> shoves() { return shoves_; }

    /// The shifts that the last run found.
    [[nodiscard]] std::span<const Float4> solved() const { return solved_; }

    /// Whether the last run met a pair that was too close at its start to be certified.
    [[nodiscard]] bool met_touching() const { return met_touching_; }

private:
    /// Asks that room + normal . motion >= 0 at the end of the pass.
    struct Push {
        Jacobian jacobian;  ///< With colliders' points too.
        Vec3f normal;
        float room = 0;
        std::uint32_t rigid_body = no_index;
        std::uint64_t key = 0;  ///< Its pair's, as in Contact.
        bool with_shape = false;

        /// A push is linear, and surfaces turn. So one can be met, or nearly, while its pair still
        /// fails. It asks for at least this much more (m).
        void insist(const Particles& particles, float more);
    };
    struct Found {
        std::vector<Push> pushes;
        bool touching = false;
    };

    std::size_t find_pushes(ContactSearch& search, const ContactSearch::Scene& scene, int round);
    static void certify(const NearPair& pair, const ContactSearch::Scene& scene, float rounding,
                        int round, Found& found);
    static void certify(const ShapePair& pair, const ContactSearch::Scene& scene, float rounding,
                        int round, Found& found);
    void find_twins(const Surfaces& surfaces, const Particles& particles);
    bool apply(const Push& push, Particles& particles);
    void keep_contacts(std::span<Candidate* const> candidates, const Surfaces& surfaces,
                       const Particles& particles);
    void project(Particles& particles);
    /// Returns whether any had to be.
    bool lift_rigid_bodies(Particles& particles, const RigidBodies& rigid);
    void note_round(const Particles& particles, std::size_t first_new);
    void start_over(Particles& particles);
    void return_to_best(Particles& particles);
    void begin_zones(const Particles& particles, std::span<const Range> whole);
    void grow_zones(std::span<const Push> pushes, const std::optional<RigidBodies>& rigid);
    void move_zones(std::span<Candidate* const> candidates, const Surfaces& surfaces,
                    Particles& particles);
    /// Returns whether any has moved.
    bool carry_rigid_bodies(Particles& particles, const RigidBodies& rigid);

    std::vector<Found> found_;  ///< For each bucket.
    std::vector<Push> pushes_, kept_;
    std::vector<Shove> shoves_;
    std::vector<Float4> solved_;  ///< The shifts as the solver left them.
    /// As the round began in which the fewest pairs failed.
    struct {
        std::vector<Float4> shifts;  ///< Of the cloth.
        std::size_t failures = 0, pushes = 0, shoves = 0;
    } best_;
    std::vector<std::uint8_t>
        moved_;  ///< For each point: whether it has since its pairs were certified.
    /// m, for each point: what it may take from a pair's forecast distance, with its part of the
    /// gap.
    std::vector<float> doubts_;
    std::vector<std::uint32_t> twins_;  ///< For each point: the next in its ring, or itself.
    DisjointSets zones_;
    std::vector<std::uint32_t> zone_of_;            ///< For each point; no_index outside zones.
    std::vector<std::uint32_t> zoned_;              ///< The points that are in one.
    std::map<std::uint32_t, std::uint32_t> seats_;  ///< Of the rigid parts that are in one.
    std::vector<Float4> zone_sums_;
    bool met_touching_ = false;
    bool heeds_masses_ = true;
};

/// m: closer than this, two surfaces cannot be told to be on either side of each other.
inline float touching_distance(float rounding) {
    return rounding / 2;
}

}  // namespace rumple
