// The order of points in memory, and the pair search against brute force.
#include "collision/search.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "collision/locality.h"
#include "geometry/merge.h"
#include "geometry/primitives.h"
#include "support/instruction_sets.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

/// A mesh's points in the order that the solver would keep them.
std::vector<Vec3> in_order(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    const Lists neighbours = find_neighbours(points.size(), find_edges(triangles));
    const Lists order = order_by_piece(points, find_pieces(points.size(), triangles), &neighbours);
    std::vector<Vec3> ordered;
    for (const std::uint32_t point : order.items()) ordered.push_back(points[point]);
    return ordered;
}

TEST(Locality, TheOrderDoesNotDependOnTheNumbering) {
    const Mesh mesh =
        merge_meshes(std::array{make_grid({1, 1}, {23, 17}), make_icosphere(0.3, 2, {0, 1, 0})});
    std::vector<std::uint32_t> place(mesh.points.size());
    std::iota(place.begin(), place.end(), 0U);
    std::ranges::shuffle(place, std::mt19937(1));
    std::vector<Vec3> points(place.size());
    for (std::size_t point = 0; point < place.size(); ++point)
        points[place[point]] = mesh.points[point];
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c] : mesh.faces->triangles)
        triangles.push_back({place[b], place[c], place[a]});
    std::ranges::reverse(triangles);
    const std::vector<Vec3> ordered = in_order(mesh.points, mesh.faces->triangles);
    EXPECT_EQ(ordered.size(), points.size());
    EXPECT_TRUE(in_order(points, triangles) == ordered);
}

TEST(Locality, AlignedRunsAreCompact) {
    const Mesh mesh = make_grid({31, 31}, {32, 32});
    const std::vector<Vec3> ordered = in_order(mesh.points, mesh.faces->triangles);
    for (const std::size_t side : {2, 4, 8}) {
        for (std::size_t first = 0; first < ordered.size(); first += side * side) {
            Bounds bounds;
            for (const Vec3& point : std::span(ordered).subspan(first, side * side))
                bounds.grow(point);
            ASSERT_LT(max(bounds.size().x, bounds.size().z), side);
        }
    }
}

/// Two rough sheets of cloth and a rough collider, close above one another and all in motion.
class PairSearch : public ::testing::Test {
protected:
    static constexpr float radius = 0.002F;
    static constexpr float duration = 0.005F;
    using Pair = std::pair<PairKind, std::array<std::uint32_t, 4>>;

    void lay_out() {
        const Mesh mesh = merge_meshes(std::array{make_grid({0.5, 0.5}, {12, 12}),
                                                  make_grid({0.4, 0.5}, {8, 11}, {0, 0.02, 0}),
                                                  make_grid({0.6, 0.6}, {7, 7}, {0, -0.02, 0})});
        particles.cloth_count = 12 * 12 + 8 * 11;
        for (auto* records :
             {&particles.anchor, &particles.remainder, &particles.shift, &particles.velocity}) {
            records->resize(mesh.points.size());
        }
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            particles.place(point, mesh.points[point] + random.vector(0.008));
            const Vec3f motion = vector_cast<float>(Vec3{0.3, -0.2, 0} + random.vector(0.015));
            particles.shift[point] = to_float4(motion, point < particles.cloth_count ? 1 : 0);
            particles.velocity[point] = to_float4(motion / duration);
        }
        surfaces = Surfaces(particles, mesh.faces->triangles);
        for (Skin& skin : std::span(surfaces.skins).first(particles.cloth_count))
            skin.radius = radius;
    }

    /// The least distance at several times in the pass.
    [[nodiscard]] double least_distance(const Pair& pair) const {
        double least = HUGE_VAL;
        for (int step = 0; step <= 8 && (step < 1 || least < 0.2); ++step) {
            PairPoints<double> points;
            for (std::size_t k = 0; k < 4; ++k) {
                points[k] =
                    particles.start(pair.second[k]) +
                    vector_cast<double>(particles.shift[pair.second[k]].xyz()) * (step / 8.0);
            }
            least = min(least, length(proximity(pair.first, points).apart));
        }
        return least;
    }

    /// Every pair that comes within `distance` is listed, once.
    void expect_complete(ContactSearch& search, double distance) const {
        std::multiset<Pair> listed;
        for (const ContactSearch::Bucket& bucket : search.buckets()) {
            for (const NearPair& pair : bucket.pairs) {
                IndexPair ids = pair.primitives;
                if (pair.kind == PairKind::edge_edge) std::ranges::sort(ids);
                listed.emplace(pair.kind, surfaces.pair_points(pair.kind, ids));
            }
        }
        std::size_t close = 0;
        const auto check = [&](PairKind kind, IndexPair ids) {
            const Pair pair{kind, surfaces.pair_points(kind, ids)};
            std::array points = pair.second;
            std::ranges::sort(points);
            const bool shares = std::ranges::adjacent_find(points) != points.end();
            if (shares || points[0] >= particles.cloth_count || least_distance(pair) > distance)
                return;
            ++close;
            EXPECT_EQ(listed.count(pair), 1) << ::testing::PrintToString(pair.second);
        };
        for (std::uint32_t point = 0; point < particles.size(); ++point) {
            for (std::uint32_t t = 0; t < surfaces.triangles.size(); ++t)
                check(PairKind::point_triangle, {point, t});
        }
        for (std::uint32_t second = 0; second < surfaces.edges.size(); ++second) {
            for (std::uint32_t first = 0; first < second; ++first)
                check(PairKind::edge_edge, {first, second});
        }
        EXPECT_GT(close, 50);
        EXPECT_LT(listed.size(), 100 * close) << "the motion that they share should list nothing";
    }

    /// The repair passes over a pair by this bound.
    void expect_no_nearer_than_known(ContactSearch& search) const {
        std::size_t missed = 0;
        for (const ContactSearch::Bucket& bucket : search.buckets()) {
            for (const NearPair& pair : bucket.pairs) {
                float miss = 0;
                PairPoints<float> end;
                for (std::size_t k = 0; k < 4; ++k) {
                    const std::uint32_t point = pair.points[k];
                    miss = max(miss, search.misses()[point]);
                    end[k] = (particles.anchor[point] + particles.shift[point]).xyz();
                }
                const float distance = separation(pair.kind, end, pair.normal);
                missed += distance < pair.least_distance - search.rounding() ? 1 : 0;
                ASSERT_GE(distance, pair.least_distance - 2 * miss - search.rounding());
            }
        }
        EXPECT_GT(missed, 0) << "the forecast alone should not be enough";
    }

    Random random;
    Particles particles;
    Surfaces surfaces;
    Workers workers{1};
};

TEST_F(PairSearch, MissesNothingAlsoAfterPointsStray) {
    for_each_instruction_set([&] {
        lay_out();
        const ContactSearch::Scene scene{surfaces, particles, {}, workers};
        ContactSearch search;
        search.plan(surfaces);
        search.begin(scene, duration, true);
        expect_complete(search, radius);
        for (const std::size_t stride : {5, 7}) {
            for (std::size_t point = 0; point < particles.size(); point += stride) {
                particles.shift[point] += to_float4(vector_cast<float>(random.vector(0.03)));
            }
            search.follow(scene);
            expect_complete(search, radius / 2);
        }
    });
}

TEST_F(PairSearch, APairComesNoNearerThanItsForecastLessWhatThatMissed) {
    lay_out();
    const ContactSearch::Scene scene{surfaces, particles, {}, workers};
    ContactSearch search;
    search.plan(surfaces);
    search.begin(scene, duration, true);
    for (const double spread : {radius / 4.0, 1.0 * radius}) {
        for (Float4& shift : particles.shift)
            shift += to_float4(vector_cast<float>(random.vector(spread)));
        search.follow(scene);
        expect_no_nearer_than_known(search);
    }
}

}  // namespace
}  // namespace rumple::testing
