#include "gpu/solver/groups.h"

namespace rumple::gpu {
namespace {

std::size_t count_groups(const Model& model) {
    std::size_t count = 0;
    for (const Range points : model.pieces) count += blocks_for(points.size(), group_size);
    return count;
}

using Span = std::array<std::uint32_t, 2>;

/// The nodes above an island's groups, tier after tier.
struct Tiers {
    std::vector<Span> children;
    std::vector<std::uint32_t> starts, ancestors;

    /// `tops` are each piece's groups, and become its root alone.
    explicit Tiers(std::vector<Span>& tops)
        : children(tops.back()[1]), ancestors(children.size() * most_tiers, no_index) {
        const std::vector<Span> groups = tops;
        const auto size = [&] { return static_cast<std::uint32_t>(children.size()); };
        for (std::uint32_t tier = 0; tier < most_tiers; ++tier) {
            starts.push_back(size());
            for (std::size_t piece = 0; piece < tops.size(); ++piece) {
                const auto [begin, end] = tops[piece];
                if (end - begin == 1) continue;
                const std::uint32_t first = size();
                for (std::uint32_t child = begin; child < end; child += 4)
                    children.push_back({child, std::min(child + 4, end)});
                tops[piece] = {first, size()};
                for (std::uint32_t k = 0; k < groups[piece][1] - groups[piece][0]; ++k)
                    ancestors[(groups[piece][0] + k) * most_tiers + tier] =
                        first + (k >> 2 * (tier + 1));
            }
        }
        starts.push_back(size());
    }
};

}  // namespace

Groups::Groups(Heap& heap, Stages& stages, const Model& model)
    : pieces(heap, model.pieces.size()),
      energies(heap, model.pieces.size()),
      stages_(stages),
      groups_(heap, count_groups(model)),
      ancestors_(heap, most_tiers * room()),
      children_(heap, 2 * room()),
      tier_starts_(heap, most_tiers + 1),
      piece_of_block_(heap, model.piece_of_block),
      roots_(heap, model.pieces.size()),
      sums_(heap, slot_count * children_.size()) {}

void Groups::send(const IslandPass& work, PassFacts<float>& facts, Exchange& exchange) {
    const Model& model = work.view.model;
    const Particles& particles = work.view.particles;
    const std::vector<std::uint32_t>& own = work.island.pieces;
    std::vector<Span> groups, tops;
    for (std::uint32_t k = 0; k < own.size(); ++k) {
        const auto first = static_cast<std::uint32_t>(groups.size());
        const Range points = model.pieces[own[k]];
        for (std::size_t point = points.begin; point < points.end; point += group_size)
            groups.push_back({static_cast<std::uint32_t>(point), k});
        tops.push_back({first, static_cast<std::uint32_t>(groups.size())});
    }
    const Tiers tiers(tops);

    std::vector<PieceRecord<float>> records;
    std::vector<std::uint32_t> roots(model.pieces.size());
    host_energies_.clear();
    facts.piece_count = static_cast<std::uint32_t>(own.size());
    facts.is_loose = true;
    for (std::size_t k = 0; k < own.size(); ++k) {
        const Range points = model.pieces[own[k]];
        const auto levels = static_cast<std::uint32_t>(Aggregates::level_count(points));
        records.push_back(
            {work.piece_facts<float>(k), static_cast<std::uint32_t>(points.begin),
             static_cast<std::uint32_t>(points.end), model.is_bundle(own[k]) ? 0 : levels,
             roots[own[k]] = tops[k][0], work.space.rows.pieces[own[k]].spin.has_value(),
             particles.anchor[points.begin].xyz(), particles.velocity[points.begin].xyz()});
        facts.level_count = std::max(facts.level_count, levels);
        facts.is_loose &= !records.back().facts.is_pinned;
        const auto [ceiling, stored, stirring] = work.space.histories[own[k]].energy;
        host_energies_.push_back({static_cast<float>(ceiling), static_cast<float>(stored),
                                  static_cast<float>(stirring)});
    }
    count_ = groups.size();
    last_level_ = std::max(facts.level_count, group_levels);
    groups_.write(groups);
    ancestors_.write(tiers.ancestors);
    children_.write(tiers.children);
    tier_starts_.write(tiers.starts);
    roots_.write(roots);
    pieces.write(records);
    exchange.lend(energies, host_energies_);
}

void Groups::receive(const IslandPass& work) const {
    for (std::size_t k = 0; k < host_energies_.size(); ++k) {
        const auto [ceiling, stored, stirring] = host_energies_[k];
        work.space.histories[work.island.pieces[k]].energy = {ceiling, stored, stirring};
    }
}

Member Groups::member(Word index) const {
    const Word group = index / group_size, thread = index % group_size;
    const auto [first, piece] = groups_[group];
    const PieceRecord<Real> record = pieces[piece];
    return {group, thread, first + thread, first + thread < record.end, record};
}

void Groups::for_points(std::string_view name, FunctionRef<void(const Member&)> body) const {
    stages_.run(name, count_ * group_size, [&](Word index, Word) {
        const Member own = member(index);
        stop_if(!own.has_point);
        body(own);
    });
}

void Groups::for_groups(std::string_view name, FunctionRef<void(const Member&)> body) const {
    stages_.run_groups(name, count_ * group_size, [&](Word index, Word) { body(member(index)); });
}

void Groups::for_levels(std::string_view name, FunctionRef<void(const Member&, Word)> body) const {
    const auto visit = [&](Word index, Word count) {
        body(member(index % (count * group_size)), group_number() / count);
    };
    stages_.run_groups(name, (last_level_ + 1) * count_ * group_size, visit,
                       static_cast<std::uint32_t>(count_));
}

void Groups::add_to_roots(Word thread, Word first, Word end) const {
    // A task takes as many quads as PCG leaves, so that their loads wait together.
    using Run = QuadsOf<PcgSums>;
    constexpr std::uint32_t length = std::tuple_size_v<Run>;
    const Word runs = (end - first + (length - 1)) / length;
    repeat(group_levels, (*stages_.facts).level_count, [&](Word level) {
        const Word begin = tier_starts_[level - group_levels];
        const Word count = tier_starts_[level + 1U - group_levels] - begin;
        const auto add_children = [&](Word task) {
            const Word node = begin + task / runs, quad = first + task % runs * length;
            const Words<2> below = children_[node];
            const Run total = sum_over(below[0], below[1], [&](Word child) {
                Run own;
                for (std::uint32_t k = 0; k < length; ++k)
                    own[k] = sums_[child * slot_count + min(quad + k, end - 1U)];
                return own;
            });
            for (std::uint32_t k = 0; k < length; ++k)
                when(quad + k < end, [&] { set(node, quad + k, total[k]); });
        };
        repeat(thread, count * runs, add_children, group_size);
        storage_barrier();
    });
}

}  // namespace rumple::gpu
