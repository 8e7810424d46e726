#include "formats/output_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "core/error.h"

#ifndef EDQUOT  // A quota that is used up. Windows has no such code.
#define EDQUOT ENOSPC
#endif

namespace rumple {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& target, const std::error_code& cause) {
    const bool full = cause == std::errc::no_space_on_device ||
                      cause == std::errc::file_too_large || cause.value() == EDQUOT;
    if (full || cause == std::errc::io_error) {
        fail(ErrorKind::system, "{}: cannot write: {}. Free some space, or write to another disk",
             target.string(), cause.message());
    }
    fail("{}: cannot write: {}. Choose a name in a folder that you can write to", target.string(),
         cause.message());
}

std::error_code last_error() {
    return {errno, std::generic_category()};
}

/// Null if the file already exists.
std::FILE* create_new(const fs::path& path) {
#ifdef _WIN32
    return _wfopen(path.c_str(), L"wbx");
#else
    return std::fopen(path.c_str(), "wbx");
#endif
}

}  // namespace

OutputFile::OutputFile(fs::path target) : target_(std::move(target)) {
    std::error_code error;
    const fs::file_status status = fs::status(target_, error);
    if (!target_.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
        fail("{}: cannot write: it is a folder or a device. Give the name of a file",
             target_.string());
    }
    destination_ = fs::absolute(target_, error);
    if (!error && fs::exists(status)) destination_ = fs::canonical(destination_, error);
    if (!error && !fs::is_directory(destination_.parent_path(), error)) {
        fs::create_directories(destination_.parent_path(), error);
    }
    if (error) refuse(target_, error);

    std::random_device random;
    while (stream_ == nullptr) {
        temporary_ =
            destination_.parent_path() / fmt::format("{}{:08x}", temporary_prefix, random());
        temporary_ += target_.extension();
        const auto create = [&] {
            stream_ = create_new(temporary_);
            if (stream_ == nullptr && errno != EEXIST) refuse(target_, last_error());
        };
        leftover_.emplace(create, [path = temporary_] {
            std::error_code ignored;
            fs::remove(path, ignored);
        });
    }
}

OutputFile::~OutputFile() {
    if (stream_ != nullptr) static_cast<void>(std::fclose(stream_));
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view text) {
    if (stream_ == nullptr) fail(ErrorKind::system, "{}: is already closed", target_.string());
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stream_) != text.size()) {
        const std::error_code cause = last_error();
        static_cast<void>(std::fclose(std::exchange(stream_, nullptr)));  // No commit after a gap.
        refuse(target_, cause);
    }
}

void OutputFile::write(std::span<const std::uint8_t> bytes) {
    write(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

void OutputFile::commit() {
    if (stream_ == nullptr) fail(ErrorKind::system, "{}: is already closed", target_.string());
    if (std::fclose(std::exchange(stream_, nullptr)) != 0) refuse(target_, last_error());
    std::error_code error;
    fs::rename(temporary_, destination_, error);
    if (error) refuse(target_, error);
    temporary_.clear();
}

void write_file(const fs::path& path, std::string_view contents) {
    OutputFile file(path);
    file.write(contents);
    file.commit();
}

}  // namespace rumple
