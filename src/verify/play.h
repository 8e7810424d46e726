// A scene that is played forward, with its bodies looked up by name.
#pragma once

#include <fmt/format.h>
#include <rumple/rigid.h>

#include <functional>
#include <numbers>

#include "core/vector.h"
#include "graph/graph.h"

namespace rumple::verify {

inline constexpr double gravity = 9.81;                   ///< m/s^2: a scene's default.
inline constexpr double degree = std::numbers::pi / 180;  ///< Radians.
inline constexpr std::array<const char*, 2> qualities{"final", "draft"};

/// An edit that brings a body that swings at 16 rad/s to rest in 5 s. A step of first order takes
/// drag * h / 2 off the weight, so the drag must fade away.
inline constexpr const char* fading_drag = R"j(sim.drag={"formula": "60 * exp(-1.5 * t)"})j";

/// The text, with each $ replaced by the next value.
template <class... Values>
std::string with(std::string text, const Values&... values) {
    std::size_t place = 0;
    ((text.replace(place = text.find('$', place), 1, fmt::format("{}", values))), ...);
    return text;
}

/// `nodes` is the inside of the "nodes" object, and `edits` are as for `--set`.
graph::Scene scene_with(const std::string& nodes, const std::vector<std::string>& edits = {});
graph::Scene example(std::string_view name, const std::vector<std::string>& edits = {});

/// Its simulation is called "sim", and takes one thread.
class Play {
public:
    explicit Play(graph::Scene scene, const std::string& quality = "final",
                  graph::Device device = graph::Device::cpu);

    void next();
    [[nodiscard]] double time() const { return frame_.time; }
    [[nodiscard]] double ms_a_frame() const { return solve_ms_ / frame_.number; }

    [[nodiscard]] int gpu_frames() const { return gpu_frames_; }

    /// Calls `watch` after each frame.
    void until(double seconds, const std::function<void()>& watch = {});
    /// The same, but a simulation that diverges gives false.
    bool survives(double seconds, const std::function<void()>& watch = {});
    /// Returns the number of frames that had a crossing.
    int judge_until(double seconds);

    RigidMeasures operator[](std::string_view name) const;
    [[nodiscard]] Vec3 momentum() const;
    /// J: kinetic, potential and elastic.
    [[nodiscard]] double energy() const;
    [[nodiscard]] std::vector<Vec3> points(std::string_view name) const;
    [[nodiscard]] Mesh mesh(std::string_view name) const;
    [[nodiscard]] Bounds bounds(std::string_view name) const;
    /// The mean of |length / first length - 1| over the triangles' sides.
    [[nodiscard]] double stretch(std::string_view name) const;
    /// Those of cloth, a soft body or a rod with anything but water.
    [[nodiscard]] std::size_t crossings() const;

    std::vector<std::string> warnings();

private:
    graph::Graph graph_;
    graph::Frame first_, frame_;
    double solve_ms_ = 0;
    int gpu_frames_ = 0;
};

}  // namespace rumple::verify
