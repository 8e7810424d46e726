#include "graph/import/prox_config.h"

#include <algorithm>

#include "formats/input_file.h"
#include "formats/paths.h"
#include "formats/text.h"
#include "graph/names.h"
#include "graph/place.h"

namespace rumple::graph {
namespace {

namespace fs = std::filesystem;

/// Far more than any scene needs, and few enough that files which import each other twice over end.
constexpr std::size_t most_imports = 2000;
constexpr std::size_t deepest_import = 64;

/// From the current folder, as PROX has it, or else from the folder of the file that names it.
fs::path locate(const std::string& written, const fs::path& naming_file) {
    const fs::path name = with_slashes(written);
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
        // Only a path may have spaces. PROX passes over further words, and here they are told of.
        const bool is_path = key == "import" || key == "obj_path";
        Entry entry{std::string(is_path ? words.rest_of_line() : words.word()), file,
                    static_cast<int>(lines.line_number())};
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
            if (const std::string_view more = words.rest_of_line();
                !more.empty() && parse_number(entry.value))
                warnings_.push_back(fmt::format("{}: {}: the value is {}, and {} is passed over",
                                                place_of(entry), printable(key), entry.value,
                                                excerpt(more)));
            if (has(key) && entries_[key].file == file && entries_[key].value != entry.value)
                warnings_.push_back(
                    fmt::format("{}: {} is repeated from line {}, and this value wins",
                                place_of(entry), printable(key), entries_[key].line));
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
    if (importers.size() > deepest_import)
        fail("imports nest more than {} deep; use fewer", deepest_import);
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
                      if (!value)
                          fail("expected a number, not {}{}", excerpt(text), comma_advice(text));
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
    constexpr std::array<std::string_view, 4> denials{"false", "0", "no", "off"};
    if (!has(key)) return absent;
    const std::string& value = entries_.at(key).value;
    if (std::ranges::count(truths, value) > 0) return true;
    if (std::ranges::count(denials, lower_case(value)) == 0)
        warnings_.push_back(fmt::format("{}: {} is false, as in PROX; write true or false",
                                        place(key), excerpt(value)));
    return false;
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
