#include "collision/search.h"
#include "collision/patches.h"
#include "collision/roots.h"
#include "core/archive.h"

#include <algorithm>
#include <atomic>

namespace rumple {

namespace {

/// Beyond its radius, a point reaches at most this part of an edge. More finds more pairs that
/// never touch; less lets more points stray, and leaves more to the repair.
constexpr float margin_in_edges = 0.1F;
/// It may reach as far as gravity can take it in a pass, but at most this part. On a mesh that is
/// finer than that fall, each point would pair with hundreds, and a second search costs less.
constexpr float most_margin = 0.5F;
/// Within that, its margin is this many times its recent surprise, which fades by this each pass.
constexpr float margin_gain = 2.0F;
constexpr float margin_decay = 0.7F;

/// Buckets cost unequal times, so a large search has several for each thread of a large machine.
constexpr std::size_t least_buckets = 16, points_in_bucket = 1024;

}  // namespace

bool ContactSearch::plan(const Surfaces& surfaces) {
    const std::uint32_t first_body = surfaces.skins.empty() ? 0 : surfaces.skins.front().body;
    among_cloth_ = std::ranges::any_of(surfaces.skins, [&](const Skin& skin) {
        return skin.radius > 0 && (skin.self_collides || skin.body != first_body);
    });
    with_meshes_ = !surfaces.colliders.triangles.empty();
    colliders_fitted_ = false;  // Their room may have changed.
    const std::ptrdiff_t before =
        std::exchange(self_colliding_, std::ranges::count_if(surfaces.skins, &Skin::self_collides));
    return self_colliding_ > before;
}

void ContactSearch::refit_cloth(const Scene& scene, const Forecast& forecast) const {
    SurfaceBvhs& cloth = scene.surfaces.cloth;
    refit(cloth.points, forecast, scene.workers);
    if (has_pairs() || !std::ranges::all_of(scene.shapes, &MovingShape::is_ground)) {
        refit(cloth.edges, forecast, scene.workers);
        refit(cloth.triangles, forecast, scene.workers);
    }
}

void ContactSearch::renew_shapes(const Scene& scene) {
    // A search that followed strays has left only those marked.
    if (followed_) refit_cloth(scene, forecast(scene.particles));
    scene.workers.for_each_uneven(buckets_.size(), [&](std::size_t bucket) {
        buckets_[bucket].shape_pairs.clear();
        search_shapes(scene, forecast(scene.particles), bucket);
    });
}

void ContactSearch::begin(const Scene& scene, float duration, bool colliders_moved) {
    const Particles& particles = scene.particles;
    motion_.resize(particles.size());
    strays_.resize(particles.size());
    surprises_.resize(particles.size());
    misses_.resize(particles.size());
    followed_ = false;
    const auto add_extent = [&](std::size_t point, float& extent) {
        const Float4& place = particles.anchor[point];
        if (scene.surfaces.skins[point].radius != 0)
            extent = std::max({extent, abs(place.x), abs(place.y), abs(place.z)});
    };
    rounding_ = 4e-7F;
    reduce_points<float>(scene.workers, particles.cloth_count, add_extent,
                         [&](float extent) { rounding_ = max(rounding_, 4e-7F * extent); });

    const bool refit_colliders = colliders_moved || !colliders_fitted_;
    colliders_fitted_ = !colliders_moved;
    const float least_margin = earth_gravity * square(duration);
    const std::size_t count = refit_colliders ? particles.size() : particles.cloth_count;
    scene.workers.for_ranges(count, patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const Skin& skin = scene.surfaces.skins[point];
            motion_[point] =
                point < particles.cloth_count
                    ? to_float4(particles.velocity[point].xyz() * duration,
                                skin.radius +
                                    min(least_margin + margin_gain * surprises_[point],
                                        std::clamp(least_margin, margin_in_edges * skin.spacing,
                                                   most_margin * skin.spacing)) +
                                    4 * rounding_)
                    : to_float4(particles.shift[point].xyz(), skin.room);
        }
    });
    buckets_.resize(std::max(least_buckets, particles.cloth_count / points_in_bucket));
    for (Bucket& bucket : buckets_) {
        bucket.pairs.clear();
        bucket.shape_pairs.clear();
    }
    search(scene, forecast(particles), refit_colliders);
}

void ContactSearch::follow(const Scene& scene) {
    const Particles& particles = scene.particles;
    std::atomic<bool> colliders_strayed = false;
    const bool any_strayed = any_point(scene.workers, particles.size(), [&](std::size_t point) {
        const Vec3f shift = particles.shift[point].xyz();
        // What is left of the radius keeps unlisted pairs apart by more than rounding.
        const float slack =
            max(motion_[point].w - scene.surfaces.skins[point].radius / 2 - 2 * rounding_, 0.0F);
        const float surprise = length(shift - motion_[point].xyz());
        if (!followed_) surprises_[point] = max(surprises_[point] * margin_decay, surprise);
        const bool stray = surprise > slack;
        strays_[point] = stray ? 1 : 0;
        misses_[point] = stray ? 0 : surprise;
        if (!stray) return false;
        motion_[point].set(shift);
        if (point >= particles.cloth_count) colliders_strayed = true;
        return true;
    });
    followed_ = true;
    if (!any_strayed) return;
    colliders_fitted_ &= !colliders_strayed;

    const auto any_stray = [&](const auto& points) {
        unsigned any = 0;
        for (const std::uint32_t point : points) any |= strays_[point];
        return any != 0;
    };
    scene.workers.for_each_uneven(buckets_.size(), [&](std::size_t index) {
        std::erase_if(buckets_[index].pairs,
                      [&](const NearPair& pair) { return any_stray(pair.points); });
        std::erase_if(buckets_[index].shape_pairs,
                      [&](const ShapePair& pair) { return any_stray(pair.used()); });
    });
    // Refitting is also what clears the marks that the last search left.
    const Bvh& meshes = scene.surfaces.colliders.points;
    const bool marked = !meshes.empty() && meshes.levels.back().front().fresh != 0;
    search(scene, {particles, motion_, strays_}, colliders_strayed || marked);
}

void ContactSearch::search(const Scene& scene, const Forecast& forecast, bool refit_colliders) {
    SurfaceBvhs& cloth = scene.surfaces.cloth;
    SurfaceBvhs& colliders = scene.surfaces.colliders;
    refit_cloth(scene, forecast);
    if (refit_colliders) {
        for (Bvh* tree : {&colliders.points, &colliders.edges, &colliders.triangles}) {
            refit(*tree, forecast, scene.workers);
        }
    }

    const std::array<std::array<const Bvh*, 2>, query_count> trees{
        {{&cloth.points, &cloth.triangles},
         {&cloth.edges, &cloth.edges},
         {&cloth.points, &colliders.triangles},
         {&colliders.points, &cloth.triangles},
         {&cloth.edges, &colliders.edges}}};
    scene.workers.for_each_uneven(query_count, [&](std::size_t k) {
        auto& [first, second, chunks] = queries_[k];
        first = trees[k][0];
        second = trees[k][1];
        chunks.clear();
        const bool is_among_cloth = k < 2;
        if (among_cloth_ || !is_among_cloth) find_chunk_pairs(*first, *second, chunks);
    });
    scene.workers.for_each_uneven(buckets_.size(), [&](std::size_t bucket) {
        search_pairs(scene, forecast, bucket);
        search_shapes(scene, forecast, bucket);
    });
}

void ContactSearch::search_pairs(const Scene& scene, const Forecast& forecast, std::size_t bucket) {
    constexpr std::size_t batch = 1024;  // Pairs are sifted while their points are in the cache.
    Bucket& found = buckets_[bucket];
    const auto exempt = [&](const NearPair& pair) {
        return is_exempt(scene.surfaces, scene.particles, pair);
    };
    for (const Query& query : queries_) {
        const PairKind kind =
            query.first->arity == 1 ? PairKind::point_triangle : PairKind::edge_edge;
        const Range share = bucket_share(query.chunks.size(), bucket);
        for (std::size_t k = share.begin; k < share.end; ++k) {
            find_primitive_pairs(*query.first, *query.second, query.chunks[k], found.boxes_meet);
            if (found.boxes_meet.size() < batch && k + 1 < share.end) continue;
            const std::ptrdiff_t first_new = std::ssize(found.pairs);
            find_near_pairs(scene.surfaces, forecast, kind, found.boxes_meet, found.pairs);
            found.pairs.erase(
                std::remove_if(found.pairs.begin() + first_new, found.pairs.end(), exempt),
                found.pairs.end());
            found.boxes_meet.clear();
        }
    }
}

void ContactSearch::search_shapes(const Scene& scene, const Forecast& forecast,
                                  std::size_t bucket) {
    const Surfaces& surfaces = scene.surfaces;
    Bucket& found = buckets_[bucket];
    const auto search_tree = [&](const MovingShape& shape, const Bvh& tree,
                                 const std::vector<Primitive>& primitives) {
        found.listed.clear();
        find_primitives(
            tree, bucket_share(tree.chunk_count(), bucket), forecast, shape.box(),
            [&](const Vec3f& place) { return shape.plane_facing(place); }, found.listed);
        for (const std::uint32_t id : found.listed) {
            ShapePair pair{primitives[id], static_cast<std::uint32_t>(tree.arity), id,
                           static_cast<std::uint32_t>(&shape - scene.shapes.data())};
            const auto is_rooted = [&](std::uint32_t point) {
                return is_rooted_in(shape, point, surfaces, scene.particles);
            };
            if (shape.is_near(pair, forecast) && std::ranges::none_of(pair.used(), is_rooted))
                found.shape_pairs.push_back(pair);
        }
    };
    for (const MovingShape& shape : scene.shapes) {
        if (!shape.is_ground()) {
            search_tree(shape, surfaces.cloth.triangles, surfaces.triangles);
            search_tree(shape, surfaces.cloth.edges, surfaces.edges);
        }
        search_tree(shape, surfaces.cloth.points, surfaces.points);
    }
}

void ContactSearch::transfer(Archive& archive) {
    archive(motion_, surprises_, self_colliding_, rounding_, among_cloth_, with_meshes_,
            colliders_fitted_);
}

}  // namespace rumple
