// Finds a pass's contacts, and carries their forces over from the pass before.
#pragma once

#include "rigid/broad_phase.h"
#include "rigid/scene.h"
#include "rigid/speculative_contacts.h"

namespace rumple {

class RigidSearch {
public:
    /// Plans the courses of the bodies that the pass moves, and returns what each may meet.
    /// `has_moved` is false if the last forecast was from the same poses.
    Lists forecast(const RigidPass& pass, bool has_moved);
    void find(const RigidPass& pass, const Lists& near);

    /// Those of the bodies that the last pass moved. Ordered by their two indices, so that nothing
    /// depends on the tree or the threads.
    [[nodiscard]] std::span<const ContactLink> links() const { return links_; }
    void report(RigidReport& report) const;

    /// A body that was knocked off its course may have gone where no contact was sought. This
    /// takes it back to where it met an obstacle or a body, and the next pass then stops it.
    void hold_back(const RigidPass& pass);

    /// After a tick's forecast, if its bodies are to go through it in different rhythms.
    void part_company();
    /// After that tick. It holds back a body that strayed into one of another rhythm.
    void rejoin(const RigidPass& tick, std::span<const Rhythm> rhythms);

    /// Forgets a body or an obstacle. All other contacts keep their places and their forces.
    void remove(std::uint32_t index);

    void transfer(Archive& archive);

private:
    static constexpr std::size_t bodies_in_patch = 64;
    /// Of a body's width: the least that it may stray from its course.
    static constexpr double least_allowance = 5e-3;

    /// What a search knows of a body or an obstacle.
    struct Outlook {
        Course course;
        Vec3f travel;               ///< The course's.
        Vec3f moved, turned;        ///< Since the search before.
        std::uint32_t stirred = 0;  ///< The last search that found it away from `settled`.
        bool dormant = false;       ///< Asleep, or a still obstacle.
    };
    struct History {
        Pose last, settled;
        Vec3 velocity;        ///< At the search before.
        double duration = 0;  ///< s: of the pass that followed it.
        bool falls = false;   ///< Whether it fell freely then.
    };
    /// The contacts of a run of bodies, which is one task.
    struct Patch {
        std::vector<RigidContact> contacts;
        std::vector<std::uint32_t> partners;
        std::vector<std::pair<IndexPair, double>> meetings;  ///< With their clear fractions.
        SpeculativeContacts speculative;
        std::size_t first_link = 0, links = 0;
        int points = 0;
        float deepest = 0;
    };

    // In search_edits.cpp.
    void follow_edits(RigidScene& scene);
    void list_joined(const RigidScene& scene);

    void observe_body(const RigidPass& pass, std::size_t index);
    void forecast_body(const RigidPass& pass, std::size_t index);
    void forecast_obstacle(const RigidPass& pass, std::size_t index);
    void search_patch(const RigidPass& pass, const Lists& near, std::size_t index);
    void search_pair(const RigidPass& pass, IndexPair pair, std::span<const RigidContact> old,
                     Patch& patch) const;
    [[nodiscard]] RigidContact make_contact(const RigidPass& pass, IndexPair pair,
                                            const PairLaw& law, const Manifold& manifold,
                                            const Vec3& offset) const;
    /// Among one body's contacts, which are the patch's from `first` on.
    void drop_inner_edges(const RigidPass& pass, std::size_t first, Patch& patch) const;
    void link_patch(const RigidPass& pass, Patch& patch);
    void link(const RigidPass& pass);

    [[nodiscard]] Course course_taken(const RigidBody& body, std::uint32_t index) const;
    /// The bodies that left their courses by enough to get half way through another.
    std::vector<std::uint32_t> find_strays(const RigidPass& pass);
    [[nodiscard]] std::vector<std::uint32_t> unclear_bodies() const;
    [[nodiscard]] double clear_fraction(const RigidScene& scene, IndexPair pair,
                                        SpeculativeContacts& speculative) const;
    /// With `rhythms`, only where the two bodies' differ.
    void hold_back_at_bodies(const RigidPass& pass, std::span<const Rhythm> rhythms = {});
    void hold_back_at_obstacles(const RigidPass& pass);

    [[nodiscard]] const Outlook& outlook(std::uint32_t index) const {
        return outlooks_[is_body(index) ? index : histories_.size() + (index - obstacle_bit)];
    }

    std::uint32_t search_ = 0;
    std::vector<Outlook> outlooks_;   ///< The bodies', and then the obstacles'.
    std::vector<History> histories_;  ///< For each body.
    // Those two, as the tick's forecast left them.
    std::vector<Outlook> tick_outlooks_;
    std::vector<History> tick_histories_;
    std::vector<IndexPair> joined_;  ///< Sorted: the pairs that a joint keeps from colliding.
    BroadPhase broad_phase_;
    std::vector<Patch> patches_;
    std::vector<ContactLink> links_;
    /// For each body, while bodies are held back: the part of its path that is known to be clear.
    std::vector<double> clear_;
};

}  // namespace rumple
