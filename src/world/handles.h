// What a handle names. Its index is a serial number that is never given again, so the bodies' own
// lists can close up when one is removed, and a stale handle is known for what it is.
#pragma once

#include <rumple/running.h>

#include <algorithm>

#include "core/archive.h"
#include "core/error.h"

namespace rumple {

class Handles {
public:
    explicit Handles(std::uint32_t world) : world_(world) {}

    /// For one that has just been put at the end of its list.
    template <class Id>
    Id issue() {
        Roster& own = rosters_[kind_of<Id>];
        own.serials.push_back(own.next++);
        ++changes_;
        return {own.serials.back(), world_};
    }

    /// For one that has just been taken out of its list.
    template <class Id>
    void withdraw(std::size_t index) {
        std::vector<std::uint32_t>& serials = rosters_[kind_of<Id>].serials;
        serials.erase(serials.begin() + static_cast<std::ptrdiff_t>(index));
        ++changes_;
    }

    template <class Id>
    [[nodiscard]] Id at(std::size_t index) const {
        return {rosters_[kind_of<Id>].serials[index], world_};
    }

    template <class Id>
    [[nodiscard]] bool holds(Id id) const {
        return id.generation == world_ &&
               std::ranges::binary_search(rosters_[kind_of<Id>].serials, id.index);
    }

    /// Its place in its list.
    template <class Id>
    [[nodiscard]] std::uint32_t index_of(Id id) const {
        const Roster& own = rosters_[kind_of<Id>];
        if (id.generation != world_ || id.index >= own.next)
            fail("the handle is null, or belongs to another world");
        if (own.serials.size() == own.next) return id.index;
        const auto found = std::ranges::lower_bound(own.serials, id.index);
        if (found == own.serials.end() || *found != id.index)
            fail("the handle is stale: what it named has been removed");
        return static_cast<std::uint32_t>(found - own.serials.begin());
    }

    [[nodiscard]] bool names_the_same(const Handles& other) const {
        return std::ranges::equal(rosters_, other.rosters_, {}, &Roster::serials, &Roster::serials);
    }

    /// Goes back to those that there were. Any that were issued since are still never given again.
    void return_to(const Handles& earlier) {
        for (std::size_t kind = 0; kind < rosters_.size(); ++kind) {
            rosters_[kind].serials = earlier.rosters_[kind].serials;
            rosters_[kind].next = std::max(rosters_[kind].next, earlier.rosters_[kind].next);
        }
        ++changes_;
    }

    void transfer(Archive& archive) {
        for (Roster& own : rosters_) archive(own.serials, own.next);
    }

    /// How many have been issued and withdrawn.
    [[nodiscard]] std::uint64_t changes() const { return changes_; }

private:
    struct Roster {
        std::vector<std::uint32_t> serials;  ///< They rise.
        std::uint32_t next = 0;
    };

    /// Cloth, soft bodies, rods and springs are in one list.
    template <class Id>
    static constexpr std::size_t kind_of =
        std::is_same_v<Id, RigidId> + 2 * std::is_same_v<Id, ColliderId> +
        3 * std::is_same_v<Id, WaterId> + 4 * std::is_same_v<Id, JointId> +
        5 * std::is_same_v<Id, AttachmentId>;

    std::uint32_t world_;
    std::array<Roster, 6> rosters_;
    std::uint64_t changes_ = 0;
};

/// The body that a handle names.
template <class Id, class Bodies>
auto& find_body(Id id, const Handles& handles, Bodies& bodies) {
    return bodies[handles.index_of(id)];
}

}  // namespace rumple
