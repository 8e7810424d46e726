// A progress bar with the time left. It shows only on a terminal.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "cli/platform.h"
#include "cli/program.h"

namespace rumple::cli {

/// Such as "4.2 s" or "3 min 05 s".
std::string describe_duration(double seconds);

class Progress {
public:
    Progress(const Console& console, bool quiet);
    ~Progress() { clear(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void begin(std::string_view task, int total);

    /// Throws Interrupted if the user has asked to stop.
    void reach(int done);
    void check_interrupt() const {
        if (watch_) watch_->check();
    }

    /// Prints a line where the bar was.
    void say(std::string_view line);

private:
    using Clock = std::chrono::steady_clock;

    void clear();

    std::optional<InterruptWatch> watch_;
    std::ostream& messages_;
    decltype(Console::on_progress) on_progress_;
    bool is_shown_;
    std::string task_;
    int total_ = 0;
    Clock::time_point began_, drawn_;
    std::size_t drawn_width_ = 0;
};

}  // namespace rumple::cli
