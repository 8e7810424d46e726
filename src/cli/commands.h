// The program's commands. Each throws Failure if it cannot do its job.
#pragma once

#include <optional>

#include "cli/program.h"

namespace rumple::cli {

struct RunOptions {
    std::string scene;
    std::vector<std::string> outputs, assignments;
    std::optional<std::string> report, size;
    std::optional<int> frames;
    std::string device = "auto";
    int threads = 0;  ///< 0 takes every core.
    bool quiet = false;
};

/// Throws Interrupted if the user stops it.
void run_scene(const RunOptions& options, const Console& console);

/// Writes any scene that `run` takes as a scene file.
void convert_scene(const std::string& source, const std::string& target, const Console& console);

void inspect_mesh(const std::string& path, bool as_json, const Console& console);

}  // namespace rumple::cli
