#include "cli/zip_archive.h"

#include <zlib.h>

#include "formats/binary.h"

namespace rumple::cli {
namespace {

template <class Field, class... Values>
std::string zip_fields(Values... values) {
    std::string bytes;
    (append_little_endian(bytes, static_cast<Field>(values)), ...);
    return bytes;
}

constexpr int zip_version = 20;

/// The fields that a file's own header shares with its entry in the directory.
std::string zip_description(const ArchivedFile& file) {
    constexpr int flags = 0, stored = 0, midnight = 0, first_day_of_1980 = 0x21, extra_bytes = 0;
    const std::size_t size = file.contents.size();
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(file.contents.data()), size);
    return zip_fields<std::uint16_t>(zip_version, flags, stored, midnight, first_day_of_1980) +
           zip_fields<std::uint32_t>(checksum, size, size) +
           zip_fields<std::uint16_t>(file.name.size(), extra_bytes);
}

}  // namespace

std::string zip_archive(std::span<const ArchivedFile> files) {
    constexpr int disk = 0, comment_bytes = 0, attributes = 0;
    std::string entries, directory;
    for (const ArchivedFile& file : files) {
        const std::string description = zip_description(file);
        directory += "PK\1\2" + zip_fields<std::uint16_t>(zip_version) + description +
                     zip_fields<std::uint16_t>(comment_bytes, disk, attributes) +
                     zip_fields<std::uint32_t>(attributes, entries.size()) + file.name;
        entries += "PK\3\4" + description + file.name + file.contents;
    }
    return entries + directory + "PK\5\6" +
           zip_fields<std::uint16_t>(disk, disk, files.size(), files.size()) +
           zip_fields<std::uint32_t>(directory.size(), entries.size()) +
           zip_fields<std::uint16_t>(comment_bytes);
}

}  // namespace rumple::cli
