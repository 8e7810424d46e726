// The program's commands. Each throws Failure if it cannot do its job.
#pragma once

#include <rumple/world.h>

#include <optional>

#include "cli/program.h"
#include "graph/graph.h"

namespace rumple::cli {

struct RunOptions {
    std::string scene;
    std::vector<std::string> outputs, assignments;
    std::vector<std::string> only;  ///< The bodies to write and draw; or none, for all.
    std::string cache;
    bool source_space = false;
    std::optional<std::string> report, size;
    std::optional<int> frames;
    graph::Device device = graph::Device::automatic;
    int threads = 0;  ///< 0 takes every core.
    bool quiet = false;
    bool debug = false;  ///< Whether to print the counts of self-contacts.
};

/// `--debug` prints a line for every twentieth frame, as the original demos do.
inline constexpr int debug_interval = 20;
std::string describe_self_contacts(int frame, const SelfContactReport& counts);

/// Fails if an output would be written over the scene, over a file that it names, or over another.
void guard_outputs(const graph::Scene& scene, const RunOptions& options);

/// Throws Interrupted if the user stops it.
void run_scene(const RunOptions& options, const Console& console);

/// The same, on a scene that has been read already.
void run_scene(graph::Scene scene, const RunOptions& options, const Console& console);

/// The scene, with `--set` and `--frames` applied.
graph::Scene edited_scene(graph::Scene scene, const RunOptions& options);

struct PageOptions {
    int port = 0;  ///< 0 takes a free one.
    bool no_browser = false;
};

struct StudioRequest {
    RunOptions options;  ///< Its scene may be empty, or a mesh.
    PageOptions page;
    std::optional<graph::Scene> demo;  ///< In place of that: it plays at once, and fills the page.
};

/// Fails, and says what to do instead, if there is no studio.
void open_studio(const StudioRequest& request, const Console& console);

struct DemoOptions {
    std::vector<std::string> words;  ///< The demo's name.
    /// Each option's values, as typed and as often as it was given.
    std::vector<std::string> iterations, radius, time_step, wind_speed, wind_direction, thickness;
    bool headless = false;
    PageOptions page;
};

void run_demo(const DemoOptions& demo, const RunOptions& options, const Console& console);

/// Returns whether every check passed.
bool verify_physics(const std::optional<std::string>& folder, const std::vector<std::string>& only,
                    graph::Device device, const Console& console);

/// Writes any scene that `run` takes as a scene file.
void convert_scene(const std::string& source, const std::string& target, const Console& console);

void inspect_mesh(const std::string& path, bool as_json, const Console& console);

}  // namespace rumple::cli
