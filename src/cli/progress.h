// A progress bar with the time left. It shows only on a terminal.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "cli/interrupt.h"
#include "cli/program.h"
#include "core/cancel.h"

namespace rumple::cli {

/// Such as "4.2 s" or "3 min 05 s".
std::string describe_duration(double seconds);

/// While it lives, a request to stop also cancels the work of the thread that made it.
class Progress {
public:
    Progress(const Console& console, bool quiet);
    ~Progress() { clear(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void begin(std::string_view task, int total);

    /// Throws Interrupted if the user has asked to stop.
    void reach(int done);
    void check_interrupt() const;

    /// Prints a line where the bar was.
    void say(std::string_view line);

private:
    using Clock = std::chrono::steady_clock;

    void clear();

    const std::atomic<bool>* stop_;
    std::optional<InterruptWatch> watch_;
    std::optional<InterruptDeadline> deadline_;
    std::optional<CancelScope> scope_;
    std::ostream& messages_;
    decltype(Console::on_progress) on_progress_;
    bool is_shown_;
    std::string task_;
    int total_ = 0;
    Clock::time_point began_, drawn_;
    std::size_t drawn_width_ = 0;
};

}  // namespace rumple::cli
