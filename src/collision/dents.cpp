#include "collision/dents.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "collision/locality.h"
#include "collision/patches.h"
#include "geometry/static_bvh.h"

namespace rumple {
namespace {

/// Of the body's size.
constexpr double patch_radius = 0.015;
/// Patches that have come within this part of their first distance are of two limbs.
constexpr double approach = 0.6;
constexpr std::size_t most_in_patch = 32;
/// Cosine: triangles face the same way above this, and opposite ways below minus this.
constexpr double alike = 0.5;

/// A piece encloses something if its holes, seen from any side, are under this part of its area.
constexpr double most_open = 0.25;

/// Each point's thickness is averaged with its neighbours' so many times.
constexpr int smoothings = 12;
/// Two parts that are both under this many gaps thick, as fingers are, leave each other alone.
constexpr double least_thickness = 4;
/// A point with less than this share of a dent takes none.
constexpr double least_share = 0.05;

/// s: in this time, a dent fades by a factor of e, and spreads to its neighbours.
constexpr double fading_time = 0.015;
/// m/s: while another part is in it, it fades no faster than this. A deep one would lose sight of
/// that part, and snap shut on the cloth.
constexpr double fading_speed = 0.5;
/// Where the overlap is deep, nothing is seen, and folds bunch up. So the gap widens by this part
/// of the depth, and by at most this many times itself.
constexpr double widening = 0.6, most_widening = 4;
/// A part that is under this part as thick as the thickest is slender, as a hand is. Once it has
/// raked over the body it may be dragging a fold, so all of it stays slick for this long (s).
constexpr double slender_thickness = 0.17, slick_time = 0.5;
/// m/s: how fast a gap opens that was not there.
constexpr double opening_speed = 1;
/// Places that start close keep this part of their first distance, as in an armpit.
constexpr double kept_distance = 0.7;
/// Times the gap: a place with less room than this is cramped.
constexpr double cramped_room = 3;

/// Patches in a parallel task.
constexpr std::size_t task_size = 64;

/// Of a dent between parts of these thicknesses. Like beams, they resist by the fourth power.
double share_of(double own, double other) {
    return 1 / (1 + square(square(own / other)));
}

Vec3 twice_area(const Triangle& corners, std::span<const Vec3> points) {
    return cross(points[corners[1]] - points[corners[0]], points[corners[2]] - points[corners[0]]);
}

Vec3 place_at(const Barycentric& weights, const Triangle& corners, std::span<const Vec3> points) {
    return point_at(weights, points[corners[0]], points[corners[1]], points[corners[2]]);
}

std::vector<Triangle> enclosing_triangles(std::span<const Vec3> points,
                                          std::span<const Triangle> triangles) {
    struct Sums {
        Vec3 openness, center;
        double area = 1e-300, volume = 0;
    };
    const Pieces pieces = find_pieces(points.size(), triangles);
    std::vector<Sums> sums(pieces.count);
    for (const Triangle& triangle : triangles) {
        Sums& own = sums[pieces.of_point[triangle[0]]];
        const Vec3 area = twice_area(triangle, points);
        own = {own.openness + area, own.center + points[triangle[0]] * length(area),
               own.area + length(area)};
    }
    for (const Triangle& triangle : triangles) {
        Sums& own = sums[pieces.of_point[triangle[0]]];
        own.volume +=
            dot(twice_area(triangle, points), points[triangle[0]] - own.center / own.area);
    }
    std::vector<Triangle> outward;
    for (const auto& [a, b, c] : triangles) {
        const Sums& own = sums[pieces.of_point[a]];
        if (length(own.openness) < most_open * own.area)
            outward.push_back(own.volume > 0 ? Triangle{a, b, c} : Triangle{a, c, b});
    }
    return outward;
}

}  // namespace

Dents::Dents(std::span<const Vec3> points, std::span<const Triangle> triangles)
    : first_(points.begin(), points.end()),
      triangles_(enclosing_triangles(points, triangles)),
      triangles_at_(points.size(),
                    [&](const auto& add) {
                        for (std::uint32_t t = 0; t < triangles_.size(); ++t) {
                            for (const std::uint32_t point : triangles_[t]) add(point, t);
                        }
                    }),
      thicknesses_(points.size()),
      start_(first_),
      end_(first_),
      follower_start_(first_),
      follower_(first_),
      spread_(points.size()),
      cramping_(points.size()) {
    if (triangles_.empty()) return;
    Bounds bounds;
    for (const Triangle& triangle : triangles_) bounds.grow(points[triangle[0]]);
    find_patches(patch_radius * length(bounds.size()));
    std::vector<Vec3> centers;
    std::vector<Primitive> boxes;
    for (std::uint32_t k = 0; k < patches_.size(); ++k) {
        centers.push_back(patches_[k].first.center);
        boxes.push_back({2 * k, 2 * k + 1, 2 * k + 1});
    }
    std::vector<std::uint32_t> order(boxes.size());
    std::iota(order.begin(), order.end(), 0);
    LocalitySorter(centers).sort(order);
    tree_ = Bvh(2, boxes, order);
    box_corners_.anchor.resize(2 * boxes.size());
    box_motions_.resize(2 * boxes.size());
    near_cloth_.resize(2 * boxes.size());
    find_thicknesses();
    find_slender_parts();
}

void Dents::find_patches(double radius) {
    const Pieces pieces = find_pieces(first_.size(), triangles_);
    std::vector<bool> is_taken(triangles_.size()), is_owned(first_.size());
    for (std::uint32_t seed = 0; seed < triangles_.size(); ++seed) {
        if (is_taken[seed]) continue;
        is_taken[seed] = true;
        Patch& patch =
            patches_.emplace_back(Patch{pieces.of_point[triangles_[seed][0]], {triangles_[seed]}});
        const Vec3 normal = normalized(twice_area(triangles_[seed], first_));
        for (std::size_t k = 0; k < 3 * patch.triangles.size(); ++k) {
            const std::uint32_t point = patch.triangles[k / 3][k % 3];
            if (std::ranges::count(patch.corners, point) > 0) continue;
            patch.corners.push_back(point);
            if (length(first_[point] - first_[triangles_[seed][0]]) > radius) continue;
            for (const std::uint32_t next : triangles_at_[point]) {
                if (is_taken[next] || patch.triangles.size() == most_in_patch ||
                    dot(normal, normalized(twice_area(triangles_[next], first_))) < alike)
                    continue;
                is_taken[next] = true;
                patch.triangles.push_back(triangles_[next]);
            }
        }
        patch.owned = std::ranges::stable_partition(
                          patch.corners, [&](std::uint32_t point) { return !is_owned[point]; })
                          .begin() -
                      patch.corners.begin();
        for (const std::uint32_t point : patch.corners) is_owned[point] = true;
        patch.first = facet_of(patch, first_);
    }
}

/// A part is as thick as the distance to the nearest patch that has its back to this one's.
void Dents::find_thicknesses() {
    std::vector<Vec3> centers;
    std::vector<Triangle> items;
    for (std::uint32_t k = 0; k < patches_.size(); ++k) {
        centers.push_back(patches_[k].first.center);
        items.push_back({k, k, k});
    }
    const StaticBvh tree(centers, items);
    Bounds bounds;
    for (const Triangle& triangle : triangles_) {
        for (const std::uint32_t point : triangle) bounds.grow(first_[point]);
    }
    for (const Patch& patch : patches_) {
        const Facet& own = patch.first;
        double least = length_squared(bounds.size());
        tree.search_nearest(own.center, [&](std::uint32_t item) {
            const Facet& other = patches_[item].first;
            const double distance = length(other.center - own.center);
            if (patches_[item].piece == patch.piece &&
                max(own.height_of(other), other.height_of(own)) < -alike * distance)
                least = min(least, square(distance));
            return least;
        });
        for (const std::uint32_t point : std::span(patch.corners).first(patch.owned))
            thicknesses_[point] = sqrt(least);
    }
    for (int round = 0; round < smoothings; ++round) {
        const std::vector<double> last = thicknesses_;
        for (std::size_t point = 0; point < last.size(); ++point) {
            double sum = 0;
            for (const std::uint32_t t : triangles_at_[point]) {
                for (const std::uint32_t corner : triangles_[t]) sum += 1 / last[corner];
            }
            if (sum > 0)
                thicknesses_[point] = 3 * static_cast<double>(triangles_at_[point].size()) / sum;
        }
    }
    for (Patch& patch : patches_) {
        for (const std::uint32_t point : patch.corners) {
            patch.thinnest = min(patch.thinnest, thicknesses_[point]);
            patch.thickest = max(patch.thickest, thicknesses_[point]);
        }
    }
}

void Dents::find_slender_parts() {
    double thickest = 0;
    for (const Patch& patch : patches_) thickest = max(thickest, patch.thinnest);
    const auto is_slender = [&](std::uint32_t point) {
        return thicknesses_[point] < slender_thickness * thickest;
    };
    std::vector<Triangle> slender;
    std::ranges::copy_if(triangles_, std::back_inserter(slender), [&](const Triangle& corners) {
        return std::ranges::all_of(corners, is_slender);
    });
    slender_parts_ = find_pieces(first_.size(), slender);
}

Dents::Facet Dents::facet_of(const Patch& patch, std::span<const Vec3> points) {
    Facet sum;
    for (const std::uint32_t point : patch.corners) sum.center += points[point];
    for (const Triangle& triangle : patch.triangles) sum.normal += twice_area(triangle, points);
    return {sum.center / static_cast<double>(patch.corners.size()), normalized(sum.normal)};
}

void Dents::begin(const Motion& motion, std::span<Dent> dents, const Workers& workers) {
    const double kept = std::exp(-motion.duration / fading_time);
    for (std::size_t point = 0; point < dents.size(); ++point) {
        if (dents[point].offset == Vec3{}) continue;
        for (const std::uint32_t t : triangles_at_[point]) {
            for (const std::uint32_t corner : triangles_[t]) spread_[corner] += dents[point].offset;
        }
    }
    workers.for_ranges(dents.size(), patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            auto& [offset, share, slick, is_held] = dents[point];
            follower_start_[point] = start_[point] =
                lerp(motion.first[point], motion.last[point], motion.from);
            follower_[point] = end_[point] =
                lerp(motion.first[point], motion.last[point], motion.to);
            if (offset == Vec3{} && spread_[point] == Vec3{}) continue;
            const Vec3 mean = std::exchange(spread_[point], {}) /
                              (3 * static_cast<double>(triangles_at_[point].size()));
            follower_start_[point] += offset / share;
            const Vec3 fade = lerp(mean, offset, kept) * kept - offset;
            const double most =
                std::exchange(is_held, false) ? fading_speed * motion.duration : HUGE_VAL;
            const double part = min(most / (length(fade) + 1e-30), 1.0);
            follower_[point] += (offset + fade * part) / share;
        }
    });
}

/// Two boxes meet if their patches end near each other, or may have passed on their way there.
void Dents::fit_boxes(const Motion& motion, const Workers& workers) {
    Vec3 shared;
    for (const Patch& patch : patches_) shared += end_[patch.corners[0]] - start_[patch.corners[0]];
    shared = shared / static_cast<double>(patches_.size());
    const Vec3 pad = Vec3{1, 1, 1} * (cramped_room * motion.gap / 2),
               origin = motion.cloth.center();
    workers.for_ranges(patches_.size(), task_size, [&](Range patches) {
        for (std::size_t k = patches.begin; k < patches.end; ++k) {
            Patch& patch = patches_[k];
            patch.now = facet_of(patch, end_);
            patch.met.clear();
            patch.is_met = false;
            Bounds box;
            for (const std::uint32_t point : patch.corners) {
                box.grow(end_[point]);
                box.grow(follower_[point]);
                box.grow(follower_start_[point] + shared);
            }
            box = {box.low - pad, box.high + pad};
            box_corners_.anchor[2 * k].set(vector_cast<float>(box.low - origin));
            box_corners_.anchor[2 * k + 1].set(vector_cast<float>(box.high - origin));
            near_cloth_[2 * k] = overlap(box, motion.cloth) ? 1 : 0;
        }
    });
    refit(tree_, {box_corners_, box_motions_, {}}, workers);
    // This only marks those that are to be searched.
    refit(tree_, {box_corners_, box_motions_, near_cloth_}, workers);
}

/// Two patches of one limb keep their distance and their angle, however it is dented.
bool Dents::may_meet(const Patch& a, const Patch& b, double gap) {
    if (b.thickest < least_thickness * gap || share_of(a.thinnest, b.thickest) < least_share)
        return false;
    const double first = length_squared(a.first.center - b.first.center),
                 now = length_squared(a.now.center - b.now.center);
    if (now < square(approach) * first) return true;
    if (now < first &&
        dot(a.now.normal, b.now.normal) < dot(a.first.normal, b.first.normal) - 2 * alike)
        return true;
    // Others may have started close: of two pieces, or face to face.
    const double height = b.first.height_of(a.first);
    const bool are_apart = a.piece != b.piece || (min(height, a.first.height_of(b.first)) > 0 &&
                                                  dot(a.first.normal, b.first.normal) < 0);
    return are_apart && b.now.height_of(a.now) < height - 0.1 * gap;
}

void Dents::find_meetings(const Motion& motion, const Workers& workers) {
    std::vector<IndexPair> chunks;
    find_chunk_pairs(tree_, tree_, chunks);
    std::vector<std::vector<IndexPair>> meetings(blocks_for(chunks.size()));
    workers.for_ranges(chunks.size(), block_size, [&](Range range) {
        std::vector<IndexPair> pairs;
        for (std::size_t k = range.begin; k < range.end; ++k)
            find_primitive_pairs(tree_, tree_, chunks[k], pairs);
        for (const auto [a, b] : pairs) {
            for (const auto [own, other] : {IndexPair{a, b}, IndexPair{b, a}}) {
                if (near_cloth_[2 * std::size_t{own}] != 0 &&
                    may_meet(patches_[own], patches_[other], motion.gap))
                    meetings[range.begin / block_size].push_back({own, other});
            }
        }
    });
    for (const auto [own, other] : meetings | std::views::join) {
        patches_[own].met.push_back(other);
        patches_[other].is_met = true;
    }
}

void Dents::take_triangles(Patch& patch) const {
    patch.box = {};
    for (const std::uint32_t corner : patch.corners) patch.box.grow(end_[corner]);
    patch.blocks.resize(blocks_for(patch.triangles.size()));
    const auto near = [&](const Vec3& place) { return vector_cast<float>(place - patch.box.low); };
    for (std::size_t k = 0; k < patch.blocks.size() * block_size; ++k) {
        const auto [a, b, c] = patch.triangles[std::min(k, patch.triangles.size() - 1)];
        patch.blocks[k / block_size].set(
            k % block_size,
            MovingTriangle<float>{near(end_[a]), near(end_[b]), near(end_[c]), near(start_[a]),
                                  near(start_[b]), near(start_[c])});
    }
}

void Dents::find_witness(std::uint32_t point, const Patch& other, Witness& witness,
                         double gap) const {
    const Vec3 &place = follower_[point], &start = follower_start_[point];
    const double outside = length_squared(place - min(max(place, other.box.low), other.box.high));
    if (outside >= square(witness.distance)) return;
    const Vec3 other_move = end_[other.corners[0]] - start_[other.corners[0]];
    const double reach = max(cramped_room * gap, gap + length(place - start - other_move));
    if (outside >= square(reach)) return;

    Block<NearestPlace> nearest;
    for (std::size_t block = 0; block < other.blocks.size(); ++block) {
        unsigned lanes = find_facing(other.blocks[block], vector_cast<float>(start - other.box.low),
                                     vector_cast<float>(place - other.box.low),
                                     static_cast<float>(min(reach, witness.distance)),
                                     static_cast<float>(gap), nearest);
        for (; lanes != 0; lanes &= lanes - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
            const auto [distance, s, t] = nearest.get<double>(lane);
            const Triangle& corners =
                other.triangles[std::min(block * block_size + lane, other.triangles.size() - 1)];
            if (distance >= witness.distance || std::ranges::count(corners, point) > 0) continue;
            const Barycentric weights{1 - s - t, s, t};
            double own_gap = gap;
            if (length(first_[point] - place_at(weights, corners, first_)) < 2 * gap) {
                const double height = dot(normalized(twice_area(corners, first_)),
                                          first_[point] - first_[corners[0]]);
                own_gap = min(gap, kept_distance * height);
            }
            if (own_gap > 0) witness = {distance, own_gap, corners, weights};
        }
    }
}

Vec3 Dents::normal_at(std::uint32_t point) const {
    Vec3 sum;
    for (const std::uint32_t t : triangles_at_[point]) sum += twice_area(triangles_[t], end_);
    return normalized(sum);
}

/// Returns whether the follower had to move.
bool Dents::project(std::uint32_t point, const Witness& witness, double duration, Dent& dent) {
    const auto& [distance, gap, corners, weights] = witness;
    const Vec3 apart = follower_[point] - place_at(weights, corners, end_);

    // The normal is smooth from triangle to triangle, so a point that slides is not shaken.
    Vec3 normal;
    double thickness = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        normal += normal_at(corners[k]) * weights[k];
        thickness += thicknesses_[corners[k]] * weights[k];
    }
    normal = normalized(normal);
    const double depth = gap - dot(normal, end_[point] - follower_[point] + apart);
    const double wanted = gap + std::clamp(widening * depth, 0.0, most_widening * gap);
    const double had = dot(normal, follower_start_[point] - place_at(weights, corners, start_));
    const double missing =
        min(wanted, max(had, 0.0) + opening_speed * duration) - dot(normal, apart);
    if (missing <= 0) return false;
    dent.is_held = true;
    // Both sides give along one line, so that their shares add up to the whole.
    dent.share = max(share_of(thicknesses_[point], thickness), least_share);
    const Vec3 own = normal_at(point);
    follower_[point] += (normal + (normal * dot(own, normal) - own) * (1 - dent.share)) * missing;
    return true;
}

void Dents::lead_followers(const Patch& patch, const Motion& motion, std::span<Dent> dents) {
    for (const std::uint32_t point : std::span(patch.corners).first(patch.owned)) {
        for (Triangle& cramping : cramping_[point]) {
            Witness witness;
            for (const std::uint32_t other : patch.met)
                find_witness(point, patches_[other], witness, motion.gap);
            cramping = witness.corners;
            if (witness.distance == HUGE_VAL ||
                !project(point, witness, motion.duration, dents[point]))
                break;
        }
    }
}

bool Dents::advance(const Motion& motion, std::span<Dent> dents, const Workers& workers) {
    if (patches_.empty()) return false;
    begin(motion, dents, workers);
    fit_boxes(motion, workers);
    find_meetings(motion, workers);
    workers.for_each(patches_.size(), [&](std::size_t k) {
        if (patches_[k].is_met) take_triangles(patches_[k]);
    });
    workers.for_each(patches_.size(), [&](std::size_t k) {
        if (!patches_[k].met.empty()) lead_followers(patches_[k], motion, dents);
    });
    return finish(motion, dents, workers);
}

bool Dents::finish(const Motion& motion, std::span<Dent> dents, const Workers& workers) {
    std::vector<std::uint8_t> cramped(dents.size());
    for (const Patch& patch : patches_) {
        if (patch.met.empty()) continue;
        for (const std::uint32_t point : std::span(patch.corners).first(patch.owned)) {
            for (const auto [a, b, c] : std::exchange(cramping_[point], {})) {
                if (a != b) cramped[point] = cramped[a] = cramped[b] = cramped[c] = 1;
            }
        }
    }
    const std::vector<std::uint32_t>& part_of = slender_parts_.of_point;
    std::vector<bool> rakes(slender_parts_.count);
    for (std::size_t point = 0; point < dents.size(); ++point) {
        if (cramped[point] != 0 && part_of[point] != no_index) rakes[part_of[point]] = true;
    }
    return any_point(workers, dents.size(), [&](std::size_t point) {
        Dent& dent = dents[point];
        dent.offset = (follower_[point] - end_[point]) * dent.share;
        if (length_squared(dent.offset) < square(1e-3 * motion.gap)) dent = {.slick = dent.slick};
        dent.slick = max(dent.slick - motion.duration, cramped[point] != 0 ? motion.duration : 0);
        if (part_of[point] != no_index && rakes[part_of[point]]) dent.slick = slick_time;
        return dent.offset != Vec3{} || dent.slick > 0;
    });
}

}  // namespace rumple
