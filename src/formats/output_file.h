// A file that is complete or absent: written beside its target, and renamed into place at the end.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "formats/leftover.h"

namespace rumple {

class OutputFile {
public:
    static constexpr std::string_view temporary_prefix = ".partial-";

    /// Creates the folders and the temporary file. Fails if the target cannot be written.
    explicit OutputFile(std::filesystem::path target);
    /// Discards what was not committed.
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    OutputFile(OutputFile&&) = delete;
    OutputFile& operator=(OutputFile&&) = delete;

    void write(std::string_view text);
    void write(std::span<const std::uint8_t> bytes);

    /// Replaces the target. Fails, leaving it as it was, if anything could not be written.
    void commit();

    [[nodiscard]] const std::filesystem::path& target() const { return target_; }

    /// For a child process to overwrite, in place of write(). It is absolute, already exists, and
    /// ends in the target's extension.
    [[nodiscard]] const std::filesystem::path& temporary_path() const { return temporary_; }

private:
    std::filesystem::path target_;
    std::filesystem::path destination_;  ///< The target, with links followed.
    std::filesystem::path temporary_;    ///< Empty once committed.
    std::FILE* stream_ = nullptr;
    std::optional<Leftover> leftover_;
};

/// Writes a whole file through an OutputFile.
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace rumple
