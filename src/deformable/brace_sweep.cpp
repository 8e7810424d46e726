#include "deformable/brace_sweep.h"

#include "deformable/responses.h"

namespace rumple {
namespace {

/// Clusters or braces. Fewer are not worth waking another thread for.
constexpr std::size_t items_in_task = 2048;

template <class Visit>
void for_items(const Workers& workers, std::size_t count, const Visit& visit) {
    workers.for_ranges(count, items_in_task, [&](Range items) {
        for (std::size_t k = items.begin; k < items.end; ++k) visit(k);
    });
}

}  // namespace

void BraceSweep::begin_pass(const Braces& braces, const Particles& particles,
                            const Workers& workers) {
    if (spans_.empty()) {
        ends_ = braces.ends();
        for (auto* records : {&offsets_, &shifts_, &totals_})
            records->resize(braces.clusters.size());
        for (auto* records : {&spans_, &pulls_}) records->resize(braces.braces.size());
        blocks_.resize(braces.weights.size() / block_size);
    }
    for_items(workers, offsets_.size(), [&](std::size_t k) {
        const Range points = braces.clusters[k];
        Record offset{};
        for (std::size_t point = points.begin; point < points.end; ++point)
            offset += particles.between(point, points.begin) * braces.weights[point];
        offsets_[k] = offset;
    });
    for_items(workers, spans_.size(), [&](std::size_t k) {
        const auto [a, b] = braces.braces[k].clusters;
        spans_[k] = particles.between(braces.clusters[a].begin, braces.clusters[b].begin) +
                    (offsets_[a] - offsets_[b]);
    });
}

void BraceSweep::gather(const Braces& braces, const Particles& particles, Range points) {
    for (std::size_t first = points.begin; first < points.end; first += block_size) {
        Record sum{};
#pragma GCC unroll 8
        for (std::size_t k = 0; k < block_size; ++k)
            sum += particles.shift[first + k] * braces.weights[first + k];
        blocks_[first / block_size] = sum;
    }
}

void BraceSweep::solve(const Braces& braces, const Workers& workers) {
    const auto blocks_of = [&](std::size_t k) {
        return std::span(blocks_).subspan(braces.clusters[k].begin / block_size,
                                          braces.clusters[k].size() / block_size);
    };
    for_items(workers, shifts_.size(), [&](std::size_t k) {
        shifts_[k] = totals_[k] = {};
        for (const Record& block : blocks_of(k)) shifts_[k] += block;
    });
    for (int sweep = 1; sweep <= brace_sweeps; ++sweep) {
        for_items(workers, pulls_.size(), [&](std::size_t k) {
            const Brace& brace = braces.braces[k];
            const Record span =
                spans_[k] + (shifts_[brace.clusters[0]] - shifts_[brace.clusters[1]]);
            pulls_[k] = to_record(tether_excess(span.xyz(), brace.reach) * brace.gain);
        });
        for_items(workers, shifts_.size(), [&](std::size_t k) {
            Record pull{};
            for (const std::uint32_t end : ends_[k])
                pull += pulls_[end / 2] * (static_cast<float>(end % 2) * 2 - 1);
            shifts_[k] += pull * braces.mobilities[k];
            totals_[k] += pull;
            if (sweep == brace_sweeps) std::ranges::fill(blocks_of(k), totals_[k]);
        });
    }
}

void BraceSweep::apply(const Braces& braces, Particles& particles, Range points) const {
    Record* shifts = particles.shift.data();
    const float* weights = braces.weights.data();
    for (std::size_t first = points.begin; first < points.end; first += block_size) {
        const Record pull = blocks_[first / block_size];
#pragma GCC unroll 8
        for (std::size_t k = 0; k < block_size; ++k) {
            const Record shift = shifts[first + k];
            shifts[first + k] = shift + pull * (weights[first + k] * shift.w);
        }
    }
}

}  // namespace rumple
