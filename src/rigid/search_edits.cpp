// Keeps the search in step with a scene whose bodies, obstacles and joints come and go.
#include <algorithm>

#include "rigid/rigid_search.h"

namespace rumple {

void RigidSearch::list_joined(const RigidScene& scene) {
    const std::vector<IndexPair> before = std::exchange(joined_, {});
    for (const Joint& joint : scene.joints) {
        if (joint.collide) continue;
        const IndexPair pair{std::min(joint.body, joint.other), std::max(joint.body, joint.other)};
        joined_.push_back(pair);
        // So that a contact which the two had is not carried over.
        if (!std::ranges::binary_search(before, pair)) outlooks_[pair[0]].stirred = search_;
    }
    std::ranges::sort(joined_);
}

/// Newcomers are at the ends of the scene's lists.
void RigidSearch::follow_edits(RigidScene& scene) {
    const std::size_t known = histories_.size(), count = scene.bodies.size();
    for (const RigidBody& body : std::span(scene.bodies).subspan(known))
        histories_.push_back({body.pose, body.pose, body.velocity.linear});
    patches_.resize(blocks_for(count, bodies_in_patch));
    const auto admit = [&](std::size_t item, std::size_t newcomers) {
        if (newcomers == 0) return;
        outlooks_.insert(outlooks_.begin() + static_cast<std::ptrdiff_t>(item), newcomers,
                         {.stirred = search_});
        broad_phase_.insert(item, newcomers);
    };
    if (std::exchange(scene.edited, false)) {
        outlooks_.assign(count + scene.obstacles.size(), {.stirred = search_});
        broad_phase_.reset(outlooks_.size(), scene.bodies[0].pose.position);
        scene.joints_changed = true;
    } else {
        admit(known, count - known);
        admit(outlooks_.size(), count + scene.obstacles.size() - outlooks_.size());
    }
    if (std::exchange(scene.joints_changed, false)) list_joined(scene);
}

void RigidSearch::remove(std::uint32_t index) {
    const std::size_t item = is_body(index) ? index : histories_.size() + (index - obstacle_bit);
    if (item >= (is_body(index) ? histories_.size() : outlooks_.size())) return;
    outlooks_.erase(outlooks_.begin() + static_cast<std::ptrdiff_t>(item));
    if (is_body(index)) histories_.erase(histories_.begin() + index);
    broad_phase_.erase(item);
    std::erase_if(joined_, [&](const IndexPair& pair) { return std::ranges::count(pair, index); });
    for (IndexPair& pair : joined_)
        pair = {index_without(pair[0], index), index_without(pair[1], index)};

    // A patch's first body may now be the last of the one before.
    for (std::size_t k = 0; k < patches_.size(); ++k) {
        std::vector<RigidContact>& contacts = patches_[k].contacts;
        std::size_t kept = 0;
        for (RigidContact& contact : contacts) {
            if (contact.a == index || contact.b == index) {
                patches_[k].points -= static_cast<int>(contact.manifold.count);
                continue;
            }
            contact.a = index_without(contact.a, index);
            contact.b = index_without(contact.b, index);
            if (contact.a < k * bodies_in_patch) {
                patches_[k - 1].contacts.push_back(contact);
                patches_[k - 1].points += static_cast<int>(contact.manifold.count);
                patches_[k].points -= static_cast<int>(contact.manifold.count);
            } else if (RigidContact& place = contacts[kept++]; &place != &contact) {
                place = contact;
            }
        }
        contacts.resize(kept);
    }
    patches_.resize(blocks_for(histories_.size(), bodies_in_patch));
    links_.clear();
    for (Patch& patch : patches_) {
        patch.first_link = links_.size();
        for (RigidContact& contact : patch.contacts)
            links_.push_back({.contact = &contact,
                              .a = contact.a,
                              .b = contact.b,
                              .loaded = contact.load() > 0});
    }
}

}  // namespace rumple
