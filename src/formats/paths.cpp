#include "formats/paths.h"

#include <algorithm>

#include "formats/text.h"

namespace rumple {
namespace {

/// A file's name, cut at its last run of #.
struct Pattern {
    std::string before, after;
    std::size_t width = 0;

    explicit Pattern(const std::filesystem::path& path) {
        const std::string name = path.filename().string();
        const std::size_t end = name.rfind('#') + 1;
        while (width < end && name[end - width - 1] == '#') ++width;
        before = name.substr(0, end - width);
        after = name.substr(end);
    }

    [[nodiscard]] std::string with(std::uint64_t number) const {
        return fmt::format("{}{:0{}}{}", before, number, width, after);
    }
};

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

std::filesystem::path with_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

bool is_numbered(const std::filesystem::path& pattern) {
    return Pattern(pattern).width > 0;
}

std::filesystem::path numbered_path(const std::filesystem::path& pattern, std::uint64_t number) {
    return is_numbered(pattern) ? pattern.parent_path() / Pattern(pattern).with(number) : pattern;
}

std::optional<std::uint64_t> number_in(const std::filesystem::path& pattern,
                                       const std::filesystem::path& file) {
    const Pattern parts(pattern);
    const std::size_t fixed = parts.before.size() + parts.after.size();
    const std::string name = file.filename().string();
    if (name.size() <= fixed) return {};
    const auto number = parse_integer(name.substr(parts.before.size(), name.size() - fixed));
    if (!number || parts.with(static_cast<std::uint64_t>(*number)) != name) return {};
    return *number;
}

std::vector<NumberedFile> find_numbered_files(const std::filesystem::path& pattern) {
    const std::filesystem::path folder = pattern.parent_path();
    std::vector<NumberedFile> files;
    std::error_code missing;  // A folder that is not there has no files.
    for (const std::filesystem::path& file :
         std::filesystem::directory_iterator(folder.empty() ? "." : folder, missing)) {
        if (const auto number = number_in(pattern, file))
            files.push_back({*number, folder / file.filename()});
    }
    std::ranges::sort(files, {}, &NumberedFile::number);
    return files;
}

}  // namespace rumple
