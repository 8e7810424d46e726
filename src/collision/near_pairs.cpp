#include "collision/near_pairs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/near_pairs.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

template <class T>
struct Measured {
    Vector3<T> normal;
    T distance, least_distance, s, t;
};

template <PairKind kind>
unsigned measure_pairs(const Forecast& forecast, const std::array<LaneIndices, 4>& points,
                       Block<Measured>& measured) {
    const Float4* anchors = forecast.particles.anchor.data();
    const Float4* motions = forecast.motion.data();
    unsigned near = 0;
    for (std::size_t lane = 0; lane < block_size; lane += width) {
        const PairPoints<Wide> start{
            gather(anchors, points[0], lane).xyz, gather(anchors, points[1], lane).xyz,
            gather(anchors, points[2], lane).xyz, gather(anchors, points[3], lane).xyz};
        const Proximity<Wide> closest = proximity(kind, start);
        const Wide3 normal = normalized(closest.apart);
        const Wide distance = separation(kind, start, normal);

        const std::array motion{gather(motions, points[0], lane), gather(motions, points[1], lane),
                                gather(motions, points[2], lane), gather(motions, points[3], lane)};
        const PairPoints<Wide> end{start[0] + motion[0].xyz, start[1] + motion[1].xyz,
                                   start[2] + motion[2].xyz, start[3] + motion[3].xyz};
        const Wide last = max(motion[2].w, motion[3].w);
        const Wide reach = kind == PairKind::point_triangle ? motion[0].w + max(motion[1].w, last)
                                                            : max(motion[0].w, motion[1].w) + last;
        const Wide least = min(distance, separation(kind, end, normal));
        store(Measured<Wide>{normal, distance, least, closest.s, closest.t}, measured, lane);
        near |= bits_of(least < reach) << lane;
    }
    return near;
}

template <PairKind kind>
void sift_kind(const Surfaces& surfaces, const Forecast& forecast, std::span<const IndexPair> pairs,
               std::vector<NearPair>& near) {
    std::array<LaneIndices, 4> points{};
    Block<Measured> measured;
    for (std::size_t first = 0; first < pairs.size(); first += block_size) {
        const std::size_t count = std::min(block_size, pairs.size() - first);
        for (std::size_t lane = 0; lane < count; ++lane) {
            const auto [a, b, c, d] = surfaces.pair_points(kind, pairs[first + lane]);
            points[0][lane] = a;
            points[1][lane] = b;
            points[2][lane] = c;
            points[3][lane] = d;
        }
        unsigned lanes = measure_pairs<kind>(forecast, points, measured) & ((1U << count) - 1);
        for (; lanes != 0; lanes &= lanes - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
            const Measured<float> pair = measured.get(lane);
            near.push_back({{points[0][lane], points[1][lane], points[2][lane], points[3][lane]},
                            pair.normal,
                            pair.distance,
                            pair.least_distance,
                            pairs[first + lane],
                            pair.s,
                            pair.t,
                            kind});
        }
    }
}

HWY_FLATTEN void sift(const Surfaces& surfaces, const Forecast& forecast, PairKind kind,
                      std::span<const IndexPair> pairs, std::vector<NearPair>& near) {
    if (kind == PairKind::point_triangle) {
        sift_kind<PairKind::point_triangle>(surfaces, forecast, pairs, near);
    } else {
        sift_kind<PairKind::edge_edge>(surfaces, forecast, pairs, near);
    }
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {

HWY_EXPORT(sift);

void find_near_pairs(const Surfaces& surfaces, const Forecast& forecast, PairKind kind,
                     std::span<const IndexPair> pairs, std::vector<NearPair>& near) {
    HWY_DYNAMIC_DISPATCH(sift)(surfaces, forecast, kind, pairs, near);
}

}  // namespace rumple
#endif
