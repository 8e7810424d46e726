// Runs the scripts of this folder in a Python that has OpenUSD. __main__.py lists their jobs.
#pragma once

#include "formats/library_program.h"

namespace rumple {

class OpenUsd {
public:
    /// Finds that Python, which may take an install. `file` is for messages.
    explicit OpenUsd(std::string file);
    ~OpenUsd();
    OpenUsd(const OpenUsd&) = delete;
    OpenUsd& operator=(const OpenUsd&) = delete;

    /// A temporary folder of its own. It holds the scripts, and has room for other files.
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Once the program has answered, it has read the scripts, and may outlive this.
    [[nodiscard]] std::unique_ptr<LibraryProgram> start(std::vector<std::string> job) const;

private:
    std::string file_;
    std::vector<std::string> python_;
    std::filesystem::path folder_;
    std::optional<Leftover> leftover_;
};

}  // namespace rumple
