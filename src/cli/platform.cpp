#include "cli/platform.h"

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

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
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

std::filesystem::path own_program() {
    std::error_code unknown;
    return std::filesystem::canonical("/proc/self/exe", unknown);
}

void become_sibling(const char* name, char** arguments) {
    std::filesystem::path own = own_program();
    if (own.empty()) own = arguments[0];
    const std::string program = (own.parent_path() / name).string();
    execvp(program.c_str(), arguments);
    fail(ErrorKind::system, "cannot start {}: {}", program, std::generic_category().message(errno));
}

}  // namespace rumple::cli
