// Short ways to write the JSON that the page is sent.
#pragma once

#include <optional>
#include <ranges>

#include "graph/value.h"

namespace rumple::studio {

/// A graph::Value that any plain thing converts to.
struct Json {
    graph::Value value;

    Json() = default;
    Json(graph::Value given) : value(std::move(given)) {}
    Json(const Vec3& vector) : value(graph::value_of(vector)) {}
    Json(bool flag) : value{flag} {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Json(Number number) : value{static_cast<double>(number)} {}
    template <std::convertible_to<std::string_view> Text>
    Json(const Text& text) : value{std::string(text)} {}
    template <class Inner>
    Json(const std::optional<Inner>& maybe) : Json(maybe ? Json(*maybe) : Json()) {}
    template <std::ranges::range Items>
        requires(!std::convertible_to<Items, std::string_view>)
    Json(const Items& items) {
        graph::Value::List list;
        for (const auto& item : items) list.push_back(Json(item).value);
        value.data = std::move(list);
    }

    /// To an object.
    void add(std::string key, Json member) {
        std::get<graph::Value::Members>(value.data)
            .push_back({std::move(key), std::move(member.value)});
    }
};

inline Json object(std::initializer_list<std::pair<const char*, Json>> members = {}) {
    Json all(graph::Value{graph::Value::Members{}});
    for (const auto& [key, member] : members) all.add(key, member);
    return all;
}

/// Of what `make` gives for each item.
Json list_of(const auto& items, const auto& make) {
    graph::Value::List list;
    for (const auto& item : items) list.push_back(Json(make(item)).value);
    return graph::Value{std::move(list)};
}

}  // namespace rumple::studio
