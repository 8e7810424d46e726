// A scene that a test plays forward, with its bodies looked up by name.
#pragma once

#include <algorithm>
#include <deque>

#include "geometry/crossings.h"
#include "scenes.h"

namespace rumple::graph {

inline constexpr double gravity = 9.81;

/// Its simulation is called "sim".
class Play {
public:
    explicit Play(Scene scene, const std::string& quality = "final")
        : graph_((scene.assign("sim.quality=" + quality), std::move(scene)), 1),
          frame_(graph_.cook(0)) {}

    void next() { frame_ = graph_.cook(frame_.number + 1); }
    [[nodiscard]] double time() const { return frame_.time; }

    /// Calls `watch` after each frame.
    void until(double seconds, const std::function<void()>& watch = {}) {
        while (time() < seconds - 1e-9) {
            next();
            if (watch) watch();
        }
    }

    /// Returns the number of frames that had a crossing.
    int judge_until(double seconds) {
        int crossed = 0;
        until(seconds, [&] { crossed += crossings() > 0 ? 1 : 0; });
        return crossed;
    }

    RigidMeasures operator[](std::string_view name) const {
        RigidMeasures found;
        graph_.simulations().at(0)->measure_bodies([&](const MeasuredBody& body) {
            if (body.name == name) found = body.rigid ? *body.rigid : RigidMeasures{body.measures};
        });
        EXPECT_GT(found.mass, 0) << name;
        return found;
    }

    [[nodiscard]] Vec3 momentum() const {
        Vec3 sum;
        for (const BodyMeasures& body : measures_of(graph_)) sum += body.velocity * body.mass;
        return sum;
    }

    [[nodiscard]] std::vector<Vec3> points(std::string_view name) const {
        return joined_points(frame_.surfaces
                                 .at(std::ranges::find(frame_.surfaces, name, &Object::name) -
                                     frame_.surfaces.begin())
                                 .parts);
    }

    [[nodiscard]] Bounds bounds(std::string_view name) const {
        Bounds box;
        for (const Vec3& point : points(name)) box.grow(point);
        return box;
    }

    /// Those of cloth or a soft body with anything but water.
    [[nodiscard]] std::size_t crossings() const {
        std::vector<Surface> surfaces;
        std::vector<bool> deforms;
        std::deque<Mesh> meshes;
        for (const Part& part : surface_parts(frame_.surfaces)) {
            const Substance substance = part.look.substance;
            if (substance == Substance::water) continue;
            surfaces.push_back(
                {meshes.emplace_back(part.placed()).points, part.mesh->faces->triangles});
            deforms.push_back(substance == Substance::cloth || substance == Substance::soft);
        }
        return std::ranges::count_if(find_crossings(surfaces), [&](const Crossing& crossing) {
            return deforms[crossing.edge_surface] || deforms[crossing.triangle_surface];
        });
    }

    std::vector<std::string> warnings() { return graph_.simulations().at(0)->take_warnings(); }

private:
    Graph graph_;
    Frame frame_;
};

/// For what must hold in both quality tiers.
class EachQuality : public ::testing::TestWithParam<std::string> {
protected:
    static Play play(const std::string& nodes, const std::string& settings = {}) {
        return Play(scene_of(nodes, settings), GetParam());
    }
};

#define RUMPLE_FOR_EACH_QUALITY(suite)                                            \
    using suite = EachQuality; /* NOLINT(bugprone-macro-parentheses) */           \
    INSTANTIATE_TEST_SUITE_P(Quality, suite, ::testing::Values("final", "draft"), \
                             [](const auto& test) { return test.param; })

/// The text, with each $ replaced by the next value.
template <class... Values>
std::string with(std::string text, const Values&... values) {
    std::size_t place = 0;
    ((text.replace(place = text.find('$', place), 1, fmt::format("{}", values))), ...);
    return text;
}

}  // namespace rumple::graph
