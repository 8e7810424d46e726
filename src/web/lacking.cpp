// What needs another program or a disk, and so is refused in a browser.
#include "core/error.h"
#include "formats/readers.h"
#include "formats/usd/openusd.h"
#include "graph/cache/entry.h"
#include "render/picture_files.h"

namespace rumple {
namespace {

[[noreturn]] void refuse_in_browser(const std::string& file, const char* what, const char* advice) {
    fail(ErrorKind::system, "{}: only the installed Rumple {}. Here, {}", file, what, advice);
}

}  // namespace

MeshSource read_fbx(const std::filesystem::path& path) {
    refuse_in_browser(path.string(), "reads FBX", "use a glTF file, which Blender can make of it");
}

OpenUsd::OpenUsd(std::string file) : file_(std::move(file)) {
    refuse_in_browser(file_, "has OpenUSD", "open a glTF file, or export a .usda");
}

OpenUsd::~OpenUsd() = default;

// NOLINTNEXTLINE(performance-unnecessary-value-param)
std::unique_ptr<LibraryProgram> OpenUsd::start(std::vector<std::string> /*job*/) const {
    refuse_in_browser(file_, "has OpenUSD", "open a glTF file");
}

void graph::write_entry(const std::filesystem::path& path, std::string_view /*label*/,
                        std::string_view /*contents*/) {
    refuse_in_browser(path.string(), "keeps a cache", "frames are kept in memory");
}

std::string graph::unpack_entry(std::string_view /*bytes*/, std::string_view label) {
    refuse_in_browser(std::string(label), "keeps a cache", "frames are kept in memory");
}

std::unique_ptr<render::MovieWriter> render::open_mp4(const std::filesystem::path& path,
                                                      ImageSize /*size*/,
                                                      double /*frames_per_second*/) {
    refuse_in_browser(path.string(), "writes MP4", "export a GIF");
}

}  // namespace rumple
