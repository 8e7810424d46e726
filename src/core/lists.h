// Many short lists in one array (compressed rows).
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace rumple {

class Lists {
public:
    Lists() = default;

    /// `fill(add)` calls add(list, item) for every item. It runs twice: to count, then to place.
    template <class Fill>
    Lists(std::size_t count, const Fill& fill) : starts_(count + 2, 0) {
        fill([&](std::uint32_t list, std::uint32_t /*item*/) { ++starts_[list + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        fill([&](std::uint32_t list, std::uint32_t item) { items_[starts_[list + 1]++] = item; });
        starts_.pop_back();
    }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    /// Those of every list, one list after another.
    [[nodiscard]] std::span<const std::uint32_t> items() const { return items_; }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
        return {items_.data() + starts_[list], items_.data() + starts_[list + 1]};
    }

private:
    std::vector<std::uint32_t> starts_{0};
    std::vector<std::uint32_t> items_;
};

}  // namespace rumple
