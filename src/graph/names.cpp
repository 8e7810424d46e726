#include "graph/names.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "formats/text.h"
#include "graph/value.h"

namespace rumple::graph {
namespace {

constexpr std::size_t most_listed = 30;
constexpr std::size_t most_compared = 64;  // Letters: the distance takes quadratic time.

/// Letters added, dropped, changed or swapped with a neighbour, to turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(older, old);
        std::swap(old, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known) {
    const std::string wanted = lower_case(name.substr(0, most_compared));
    std::string_view nearest;
    double least = HUGE_VAL;
    for (const std::string_view candidate : known) {
        const std::string other = lower_case(candidate.substr(0, most_compared));
        auto distance = static_cast<double>(edit_distance(wanted, other));
        // "bending" means "bend", though more letters differ than in a slip of the finger.
        const bool is_stem = wanted.starts_with(other) || other.starts_with(wanted);
        if (is_stem && std::min(wanted.size(), other.size()) >= 3) distance *= 0.4;
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

}  // namespace

void fail_unknown(std::string_view what, std::string_view name,
                  std::span<const std::string_view> known) {
    if (known.empty()) fail("unknown {} {}; there is none to choose from", what, quote(name));
    std::string choices;
    if (known.size() > 1 && known.size() <= most_listed) {
        std::vector<std::string> shown(known.size());
        std::ranges::transform(known, shown.begin(), printable);
        choices = fmt::format(" The choices are: {}", fmt::join(shown, ", "));
    }
    fail("unknown {} {}; did you mean {}?{}", what, quote(name), quote(nearest_name(name, known)),
         choices);
}

std::string printable(std::string_view name) {
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    return std::ranges::any_of(name, is_control) ? quote(name) : std::string(name);
}

}  // namespace rumple::graph
