#include "collision/roots.h"

#include "collision/interior.h"
#include "core/error.h"
#include "geometry/binding.h"

namespace rumple {
namespace {

/// Roots hold their rods together for an edge and about so many radii.
constexpr float crowded_radii = 20;
/// Of the radius. Contact needs some to work with.
constexpr float most_crowding = 0.9F;

struct Root {
    std::uint32_t point = 0;
    std::uint32_t body = no_index;
    double shortfall = 0;  ///< m: how far it would have to go to be clear of that.

    void consider(std::uint32_t other, double by) {
        if (by > shortfall) *this = {point, other, by};
    }
};

float distance_at_start(const MovingShape& shape, const Vec3f& place) {
    const Float4 plane = shape.plane_facing(place).start;
    return dot(plane.xyz(), place) - plane.w;
}

/// A root is under a face if it is inside a closed collider, or if the rod leaves through the face.
void consider_meshes(std::span<Root> roots, const Surfaces& surfaces, const Particles& particles) {
    std::vector<Vec3> all(particles.size()), places;
    for (std::size_t point = 0; point < all.size(); ++point) all[point] = particles.start(point);
    for (const Root& root : roots) places.push_back(all[root.point]);
    const auto bindings = attempt([&] { return bind_to_surface(places, all, surfaces.triangles); });
    if (!bindings) return;  // No triangle has an area.
    Interior interior;
    interior.update(surfaces, particles);
    for (std::size_t k = 0; k < roots.size(); ++k) {
        const SurfaceBinding& nearest = bindings.value()[k];
        const auto [a, b, c] = surfaces.triangles[nearest.triangle];
        const Skin &own = surfaces.skins[roots[k].point], &other = surfaces.skins[a];
        const double distance = length(nearest.offset), room = own.radius + other.room;
        const auto is_across = [&](std::uint32_t next) {
            const Vec3 offset = bind_to_triangle(all[next], 0, all[a], all[b], all[c]).offset;
            return offset.z * nearest.offset.z < 0 && distance < own.spacing;
        };
        const bool is_under = std::ranges::any_of(surfaces.neighbours[roots[k].point], is_across);
        roots[k].consider(other.body, room + (is_under ? distance : -distance));
        if (!interior.holds(places[k])) continue;
        const auto [way, body] = interior.way_out(roots[k].point, surfaces, particles);
        roots[k].consider(body, room + way.depth);
    }
}

/// Calls visit(skin) for a root, and for each point within a distance (m) of it along its rod.
template <class Visit>
void for_points_near(std::uint32_t root, double distance, Surfaces& surfaces,
                     const Particles& particles, const Visit& visit) {
    visit(surfaces.skins[root]);
    for (std::uint32_t point : surfaces.neighbours[root]) {
        double left = distance;
        for (std::uint32_t last = root; point != root;) {
            left -= length(particles.between(point, last).xyz());
            if (left <= 0) break;
            visit(surfaces.skins[point]);
            const auto next = surfaces.neighbours[point];
            if (next.size() < 2) break;
            last = std::exchange(point, next[0] ^ next[1] ^ last);
        }
    }
}

}  // namespace

void find_roots(Surfaces& surfaces, const Particles& particles,
                std::span<const MovingShape> shapes) {
    std::vector<Root> roots;
    for (std::uint32_t point = 0; point < particles.cloth_count; ++point) {
        Skin& skin = surfaces.skins[point];
        skin.rooted_in = no_index;
        if (!skin.is_root) continue;
        Root& root = roots.emplace_back(Root{point});
        for (const MovingShape& shape : shapes)
            root.consider(shape.body(),
                          skin.radius - distance_at_start(shape, particles.anchor[point].xyz()));
    }
    if (roots.empty()) return;
    consider_meshes(roots, surfaces, particles);
    for (const Root& root : roots) {
        if (root.body == no_index) continue;
        for_points_near(root.point, root.shortfall, surfaces, particles,
                        [&](Skin& skin) { skin.rooted_in = root.body; });
    }
}

void keep_roots_thin(Surfaces& surfaces, const Particles& particles) {
    for (std::uint32_t point = 0; point < particles.cloth_count; ++point) {
        const Skin& root = surfaces.skins[point];
        if (!root.is_root) continue;
        for_points_near(point, root.spacing + crowded_radii * root.radius, surfaces, particles,
                        [](Skin& skin) {
                            skin.least_thinning = min(skin.thinning, most_crowding * skin.radius);
                        });
    }
}

bool is_rooted_in(const MovingShape& shape, std::uint32_t point, const Surfaces& surfaces,
                  const Particles& particles) {
    const Skin& skin = surfaces.skins[point];
    return skin.rooted_in == shape.body() ||
           (skin.rooted_in != no_index &&
            distance_at_start(shape, particles.anchor[point].xyz()) < skin.radius);
}

}  // namespace rumple
