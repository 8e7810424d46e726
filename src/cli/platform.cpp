#include "cli/platform.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace rumple::cli {
namespace {

#ifdef _WIN32
constexpr std::array watched_signals{SIGINT, SIGTERM};
#else
constexpr std::array watched_signals{SIGINT, SIGTERM, SIGHUP};
#endif

// A signal handler can reach nothing but a global.
std::atomic<int> received_signal = 0;

void note_signal(int signal) {
    received_signal = signal;
    std::signal(signal, note_signal);  // Some systems forget a handler once they have called it.
}

}  // namespace

bool messages_go_to_terminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

InterruptWatch::InterruptWatch() {
    received_signal = 0;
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
    if (const int signal = received_signal) throw Interrupted{signal};
}

}  // namespace rumple::cli
