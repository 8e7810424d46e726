// Ctrl-C, and other requests that the program should end.
#pragma once

#include <atomic>
#include <future>
#include <string_view>
#include <vector>

namespace rumple::cli {

/// Thrown where a run notices that it was asked to stop, so that destructors tidy up.
struct Interrupted {
    static constexpr std::string_view message = "Interrupted. Files that were finished are kept.\n";
    int signal = 0;

    /// As shells have it.
    [[nodiscard]] int exit_status() const { return 128 + signal; }
};

/// While it lives, such requests are noted instead of ending the program.
class InterruptWatch {
public:
    InterruptWatch();
    ~InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;

    /// Throws Interrupted if a request has come.
    void check() const;

    /// Set once one has, for a CancelScope.
    [[nodiscard]] const std::atomic<bool>& flag() const;

private:
    std::vector<void (*)(int)> old_handlers_;
};

/// Some work cannot be cancelled, such as a call into a driver. If this still lives half a second
/// after a request, it discards all partial files and ends the program.
class InterruptDeadline {
public:
    explicit InterruptDeadline(const InterruptWatch& watch);
    ~InterruptDeadline();
    InterruptDeadline(const InterruptDeadline&) = delete;
    InterruptDeadline& operator=(const InterruptDeadline&) = delete;

private:
    std::promise<void> ended_;
    std::future<void> watcher_;
};

}  // namespace rumple::cli
