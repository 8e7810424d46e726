#include "rigid/rigid_search.h"

#include <algorithm>
#include <ranges>

#include "core/archive.h"
#include "geometry/static_bvh.h"
#include "rigid/inner_edges.h"

namespace rumple {
namespace {

// Parts of a body's width.
constexpr double greatest_surprise = 0.25;
/// While two bodies stay within this of where they were, their contacts are moved, not found anew.
constexpr double stillness = 1e-3;

PairLaw law_of(const RigidPass& pass, IndexPair pair) {
    return pair_law(pass.scene[pair[0]].finish, pass.scene[pair[1]].finish, pass.pairs);
}

void set_law(const RigidPass& pass, PairLaw law, RigidContact& contact) {
    const RigidScene& scene = pass.scene;
    const Manifold& manifold = contact.manifold;
    const Vec3 normal = vector_cast<double>(manifold.normal);
    const RigidBody& a = scene.bodies[contact.a];
    const Obstacle* obstacle =
        is_body(contact.b) ? nullptr : &scene.obstacles[contact.b - obstacle_bit];
    Vec3 arm;
    for (std::size_t k = 0; k < manifold.count; ++k)
        arm += vector_cast<double>(manifold.arms[k]) / manifold.count;
    const Vec3 on_b = scene[contact.b].pose.position + arm - vector_cast<double>(contact.offset);

    if (const auto painted =
            obstacle != nullptr ? obstacle->friction(on_b, manifold.triangle) : std::nullopt)
        law = pair_law(a.finish, obstacle->finish, pass.pairs,
                       pair_friction(a.finish.friction, *painted));
    std::optional<Vec3> own, far;
    if (law.grain) {
        own = grain_at(a.finish, a.pose.position + arm, a.pose);
        far = obstacle != nullptr ? obstacle->grain(on_b, manifold.triangle)
                                  : grain_at(scene[contact.b].finish, on_b, scene[contact.b].pose);
    }
    FrictionCone<double> cone = matchstick_cone(law, own, far, normal, 1);
    if (law.grain && law.grain->spin && cone.coefficients.z > 0)
        contact.lever = static_cast<float>(std::exchange(cone.coefficients.z, 1));
    contact.along = vector_cast<float>(cone.along);
    contact.coefficients = vector_cast<float>(cone.coefficients);
    contact.grained = law.grain.has_value();
    contact.restitution = static_cast<float>(law.restitution);
    if (obstacle == nullptr) return;
    const Twist drive = obstacle->velocity_at(on_b, manifold.triangle);
    contact.offset = vector_cast<float>(arm);
    contact.drive = vector_cast<float>(drive.linear);
    contact.drive_spin = vector_cast<float>(drive.angular);
}

/// Whether the faster of two bodies is much the heavier.
bool crushes(const RigidScene& scene, const RigidContact& contact) {
    constexpr double ratio = 2.5;
    if (!is_body(contact.b)) return false;
    const RigidBody& a = scene.bodies[contact.a];
    const RigidBody& b = scene.bodies[contact.b];
    return length_squared(a.velocity.linear) > length_squared(b.velocity.linear)
               ? a.mass > ratio * b.mass
               : b.mass > ratio * a.mass;
}

/// Gives an old contact's forces to the new one that faces most alike, and to its nearest points.
/// The total is kept, however the points have changed.
void hand_over(const RigidContact& old, std::span<RigidContact> contacts) {
    if (old.load() == 0) return;
    const auto likeness = [&](const RigidContact& contact) {
        return dot(contact.manifold.normal, old.manifold.normal);
    };
    RigidContact& heir = *std::ranges::max_element(contacts, {}, likeness);
    if (likeness(heir) < 0.9F) return;
    const auto arms = std::span(heir.manifold.arms).first(heir.manifold.count);
    for (std::size_t k = 0; k < old.manifold.count; ++k) {
        const auto nearest = std::ranges::min_element(
            arms, {}, [&](const Vec3f& arm) { return length_squared(arm - old.manifold.arms[k]); });
        heir.loads[nearest - arms.begin()] += old.loads[k];
    }
    heir.friction += old.friction;
    heir.twist += old.twist;
}

}  // namespace

void RigidSearch::observe_body(const RigidPass& pass, std::size_t index) {
    Outlook& outlook = outlooks_[index];
    if (outlook.dormant && pass.scene.paces[index].asleep) {
        outlook.moved = outlook.turned = {};
        return;
    }
    const RigidBody& body = pass.scene.bodies[index];
    History& history = histories_[index];
    const Twist moved = displacement(std::exchange(history.last, body.pose), body.pose);
    outlook.moved = vector_cast<float>(moved.linear);
    outlook.turned = vector_cast<float>(moved.angular);
    const Vec3 gained =
        body.velocity.linear - std::exchange(history.velocity, body.velocity.linear);
    history.falls =
        length_squared(gained - pass.def.gravity * history.duration) < length_squared(gained) / 100;
}

void RigidSearch::forecast_body(const RigidPass& pass, std::size_t index) {
    Outlook& outlook = outlooks_[index];
    const bool was_dormant = std::exchange(outlook.dormant, pass.scene.paces[index].asleep);
    if (was_dormant && outlook.dormant) return;
    const RigidBody& body = pass.scene.bodies[index];
    History& history = histories_[index];

    // A body that fell freely is expected to go on so, and any other to keep its velocity.
    const double duration = history.duration = pass.duration;
    const double width = body.solid.width;
    const Vec3 fall = pass.def.gravity * (duration * duration);
    Course& course = outlook.course;
    course = {body.solid, body.pose,
              body.velocity * duration + Twist{fall * (history.falls ? 0.5 : 0), {}}};
    outlook.travel = vector_cast<float>(course.travel);
    const double travel = length(course.travel);
    course.allowance =
        least_allowance * width + length(fall) + min(travel / 2, greatest_surprise * width);

    const Twist strayed = displacement(history.settled, body.pose);
    const double reach = body.solid.reach;
    if (length(strayed.linear) + travel + (length(strayed.angular) + length(course.turn)) * reach >
        stillness * width) {
        history.settled = body.pose;
        outlook.stirred = search_;
    }
    broad_phase_.set(index, bounds_of(body.solid, course.place), course.travel,
                     course.allowance + min(course.swing, 1.0) * reach);
}

void RigidSearch::forecast_obstacle(const RigidPass& pass, std::size_t index) {
    const Obstacle& obstacle = pass.scene.obstacles[index];
    const std::size_t item = histories_.size() + index;
    Outlook& outlook = outlooks_[item];
    if (outlook.dormant && !obstacle.stirs()) return;
    // It stays awake for one search after it stops, to take its last place.
    outlook.dormant = !obstacle.stirs() && outlook.stirred + 1 < search_;
    if (obstacle.stirs()) outlook.stirred = search_;
    Course& course = outlook.course;
    course = {obstacle.solid, obstacle.pose, obstacle.velocity * pass.duration,
              obstacle.stray_speed() * pass.duration};
    outlook.travel = vector_cast<float>(course.travel);
    broad_phase_.set(item, bounds_of(obstacle.solid, course.place), course.travel,
                     course.allowance + course.swing * obstacle.solid.parts[0].size);
}

void RigidSearch::search_pair(const RigidPass& pass, IndexPair pair,
                              std::span<const RigidContact> old, Patch& patch) const {
    if (!is_body(pair[1]) && pass.scene.obstacles[pair[1] - obstacle_bit].has_vanished()) return;
    const Outlook& first = outlook(pair[0]);
    const Outlook& second = outlook(pair[1]);
    if (!old.empty() && ((first.dormant && second.dormant) ||
                         old[0].found > std::max(first.stirred, second.stirred))) {
        const Vec3f turned = second.turned - first.turned;
        for (const RigidContact& contact : old) {
            Manifold& manifold = patch.contacts.emplace_back(contact).manifold;
            const float opened = dot(
                manifold.normal, second.moved - first.moved - cross(second.turned, contact.offset));
            const Vec3f tilt = cross(manifold.normal, turned);
            for (std::size_t k = 0; k < manifold.count; ++k)
                manifold.separations[k] += opened + dot(tilt, manifold.arms[k]);
        }
        return;
    }
    if (std::ranges::binary_search(joined_, pair)) return;

    const Vec3 hint = old.size() == 1 ? vector_cast<double>(old[0].manifold.normal) : Vec3{};
    const auto [manifolds, offset] = patch.speculative.look(
        pass.scene[pair[0]].solid, first.course, pass.scene[pair[1]].solid, second.course, hint);
    if (manifolds.empty()) return;
    const PairLaw law = law_of(pass, pair);
    for (const Manifold& manifold : manifolds)
        patch.contacts.push_back(make_contact(pass, pair, law, manifold, offset));
    for (const RigidContact& contact : old)
        hand_over(contact, std::span(patch.contacts).last(manifolds.size()));
}

RigidContact RigidSearch::make_contact(const RigidPass& pass, IndexPair pair, const PairLaw& law,
                                       const Manifold& manifold, const Vec3& offset) const {
    RigidContact contact{.a = pair[0],
                         .b = pair[1],
                         .manifold = manifold,
                         .offset = vector_cast<float>(offset),
                         .width = static_cast<float>(
                             min(pass.scene[pair[0]].solid.width, pass.scene[pair[1]].solid.width)),
                         .found = search_};
    set_law(pass, law, contact);
    return contact;
}

void RigidSearch::drop_inner_edges(const RigidPass& pass, std::size_t first, Patch& patch) const {
    std::vector<RigidContact>& contacts = patch.contacts;
    while (first < contacts.size() && is_body(contacts[first].b)) ++first;
    if (contacts.size() - first < 2) return;
    const Solid& body = pass.scene[contacts[first].a].solid;
    const Course& course = outlook(contacts[first].a).course;
    const auto is_inner_edge = [&](RigidContact& contact) {
        const IndexPair pair{contact.a, contact.b};
        const Solid& solid = pass.scene[contact.b].solid;
        const Course& own = outlook(contact.b).course;
        for (const RigidContact& other : std::span(contacts).subspan(first)) {
            if (&other == &contact) continue;
            const Floor floor(body, course, other.manifold, outlook(other.b).course);
            if (!floor.would_trip(contact.manifold) || !floor.covers(solid, own)) continue;
            if (body.mesh() != nullptr || solid.mesh() != nullptr || body.parts.size() > 1)
                return true;
            // Two convex solids have only one contact, so the top must be sought in its place.
            const auto [tops, offset] =
                patch.speculative.look(body, course, solid, own, floor.down());
            if (tops.empty() || floor.would_trip(tops[0])) return true;
            contact = make_contact(pass, pair, law_of(pass, pair), tops[0], offset);
            break;
        }
        return false;
    };
    // One at a time, so that two contacts cannot each be dropped for the other.
    for (std::size_t k = contacts.size(); k-- > first;) {
        if (contacts[k].found == search_ && is_inner_edge(contacts[k]))
            contacts.erase(contacts.begin() + static_cast<std::ptrdiff_t>(k));
    }
}

void RigidSearch::search_patch(const RigidPass& pass, const Lists& near, std::size_t index) {
    Patch& patch = patches_[index];
    const auto count = static_cast<std::uint32_t>(histories_.size());
    const auto first_body = static_cast<std::uint32_t>(index * bodies_in_patch);
    const auto bodies =
        std::views::iota(first_body, std::min<std::uint32_t>(count, first_body + bodies_in_patch));
    patch.links = 0;
    if (std::ranges::none_of(bodies, [&](std::uint32_t body) { return pass.moves(body); })) return;
    // Not kept for the next search, as that would double the memory of every contact.
    const std::vector<RigidContact> before = std::exchange(patch.contacts, {});
    patch.contacts.reserve(before.size() + before.size() / 8);
    auto old = before.cbegin();
    const auto end = before.cend();
    for (const std::uint32_t a : bodies) {
        while (old != end && old->a < a) ++old;
        if (!pass.moves(a)) {
            while (old != end && old->a == a) patch.contacts.push_back(*old++);
            continue;
        }
        std::vector<std::uint32_t>& partners = patch.partners;
        partners.clear();
        for (const std::uint32_t item : near[a]) {
            if (item >= count) partners.push_back(item - count + obstacle_bit);
            if (item < count && pass.moves(item)) partners.push_back(item);
        }
        for (auto kept = old; outlooks_[a].dormant && kept != end && kept->a == a; ++kept) {
            if (outlook(kept->b).dormant) partners.push_back(kept->b);
        }
        std::ranges::sort(partners);
        partners.erase(std::ranges::unique(partners).begin(), partners.end());
        const std::size_t first_contact = patch.contacts.size();
        for (const std::uint32_t b : partners) {
            while (old != end && old->a == a && old->b < b) ++old;
            const auto first = old;
            while (old != end && old->a == a && old->b == b) ++old;
            search_pair(pass, {a, b}, {first, old}, patch);
        }
        drop_inner_edges(pass, first_contact, patch);
        patch.links += patch.contacts.size() - first_contact;
    }
}

void RigidSearch::link_patch(const RigidPass& pass, Patch& patch) {
    const RigidScene& scene = pass.scene;
    patch.points = 0;
    patch.deepest = 0;
    ContactLink* link = links_.data() + patch.first_link;
    for (RigidContact& contact : patch.contacts) {
        if (!pass.moves(contact.a)) continue;
        const Manifold& manifold = contact.manifold;
        const float gap = std::ranges::min(std::span(manifold.separations).first(manifold.count));
        const float overlap = max(0.0F, -gap);
        const float closing =
            dot(manifold.normal, outlook(contact.a).travel - outlook(contact.b).travel);
        const float impact = closing > gap && crushes(scene, contact)
                                 ? closing / (static_cast<float>(pass.duration) * contact.width)
                                 : 0;
        const bool driven =
            !is_body(contact.b) && scene.obstacles[contact.b - obstacle_bit].stirs();
        *link++ = {&contact, contact.a,          contact.b,           overlap / contact.width,
                   impact,   contact.load() > 0, manifold.count == 1, driven};
        patch.points += static_cast<int>(manifold.count);
        patch.deepest = max(patch.deepest, overlap);
    }
}

void RigidSearch::link(const RigidPass& pass) {
    std::size_t count = 0;
    for (Patch& patch : patches_) patch.first_link = std::exchange(count, count + patch.links);
    links_.resize(count);
    pass.workers.for_each_uneven(patches_.size(), [&](std::size_t k) {
        if (patches_[k].links > 0 || pass.rhythms.empty()) link_patch(pass, patches_[k]);
    });
}

Lists RigidSearch::forecast(const RigidPass& pass, bool has_moved) {
    RigidScene& scene = pass.scene;
    ++search_;
    follow_edits(scene);
    pass.workers.for_ranges(scene.bodies.size(), 4 * bodies_in_patch, [&](Range range) {
        for (std::size_t k = range.begin; k < range.end; ++k) {
            if (!pass.moves(k)) continue;
            if (has_moved) observe_body(pass, k);
            forecast_body(pass, k);
        }
    });
    for (std::size_t k = 0; k < scene.obstacles.size(); ++k) forecast_obstacle(pass, k);
    return broad_phase_.find_pairs(scene.bodies.size(), pass.workers);
}

void RigidSearch::find(const RigidPass& pass, const Lists& near) {
    pass.workers.for_each_uneven(patches_.size(),
                                 [&](std::size_t k) { search_patch(pass, near, k); });
    link(pass);
}

void RigidSearch::part_company() {
    tick_outlooks_ = outlooks_;
    tick_histories_ = histories_;
}

void RigidSearch::rejoin(const RigidPass& tick, std::span<const Rhythm> rhythms) {
    const auto swap = [&] {
        outlooks_.swap(tick_outlooks_);
        histories_.swap(tick_histories_);
    };
    swap();
    hold_back_at_bodies(tick, rhythms);
    swap();
    for (Patch& patch : patches_) patch.links = patch.contacts.size();
    link(tick);
}

void RigidSearch::report(RigidReport& report) const {
    report.contacts = 0;
    report.deepest_overlap = 0;
    for (const Patch& patch : patches_) {
        report.contacts += patch.points;
        report.deepest_overlap = max(report.deepest_overlap, double{patch.deepest});
    }
}

void RigidSearch::transfer(Archive& archive) {
    archive(search_, outlooks_, histories_, joined_, broad_phase_);
    archive.list(links_, [&](ContactLink& link) {
        archive(link.a, link.b, link.strain, link.impact, link.loaded, link.single, link.driven);
    });
    archive.list(patches_, [&](Patch& patch) {
        archive(patch.contacts, patch.first_link, patch.points, patch.deepest);
        for (std::size_t k = 0; k < patch.contacts.size(); ++k)
            links_.at(patch.first_link + k).contact = &patch.contacts[k];
    });
}

}  // namespace rumple
