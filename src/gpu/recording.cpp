#include "gpu/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/assert.h"

namespace rumple::gpu {
namespace {

/// A traced value is four bytes, so that structs of them lie as structs of floats do. It has no
/// room to say whose it is.
Recording*& active() {
    thread_local Recording* recording = nullptr;
    return recording;
}

}  // namespace

Recording::Recording() {
    active() = this;
}
Recording::~Recording() {
    active() = nullptr;
}
Recording& Recording::current() {
    return *active();
}

std::uint32_t Recording::name(std::string text, Kind kind) {
    names_.emplace_back(std::move(text), kind);
    return static_cast<std::uint32_t>(names_.size() - 1);
}

void Recording::say(std::string_view pattern, std::initializer_list<std::uint32_t> operands) {
    lines.push_back({std::string(pattern), operands});
}

std::uint32_t Recording::define(Kind kind, std::string_view pattern,
                                std::initializer_list<std::uint32_t> operands,
                                std::string_view keyword) {
    const std::uint32_t id = name(fmt::format("v{}", names_.size()), kind);
    lines.push_back({std::string(pattern), operands, id, keyword});
    return id;
}

void Recording::note(Access access) {
    if (loop_depth > 0) access.bytes = access.most;
    lines.back().access = access;
}

void Recording::move_back(std::size_t first, std::size_t place) {
    const auto at = [&](std::size_t line) {
        return lines.begin() + static_cast<std::ptrdiff_t>(line);
    };
    std::rotate(at(place), at(first), lines.end());
}

std::uint32_t Recording::bind(const Binding& binding, std::string_view type) {
    const auto slot = static_cast<std::size_t>(
        std::ranges::find(bindings, binding.buffer, &Binding::buffer) - bindings.begin());
    if (slot == bindings.size()) {
        bindings.push_back(binding);
        declarations +=
            fmt::format("@group(0) @binding({}) var<{}> b{}: {};\n", first_binding + slot,
                        binding.is_uniform ? "uniform" : "storage, read_write", slot, type);
    }
    RUMPLE_ASSERT(bindings[slot].is_uniform == binding.is_uniform);
    return name(fmt::format("b{}", slot));
}

std::uint32_t Recording::constant(std::uint32_t value, const void* owner) {
    if (owned_constants_.contains(owner)) return owned_constants_[owner];
    RUMPLE_ASSERT(constants.size() < most_constants);
    constants.push_back(value);
    const std::size_t index = constants.size() - 1;
    return owned_constants_[owner] =
               name(fmt::format("constants[{}][{}]", index / 4, index % 4), Kind::word);
}

void Recording::prune() {
    std::vector<bool> is_used(names_.size());
    std::vector<Line> kept;
    for (Line& line : lines | std::views::reverse) {
        if (line.defined && !line.keyword.empty() && !is_used[*line.defined]) continue;
        for (const std::uint32_t operand : line.operands) is_used[operand] = true;
        kept.push_back(std::move(line));
    }
    std::ranges::reverse(kept);
    lines = std::move(kept);
}

std::string Recording::body() const {
    std::string text;
    for (const Line& line : lines) {
        if (line.defined)
            text += fmt::format("{} {} = ", line.keyword, names_[*line.defined].first);
        std::string_view pattern = line.pattern;
        for (const std::uint32_t operand : line.operands) {
            const std::size_t place = pattern.find('$');
            text.append(pattern.substr(0, place)).append(names_[operand].first);
            pattern.remove_prefix(place + 1);
        }
        text.append(pattern).append(line.defined ? ";\n" : "\n");
    }
    return text;
}

std::vector<Access> Recording::traffic() const {
    std::vector<Access> all;
    for (const Line& line : lines) {
        if (!line.access) continue;
        const Access& own = *line.access;
        const auto same = std::ranges::find_if(all, [&](const Access& other) {
            return other.array == own.array && other.field == own.field &&
                   other.is_store == own.is_store;
        });
        if (same == all.end()) {
            all.push_back(own);
        } else {
            same->bytes += own.bytes;
        }
    }
    return all;
}

}  // namespace rumple::gpu
