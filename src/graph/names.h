// Help with names that are not known.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rumple::graph {

/// Fails with a message such as `unknown fabric "coton"; did you mean "cotton"? ...`, where
/// `what` is "fabric". It lists the known names too, unless there are many.
[[noreturn]] void fail_unknown(std::string_view what, std::string_view name,
                               std::span<const std::string_view> known);

/// The `name` of each item.
template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
    std::vector<std::string_view> names;
    names.reserve(items.size());
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

/// The name as it is, or quoted if it holds anything that would break a message's line.
std::string printable(std::string_view name);

}  // namespace rumple::graph
