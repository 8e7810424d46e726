// Orders elements into blocks for SIMD, and into tasks for threads.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "collision/particles.h"
#include "core/workers.h"
#include "geometry/mesh.h"

namespace rumple {

/// Each phase joins this many of the previous phase's regions: 2^3.
inline constexpr unsigned region_bits = 3;

/// Packs one task's elements into blocks. Each round takes elements that share no point, like
/// one colour of a graph colouring, but the next round fills up the block that it left open.
template <std::size_t size>
class BlockPacker {
public:
    BlockPacker(std::span<const std::array<std::uint32_t, size>> corners, std::size_t point_count,
                std::vector<std::uint32_t>& slots)
        : corners_(corners), taken_in_(point_count, 0), slots_(slots) {}

    Range pack(std::vector<std::uint32_t>& waiting) {
        const std::size_t begin = slots_.size() / block_size;
        while (!waiting.empty()) {
            ++round_;
            const std::size_t open = slots_.size() % block_size;
            for (const std::uint32_t element : std::span(slots_).last(open)) claim(element);
            const auto try_to_take = [&](std::uint32_t element) {
                const auto taken = [&](std::uint32_t point) { return taken_in_[point] == round_; };
                if (std::ranges::any_of(corners_[element], taken)) return false;
                claim(element);
                slots_.push_back(element);
                return true;
            };
            if (std::erase_if(waiting, try_to_take) == 0) close_block();
        }
        close_block();
        return {begin, slots_.size() / block_size};
    }

private:
    void claim(std::uint32_t element) {
        for (const std::uint32_t point : corners_[element]) taken_in_[point] = round_;
    }
    void close_block() { slots_.resize(blocks_for(slots_.size()) * block_size, no_index); }

    std::span<const std::array<std::uint32_t, size>> corners_;
    std::vector<std::uint32_t> taken_in_;
    std::vector<std::uint32_t>& slots_;
    std::uint32_t round_ = 0;
};

/// Nested dissection: an element belongs to the smallest region of points that holds all of it.
/// Returns the blocks of each task of each phase, and appends the element in each slot to `slots`.
template <std::size_t size>
std::vector<std::vector<Range>> schedule(std::span<const std::array<std::uint32_t, size>> corners,
                                         std::size_t point_count,
                                         std::vector<std::uint32_t>& slots) {
    std::vector<
        std::tuple<std::size_t, std::size_t, std::array<std::uint32_t, size>, std::uint32_t>>
        keys;
    for (std::uint32_t t = 0; t < corners.size(); ++t) {
        auto sorted = corners[t];
        std::ranges::sort(sorted);
        std::size_t phase = 0;
        std::size_t region = patch_size;
        for (; sorted[0] / region != sorted.back() / region; region <<= region_bits) ++phase;
        keys.emplace_back(phase, sorted[0] / region, sorted, t);
    }
    std::ranges::sort(keys);

    std::vector<std::vector<Range>> phases(1,
                                           std::vector<Range>(blocks_for(point_count, patch_size)));
    BlockPacker<size> packer(corners, point_count, slots);
    std::vector<std::uint32_t> waiting;
    for (std::size_t k = 0; k < keys.size(); ++k) {
        const auto& [phase, region, sorted, element] = keys[k];
        waiting.push_back(element);
        const bool more = k + 1 < keys.size() && std::get<0>(keys[k + 1]) == phase &&
                          std::get<1>(keys[k + 1]) == region;
        if (more) continue;
        phases.resize(std::max(phases.size(), phase + 1));
        if (phase == 0) {
            phases[0][region] = packer.pack(waiting);
        } else {
            phases[phase].push_back(packer.pack(waiting));
        }
    }
    return phases;
}

}  // namespace rumple
