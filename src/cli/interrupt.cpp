#include "cli/interrupt.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "formats/leftover.h"

namespace rumple::cli {
namespace {

#ifdef _WIN32
constexpr std::array watched_signals{SIGINT, SIGTERM};
#else
constexpr std::array watched_signals{SIGINT, SIGTERM, SIGHUP};
#endif

constexpr std::chrono::milliseconds poll_interval{50}, time_to_unwind{500};

// A signal handler can reach nothing but a global.
std::atomic<int> received_signal = 0;
std::atomic<bool> has_received = false;

void note_signal(int signal) {
    received_signal = signal;
    has_received = true;
    std::signal(signal, note_signal);  // Some systems forget a handler once they have called it.
}

void enforce_deadline(const std::atomic<bool>& is_asked, const std::future<void>& ended) {
    while (!is_asked) {
        if (ended.wait_for(poll_interval) == std::future_status::ready) return;
    }
    if (ended.wait_for(time_to_unwind) == std::future_status::ready) return;
    discard_leftovers();
    std::fwrite(Interrupted::message.data(), 1, Interrupted::message.size(), stderr);
    std::_Exit(Interrupted{received_signal}.exit_status());
}

}  // namespace

InterruptWatch::InterruptWatch() {
    has_received = false;
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);  // A file that is too big is then an error like a full disk.
#endif
    for (const int signal : watched_signals) {
        old_handlers_.push_back(std::signal(signal, note_signal));
        // A run under nohup must outlive its terminal.
        if (old_handlers_.back() == SIG_IGN && signal != SIGINT) std::signal(signal, SIG_IGN);
    }
}

InterruptWatch::~InterruptWatch() {
    for (std::size_t k = 0; k < watched_signals.size(); ++k) {
        std::signal(watched_signals[k], old_handlers_[k]);
    }
}

void InterruptWatch::check() const {
    if (has_received) throw Interrupted{received_signal};
}

const std::atomic<bool>& InterruptWatch::flag() const {
    return has_received;
}

InterruptDeadline::InterruptDeadline(const InterruptWatch& watch)
    : watcher_(std::async(std::launch::async, enforce_deadline, std::cref(watch.flag()),
                          ended_.get_future())) {}

InterruptDeadline::~InterruptDeadline() {
    ended_.set_value();
}

}  // namespace rumple::cli
