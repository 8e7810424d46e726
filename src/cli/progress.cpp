#include "cli/progress.h"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

namespace rumple::cli {

std::string describe_duration(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60) return fmt::format("{:.1f} s", seconds);
    if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
    return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

Progress::Progress(const Console& console, bool quiet)
    : stop_(console.stop),
      messages_(console.messages),
      on_progress_(console.on_progress),
      is_shown_(console.is_terminal && !quiet) {
    if (stop_ == nullptr) {
        stop_ = &watch_.emplace().flag();
        deadline_.emplace(*watch_);
    }
    scope_.emplace(stop_);
}

void Progress::check_interrupt() const {
    if (watch_) watch_->check();
    if (*stop_) throw Interrupted{};
}

void Progress::begin(std::string_view task, int total) {
    clear();
    task_ = task;
    total_ = total;
    began_ = Clock::now();
}

void Progress::reach(int done) {
    check_interrupt();
    if (on_progress_) on_progress_(task_, done, total_);
    const Clock::time_point now = Clock::now();
    const bool is_fresh = drawn_width_ > 0 && now - drawn_ < std::chrono::milliseconds(100);
    if (!is_shown_ || done == 0 || is_fresh) return;
    constexpr int bar_width = 24;
    const double spent = std::chrono::duration<double>(now - began_).count();
    const std::string line = fmt::format(
        "{} [{:<{}}] {}/{}, {} left", task_, std::string(bar_width * done / total_, '='), bar_width,
        done, total_, describe_duration(spent * (total_ - done) / done));
    messages_ << fmt::format("\r{:<{}}", line, drawn_width_) << std::flush;
    drawn_width_ = line.size();
    drawn_ = now;
}

void Progress::say(std::string_view line) {
    clear();
    messages_ << line << '\n';
}

void Progress::clear() {
    if (drawn_width_ > 0) messages_ << fmt::format("\r{:{}}\r", "", drawn_width_) << std::flush;
    drawn_width_ = 0;
}

}  // namespace rumple::cli
