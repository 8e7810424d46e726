// File names: their extensions, and the run of # that stands for a frame number.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rumple {

/// In lower case, with the dot.
std::string extension_of(const std::filesystem::path& path);

/// A path as Windows writes it, for any system.
std::filesystem::path with_slashes(std::string path);

/// Whether the file's name (not its folder's) has a #.
bool is_numbered(const std::filesystem::path& pattern);

/// Puts the number, padded with zeros, in place of the last run of # in the file's name.
std::filesystem::path numbered_path(const std::filesystem::path& pattern, std::uint64_t number);

/// The number for which numbered_path gives that file's name, if there is one.
std::optional<std::uint64_t> number_in(const std::filesystem::path& pattern,
                                       const std::filesystem::path& file);

struct NumberedFile {
    std::uint64_t number = 0;
    std::filesystem::path path;
};

/// The files that numbered_path gives for some number, in order.
std::vector<NumberedFile> find_numbered_files(const std::filesystem::path& pattern);

}  // namespace rumple
