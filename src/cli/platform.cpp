#include "cli/platform.h"

#include <cerrno>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

#include "core/error.h"

namespace rumple::cli {
bool messages_go_to_terminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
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
