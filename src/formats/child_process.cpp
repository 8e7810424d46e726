#include "formats/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "core/cancel.h"

#if !defined(__GLIBC__)
extern char** environ;
#endif

namespace rumple {

ChildProcess::ChildProcess(std::vector<std::string> arguments, bool is_heard)
    : printed_(std::tmpfile()) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    // A socket, since writing to a pipe whose reader has gone would kill us with SIGPIPE.
    std::array<int, 2> ends{};
    if (!printed_ || socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category());
    }
    // A later child that inherited our end would keep this one waiting for more input.
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    const int messages = is_heard ? STDERR_FILENO : fileno(printed_.get());
    posix_spawn_file_actions_adddup2(&actions, messages, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    // In a process group of its own Ctrl-C does not reach it, and we decide how it ends.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = 0;
    const auto spawn = [&] {
        int process = -1;
        error =
            posix_spawnp(&process, pointers[0], &actions, &attributes, pointers.data(), environ);
        if (error == 0) process_ = process;
    };
    leftover_.emplace(spawn, [this] {
        if (const int process = process_; process > 0) {
            kill(-process, SIGKILL);
            waitpid(process, nullptr, 0);
        }
    });
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);

    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        throw std::system_error(error, std::generic_category());
    }
    input_ = ends[0];
}

ChildProcess::~ChildProcess() {
    if (process_ < 0) return;
    kill(-process_, SIGKILL);
    finish();
}

bool ChildProcess::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count >= 0) {
            bytes = bytes.subspan(count);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool ChildProcess::read(std::span<std::byte> bytes) const {
    constexpr int patience = 50;  // ms.
    while (!bytes.empty()) {
        check_cancelled();
        if (pollfd end{.fd = input_, .events = POLLIN}; poll(&end, 1, patience) <= 0) continue;
        const ssize_t count = recv(input_, bytes.data(), bytes.size(), 0);
        if (count > 0) {
            bytes = bytes.subspan(count);
        } else if (count == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

ChildProcess::Outcome ChildProcess::finish() {
    if (process_ < 0) return {.report = "it has already ended"};
    close(std::exchange(input_, -1));
    int status = 0, waited = waitpid(process_, &status, 0);
    while (waited < 0 && errno == EINTR) waited = waitpid(process_, &status, 0);
    process_ = -1;
    if (waited < 0) return {.report = "its exit status was lost"};

    constexpr long most = 1000;
    std::string text(most, '\0');
    if (std::fseek(printed_.get(), -most, SEEK_END) != 0) std::fseek(printed_.get(), 0, SEEK_SET);
    text.resize(std::fread(text.data(), 1, text.size(), printed_.get()));
    text.erase(text.find_last_not_of('\n') + 1);
    const std::string ending = WIFEXITED(status)
                                   ? "exit status " + std::to_string(WEXITSTATUS(status))
                                   : "signal " + std::to_string(WTERMSIG(status));
    return {status == 0, text.empty() ? ending : ending + ": " + text};
}

}  // namespace rumple
