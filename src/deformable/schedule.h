// Orders elements into blocks for SIMD, and into tasks for threads.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "deformable/model.h"
#include "geometry/mesh.h"

namespace rumple {

/// Each phase joins this many of the previous phase's regions: 2^3.
inline constexpr unsigned region_bits = 3;

/// Packs one task's elements into blocks. Each round takes elements that share no point, like
/// one colour of a graph colouring, but the next round fills up the block that it left open. Only
/// XPBD needs that, so elements of over four points, which it does not take, just fill the blocks.
template <std::size_t size>
class BlockPacker {
public:
    BlockPacker(std::span<const std::array<std::uint32_t, size>> corners, std::size_t point_count,
                std::vector<std::uint32_t>& slots)
        : corners_(corners), taken_in_(point_count, 0), slots_(slots) {}

    Range pack(std::vector<std::uint32_t>& waiting) {
        const std::size_t begin = slots_.size() / block_size;
        if (size > 4) std::ranges::copy(std::exchange(waiting, {}), std::back_inserter(slots_));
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

/// Nested dissection: an element belongs to the smallest region of its piece's points that holds
/// all of it. Fills in each piece's phases of this `kind`, and appends the element in each slot to
/// `slots`.
template <std::size_t size>
void schedule(std::span<const std::array<std::uint32_t, size>> corners, Model& model,
              Phases Tasks::* kind, std::vector<std::uint32_t>& slots,
              const std::vector<bool>& left_out = {}) {
    using Place = std::array<std::size_t, 3>;  // The piece, the phase and the region.
    std::vector<std::tuple<Place, std::array<std::uint32_t, size>, std::uint32_t>> keys;
    for (std::uint32_t t = 0; t < corners.size(); ++t) {
        if (!left_out.empty() && left_out[t]) continue;
        auto sorted = corners[t];
        std::ranges::sort(sorted);
        const std::uint32_t piece = model.piece_of(sorted[0]);
        const std::size_t low = sorted[0] - model.pieces[piece].begin;
        const std::size_t high = sorted.back() - model.pieces[piece].begin;
        std::size_t phase = 0;
        std::size_t region = patch_size;
        for (; low / region != high / region; region <<= region_bits) ++phase;
        keys.emplace_back(Place{piece, phase, low / region}, sorted, t);
    }
    std::ranges::sort(keys);

    BlockPacker<size> packer(corners, model.point_count, slots);
    std::vector<std::uint32_t> waiting;
    for (std::size_t k = 0; k < keys.size(); ++k) {
        const auto& [place, sorted, element] = keys[k];
        waiting.push_back(element);
        if (k + 1 < keys.size() && std::get<0>(keys[k + 1]) == place) continue;
        const auto [piece, phase, region] = place;
        Phases& phases = model.piece_tasks[piece].*kind;
        phases.resize(phase + 1);
        phases[phase].push_back({packer.pack(waiting), static_cast<std::uint32_t>(piece)});
    }
}

}  // namespace rumple
