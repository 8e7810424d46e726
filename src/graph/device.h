// Where a graph's simulations and procedural nodes run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rumple::graph {

struct Device {
    enum class Kind : std::uint8_t { cpu, automatic, gpu };
    using enum Kind;

    Kind kind;
    std::size_t adapter;  ///< An index into adapters(). Pictures use it, whatever the kind.

    constexpr Device(Kind where, std::size_t index = 0) : kind(where), adapter(index) {}
    constexpr bool operator==(Kind other) const { return kind == other; }
};

/// From "auto", "cpu", "gpu" or "gpu:N". It does not ask whether this machine has that GPU.
Device parse_device(std::string_view text);

}  // namespace rumple::graph
