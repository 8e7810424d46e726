#include "formats/temporary_file.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#ifndef _WIN32
#include <unistd.h>
#include <filesystem>
#endif

#include "core/error.h"

namespace rumple {
namespace {

[[noreturn]] void refuse() {
    fail(ErrorKind::system,
         "cannot keep the shot in a temporary file: {}. Free some space, or set TMPDIR to a folder "
         "that has it",
         std::generic_category().message(errno));
}

/// The C library's own pays no heed to TMPDIR.
std::FILE* open_nameless() {
#ifdef _WIN32
    return std::tmpfile();
#else
    std::error_code unknown;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(unknown);
    if (unknown) return std::tmpfile();
    std::string name = folder / "rumple-XXXXXX";
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) return nullptr;
    unlink(name.c_str());
    return fdopen(descriptor, "w+b");
#endif
}

}  // namespace

TemporaryFile::TemporaryFile() : file_(open_nameless()) {
    if (!file_) refuse();
}

void TemporaryFile::seek(std::uint64_t offset) {
    if (std::fseek(file_.get(), static_cast<long>(offset), SEEK_SET) != 0) refuse();
}

void TemporaryFile::write(std::string_view bytes) {
    if (bytes.empty()) return;
    if (std::exchange(is_reading_, false)) seek(size_);
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) refuse();
    size_ += bytes.size();
}

void TemporaryFile::read_bytes(std::uint64_t offset, void* bytes, std::size_t count) {
    if (count == 0) return;
    if (!std::exchange(is_reading_, true) || offset != position_) seek(offset);
    if (std::fread(bytes, 1, count, file_.get()) != count) refuse();
    position_ = offset + count;
}

}  // namespace rumple
