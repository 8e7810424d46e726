// Reads whole files. A missing or unreadable file, or a folder, is an error that says so.
#pragma once

#include <filesystem>
#include <string>

namespace rumple {

std::string read_bytes(const std::filesystem::path& path);

/// UTF-8 with "\n" line ends, from UTF-8 or UTF-16, with or without a byte order mark, and with the
/// line ends of any system.
std::string decode_text(std::string bytes);

/// decode_text(read_bytes(path)).
std::string read_text(const std::filesystem::path& path);

}  // namespace rumple
