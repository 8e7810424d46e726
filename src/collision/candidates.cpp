#include <algorithm>

#include "collision/candidates.h"

namespace rumple {
namespace {

/// In a groom, most of the pairs within reach never touch. So two rods have a contact only if they
/// are expected within this part of the margin beyond their offset.
constexpr float rod_interest = 0.3F;
/// This part of an edge counts as its end.
constexpr float edge_end = 1e-4F;

/// Two places on one piece are kept at most this part of their first distance apart, so that a
/// mesh finer than the cloth is thick does not push against itself.
constexpr float near_offset = 0.7F;

/// Sines: how steeply a surface may rise toward the other from a point that still counts as
/// nearest.
constexpr float cloth_slope = 0.25F;
constexpr float collider_slope = 0.1F;

/// Sine: a collider's point or edge must stand out by this much to touch cloth by itself.
constexpr float least_ridge = 2e-3F;

/// Of a pair's weights, the part that must be free of pins for it to be pushed: as a rule, and
/// where it is known to be needed. A push acts on those points through a lever of 1 over this.
constexpr float least_free_weight = 0.2F, least_needed_weight = 0.01F;

/// Whether a place so far along an edge is at one of its ends.
bool is_at_end(float along) {
    return along <= edge_end || along >= 1 - edge_end;
}

/// How the surface around a point or an edge slopes toward the other side of a pair.
class Slopes {
public:
    Slopes(const Surfaces& surfaces, const Particles& particles, const Vec3f& toward)
        : surfaces_(surfaces), particles_(particles), toward_(toward) {}

    /// Whether the surface falls away all round. If not, a neighbour is nearer and makes the true
    /// contact, and this pair's slanted plane would only trip cloth that slides over a mesh.
    /// With `ridge`, a place inside a flat region does not count either.
    bool fall_from_point(std::uint32_t point, bool ridge) {
        for (const std::uint32_t other : surfaces_.neighbours[point]) {
            if (rises(point, (particles_.anchor[other] - particles_.anchor[point]).xyz()))
                return false;
        }
        return !ridge || surfaces_.skins[point].on_border || stands_out();
    }

    bool fall_from_edge(std::uint32_t edge, bool ridge) {
        const Primitive& ends = surfaces_.edges[edge];
        const Float4 start = particles_.anchor[ends[0]];
        const Vec3f along = (particles_.anchor[ends[1]] - start).xyz();
        for (const std::uint32_t triangle : surfaces_.edge_triangles[edge]) {
            if (triangle == no_index) return true;
            const Vec3f wing = (particles_.anchor[surfaces_.wing(triangle, edge)] - start).xyz();
            if (rises(ends[0], wing * dot(along, along) - along * dot(wing, along))) return false;
        }
        return !ridge || stands_out();
    }

    /// A rod has no face for another's points to meet, so there the ends of edges count too. Where
    /// an end is the nearest place of two edges, it counts for only one.
    bool fall_from_edge_or_end(std::uint32_t edge, float along, bool ridge) {
        if (!is_at_end(along)) return fall_from_edge(edge, ridge);
        const std::uint32_t point = surfaces_.edges[edge][along < 0.5F ? 0 : 1];
        const std::uint32_t owner = surfaces_.skins[point].edge;
        const std::uint32_t far = surfaces_.edges[owner][0] ^ surfaces_.edges[owner][1] ^ point;
        return (owner == edge || dot(toward_, particles_.between(far, point).xyz()) > 0) &&
               fall_from_point(point, ridge);
    }

    /// A place on a corner or a side counts for only one of the triangles that share it.
    bool fall_from_triangle(std::uint32_t triangle, std::span<const float, 3> weights) {
        const auto absent = [&](std::size_t k) { return abs(weights[k % 3]) < 1e-6F; };
        for (std::size_t k = 0; k < 3; ++k) {
            if (absent(k + 1) && absent(k + 2)) {
                const std::uint32_t point = surfaces_.triangles[triangle][k];
                return surfaces_.skins[point].triangle == triangle && fall_from_point(point, false);
            }
        }
        for (std::size_t k = 0; k < 3; ++k) {
            if (absent(k)) {
                const std::uint32_t edge = surfaces_.triangle_edges[triangle][k];
                return surfaces_.edge_triangles[edge][0] == triangle && fall_from_edge(edge, false);
            }
        }
        return true;
    }

private:
    bool rises(std::uint32_t from, const Vec3f& step) {
        const float height = dot(toward_, step);
        const float signed_square = height * abs(height) / (length_squared(step) + 1e-36F);
        lowest_ = min(lowest_, signed_square);
        highest_ = max(highest_, signed_square);
        return signed_square > square(from < particles_.cloth_count ? cloth_slope : collider_slope);
    }

    [[nodiscard]] bool stands_out() const {
        const auto sine = [](float signed_square) {
            return std::copysign(sqrt(abs(signed_square)), signed_square);
        };
        return sine(lowest_) + sine(highest_) < -least_ridge;
    }

    const Surfaces& surfaces_;
    const Particles& particles_;
    Vec3f toward_;
    float lowest_ = 1, highest_ = -1;  ///< Of sine * |sine|.
};

bool is_nearest(const Surfaces& surfaces, const Particles& particles, const NearPair& pair,
                const std::array<float, 4>& weights) {
    Slopes first(surfaces, particles, -pair.normal);
    Slopes second(surfaces, particles, pair.normal);
    const bool collider_first = pair.points[0] >= particles.cloth_count;
    const bool collider_second = pair.points[3] >= particles.cloth_count;
    if (pair.kind == PairKind::edge_edge) {
        return second.fall_from_edge_or_end(pair.primitives[1], pair.t, collider_second) &&
               first.fall_from_edge_or_end(pair.primitives[0], pair.s, false);
    }
    // A collider's face trips nothing, so it stops every point of cloth that is on its way.
    return second.fall_from_triangle(pair.primitives[1], std::span(weights).last<3>()) &&
           (collider_second || first.fall_from_point(pair.points[0], collider_first));
}

/// Just beyond a collider's triangle, the way to the nearest place is slanted, though the surface
/// may go on flat. So that this trips nothing, the triangle's own plane stands for it.
Vec3f contact_normal(const Particles& particles, const NearPair& pair) {
    const auto [point, a, b, c] = pair.points;
    if (pair.kind == PairKind::edge_edge || a < particles.cloth_count) return pair.normal;
    const Vec3f face =
        normalized(cross(particles.between(b, a).xyz(), particles.between(c, a).xyz()));
    const float cosine = dot(face, pair.normal);
    return 1 - square(cosine) < square(collider_slope) ? face * std::copysign(1.0F, cosine)
                                                       : pair.normal;
}

/// The side that a point should take of a triangle that it lies in: the front of a collider, and
/// for a later piece of cloth, the top of an earlier one. Zero if the other order of the two
/// decides.
Vec3f chosen_side(const Surfaces& surfaces, const Particles& particles, const NearPair& pair) {
    const auto [point, a, b, c] = pair.points;
    if (pair.kind == PairKind::edge_edge || point >= particles.cloth_count) return {};
    const Vec3f front =
        normalized(cross(particles.between(b, a).xyz(), particles.between(c, a).xyz()));
    if (a >= particles.cloth_count) return front;
    const auto rank = [&](std::uint32_t of) { return std::pair(surfaces.skins[of].body, of); };
    const bool up = dot(front, Vec3f{0.01F, 1, 0.1F}) > 0;
    return up == (rank(point) > rank(a)) ? front : -front;
}

}  // namespace

float pair_offset(const Surfaces& surfaces, const std::array<std::uint32_t, 4>& points,
                  const std::array<float, 4>& weights) {
    float offset = 0;
    Vec3f first_apart;
    for (std::size_t k = 0; k < 4; ++k) {
        const Skin& skin = surfaces.skins[points[k]];
        offset += abs(weights[k]) * (skin.radius - skin.thinning);
        first_apart += skin.first_place * weights[k];
    }
    const Skin& first = surfaces.skins[points[0]];
    if (first.piece != surfaces.skins[points[3]].piece) return offset;
    return min(offset,
               max(near_offset * length(first_apart), first.is_rod ? 0 : 0.1F * first.shortest));
}

bool is_exempt(const Surfaces& surfaces, const Particles& particles, const NearPair& pair) {
    const auto skin = [&](std::size_t k) -> const Skin& { return surfaces.skins[pair.points[k]]; };
    if (!skin(0).self_collides && skin(0).body == skin(3).body) return true;
    const std::size_t split = first_side_size(pair.kind);
    for (std::size_t a = 0; a < split; ++a) {
        for (std::size_t b = split; skin(a).stitch != no_index && b < 4; ++b) {
            if (skin(a).stitch == skin(b).stitch) return true;
        }
    }
    for (std::size_t k = 0; k < 4; ++k) {
        const std::uint32_t other = skin(k < split ? 3 : 0).body;
        if (skin(k).sunk_in == other || skin(k).rooted_in == other) return true;
    }
    const unsigned first = skin(0).loose | skin(split - 1).loose;
    const unsigned second = skin(split).loose | skin(2).loose | skin(3).loose;
    const bool cloth = std::max(pair.points[0], pair.points[3]) < particles.cloth_count;
    return (first & second & (cloth ? loose_from_cloth : loose_from_colliders)) != 0;
}

void add_point(Candidate& candidate, const Particles& particles, std::uint32_t point,
               float weight) {
    if (weight == 0) return;
    (point < particles.cloth_count ? candidate.contact.jacobian : candidate.collider)
        .add(point, weight);
}

bool can_yield(const Jacobian& jacobian, const Particles& particles, bool needed) {
    float free = 0;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        if (particles.inverse_mass(jacobian.points[k]) > 0) free += abs(jacobian.weights[k]);
    }
    return free > (needed ? least_needed_weight : least_free_weight);
}

std::optional<Candidate> pair_candidate(const Surfaces& surfaces, const Forecast& forecast,
                                        const NearPair& pair, float touching, bool pushing) {
    const bool edges = pair.kind == PairKind::edge_edge;
    const std::array rods{surfaces.skins[pair.points[0]].is_rod,
                          surfaces.skins[pair.points[3]].is_rod};
    // Where an edge's end is nearest, that point's own pairs with triangles make the contact.
    if (edges && !pushing && ((is_at_end(pair.s) && !rods[1]) || (is_at_end(pair.t) && !rods[0])))
        return std::nullopt;

    const Particles& particles = forecast.particles;
    const std::array<float, 4> weights = pair_weights(pair.kind, pair.s, pair.t);
    Float4 apart;
    Float4 motion;
    float reach = 0;
    for (std::size_t k = 0; k < 4; ++k) {
        apart += particles.between(pair.points[k], pair.points[0]) * weights[k];
        motion += forecast.motion[pair.points[k]] * weights[k];
        reach += forecast.motion[pair.points[k]].w * abs(weights[k]);
    }
    const bool sideless = length_squared(apart.xyz()) < square(touching);
    const Vec3f normal =
        sideless ? chosen_side(surfaces, particles, pair) : contact_normal(particles, pair);
    const float distance = dot(normal, apart.xyz());
    const float least = distance + min(dot(normal, motion.xyz()), 0.0F);
    if (least > reach || normal == Vec3f{}) return std::nullopt;

    const bool with_cloth = std::max(pair.points[0], pair.points[3]) < particles.cloth_count;
    const float offset = pair_offset(surfaces, pair.points, weights);
    const bool is_backstop = edges && with_cloth && !rods[0] && !rods[1];
    const bool between_rods =
        rods[0] && rods[1] &&
        surfaces.skins[pair.points[0]].piece != surfaces.skins[pair.points[3]].piece;
    if (between_rods && !pushing && least > std::lerp(offset, reach, rod_interest))
        return std::nullopt;
    if (is_backstop && least > edge_interest * offset) return std::nullopt;
    if (!sideless && !pushing && !is_nearest(surfaces, particles, pair, weights))
        return std::nullopt;

    Candidate candidate;
    std::array<float, 2> frictions{};
    for (std::size_t k = 0; k < 4; ++k) {
        add_point(candidate, particles, pair.points[k], weights[k]);
        frictions[k < first_side_size(pair.kind) ? 0 : 1] +=
            abs(weights[k]) * surfaces.skins[pair.points[k]].friction;
        candidate.room += abs(weights[k]) * surfaces.skins[pair.points[k]].room;
    }
    candidate.other_body =
        surfaces.skins[pair.points[pair.points[0] >= particles.cloth_count ? 0 : 3]].body;
    if (!can_yield(candidate.contact.jacobian, particles, pushing) &&
        !surfaces.is_rigid(candidate.other_body))
        return std::nullopt;
    candidate.contact.normal = normal;
    candidate.contact.friction = pair_friction(frictions[0], frictions[1]);
    candidate.contact.offset = is_backstop ? edge_offset * offset : offset;
    candidate.contact.key = pair_key(pair);
    candidate.contact.between_rods = between_rods;
    candidate.distance = distance - candidate.room;
    candidate.with_cloth = with_cloth;
    return candidate;
}

}  // namespace rumple
