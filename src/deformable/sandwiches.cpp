#include "deformable/sandwiches.h"

#include <algorithm>

namespace rumple {

std::vector<Sandwich> find_sandwiches(const Particles& particles,
                                      std::span<const Contact> contacts) {
    if (std::ranges::none_of(contacts, &Contact::bears)) return {};
    std::vector<Sandwich> sandwiches;
    std::vector<std::pair<std::uint32_t, std::uint32_t>>
        backings;  // A point, and a contact of it alone.
    for (std::uint32_t k = 0; k < contacts.size(); ++k) {
        const Link& link = contacts[k].link;
        if (link.count == (link.lever != nullptr ? 2 : 1)) backings.emplace_back(link.points[0], k);
    }
    std::ranges::sort(backings);
    std::vector<Record> scratch(particles.cloth_count);
    for (std::uint32_t index = 0; index < contacts.size(); ++index) {
        const Contact& contact = contacts[index];
        Sandwich sandwich{{index}, {1}, 1};
        for (std::uint32_t k = 0; contact.bears && k < contact.link.count; ++k) {
            for (const auto [point, behind] :
                 std::ranges::equal_range(backings, contact.link.points[k], {},
                                          &decltype(backings)::value_type::first)) {
                const float facing = -dot(contact.normal, contacts[behind].normal) *
                                     contacts[behind].link.weights[0] * contact.link.weights[k];
                if (facing < 0.9F * abs(contact.link.weights[k])) continue;
                sandwich.contacts[sandwich.count] = behind;
                sandwich.shares[sandwich.count++] = facing;
                break;
            }
        }
        if (sandwich.count == 1) continue;
        for (std::uint32_t k = 0; k < sandwich.count; ++k) {
            const Contact& member = contacts[sandwich.contacts[k]];
            member.link.spread(member.normal * sandwich.shares[k], scratch.data());
        }
        const auto count_point = [&](std::uint32_t point) {
            sandwich.mobility += length_squared(std::exchange(scratch[point], {}).xyz()) *
                                 particles.inverse_mass(point);
        };
        for (std::uint32_t k = 0; k < sandwich.count; ++k) {
            const Link& link = contacts[sandwich.contacts[k]].link;
            std::ranges::for_each(link.used(), count_point);
            if (link.lever != nullptr) count_point(link.lever->point);
        }
        // Between two colliders, nothing gives.
        if (sandwich.mobility > 1e-7F * contact.link.mobility(particles.shift.data()))
            sandwiches.push_back(sandwich);
    }
    return sandwiches;
}

}  // namespace rumple
