// OpenUSD and Assimp run in programs of their own. So a run that has no use for them neither loads
// nor installs them, and a damaged file that crashes one costs only an error message.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/child_process.h"

namespace rumple {

/// The program of that name that was built or installed along with this one.
std::optional<std::filesystem::path> find_own_program(std::string_view name);

/// If the launcher built this program, has tools/provide install "usd" or "fbx" unless that is
/// done, and returns the checkout.
std::optional<std::filesystem::path> provide(std::string_view part);

/// The first byte of an answer. The rest is an Archive, or else the message of an error.
enum class Answer : std::uint8_t { done, bad_input, bad_system };

/// It answers on the socket that is its standard input, with the size in eight bytes first.
class LibraryProgram {
public:
    struct Job {
        std::vector<std::string> command;
        std::string file;          ///< What it works on, for messages.
        std::string_view library;  ///< Its name.
        std::string_view advice;   ///< For when the program is not there.
    };
    explicit LibraryProgram(Job job);

    /// Sends the request, if there is one, and returns the next answer. After a failure, the
    /// program is of no more use.
    std::string ask(std::string_view request = {});

private:
    Job job_;
    std::optional<ChildProcess> process_;
};

/// For the other end.
void send_answer(Answer kind, std::string_view bytes);

}  // namespace rumple
