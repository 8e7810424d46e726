// Reads files. A missing or unreadable file, or a folder, is an error that says so.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace rumple {

/// For a file that another program is to read.
void check_is_file(const std::filesystem::path& path);

std::string read_bytes(const std::filesystem::path& path);

/// Fails unless the file has them all.
std::string read_byte_range(const std::filesystem::path& path, std::uint64_t start,
                            std::size_t count);

/// UTF-8 with "\n" line ends, from the line ends of any system. A byte order mark names the
/// encoding; without one the bytes are taken as they are. `file` is for messages.
std::string decode_text(std::string bytes, std::string_view file);

/// The same, from a file.
std::string read_text(const std::filesystem::path& path);

}  // namespace rumple
