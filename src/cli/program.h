// The rumple program, apart from main(). Its manual: docs/command-line.md.
#pragma once

#include <atomic>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace rumple::cli {

struct StudioRequest;

struct Console {
    std::ostream& out;         ///< What a command was asked for.
    std::ostream& messages;    ///< Progress, warnings, errors and summaries.
    bool is_terminal = false;  ///< Of `messages`.
    /// If given, setting it stops a run with Interrupted, and signals are left to the caller.
    const std::atomic<bool>* stop = nullptr;
    std::function<void(std::string_view task, int done, int total)> on_progress;
    /// Serves the studio until it is quit. Empty in a program without one.
    std::function<void(const StudioRequest&)> open_studio;
};

/// Returns the exit status. `arguments` does not hold the program's name.
int run_program(std::vector<std::string> arguments, const Console& console);

}  // namespace rumple::cli
