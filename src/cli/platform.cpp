#include "cli/platform.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#define NOMINMAX
#include <windows.h>
#else
#include <unistd.h>
#endif

#include "core/error.h"

namespace rumple::cli {
namespace {

#ifdef _WIN32
constexpr std::array watched_signals{SIGINT, SIGTERM};
#else
constexpr std::array watched_signals{SIGINT, SIGTERM, SIGHUP};
#endif

// A signal handler can reach nothing but a global.
std::atomic<int> received_signal = 0;

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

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

bool has_display() {
#if defined(_WIN32) || defined(__APPLE__)
    return true;
#else
    return !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty();
#endif
}

int process_number() {
    return getpid();
}

bool process_is_running(int number) {
#ifdef _WIN32
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, number);
    return process && CloseHandle(process);
#else
    return kill(number, 0) == 0;
#endif
}

std::filesystem::path state_folder() {
    for (const char* name : {"XDG_STATE_HOME", "LOCALAPPDATA"}) {
        if (!variable(name).empty()) return variable(name);
    }
    return std::filesystem::path(variable("HOME")) / ".local/state";
}

void become_sibling(const char* name, char** arguments) {
    std::error_code unknown;
    std::filesystem::path own = std::filesystem::canonical("/proc/self/exe", unknown);
    if (unknown) own = arguments[0];
    const std::string program = (own.parent_path() / name).string();
    execvp(program.c_str(), arguments);
    fail(ErrorKind::system, "cannot start {}: {}", program, std::generic_category().message(errno));
}

InterruptWatch::InterruptWatch() {
    received_signal = 0;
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
    if (const int signal = received_signal) throw Interrupted{signal};
}

}  // namespace rumple::cli
