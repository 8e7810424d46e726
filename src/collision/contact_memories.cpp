#include "collision/contact_memories.h"

#include <algorithm>
#include <bit>

namespace rumple {

void ContactMemories::clear(std::size_t room) {
    entries_.assign(std::bit_ceil(2 * room + 1), {});
}

void ContactMemories::remember(std::span<const Contact> contacts) {
    const auto pushes = [](const Contact& contact) { return contact.memory.push > 0; };
    clear(std::ranges::count_if(contacts, pushes));
    for (const Contact& contact : contacts) {
        if (pushes(contact)) entries_[slot(contact.key)] = {contact.key, contact.memory};
    }
}

void ContactMemories::inherit(const ContactMemories& old, const Surfaces& old_surfaces,
                              const Surfaces& surfaces, const Lineage& lineage) {
    // By the count of their points. A point that was split goes on as the first of its copies.
    std::array<std::vector<std::uint32_t>, 3> features{
        std::vector(old_surfaces.points.size(), no_index),
        std::vector(old_surfaces.edges.size(), no_index), lineage.new_triangles};
    auto& [points, edges, triangles] = features;
    for (auto point = static_cast<std::uint32_t>(lineage.old_points.size()); point-- > 0;) {
        if (lineage.old_points[point] != no_index) points[lineage.old_points[point]] = point;
    }
    triangles.resize(old_surfaces.triangles.size(), no_index);
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (std::size_t side = 0; side < 3 && triangles[t] != no_index; ++side)
            edges[old_surfaces.triangle_edges[t][side]] =
                surfaces.triangle_edges[triangles[t]][side];
    }
    for (std::size_t edge = old_surfaces.first_rod_edge; edge < edges.size(); ++edge)
        edges[edge] = surfaces.rod_edge(points[old_surfaces.edges[edge][0]],
                                        points[old_surfaces.edges[edge][1]]);

    clear(2 * std::ranges::count_if(old.entries_, [](const Entry& own) { return own.key != 0; }));
    const auto add = [&](std::uint64_t kind, std::uint32_t first, std::uint32_t second,
                         const ContactMemory& memory) {
        if (first == no_index || second == no_index) return;
        const std::uint64_t key = contact_key(kind, first, second);
        entries_[slot(key)] = {key, memory};
    };
    for (auto [key, memory] : old.entries_) {
        if (key == 0) continue;
        const auto [kind, first, second] = parts_of_key(key);
        if (kind == 0) {
            add(kind, points[first], triangles[second], memory);
        } else if (kind == 1) {
            // Either edge may now be found first.
            add(kind, edges[first], edges[second], memory);
            memory.grip = -memory.grip;
            add(kind, edges[second], edges[first], memory);
        } else {
            add(kind, features.at(kind - 2)[first], lineage.new_bodies[second], memory);
        }
    }
}

}  // namespace rumple
