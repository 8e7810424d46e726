#include "formats/input_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <string_view>
#include <system_error>

#include "core/error.h"
#include "formats/codecs.h"

namespace rumple {
namespace {

/// ICU counts in 31 bits, and the UTF-8 may be half as long again.
constexpr std::size_t most_marked_bytes = 1'000'000'000;

/// As a byte order mark says. Text without one is left as it is.
std::string to_utf8(std::string bytes, std::string_view file) {
    if (!has_byte_order_mark(bytes)) return bytes;
    if (bytes.size() > most_marked_bytes) {
        fail("{}: text with a byte order mark may have {} bytes. Save it as UTF-8 without one",
             file, most_marked_bytes);
    }
    return decode_marked_text(bytes);
}

}  // namespace

void check_is_file(const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(path, error);
    if (status.type() == std::filesystem::file_type::not_found) {
        fail("{}: there is no such file. Check the name and the folder", path.string());
    }
    if (is_directory(status) || is_character_file(status) || is_block_file(status)) {
        fail("{}: is a {}, not a file. Give the name of a file", path.string(),
             is_directory(status) ? "folder" : "device");
    }
}

std::string read_byte_range(const std::filesystem::path& path, std::uint64_t start,
                            std::size_t count) {
    check_is_file(path);
    std::ifstream file(path, std::ios::binary);
    if (!file)
        fail("{}: cannot be read: {}", path.string(), std::generic_category().message(errno));
    std::string bytes(count, '\0');
    if (!file.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes)))
        fail("{}: ends before byte {}, so it may be cut short", path.string(), start + count);
    return bytes;
}

std::string read_bytes(const std::filesystem::path& path) {
    check_is_file(path);
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::error_code error;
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

std::string decode_text(std::string bytes, std::string_view file) {
    bytes = to_utf8(std::move(bytes), file);
    if (bytes.substr(0, 2).find('\0') != std::string::npos) {
        fail("{}:1: this is not text, or is UTF-16 without a byte order mark. Save it as UTF-8",
             file);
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
    return decode_text(read_bytes(path), path.string());
}

}  // namespace rumple
