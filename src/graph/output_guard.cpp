#include "graph/output_guard.h"

#include <ranges>

#include "core/error.h"
#include "formats/mesh_source.h"
#include "formats/paths.h"
#include "graph/names.h"
#include "graph/scene_files.h"

namespace rumple::graph {
namespace {

namespace fs = std::filesystem;

/// Where a path will lead once its folders have been made. It goes step by step, because ".." may
/// lead out of a folder that is yet to be made and into a link.
fs::path resolved(const fs::path& path) {
    std::error_code error;
    fs::path found;
    for (const fs::path& step : fs::absolute(path, error)) {
        const fs::path next = fs::weakly_canonical(found / step, error);
        found = error ? found / step : next;
    }
    return found;
}

fs::path folder_of(const fs::path& file) {
    return (resolved(file.parent_path() / ".") / "").parent_path();  // With no slash at its end.
}

template <class Map>
auto values_at(const Map& map, const typename Map::key_type& key) {
    const auto [first, last] = map.equal_range(key);
    return std::ranges::subrange(first, last) | std::views::values;
}

}  // namespace

bool OutputGuard::Names::has(const fs::path& file) const {
    if (!last) return file == path;
    const std::optional<std::uint64_t> number = number_in(path, file);
    return number && *number <= *last;
}

std::optional<fs::path> OutputGuard::Names::first_in(const Names& other) const {
    for (std::uint64_t number = 0; number <= last.value_or(0); ++number) {
        fs::path file = last ? numbered_path(path, number) : path;
        if (other.has(file)) return file;
    }
    return {};
}

std::optional<OutputGuard::Stamp> OutputGuard::stamp_of(const fs::path& path) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) return {};
    return Stamp{size, fs::last_write_time(path, error)};
}

const fs::path* OutputGuard::find(const fs::path& path) const {
    const std::optional<Stamp> stamp = stamp_of(path);
    if (!stamp) return nullptr;
    for (const fs::path& file : values_at(files_, *stamp)) {
        if (std::error_code ignored; fs::equivalent(file, path, ignored)) return &file;
    }
    return nullptr;
}

void OutputGuard::protect_file(const fs::path& path) {
    if (!paths_.insert(path).second) return;
    if (const std::optional<Stamp> stamp = stamp_of(path)) files_.emplace(*stamp, path);
}

void OutputGuard::protect_mesh(const fs::path& path) {
    if (!meshes_.insert(path).second) return;
    protect_file(path);
    // A mesh that cannot be read has its own error, if it is used.
    if (const auto files = attempt([&] { return files_of_model(path); })) {
        for (const fs::path& file : files.value()) protect_file(file);
    }
    if (std::error_code ignored; is_numbered(path) && !exists(path, ignored)) {
        const fs::path folder = folder_of(path);
        sequences_.emplace(folder, Names{folder / path.filename(), UINT64_MAX});
    }
}

void OutputGuard::protect_inputs(const Scene& scene) {
    for (const std::string& file : scene.imported) protect_file(file);
    for (const std::string& mesh : files_named_by(scene)) protect_mesh(mesh);
}

void OutputGuard::protect(const Scene& scene) {
    for (const std::string& file : scene.files) protect_file(file);
    protect_inputs(scene);
}

void OutputGuard::claim(const fs::path& output, std::optional<int> last_frame) {
    const std::string shown = printable(output.string());
    const fs::path folder = folder_of(output);
    Names names{folder / output.filename()};
    if (last_frame && is_numbered(output)) names.last = *last_frame;

    std::vector<fs::path> present{names.path};
    if (names.last) {
        present.clear();
        for (const auto& [number, file] : find_numbered_files(names.path)) {
            if (number <= *names.last) present.push_back(file);
        }
    }
    for (const fs::path& file : present) {
        if (const fs::path* input = find(file)) {
            fail("{}: the scene reads {}, and this would write over it; choose another name", shown,
                 printable(input->string()));
        }
    }
    for (const Names& sequence : values_at(sequences_, folder)) {
        if (const auto file = names.first_in(sequence)) {
            fail(
                "{}: the scene reads the sequence {}, and {} would become a frame of it; choose "
                "another name",
                shown, printable(sequence.path.filename().string()),
                printable(file->filename().string()));
        }
    }

    // A link is written through, so it is its target that another output must not have.
    if (!names.last) names.path = resolved(names.path);
    for (const Names& other : values_at(outputs_, names.path.parent_path())) {
        if (const auto file = names.first_in(other)) {
            fail("{}: two outputs have the name {}; change one", shown,
                 printable(file->filename().string()));
        }
    }
    outputs_.emplace(names.path.parent_path(), names);
}

}  // namespace rumple::graph
