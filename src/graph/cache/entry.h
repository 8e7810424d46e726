// One file of a cache: compressed, with a checksum, and complete or absent.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace rumple::graph {

inline constexpr std::uint32_t cache_version = 1;

/// `label` tells it from every other entry, so that a file that was renamed is not believed.
void write_entry(const std::filesystem::path& path, std::string_view label,
                 std::string_view contents);

/// The contents. Fails, with the cause alone, if the file's bytes are not those that were written.
std::string unpack_entry(std::string_view bytes, std::string_view label);

}  // namespace rumple::graph
