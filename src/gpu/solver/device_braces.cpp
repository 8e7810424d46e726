#include "gpu/solver/device_braces.h"

#include "deformable/responses.h"

namespace rumple::gpu {
namespace {

template <class Item, class Get>
auto each_of(const std::vector<Item>& items, const Get& get) {
    std::vector<decltype(get(Item()))> all(items.size());
    std::ranges::transform(items, all.begin(), get);
    return all;
}

std::array<std::uint32_t, 2> bounds_of(Range points) {
    return {static_cast<std::uint32_t>(points.begin), static_cast<std::uint32_t>(points.end)};
}

}  // namespace

DeviceBraces::DeviceBraces(const Points& points, const Braces& host)
    : points_(points),
      clusters_(points.gpu, each_of(host.clusters, bounds_of)),
      ends_(points.gpu, each_of(host.braces, [](const Brace& brace) { return brace.clusters; })),
      cluster_of_(points.gpu, host.cluster_of_points()),
      weights_(points.gpu, host.weights),
      mobilities_(points.gpu, host.mobilities),
      springs_(
          points.gpu,
          each_of(host.braces, [](const Brace& brace) { return Record{brace.reach, brace.gain}; })),
      ends_of_(points.gpu, host.ends()),
      centres_(points.gpu, clusters_.size() * (brace_sweeps + 1)),
      totals_(points.gpu, clusters_.size()) {}

void DeviceBraces::gather() const {
    points_.gpu.run("gather clusters", clusters_.size(), [&](Word cluster) {
        const Words<2> bounds = clusters_[cluster];
        Var<Real3> centre;
        repeat(bounds[0], bounds[1], [&](Word point) {
            centre.add((points_.between(point, bounds[0]) + points_.shift[point].xyz) *
                       weights_[point]);
        });
        centres_.set(cluster, {*centre});
        totals_.set(cluster, {});
    });
}

void DeviceBraces::sweep(std::uint32_t number) const {
    const auto count = static_cast<std::uint32_t>(clusters_.size());
    points_.gpu.run(
        "sweep braces", count,
        [&](Word cluster, Word from, Word to) {
            const Real3 centre = centres_[from + cluster].xyz;
            const Word first = clusters_[cluster][0];
            Var<Real3> pull;
            ends_of_.for_items(cluster, [&](Word end, Word /*place*/) {
                const Words<2> both = ends_[end >> 1U];
                const Word other = both[0] ^ both[1] ^ cluster;
                const Real3 spring = springs_[end >> 1U].xyz;
                const Real3 span = points_.between(clusters_[other][0], first) +
                                   (centres_[from + other].xyz - centre);
                pull.add(tether_excess(span, spring.x) * spring.y);
            });
            centres_.set(to + cluster, {centre + *pull * mobilities_[cluster]});
            totals_.set(cluster, {totals_[cluster].xyz + *pull});
        },
        number * count, (number + 1) * count);
}

void DeviceBraces::pull() const {
    gather();
    for (std::uint32_t number = 0; number < brace_sweeps; ++number) sweep(number);
    points_.gpu.run("apply braces", weights_.size(), [&](Word point) {
        points_.push(Words<1>{point}, {totals_[cluster_of_[point]].xyz * weights_[point]});
    });
}

}  // namespace rumple::gpu
