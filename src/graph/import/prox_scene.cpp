#include "graph/import/prox_scene.h"

#include <algorithm>

#include "core/error.h"
#include "graph/names.h"
#include "graph/node_type.h"

namespace rumple::graph {
namespace {

/// A key whose values are those of one of the simulate node's parameters.
std::string choice_of(const ProxConfig& config, const std::string& key, std::string_view parameter,
                      std::string_view absent) {
    const auto& parameters = find_node_type("simulate").parameters;
    return quote(config.has(key)
                     ? config.choice(
                           key, std::ranges::find(parameters, parameter, &Parameter::name)->choices)
                     : absent);
}

/// These choose how PROX finds contacts. They change nothing here, but a slip is still an error.
void check_contact_keys(const ProxConfig& config) {
    static_cast<void>(config.choice(
        "contact_algorithm", std::array<std::string_view, 3>{"opposing", "growth", "closest"}));
    static_cast<void>(config.choice("broad_phase_algorithm",
                                    std::array<std::string_view, 2>{"grid", "all_pair"}));
    for (const char* key : {"narrow_chunk_bytes", "narrow_envelope", "tetgen_quality_ratio",
                            "tetgen_maximum_volume"}) {
        static_cast<void>(config.number(key, 0, not_negative));
    }
}

void add_simulation(const ProxConfig& config, Scene& scene, std::vector<std::string> inputs) {
    const std::string settings = fmt::format(
        R"("stepper": {}, "solver": {}, "r_factor": {}, "normal": {}, "friction": {}, "time_step": {},)"
        R"("warm_start": false, "max_iterations": {}, "absolute_tolerance": {}, "relative_tolerance": {},)"
        R"("pre_stabilization": {}, "post_stabilization": {}, "min_gap": {}, "max_gap": {},)"
        R"("gap_reduction": {}, "bounce": {}, "linear_damping": {}, "angular_damping": {})",
        choice_of(config, "time_stepper", "prox.stepper", "moreau"),
        choice_of(config, "solver", "prox.solver", "gauss_seidel"),
        choice_of(config, "r_factor_strategy", "prox.r_factor", "local"),
        choice_of(config, "normal_sub_solver", "prox.normal", "nonnegative"),
        choice_of(config, "friction_sub_solver", "prox.friction", "analytical_sphere"),
        config.number("time_step", 0.01, {1e-7, 1e3}),
        config.count("max_iteration", 1000, {1, 1e6}),
        config.number("absolute_tolerance", 0, not_negative),
        config.number("relative_tolerance", 0, not_negative),
        config.flag("pre_stabilization", false), config.flag("post_stabilization", false),
        config.number("min_gap", 0.001, not_negative), config.number("max_gap", 0.01, not_negative),
        config.number("gap_reduction", 0.5, {0, 1, true}), config.flag("bounce_on", true),
        config.number("damping_linear", 0.01, not_negative),
        config.number("damping_angular", 0.01, not_negative));
    // The file gives the direction that is up.
    const Vec3 gravity = Vec3{} - config.vector("gravity", {0, 1, 0}) *
                                      config.number("gravity_acceleration", 9.82, {-1e4, 1e4});
    add_node(
        scene, "sim",
        R"("type": "simulate", "gravity": {}, "sleep": false, "rigid_method": "prox", "prox": {{{}}})",
        json_of(gravity), settings);
    scene.nodes.back().inputs = std::move(inputs);
    scene.output = {"sim"};
}

void add_camera(const ProxConfig& config, Scene& scene) {
    if (!config.has("camera_position_x") && !config.has("camera_position_y") &&
        !config.has("camera_position_z"))
        return;
    const Vec3 position = config.vector("camera_position", {});
    const Vec3 target = config.vector("camera_target", {});
    if (position == target)
        fail("{}: the camera is at its own target; move one", config.place("camera_position_x"));
    add_node(scene, "camera",
             R"("type": "camera", "position": {}, "target": {}, "up": {}, "fov": 30)",
             json_of(position), json_of(target), json_of(config.vector("camera_up", {0, 1, 0})));
}

}  // namespace

Scene import_prox(const std::filesystem::path& path) {
    const ProxConfig config(path);
    Scene scene{.source = printable(path.string())};
    for (const std::filesystem::path& file : config.files())
        scene.imported.push_back(file.string());
    scene.fps = config.number("fps", 25, {0.01, 1e6});
    scene.frames = static_cast<int>(
        std::ceil(config.number("total_time", 3, {0, max_frames / scene.fps}) * scene.fps - 1e-6));
    check_contact_keys(config);
    add_simulation(config, scene, add_prox_bodies(config, scene));
    add_camera(config, scene);
    scene.warnings.insert(scene.warnings.end(), config.warnings().begin(), config.warnings().end());
    return scene;
}

}  // namespace rumple::graph
