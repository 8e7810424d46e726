#include "studio/session/folders.h"

#include <algorithm>

#include "core/error.h"
#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "formats/shot/point_cache.h"
#include "studio/editing/platform.h"

namespace rumple::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_entries = 5000;

bool is_listed(const fs::path& path, Listed listed) {
    switch (listed) {
        case Listed::openable:
            return is_scene_file(path) || is_mesh_file(path);
        case Listed::scenes:
            return extension_of(path) == ".json";
        case Listed::meshes:
            return is_mesh_file(path);
        case Listed::caches:
            return is_point_cache(path);
        case Listed::all:
            break;
    }
    return true;
}

bool holds_same(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && file_size(path, ignored) == bytes.size() &&
           read_bytes(path) == bytes;
}

/// Whether a file could be made there, with only real folders on the way.
bool is_free(fs::path folder, const fs::path& name) {
    std::error_code ignored;
    for (const fs::path& step : name) {
        const fs::file_status status = symlink_status(folder /= step, ignored);
        if (!is_directory(status)) return !exists(status);
    }
    return false;
}

}  // namespace

bool is_scene_file(const fs::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".json" || extension == ".w" || extension == ".cfg";
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

Json look_at(const fs::path& folder, const std::string& name, Listed listed, const fs::path& top) {
    const bool starts_at_home = name == "~" || name.starts_with("~/");
    const fs::path typed = starts_at_home ? environment_variable("HOME") + name.substr(1) : name;
    std::error_code error, ignored;
    fs::path path = absolute(folder / "." / typed).lexically_normal();
    if (!lies_in(path, top)) path = top;
    if (!is_directory(path, ignored))
        return object(
            {{"path", path.string()}, {"exists", exists(path, ignored)}, {"entries", {}}});
    path = weakly_canonical(path / ".", ignored);
    std::vector<std::pair<bool, std::string>> entries;  // Folders come first.
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
        const std::string own = entry.path().filename().string();
        const bool is_file = !entry.is_directory(ignored);
        if (!own.starts_with('.') && (!is_file || is_listed(entry.path(), listed)))
            entries.emplace_back(is_file, own);
    }
    if (error) fail("{}: {}", path.string(), error.message());
    std::ranges::sort(entries);
    entries.resize(std::min(entries.size(), most_entries));
    return object({{"path", path.string()},
                   {"exists", true},
                   {"isTop", path == top || path == path.root_path()},
                   {"entries", list_of(entries, [](const auto& entry) {
                        return object({{"name", entry.second}, {"isFolder", !entry.first}});
                    })}});
}

fs::path prox_scene_beside(const fs::path& file, int number) {
    const std::string start = fmt::format("scene_{:02}", number);
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(file.parent_path() / ".", ignored)) {
        if (path.filename().string().starts_with(start) && extension_of(path) == ".cfg")
            found.push_back(path.lexically_normal());
    }
    if (found.empty()) fail("there is no {}*.cfg beside {}", start, file.string());
    return std::ranges::min(found);
}

std::vector<fs::path> keep_dropped(const fs::path& folder, std::span<const DroppedFile> files) {
    for (const DroppedFile& file : files) {
        const std::string steps = "/" + file.name + "/";
        if (steps.find("/.") != std::string::npos || steps.find("//") != std::string::npos ||
            steps.find_first_of(std::string_view("\\\0", 2)) != std::string::npos)
            fail("{} is not the name of a file that can be dropped", graph::quote(file.name));
    }
    fs::path home = folder;
    std::error_code ignored;
    for (int tried = 0; !std::ranges::all_of(files, [&](const DroppedFile& file) {
             return holds_same(home / file.name, file.bytes) ||
                    (tried > 0 && is_free(home, file.name));
         });)
        home = folder / (++tried == 1 ? "dropped" : fmt::format("dropped-{}", tried));
    std::vector<fs::path> paths;
    for (const DroppedFile& file : files) {
        if (!exists(paths.emplace_back(home / file.name), ignored))
            write_file(paths.back(), file.bytes);
    }
    return paths;
}

}  // namespace rumple::studio
