// Another program, started without a shell and fed through its standard input. POSIX only.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/leftover.h"

namespace rumple {

class ChildProcess {
public:
    /// The first argument names the program, which is looked up on PATH. Throws std::system_error.
    /// What it prints is kept for the Outcome, unless `is_heard` sends it to our standard error.
    explicit ChildProcess(std::vector<std::string> arguments, bool is_heard = false);
    /// Kills the program if it still runs.
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// Returns false if the program has stopped reading.
    [[nodiscard]] bool write(std::span<const std::byte> bytes) const;

    /// The standard input is a socket, on which the program may write back. Returns false if it
    /// ends before it has filled `bytes`. The wait can be cancelled.
    [[nodiscard]] bool read(std::span<std::byte> bytes) const;

    struct Outcome {
        bool succeeded = false;
        std::string report;  ///< How it ended, and the last of what it printed.
    };

    /// Ends the input, and waits for the program to end.
    Outcome finish();

private:
    struct FileCloser {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::unique_ptr<std::FILE, FileCloser> printed_;
    int input_ = -1;
    std::atomic<int> process_ = -1;
    std::optional<Leftover> leftover_;
};

}  // namespace rumple
