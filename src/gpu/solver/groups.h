// One island's points in groups of threads, and the sums that are taken over them.
//
// A group is an aligned run of one piece's points, so it holds that piece's aggregates of the first
// four levels whole. Above the groups, each piece has a tree of nodes with four children, which are
// its larger aggregates. A kernel leaves sums at its groups, and the controller adds them up to the
// pieces' roots. No order in that depends on the threads.
#pragma once

#include "deformable/solver/spin_mode.h"
#include "deformable/terms/contact_review.h"
#include "gpu/solver/stages.h"

namespace rumple::gpu {

/// Levels above the groups: enough for a piece of 16 million points.
inline constexpr std::uint32_t most_tiers = 8;

/// Of the free points, as a step begins. Places and velocities are from the piece's own.
struct Survey {
    Moments<Real> moments;
    Real twice_kinetic;
    Real borne;                      ///< As in PieceState.
    Real needed_stiffness, pushing;  ///< Of the contacts that push: the sum (N/m), and the count.
    Real holding;                    ///< How many contacts and tethers hold it: see is_held.
};

struct LinkSums {
    ContactReview<Real> review;
    ContactWork<Real> contacts;
    Real work;  ///< J: of ties and tethers.
};

/// In PCG, with s = A p and w = A z. Each w of the first three is a dot product.
struct PcgSums {
    Real4 r, s, w;                 ///< N, and r . z, z . s and z . w.
    Real4 r_turn, s_turn, w_turn;  ///< N*m: the torques of those three.
};

/// J.
struct EnergySums {
    Real stored, other;
    Real work;  ///< Of the elements that drive the bodies.
};

/// N/m: what resists the motions of a whole piece.
struct WholeStiffness {
    SpinMode<Real> spin;
    Symmetric<Real> alone;   ///< Its translation.
    Symmetric<Real> shared;  ///< A translation of all the island.
};

/// The place of one kind of sum at each node, in quads.
template <class Value>
struct Slot {
    std::uint32_t first = 0;

    [[nodiscard]] constexpr std::uint32_t end() const {
        return first + std::tuple_size_v<QuadsOf<Value>>;
    }
};

// Those that one stage leaves lie together.
inline constexpr Slot<Survey> survey_slot;
inline constexpr Slot<MotionSums<Real>> motion_slot{survey_slot.end()};
inline constexpr Slot<LinkSums> link_slot{motion_slot.end()};
inline constexpr Slot<PcgSums> pcg_slot{link_slot.end()};
inline constexpr Slot<EnergySums> energy_slot{pcg_slot.end()};
inline constexpr Slot<WholeStiffness> whole_slot{energy_slot.end()};
/// The first of one for each tier: the stiffness of that level's aggregates.
inline constexpr Slot<Symmetric<Real>> tier_slot{whole_slot.end()};
inline constexpr std::uint32_t slot_count = tier_slot.first + 2 * most_tiers;

template <class T>
struct PieceRecord {
    PieceFacts<T> facts;
    WordOf<T> begin{}, end{};  ///< Its points.
    WordOf<T> levels{};        ///< Of its aggregates. A bundle has none.
    WordOf<T> root{};
    TruthOf<T> spins{};
    Vector3<T> place, velocity;  ///< Its first point's, as the pass began.
};

/// One thread of a kernel over the points.
struct Member {
    Word group, thread, point;
    Truth has_point;  ///< A piece's last group may have more threads than points.
    PieceRecord<Real> piece;

    /// Its point, or if it has none, one that it may load from.
    [[nodiscard]] Word or_last() const { return min(point, piece.end - 1U); }
};

class Groups {
public:
    /// With room for any island of the model.
    Groups(Heap& heap, Stages& stages, const Model& model);

    /// Fills in the facts' counts.
    void send(const IslandPass& work, PassFacts<float>& facts, Exchange& exchange);
    void receive(const IslandPass& work) const;

    /// Only for the threads that have a point.
    void for_points(std::string_view name, FunctionRef<void(const Member&)> body) const;
    /// For all the threads, which may work together.
    void for_groups(std::string_view name, FunctionRef<void(const Member&)> body) const;
    /// The same for each level of aggregates, side by side. Level 0 is that of the points.
    void for_levels(std::string_view name, FunctionRef<void(const Member&, Word level)> body) const;

    // In a kernel.

    /// Leaves the sum over a group. Every thread must come here.
    template <class Value>
    void add(const GroupSums& sums, const Member& member, Slot<Value> slot,
             const Value& value) const {
        sums.add(to_quads(value), group_levels, [&](Word, std::uint32_t k, const Real4& sum) {
            set(member.group, slot.first + k, sum);
        });
    }
    void set(Word node, Word quad, const Real4& sum) const {
        sums_.set(node * slot_count + quad, sum);
    }
    /// Of the `index`-th of its kind.
    template <class Value>
    [[nodiscard]] Value sum(Word node, Slot<Value> slot, Word index = {}) const {
        QuadsOf<Value> quads;
        const Word first = node * slot_count + index * (slot.end() - slot.first) + slot.first;
        for (std::uint32_t k = 0; k < quads.size(); ++k) quads[k] = sums_[first + k];
        return from_quads<Value>(quads);
    }
    /// Adds up these quads, from the groups to the roots. All of one group must come here.
    void add_to_roots(Word thread, Word first, Word end) const;

    /// Or no_index, above the root.
    [[nodiscard]] Word ancestor(Word group, Word tier) const {
        return ancestors_[group * most_tiers + tier];
    }
    [[nodiscard]] Word root_of(Word point) const { return roots_[piece_of_block_[point >> 3U]]; }

    /// The most that an island may have.
    [[nodiscard]] std::size_t room() const { return groups_.size(); }

    Records<PieceRecord<Real>> pieces;
    Records<PieceEnergy<Real>> energies;

private:
    [[nodiscard]] Member member(Word index) const;

    Stages& stages_;
    Records<Words<2>> groups_;  ///< The first point, and the piece.
    Records<Word> ancestors_;
    Records<Words<2>> children_;            ///< For each node: the first, and the end.
    Records<Word> tier_starts_;             ///< The first node of each, and the end.
    Records<Word> piece_of_block_, roots_;  ///< By the model's numbers.
    Quads<Real4> sums_;
    std::size_t count_ = 0;
    std::uint32_t last_level_ = 0;
    std::vector<PieceEnergy<float>> host_energies_;
};

}  // namespace rumple::gpu
