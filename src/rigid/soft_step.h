// The default method: small steps, soft contacts, and a relaxing sweep (after Catto's Box2D v3).
// Theory: docs/rigid.md.
#pragma once

#include "rigid/islands.h"
#include "rigid/soft_blocks.h"

namespace rumple {

class SoftStep {
public:
    /// Takes the bodies of one level through a pass.
    void advance(const RigidPass& pass, std::span<const ContactLink> links, const Islands& islands,
                 int level, int substeps);

private:
    /// A joint, with the slots of its bodies.
    struct SlotJoint {
        Joint* joint;
        std::uint32_t island, own, far;
        Motion mount;  ///< If `far` is no slot.
    };

    void gather_bodies(const RigidPass& pass, int level);
    void gather_joints(const RigidPass& pass, const Islands& islands);
    void colour(std::span<const ContactLink> links);
    void fill_block(const RigidPass& pass, std::size_t index, std::uint32_t spare_slot);
    void run_substep(const RigidPass& pass, const Softness& joint_softness);
    void write_back(const RigidPass& pass);

    template <class Work>
    void for_bodies(const Workers& workers, const Work& work);
    template <class Work>
    void for_joints(const Workers& workers, const Work& work);
    void sweep(const Workers& workers, ContactStage stage);
    void linearize(const RigidPass& pass, const SlotJoint& joint) const;
    [[nodiscard]] Pose pose_in(const RigidScene& scene, std::uint32_t slot) const;

    Substep substep_;
    Softness softness_;                   ///< Of contacts that have no cushion.
    std::vector<std::uint32_t> members_;  ///< The body in each slot.
    std::vector<std::uint32_t> slot_of_;  ///< For each body; no_index at another level.
    /// After the members' come spare ones, which stand for obstacles: one for each task.
    std::vector<Slot> slots_;
    std::vector<Symmetric<float>> inertias_;
    std::vector<BodyBlock> bodies_;

    std::vector<ContactBlock> blocks_;
    std::vector<RigidContact*> lanes_;  ///< Of those; null where a colour runs out.
    std::vector<Range> colours_;        ///< Runs of blocks that share no body.
    bool bouncy_ = false;
    std::vector<SlotJoint> joints_;
    std::vector<Range> joint_tasks_;

    // Scratch for colouring.
    std::vector<std::uint64_t> taken_;
    std::vector<std::uint32_t> beyond_, buckets_, starts_;
};

}  // namespace rumple
