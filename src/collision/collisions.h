// Contact, from start to finish of a pass: find_contacts, then the solver, then settle.
#pragma once

#include <rumple/world.h>

#include "collision/contact_memories.h"
#include "collision/pinch.h"
#include "collision/repair.h"
#include "collision/untangle.h"

namespace rumple {

/// A place where contact could not be kept, or has yet to be made good.
struct Trouble {
    bool tangle = false;      ///< Or else a pinch.
    std::uint32_t point = 0;  ///< Of the cloth.
    std::uint32_t other_body = 0;
    /// For a tangle: the cloth's triangle, and the other body's (no_index for an exact shape).
    IndexPair triangles{no_index, no_index};
};

/// A contact that bears a load, as a caller sees it.
struct ContactLoad {
    IndexPair bodies{};
    Vec3f place;   ///< m, from the particles' origin.
    Vec3f normal;  ///< Toward the first body.
    Vec3f force;   ///< N: on that.
};

struct ContactCounts {
    int made = 0, violated_before = 0, violated_after = 0;
    float deepest = 0;  ///< m.
    SelfContactReport self;
    Repair::Outcome repair;
};

class Collisions {
public:
    /// The skins must be complete.
    explicit Collisions(Surfaces surfaces);

    [[nodiscard]] Surfaces& surfaces() { return surfaces_; }
    /// Whether the last pass left a tangle or a pinch.
    [[nodiscard]] bool is_troubled() const {
        return !troubles_.empty() || (tangled_ && has_pairs());
    }
    /// Whether another pass might move the cloth, though nothing else did.
    [[nodiscard]] bool is_settling() const {
        return is_troubled() || thinned_ || counts_.repair.rounds > 0;
    }
    [[nodiscard]] bool has_pairs() const { return search_.has_pairs(); }

    struct Input {
        Particles& particles;
        std::span<const MovingShape> shapes;
        const Workers& workers;
        float duration = 0;  ///< s.
        bool meshes_move = false, shapes_move = false, pins_move = false;
        /// Gives a contact its friction, where grains or pairs have a say, and its rigid body.
        std::optional<FunctionRef<void(const Candidate&, Contact&, AngularJacobian&)>> law;
        std::span<const Contact> extra;            ///< For the solver too; they come last.
        std::optional<Repair::RigidBodies> rigid;  ///< If there are any.
        bool shapes_corrected = false;  ///< Whether the solve has changed where they end.
    };

    /// Looks at the cloth as it starts: lists its tangles, and thins it where it has no room.
    void inspect_start(const Input& input);

    /// Has the next pass look for crossings, because something has moved by other means.
    void suspect_tangles() { tangled_ = true; }

    /// To be called when the skins' `self_collides` or `is_root` may have changed.
    void replan() {
        tangled_ |= search_.plan(surfaces_);
        replanned_ = true;
    }

    /// Mesh colliders' shifts must hold their motion in the pass; a pinch may change them.
    std::span<Contact> find_contacts(const Input& input);

    /// After the solver. The forecast can miss a pair, as where one layer stops and the next does
    /// not. If one that had no contact has collided, this returns the contacts to solve the pass
    /// again with; and otherwise none.
    std::span<Contact> find_missed_contacts(const Input& input);

    /// After the solver: certifies and repairs the shifts, and remembers the contacts.
    void settle(const Input& input);

    /// After `settle`, if the shifts have been changed again. `whole` is as in Repair::run.
    void repair(const Input& input, std::span<const Range> whole = {});

    /// After `settle`, in the last pass of a step.
    void note_loads(const Input& input);
    [[nodiscard]] std::span<const ContactLoad> loads() const { return loads_; }

    /// The shifts before the last repair.
    [[nodiscard]] std::span<const Float4> unrepaired() const { return repair_.solved(); }

    /// Of the last pass or inspection.
    [[nodiscard]] std::span<const Trouble> troubles() const { return troubles_; }
    [[nodiscard]] std::span<Repair::Shove> shoves() { return repair_.shoves(); }
    [[nodiscard]] std::span<const Contact> contacts() const { return contacts_; }
    [[nodiscard]] const ContactCounts& counts() const { return counts_; }

    /// Takes over what friction held before a change of topology.
    void inherit(const Collisions& old, const Lineage& lineage) {
        memories_.inherit(old.memories_, old.surfaces_, surfaces_, lineage);
    }

    /// Takes over the last step's loads. `shift` (m) is from the new origin to the old.
    void inherit_loads(const Collisions& old, const Lineage& lineage, const Vec3f& shift);
    /// Where bodies have only come and gone, the rest go on as they were in all else too.
    void resume(const Collisions& old, const Lineage& lineage);

    void transfer(Archive& archive);

private:
    ContactSearch::Scene scene(const Input& input) {
        return {surfaces_, input.particles, input.shapes, input.workers};
    }
    void renew_roots(const Input& input);
    void survey_tangles(const Input& input);
    void gather_candidates(const Input& input, float duration, bool refit_colliders);
    [[nodiscard]] Contact complete(const Candidate& candidate, const Input& input) const;
    std::span<Contact> complete_all(const Input& input);
    void note_pinches();
    void turn_sunken(const Particles& particles);
    void note_sunken(const Input& input);

    Surfaces surfaces_;
    ContactSearch search_;
    PinchRelief pinches_;
    Untangler untangler_;
    Repair repair_;
    /// For each bucket: those between cloth and cloth, and those with colliders.
    std::vector<std::array<std::vector<Candidate>, 2>> found_;
    // Scratch, for each bucket.
    std::vector<std::vector<Candidate>> newly_missed_;
    std::vector<std::vector<Trouble>> sunken_;

    std::vector<Candidate> missed_;  ///< Those that were found after a solve.
    std::vector<Candidate*> candidates_;
    std::vector<std::uint64_t> known_keys_, failed_keys_;  ///< Scratch.
    bool certified_ = false;  ///< Whether the shifts are known to need no repair.
    std::vector<Contact> contacts_;
    std::vector<AngularJacobian> angular_jacobians_;  ///< For each of those.
    ContactMemories memories_;
    std::vector<ContactLoad> loads_;
    std::vector<Trouble> troubles_;
    ContactCounts counts_;
    std::ptrdiff_t root_count_ = 0;  ///< When they were last looked at.
    bool replanned_ = true;
    bool tangled_ = true;
    bool thinned_ = false;
    bool pinching_ = false;  ///< Whether it was a pinch that left cloth inside a shape.
};

}  // namespace rumple
