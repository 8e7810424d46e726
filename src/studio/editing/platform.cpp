#include "studio/editing/platform.h"

#include <csignal>
#include <cstdlib>

#ifdef _WIN32
#include <process.h>
#define NOMINMAX
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace rumple::studio {

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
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
        if (!environment_variable(name).empty()) return environment_variable(name);
    }
    return std::filesystem::path(environment_variable("HOME")) / ".local/state";
}

}  // namespace rumple::studio
