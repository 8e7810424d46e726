#include "collision/untangle.h"

#include <algorithm>
#include <optional>

#include "collision/candidates.h"

namespace rumple {
namespace {

/// m. An end that is nearer than this to the plane only touches it.
constexpr double least_depth = 1e-9;

Vec3 normal_of(const Particles& particles, const Primitive& triangle) {
    const Vec3 corner = particles.start(triangle[0]);
    return normalized(
        cross(particles.start(triangle[1]) - corner, particles.start(triangle[2]) - corner));
}

std::optional<Piercing> pierce(const Surfaces& surfaces, const Particles& particles,
                               IndexPair pair) {
    const Primitive& edge = surfaces.edges[pair[0]];
    const Primitive& triangle = surfaces.triangles[pair[1]];
    const Vec3 corner = particles.start(triangle[0]);
    const Vec3 first = particles.start(triangle[1]) - corner;
    const Vec3 second = particles.start(triangle[2]) - corner;
    const Vec3 normal = cross(first, second);
    const Vec3 from = particles.start(edge[0]) - corner;
    const Vec3 to = particles.start(edge[1]) - corner;
    const double before = dot(normal, from);
    const double after = dot(normal, to);
    if (before * after >= 0 || min(abs(before), abs(after)) < least_depth * length(normal))
        return std::nullopt;

    const double along = before / (before - after);
    const Vec3 turned = cross(normal, lerp(from, to, along)) / length_squared(normal);
    const double s = dot(turned, second);
    const double t = -dot(turned, first);
    // The border counts: edges of two aligned grids pass exactly through each other.
    if (std::min({s, t, 1 - s - t}) < -1e-9) return std::nullopt;
    return Piercing{pair[0], pair[1], static_cast<float>(along), static_cast<float>(s),
                    static_cast<float>(t)};
}

/// The way to move an edge, against a triangle, that most shortens the line of intersection.
Vec3 shortening(const Surfaces& surfaces, const Particles& particles, const Piercing& piercing) {
    const Primitive& ends = surfaces.edges[piercing.edge];
    const Vec3 edge = particles.start(ends[1]) - particles.start(ends[0]);
    const Vec3 normal = normal_of(particles, surfaces.triangles[piercing.triangle]);
    Vec3 sum;
    for (const std::uint32_t face : surfaces.edge_triangles[piercing.edge]) {
        if (face == no_index) continue;
        const Vec3 wing =
            particles.start(surfaces.wing(face, piercing.edge)) - particles.start(ends[0]);
        const Vec3 face_normal = cross(edge, wing);
        Vec3 line = normalized(cross(normal, face_normal));
        if (dot(line, cross(face_normal, edge)) < 0) line = -line;
        sum += line - normal * (dot(edge, line) / dot(edge, normal));
    }
    return sum;
}

}  // namespace

void Untangler::find_piercings(const Bvh& edges, const Bvh& triangles, const Surfaces& surfaces,
                               const Particles& particles) {
    chunks_.clear();
    find_chunk_pairs(edges, triangles, chunks_);
    for (const IndexPair chunks : chunks_) {
        pairs_.clear();
        find_primitive_pairs(edges, triangles, chunks, pairs_);
        for (const IndexPair pair : pairs_) {
            const Skin& skin = surfaces.skins[surfaces.edges[pair[0]][0]];
            const std::uint32_t other = surfaces.skins[surfaces.triangles[pair[1]][0]].body;
            if ((!skin.self_collides && skin.body == other) || skin.rooted_in == other ||
                surfaces.skins[surfaces.edges[pair[0]][1]].rooted_in == other)
                continue;
            if (const auto piercing = pierce(surfaces, particles, pair))
                piercings_.push_back(*piercing);
        }
    }
}

int Untangler::wrong_end(const Piercing& piercing, const Surfaces& surfaces,
                         const Particles& particles, std::span<const MovingShape> shapes) const {
    const Primitive& edge = surfaces.edges[piercing.edge];
    const Primitive& triangle = surfaces.triangles[piercing.triangle];
    const Skin &own = surfaces.skins[edge[0]], &other = surfaces.skins[triangle[0]];
    if (own.is_cloth && other.is_cloth && own.layer != other.layer) {
        // With no collider to be outside of, that is the front of the lower layer.
        const Vec3 place = particles.start(triangle[0]), normal = normal_of(particles, triangle);
        Vec3 out = interior_.away_at(place, shapes);
        if (out == Vec3{})
            out = own.layer > other.layer ? normal
                                          : normal_of(particles, surfaces.triangles[own.triangle]);
        const bool first_is_outside =
            dot(normal, out) * dot(normal, particles.start(edge[0]) - place) > 0;
        return first_is_outside == (own.layer > other.layer) ? 1 : 0;
    }
    const std::uint32_t first = region_of_[edge[0]];
    const std::uint32_t second = region_of_[edge[1]];
    if (first == second) return -1;
    return std::pair(regions_[first].size, first) < std::pair(regions_[second].size, second) ? 0
                                                                                             : 1;
}

void Untangler::find_regions(const Surfaces& surfaces, const Particles& particles) {
    cut_.assign(surfaces.edges.size(), false);
    for (const Piercing& piercing : piercings_) cut_[piercing.edge] = true;
    sets_.reset(particles.size());
    for (std::size_t edge = 0; edge < cut_.size(); ++edge) {
        const std::uint32_t a = surfaces.edges[edge][0], b = surfaces.edges[edge][1];
        if (!cut_[edge] && surfaces.skins[a].rooted_in == surfaces.skins[b].rooted_in)
            sets_.join(a, b);
    }
    region_of_.resize(particles.size());
    regions_.assign(particles.size(), {});
    for (std::uint32_t point = 0; point < particles.size(); ++point) {
        region_of_[point] = sets_.find(point);
        Region& region = regions_[region_of_[point]];
        ++region.size;
        region.pinned |= point < particles.cloth_count && particles.inverse_mass(point) == 0;
    }
}

/// No edge within a region crosses anything, so its first point speaks for all of it.
void Untangler::find_sunk(Surfaces& surfaces, const Particles& particles) {
    sunk_.clear();
    for (std::uint32_t point = 0; point < particles.cloth_count; ++point) {
        Region& region = regions_[region_of_[point]];
        Skin& skin = surfaces.skins[point];
        if (region_of_[point] == point)
            region.is_sunk = (skin.is_cloth || (skin.is_rod && skin.rooted_in == no_index)) &&
                             interior_.holds(particles.start(point));
        skin.sunk_in = no_index;
        if (region.is_sunk)
            std::tie(sunk_.emplace_back(), skin.sunk_in) =
                interior_.way_out(point, surfaces, particles);
    }
    turn_ways_out(sunk_, surfaces, particles);
}

void Untangler::let_loose(Surfaces& surfaces, const Particles& particles,
                          std::span<const MovingShape> shapes) {
    for (Skin& skin : surfaces.skins) skin.loose = 0;
    for (Piercing& piercing : piercings_) {
        const Primitive& edge = surfaces.edges[piercing.edge];
        const Primitive& triangle = surfaces.triangles[piercing.triangle];
        const auto is_within = [&](const Primitive& points, const Primitive& collider) {
            return std::ranges::any_of(points, [&](std::uint32_t point) {
                return surfaces.skins[point].sunk_in == surfaces.skins[collider[0]].body;
            });
        };
        piercing.is_of_sunk = is_within(edge, triangle) || is_within(triangle, edge);
        if (piercing.is_of_sunk) continue;
        piercing.wrong_end = wrong_end(piercing, surfaces, particles, shapes);
        const bool cloth = std::max(edge[0], triangle[0]) < particles.cloth_count;
        const std::uint8_t bit = cloth ? loose_from_cloth : loose_from_colliders;
        for (const std::uint32_t point : triangle) surfaces.skins[point].loose |= bit;
        if (piercing.wrong_end >= 0 && region_of_[edge[0]] != region_of_[edge[1]]) {
            regions_[region_of_[edge[piercing.wrong_end]]].wrong |= bit;
        } else {
            for (const std::uint32_t point : edge) surfaces.skins[point].loose |= bit;
        }
    }
    for (std::size_t point = 0; point < particles.size(); ++point) {
        surfaces.skins[point].loose |= regions_[region_of_[point]].wrong;
    }
}

void Untangler::survey(Surfaces& surfaces, const Particles& particles,
                       std::span<const MovingShape> shapes, const Workers& workers) {
    still_.assign(particles.size(), {0, 0, 0, 1e-5F});
    for (SurfaceBvhs* trees : {&surfaces.cloth, &surfaces.colliders}) {
        refit(trees->edges, {particles, still_, {}}, workers);
        refit(trees->triangles, {particles, still_, {}}, workers);
    }
    piercings_.clear();
    find_piercings(surfaces.cloth.edges, surfaces.cloth.triangles, surfaces, particles);
    find_piercings(surfaces.cloth.edges, surfaces.colliders.triangles, surfaces, particles);
    find_piercings(surfaces.colliders.edges, surfaces.cloth.triangles, surfaces, particles);
    interior_.update(surfaces, particles);
    find_regions(surfaces, particles);
    find_sunk(surfaces, particles);
    let_loose(surfaces, particles, shapes);
}

void Untangler::push_apart(const Surfaces& surfaces, const Particles& particles, float duration,
                           std::vector<Contact>& contacts) const {
    const float distance = recovery_speed * duration;
    for (const SunkPoint& sunk : sunk_) {
        if (regions_[region_of_[sunk.point]].pinned) continue;
        Contact& contact = contacts.emplace_back(Contact{.normal = sunk.way, .offset = distance});
        contact.jacobian.add(sunk.point, 1);
        contact.jacobian.drive = to_float4(sunk.drive + sunk.way * (sunk.speed() * duration));
    }
    for (const Piercing& piercing : piercings_) {
        if (piercing.is_of_sunk) continue;
        const Primitive& edge = surfaces.edges[piercing.edge];
        const Primitive& triangle = surfaces.triangles[piercing.triangle];
        Vec3 direction;
        float along = piercing.along;
        if (const int end = piercing.wrong_end; end >= 0) {
            // Pins hold that region where it is; pushing would only stretch the cloth.
            if (regions_[region_of_[edge[end]]].pinned) continue;
            direction = normal_of(particles, triangle);
            if (dot(direction, particles.start(edge[end]) - particles.start(triangle[0])) > 0)
                direction = -direction;
            along = static_cast<float>(end);
        } else {
            // Along a straight line of intersection the terms cancel, and what is left is noise.
            direction = shortening(surfaces, particles, piercing);
            if (length(direction) < 0.2) continue;
        }
        // A Jacobian has four points, so the edge acts through its nearer end.
        Candidate candidate;
        add_point(candidate, particles, edge[along < 0.5F ? 0 : 1], 1);
        const std::array<float, 4> weights =
            pair_weights(PairKind::point_triangle, piercing.s, piercing.t);
        for (std::size_t k = 0; k < 3; ++k)
            add_point(candidate, particles, triangle[k], weights[k + 1]);
        Contact& contact = candidate.contact;
        if (!can_yield(contact.jacobian, particles)) continue;
        contact.normal = vector_cast<float>(normalized(direction));
        contact.offset = distance;
        contact.jacobian.drive = to_float4(contact.normal * distance);
        if (candidate.collider.count > 0)
            contact.jacobian.drive += candidate.collider.combine(particles.shift.data()) * -1;
        contacts.push_back(contact);
    }
}

}  // namespace rumple
