// Finds everything that comes within reach of the cloth in one pass.
//
// It keeps this true: a pair that is not listed stays apart as long as each of its points ends
// within its reach of where the forecast has it. When points stray further, `follow` moves their
// forecast to where they went, and searches again for them alone. Lists grow as needed; no pair is
// ever dropped.
#pragma once

#include "collision/moving_shape.h"

namespace rumple {

class ContactSearch {
public:
    /// What one parallel task has found. Their count does not depend on the threads.
    struct Bucket {
        std::vector<NearPair> pairs;
        std::vector<ShapePair> shape_pairs;
        std::vector<IndexPair> boxes_meet;  ///< Scratch.
        std::vector<std::uint32_t> listed;  ///< Scratch.
    };

    struct Scene {
        Surfaces& surfaces;
        const Particles& particles;
        std::span<const MovingShape> shapes;
        const Workers& workers;
    };

    /// Expects cloth to keep its velocity for `duration` seconds, and colliders to take their
    /// shifts.
    void begin(const Scene& scene, float duration, bool colliders_moved);

    /// Compares the forecast with the particles' shifts.
    void follow(const Scene& scene);

    [[nodiscard]] Forecast forecast(const Particles& particles) const {
        return {particles, motion_, {}};
    }
    [[nodiscard]] std::span<Bucket> buckets() { return buckets_; }
    /// m: after `follow`, how far each point ends from the forecast.
    [[nodiscard]] std::span<const float> misses() const { return misses_; }
    /// m: a bound on the rounding in a distance between anchors.
    [[nodiscard]] float rounding() const { return rounding_; }
    /// Whether cloth meets any triangles at all: its own, other cloth's or a collider's.
    [[nodiscard]] bool has_pairs() const { return among_cloth_ || with_meshes_; }

    /// Looks at which bodies there are. To be called once the skins are filled in. Returns whether
    /// any point collides with its own body that did not before.
    bool plan(const Surfaces& surfaces);

    /// Seeks the pairs with exact shapes again, as those have changed. It must come before
    /// `follow`.
    void renew_shapes(const Scene& scene);

    /// `sources` has the old point that each new one was, or no_index.
    void resume(const ContactSearch& old, std::span<const std::uint32_t> sources);

    void transfer(Archive& archive);

private:
    static constexpr std::size_t query_count = 5;
    struct Query {
        const Bvh* first;
        const Bvh* second;
        std::vector<IndexPair> chunks;
    };

    /// The part of `count` items that falls to one bucket.
    [[nodiscard]] Range bucket_share(std::size_t count, std::size_t bucket) const {
        return {count * bucket / buckets_.size(), count * (bucket + 1) / buckets_.size()};
    }
    void refit_cloth(const Scene& scene, const Forecast& forecast) const;
    void search(const Scene& scene, const Forecast& forecast, bool refit_colliders);
    void search_pairs(const Scene& scene, const Forecast& forecast, std::size_t bucket);
    void search_shapes(const Scene& scene, const Forecast& forecast, std::size_t bucket);

    std::vector<Bucket> buckets_;
    std::vector<Float4> motion_;
    std::vector<std::uint8_t> strays_;
    std::vector<float> surprises_;  ///< m: how far each point has lately ended from its forecast.
    std::vector<float> misses_;
    bool followed_ = false;
    std::ptrdiff_t self_colliding_ = 0;  ///< Points.
    std::array<Query, query_count> queries_{};
    float rounding_ = 0;
    bool among_cloth_ = false, with_meshes_ = false;
    bool colliders_fitted_ = false;  ///< Whether their trees hold them where they are, and still.
};

}  // namespace rumple
