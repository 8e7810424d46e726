#include "graph/import/prox_config.h"

#include <algorithm>

#include "formats/input_file.h"
#include "formats/text.h"
#include "graph/names.h"
#include "graph/place.h"

namespace rumple::graph {
namespace {

namespace fs = std::filesystem;

/// Far more than any scene needs, and few enough that files which import each other twice over end.
constexpr std::size_t most_imports = 2000;

/// From the current folder, as PROX has it, or else from the folder of the file that names it.
fs::path locate(const fs::path& name, const fs::path& naming_file) {
    std::error_code ignored;
    return fs::exists(name, ignored) ? name : (naming_file.parent_path() / name).lexically_normal();
}

}  // namespace

ProxConfig::ProxConfig(const fs::path& path) {
    std::vector<fs::path> importers;
    read(path, importers);
}

void ProxConfig::read(const fs::path& path, std::vector<fs::path>& importers) {
    const std::string text = read_text(path);
    const std::size_t file = files_.size();
    files_.push_back(path);
    importers.push_back(path);
    const std::string name = printable(path.string());
    TextReader lines(name, text);
    while (lines.next_line()) {
        const std::string_view whole = lines.rest_of_line();
        TextReader words(name, whole.substr(0, whole.find('#')));
        if (!words.next_line()) continue;
        const std::string key(words.word());
        const bool has_sign = words.word() == "=";
        Entry entry{std::string(words.word()), file, static_cast<int>(lines.line_number())};
        if (!has_sign || entry.value.empty()) {
            throw PlacedFailure(
                {ErrorKind::input,
                 fmt::format(
                     "{}: expected KEY = VALUE, with a space on each side of the sign, not {}",
                     place_of(entry), excerpt(whole))});
        }
        if (key == "import") {
            within([&] { return place_of(entry) + ": import"; }, [&] { import(entry, importers); });
        } else {
            entries_[key] = std::move(entry);
        }
    }
    importers.pop_back();
}

void ProxConfig::import(const Entry& entry, std::vector<fs::path>& importers) {
    const fs::path path = locate(entry.value, files_[entry.file]);
    const auto first = std::ranges::find_if(importers, [&](const fs::path& importer) {
        std::error_code ignored;
        return fs::equivalent(importer, path, ignored);
    });
    if (first != importers.end()) {
        std::string chain;
        for (const fs::path& each : std::span(first, importers.end()))
            chain += printable(each.filename().string()) + " imports ";
        fail("the imports form a cycle: {}{}; remove one", chain,
             printable(path.filename().string()));
    }
    if (files_.size() > most_imports)
        fail("there are more than {} imports; use fewer", most_imports);
    read(path, importers);
}

std::string ProxConfig::place_of(const Entry& entry) const {
    return place_in(printable(files_[entry.file].string()), entry.line);
}

std::string ProxConfig::place(const std::string& key) const {
    return place_of(has(key) ? entries_.at(key) : Entry{}) + ": " + key;
}

double ProxConfig::number(const std::string& key, double absent, Range range) const {
    if (!has(key)) return absent;
    return within([&] { return place(key); },
                  [&] {
                      const std::string& text = entries_.at(key).value;
                      const std::optional<double> value = parse_number(text);
                      if (!value) fail("expected a number, not {}", excerpt(text));
                      check_range({.range = range}, *value);
                      return *value;
                  });
}

int ProxConfig::count(const std::string& key, int absent, Range range) const {
    const double value = number(key, absent, range);
    if (value != std::floor(value)) fail("{}: expected a whole number, not {}", place(key), value);
    return static_cast<int>(value);
}

bool ProxConfig::flag(const std::string& key, bool absent) const {
    constexpr std::array<std::string_view, 5> truths{"true", "TRUE", "1", "yes", "Yes"};
    return has(key) ? std::ranges::count(truths, entries_.at(key).value) > 0 : absent;
}

Vec3 ProxConfig::vector(const std::string& key, const Vec3& absent) const {
    return {number(key + "_x", absent.x), number(key + "_y", absent.y),
            number(key + "_z", absent.z)};
}

std::string_view ProxConfig::choice(const std::string& key,
                                    std::span<const std::string_view> choices) const {
    if (!has(key)) return choices[0];
    const std::string& value = entries_.at(key).value;
    const auto found = std::ranges::find(choices, value);
    if (found == choices.end())
        within([&] { return place(key); }, [&] { fail_unknown("value", value, choices); });
    return *found;
}

fs::path ProxConfig::file(const std::string& prefix_key, const std::string& name) const {
    const Entry prefix = has(prefix_key) ? entries_.at(prefix_key) : Entry{};
    return locate(prefix.value + name, files_[prefix.file]);
}

}  // namespace rumple::graph
