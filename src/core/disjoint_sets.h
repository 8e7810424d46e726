// Union-find. Each set is named after its least member, whatever the order of the unions.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace rumple {

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count = 0) { reset(count); }

    void reset(std::size_t count) {
        parent_.resize(count);
        std::iota(parent_.begin(), parent_.end(), 0U);
    }

    std::uint32_t find(std::uint32_t member) {
        while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
        return member;
    }

    /// Returns whether the two were apart.
    bool join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parent_[a < b ? b : a] = a < b ? a : b;
        return a != b;
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace rumple
