#include "formats/library_program.h"

#include <dlfcn.h>
#include <unistd.h>

#include <system_error>

#include "core/archive.h"
#include "core/error.h"
#include "formats/built_in.h"

namespace rumple {
namespace {

/// Of the program, or of the Python module that holds this code.
std::filesystem::path own_folder() {
    Dl_info found{};
    const bool is_module = dladdr(reinterpret_cast<const void*>(&own_folder), &found) != 0 &&
                           std::filesystem::path(found.dli_fname).extension() == ".so";
    std::error_code unknown;
    return std::filesystem::canonical(is_module ? found.dli_fname : "/proc/self/exe", unknown)
        .parent_path();
}

/// How a program ended, and the last line that it printed unless that is only a rule.
std::string last_words(const std::string& report) {
    const std::size_t end = report.rfind('\n');
    if (end == std::string::npos) return report;
    const std::string ending = report.substr(0, report.find(':')), line = report.substr(end + 1);
    return line.starts_with("--") ? ending : ending + ": " + line;
}

}  // namespace

std::optional<std::filesystem::path> find_own_program(std::string_view name) {
    std::filesystem::path folder = own_folder();
    // A package is in PREFIX/lib/python3.N/site-packages/rumple.
    if (folder.parent_path().filename() == "site-packages")
        folder = (folder / "../../../../bin").lexically_normal();
    if (folder.empty() || access((folder / name).c_str(), X_OK) != 0) return std::nullopt;
    return folder / name;
}

std::optional<std::filesystem::path> provide(std::string_view part) {
    std::filesystem::path checkout(launcher_checkout());
    const std::filesystem::path script = checkout / "tools/provide";
    if (checkout.empty() || access(script.c_str(), X_OK) != 0) return std::nullopt;
    ChildProcess installer({script.string(), std::string(part)}, true);
    // It never answers. Unlike the wait in finish(), this one can be cancelled.
    std::byte unused{};
    static_cast<void>(installer.read({&unused, 1}));
    if (!installer.finish().succeeded) {
        fail(ErrorKind::system, "`{} {}` could not install what this file needs; see its messages",
             script.string(), part);
    }
    return checkout;
}

LibraryProgram::LibraryProgram(Job job) : job_(std::move(job)) {
    try {
        process_.emplace(job_.command);
    } catch (const std::system_error& error) {
        fail(ErrorKind::system, "{}: needs {}, and {} would not start: {}. {}", job_.file,
             job_.library, job_.command.front(), error.code().message(), job_.advice);
    }
}

std::string LibraryProgram::ask(std::string_view request) {
    std::uint64_t size = 0;
    Answer kind{};
    std::string bytes;
    const auto receive = [&](auto items) { return process_->read(std::as_writable_bytes(items)); };
    bool is_whole = process_->write(std::as_bytes(std::span(request))) &&
                    receive(std::span(&kind, 1)) && receive(std::span(&size, 1));
    if (is_whole) {
        bytes.resize(size);
        is_whole = receive(std::span(bytes));
    }
    if (!is_whole) {
        fail("{}: {} gave up on it ({}). The file may be damaged, or too large for the memory",
             job_.file, job_.library, last_words(process_->finish().report));
    }
    if (kind == Answer::bad_input) fail("{}", bytes);
    if (kind != Answer::done) fail(ErrorKind::system, "{}. {}", bytes, job_.advice);
    return bytes;
}

void send_answer(Answer kind, std::string_view bytes) {
    Archive head;
    head.pass(kind);
    head.pass<std::uint64_t>(bytes.size());
    const std::string first = std::move(head).saved();
    for (std::string_view rest : {std::string_view(first), bytes}) {
        while (!rest.empty()) {
            const ssize_t count = write(STDIN_FILENO, rest.data(), rest.size());
            if (count <= 0) return;  // Whoever asked has gone.
            rest.remove_prefix(count);
        }
    }
}

}  // namespace rumple
