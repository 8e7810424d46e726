// An island's contacts, ties and tethers on the device, in that order. Each is a link: a spring on
// a Jacobian's motion. A kernel over the links leaves what each gives, and the points gather that.
#pragma once

#include "deformable/terms/tether_spring.h"
#include "deformable/terms/tie_spring.h"
#include "gpu/solver/groups.h"
#include "gpu/solver/points.h"

namespace rumple::gpu {

/// As a Jacobian. The places that are not used have the first point, with no weight.
template <class T>
struct LinkOf {
    std::array<WordOf<T>, 4> points{};
    std::array<T, 4> weights{};
    Vector3<T> drive;
    /// Two bits each of the last corner and the main one, and four each of linked_corners and of
    /// the corners that are free.
    WordOf<T> traits{};
};

struct Link : LinkOf<Real> {
    [[nodiscard]] Word last_corner() const { return traits & 3U; }
    [[nodiscard]] Word main_corner() const { return (traits >> 2U) & 3U; }
    [[nodiscard]] Truth is_in_band(Word corner) const {
        return ((traits >> (corner + 4U)) & 1U) > 0U;
    }
    [[nodiscard]] Truth is_free(std::uint32_t corner) const {
        return (traits & 256U << corner) > 0U;
    }

    [[nodiscard]] Real3 combine(const Vectors& records) const {
        Real3 sum;
        for (std::size_t k = 0; k < 4; ++k) sum += records[points[k]].xyz * weights[k];
        return sum;
    }
    [[nodiscard]] Real3 motion(const Vectors& shifts, Real fraction) const {
        return combine(shifts) - drive * fraction;
    }
};

/// As in Contact.
template <class T>
struct ContactLaw {
    Vector3<T> normal, along;
    T gap{}, friction{}, friction_across{}, offset{}, preload{}, relief{}, recovery{};
    alignas(4) TruthOf<T> between_rods{};
    alignas(4) TruthOf<T> bears{};
    alignas(4) TruthOf<T> lone{};
    alignas(4) TruthOf<T> keyed{};
    alignas(4) TruthOf<T> is_on_rod{};
    alignas(4) TruthOf<T> stands_still{};
    alignas(4) TruthOf<T> on_collider{};

    [[nodiscard]] TruthOf<T> is_lone() const { return lone; }
    [[nodiscard]] TruthOf<T> is_on_collider() const { return on_collider; }
    [[nodiscard]] TruthOf<T> has_key() const { return keyed; }
};

/// What a step changes of one.
template <class T>
struct ContactRecord {
    ContactMemoryOf<T> memory;
    Vector3<T> impulse;
};

template <class T>
struct TieLaw {
    Vector3<T> error;
    T stiffness{}, damping{};
};

template <class T>
struct TetherLaw {
    Vector3<T> span, normal;
    T first_length{}, last_length{};
};

/// How many of each kind.
struct LinkCounts {
    std::size_t contacts = 0, ties = 0, tethers = 0;

    [[nodiscard]] std::size_t all() const { return contacts + ties + tethers; }
};

class Links {
public:
    /// In a heap of its own, as it is made anew when an island needs more room.
    Links(Stages& stages, const Points& points, const Groups& groups, const LinkCounts& given);

    const LinkCounts room;

    void send(const IslandPass& work, PassFacts<float>& facts, Exchange& exchange);
    void receive(const IslandPass& work) const;

    // Each queues its kernels.
    /// Leaves `forces`; and in the stage `linearise`, `springs`.
    void evaluate() const;
    /// Leaves the changes in `forces`, and `sums`.
    void review() const;
    /// Before the points take their new velocities: leaves `stops`.
    void remember() const;
    /// After that: leaves `restarts`.
    void restart() const;

    // In a kernel.
    /// Calls visit(link, the point's corner in it).
    void for_links(Word point, FunctionRef<void(Word, Word)> visit) const {
        links_at_.for_items(point, [&](Word entry) { visit(entry >> 2U, entry & 3U); });
    }
    /// The sum of term(link, corner), as sum_over finds it.
    template <class Term>
    [[nodiscard]] auto sum_links(Word point, const Term& term, std::uint32_t at_once = 4) const {
        return links_at_.sum(
            point, [&](Word entry) { return term(entry >> 2U, entry & 3U); }, at_once);
    }
    [[nodiscard]] Real weight(Word link, Word corner) const {
        return pick(links[link].weights, corner);
    }
    /// Finds what the springs give a group's points for a motion. Every thread must come here.
    void multiply(const Member& member, const Vectors& motion) const;
    /// N: after that.
    [[nodiscard]] Real3 product_at(Word point) const;
    /// Adds what the contacts and tethers at a point have borne.
    void add_to_survey(Word point, Survey& survey) const;
    /// Notes how hard all that a point's links have stopped it, for `restart`.
    void note_stops(Word point) const;

private:
    Heap heap_;

public:
    Quads<Link> links;
    Vectors forces;  ///< N, and in w the energy (J).
    Quads<Symmetric<Real>> springs;
    Quads<LinkSums> sums;
    Quads<Restart<Real>> restarts;

private:
    struct Contact : ContactLaw<Real>, ContactRecord<Real> {};
    using Spring = ContactSpring<Real>;

    [[nodiscard]] Contact contact(Word index) const { return {laws_[index], records_[index]}; }
    [[nodiscard]] Real mobility(const Link& link) const;
    [[nodiscard]] Compliance<Real> compliance(const Link& link, const Real3& direction,
                                              Real inertia_scale = 1.0F) const;
    /// J: as work_on_points.
    [[nodiscard]] Real work(const Link& link, const Real3& force) const;

    // In contacts.cpp.
    [[nodiscard]] Truth holds_main_point(Word index, const Link& link) const;
    [[nodiscard]] Spring begin_contact(Word index, const Link& link, const Contact& own) const;
    void evaluate_contacts() const;
    void review_contacts() const;
    void remember_contacts() const;

    // In ties.cpp.
    void evaluate_ties() const;
    void review_ties() const;
    void remember_ties() const;

    Stages& stages_;
    const Points& points_;
    const Groups& groups_;
    DeviceLists links_at_;  ///< For each point: 4 * link + corner.
    Vectors products_;      ///< N: for each of those.
    Quads<Stop<Real>> stops_;
    Vectors
        crowds_;  ///< N, for each point: the pushes and the grips of its stops, by their weights.

    Quads<ContactLaw<Real>> laws_;
    Records<ContactRecord<Real>> records_;
    Lanes<Spring> contact_springs_;
    Records<TieLaw<Real>> tie_laws_;
    Records<Real3> tie_forces_;
    Lanes<TieSpring<Real>> tie_springs_;
    Records<TetherLaw<Real>> tether_laws_;
    Records<TetherMemoryOf<Real>> tether_memories_;
    Lanes<TetherSpring<Real>> threads_;

    LinkCounts counts_;
    std::vector<ContactRecord<float>> host_records_;
    std::vector<Vec3f> host_tie_forces_;
    std::vector<TetherMemory> host_memories_;
};

}  // namespace rumple::gpu
