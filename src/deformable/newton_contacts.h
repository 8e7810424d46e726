// Contacts and ties as springs within a Newton step.
//
// A closed contact is a stiff spring along its normal. Friction is a spring in its plane whose
// force is remembered from substep to substep and cut off at the cone, so that below the cone it
// gives by microns once, and never creeps.
#pragma once

#include "deformable/linear_solver.h"
#include "deformable/pass.h"

namespace rumple {

class ContactSprings {
public:
    /// Notes where the links are before the points move. `done` substeps have gone by.
    void begin_substep(const Pass& pass, const Particles& particles, const LinearSolver& solver,
                       int done);

    /// Decides which contacts are closed and which stick, and adds their springs and forces.
    void linearise(const Pass& pass, const Particles& particles, LinearSolver& solver,
                   std::span<Record> forces);

    /// After the points have moved by `change`: adds the springs' new forces.
    void update(std::span<const Record> change, std::span<Record> forces);

    /// Asks for another step wherever a contact that was left open has been run into deeply, or a
    /// piece has landed.
    void reopen(const Pass& pass, const Particles& particles, LinearSolver& solver);

    /// A linear spring can pull, and a contact cannot. Any that would pull hard after this change
    /// is left out until `update`. Returns whether there was one.
    bool release_pulling(const Pass& pass, const LinearSolver& solver,
                         std::span<const Record> change);

    /// Stores what the contacts must remember, and tells `touched` of each point that they push.
    void end_substep(const Pass& pass, const Particles& particles,
                     FunctionRef<void(std::uint32_t)> touched);

private:
    struct Spring {
        const Link* link;
        Contact* contact;  ///< Null for a tie.
        Symmetric<float> stiffness;
        Vec3f force;
    };

    void add_forces(std::span<Record> forces) const;

    std::vector<Vec3f> contact_starts_, tie_starts_;  ///< m: motions at the substep's start.
    std::vector<Spring> springs_;
    std::vector<std::uint8_t>
        carried_;  ///< For each point: whether a contact of its own was pushing it.
    std::vector<float> loads_, last_loads_;  ///< N: the normal forces on each piece.
    std::vector<std::uint8_t> released_;     ///< For each contact.
    float fraction_ = 0;                     ///< Of the pass, at the substep's end.
    std::vector<float> least_stiffnesses_;   ///< N/m, for each contact.
};

}  // namespace rumple
