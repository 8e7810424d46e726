#include "formats/input_file.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "core/error.h"

namespace rumple {
namespace {

void append_utf8(std::string& text, unsigned code) {
    constexpr std::array<unsigned, 4> limits{0x80, 0x800, 0x10000, 0x110000};
    constexpr std::array<unsigned, 4> leads{0, 0xC0, 0xE0, 0xF0};
    unsigned trailing = 0;
    while (code >= limits[trailing]) ++trailing;
    text += static_cast<char>(leads[trailing] | (code >> (6 * trailing)));
    while (trailing-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * trailing)) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) {
        const unsigned first = static_cast<unsigned char>(bytes[at]);
        const unsigned second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? (first << 8U) | second : (second << 8U) | first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        unsigned code = unit(at);
        if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
            at += 2;  // A surrogate pair.
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
        }
        append_utf8(text, code);
    }
    return text;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (status.type() == std::filesystem::file_type::not_found) {
        fail("{}: there is no such file. Check the name and the folder", path.string());
    }
    if (is_directory(status) || is_character_file(status) || is_block_file(status)) {
        fail("{}: is a {}, not a file. Give the name of a file", path.string(),
             is_directory(status) ? "folder" : "device");
    }
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    if (const std::uintmax_t size = file_size(path, error); !error) bytes.reserve(size);
    std::string block(std::size_t{1} << 16U, '\0');
    while (file) {
        file.read(block.data(), static_cast<std::streamsize>(block.size()));
        bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
    }
    if (!file.eof()) {
        fail("{}: cannot read: {}. Check the file's permissions", path.string(),
             std::generic_category().message(errno));
    }
    return bytes;
}

std::string decode_text(std::string bytes) {
    // Without a mark, UTF-16 shows in the zero halves of its first two (ASCII) characters.
    const auto zero_halves = [&](std::size_t half) {
        return bytes.size() >= 4 && bytes[half] == 0 && bytes[half + 2] == 0 &&
               bytes[1 - half] != 0 && bytes[3 - half] != 0;
    };
    if (bytes.starts_with("\xFF\xFE") || zero_halves(1)) {
        bytes = from_utf16(bytes, false);
    } else if (bytes.starts_with("\xFE\xFF") || zero_halves(0)) {
        bytes = from_utf16(bytes, true);
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (bytes.ends_with('\x1A')) bytes.pop_back();  // The end-of-file mark of `copy` on Windows.

    std::size_t kept = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (bytes[at] == '\r') {
            // CR CR LF is a CRLF that was converted again, and is one line end too.
            if (bytes.compare(at + 1, 1, "\n") == 0 || bytes.compare(at + 1, 2, "\r\n") == 0) {
                continue;
            }
            bytes[at] = '\n';
        }
        bytes[kept++] = bytes[at];
    }
    bytes.resize(kept);
    return bytes;
}

std::string read_text(const std::filesystem::path& path) {
    return decode_text(read_bytes(path));
}

}  // namespace rumple
