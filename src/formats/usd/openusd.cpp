#include "formats/usd/openusd.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/error.h"
#include "formats/built_in.h"
#include "formats/output_file.h"

namespace rumple {
namespace {

std::vector<std::string> find_usd_python() {
    if (const char* given = std::getenv("RUMPLE_USD_PYTHON"); given && *given != '\0')
        return {given};
    // -I keeps the user's own packages out of the pinned environment.
    if (const auto checkout = provide("usd")) return {*checkout / ".env/usd/bin/python", "-I"};
    return {find_own_program("python3").value_or("python3")};
}

void remove_folder(const std::filesystem::path& folder) {
    std::error_code ignored;
    remove_all(folder, ignored);
}

}  // namespace

OpenUsd::OpenUsd(std::string file) : file_(std::move(file)), python_(find_usd_python()) {
    const auto create = [&] {
        std::error_code unknown;
        const std::filesystem::path base = std::filesystem::temp_directory_path(unknown);
        std::string name = absolute(unknown ? "/tmp" : base) / "rumple-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) {
            fail(ErrorKind::system, "{}: cannot make the folder {}: {}. Set TMPDIR to another",
                 file_, name, std::generic_category().message(errno));
        }
        folder_ = name;
    };
    leftover_.emplace(create, [this] { remove_folder(folder_); });
    try {
        for (const auto& [name, text] : usd_scripts()) write_file(folder_ / name, text);
    } catch (const Failure&) {
        remove_folder(folder_);
        throw;
    }
}

OpenUsd::~OpenUsd() {
    remove_folder(folder_);
}

std::unique_ptr<LibraryProgram> OpenUsd::start(std::vector<std::string> job) const {
    job.insert(job.begin(), {folder_.string(), file_});
    job.insert(job.begin(), python_.begin(), python_.end());
    return std::make_unique<LibraryProgram>(LibraryProgram::Job{
        std::move(job), file_, "OpenUSD",
        "Install conda-forge's openusd and numpy, and name their python in RUMPLE_USD_PYTHON. "
        "Writing a .usda needs neither"});
}

}  // namespace rumple
