#include "gpu/solver/preconditioner.h"

namespace rumple::gpu {
namespace {

constexpr std::uint32_t most_levels = group_levels + most_tiers;

/// Where a level from 1 on starts among a group's aggregates.
template <class Index>
constexpr Index level_start(Index level) {
    return (Index(group_size) - (Index(4 * group_size) >> level * 2U)) / 3U;
}
constexpr std::uint32_t aggregates_in_group = level_start(group_levels) + 1;

/// Zero for an aggregate that has nothing to move.
Symmetric<Real> inverse_if(Truth moves, const Symmetric<Real>& stiffness) {
    return choose(
        moves, [&] { return inverse(stiffness, Real(1e-7F)); }, [] { return Symmetric<Real>{}; });
}

/// An aggregate's stiffness, with a count of its free points.
struct Holding {
    Symmetric<Real> stiffness;
    Real free;
};

}  // namespace

Preconditioner::Preconditioner(Heap& heap, const Groups& groups, const Elements& elements,
                               const DeviceMatrix& matrix, const Model& model)
    : groups_(groups),
      elements_(elements),
      matrix_(matrix),
      has_shares_(model.volumes.first_covered < model.volumes.slot_count()),
      shares_(heap, has_shares_ ? model.point_count / Aggregates::quad * most_levels : 0),
      point_inverses_(heap, model.point_count),
      aggregate_inverses_(heap, groups.room() * aggregates_in_group) {}

void Preconditioner::set_constants(const Model& model, const Aggregates& aggregates) const {
    if (has_shares_)
        shares_.write(aggregates.shares(model.point_count / Aggregates::quad, most_levels));
}

// A spring adds its stiffness times the square of the sum of its weights in the aggregate.
Symmetric<Real> Preconditioner::springs_at(const Member& member, const Links& links,
                                           Word level) const {
    const PieceRecord<Real>& piece = member.piece;
    const auto of_link = [&](Word index, Word corner) {
        const Link link = links.links[index];
        Real together;
        for (std::uint32_t k = 0; k < 4; ++k) {
            const Word other = link.points[k];
            const Truth joins =
                other >= piece.begin && other < piece.end && link.is_free(k) &&
                equal(((other - piece.begin) ^ (member.point - piece.begin)) >> level * 2U, 0U);
            together = together + only_if(joins, link.weights[k]);
        }
        return links.springs[index] * (pick(link.weights, corner) * together);
    };
    return scaled_identity(elements_.points.pull[member.point].w) +
           links.sum_links(member.point, of_link);
}

// A link counts at its first point in the piece.
WholeStiffness Preconditioner::whole_at(const Member& member, const Links& links) const {
    const Points& points = elements_.points;
    const Real inertia = points.pull[member.point].w;
    WholeStiffness own{{}, scaled_identity(inertia), scaled_identity(inertia)};
    own.spin.add_inertia(outer(points.arms[member.point].xyz) * inertia);
    const auto of_link = [&](Word index, Word corner) {
        const Link link = links.links[index];
        Truth is_first = true;
        Real within, all;
        Real3 arm;
        for (std::uint32_t k = 0; k < 4; ++k) {
            const Truth inside =
                link.points[k] >= member.piece.begin && link.points[k] < member.piece.end;
            const Real weight = select(inside, link.weights[k], Real());
            is_first = is_first && !(inside && corner > k);
            within = within + weight;
            all = all + link.weights[k];
            arm += points.arms[link.points[k]].xyz * weight;
        }
        const Symmetric<Real> spring = only_if(is_first, links.springs[index]);
        WholeStiffness more{
            {}, spring * square(within), spring * (square(all) * one_if(equal(corner, 0U)))};
        more.spin.add_spring(spring, within, arm);
        return more;
    };
    return sum_of(own, links.sum_links(member.point, of_link, 2));
}

void Preconditioner::factor_points(const Member& member, const GroupSums& sums,
                                   const Links& links) const {
    const Word point = member.point;
    const Truth is_free = member.has_point && elements_.points.is_free(point);
    WholeStiffness whole;
    when(is_free && !member.piece.facts.is_pinned, [&] { whole = whole_at(member, links); }, whole);
    groups_.add(sums, member, whole_slot, whole);

    const Truth has_levels = member.piece.levels > 0U;
    when(member.has_point, [&] {
        point_inverses_.set(
            point, inverse_if(is_free && has_levels, springs_at(member, links, 0U) +
                                                         elements_.points.elastic[point].block));
    });
}

void Preconditioner::factor_aggregates(const Member& member, const GroupSums& sums,
                                       const Links& links, Word level) const {
    const Word point = member.point;
    Holding own;
    const auto find = [&] {
        own = {springs_at(member, links, level) + matrix_.cut(point, level), 1.0F};
        if (has_shares_)
            own.stiffness = own.stiffness + elements_.diagonal_at(point) *
                                                shares_[point / 4U * most_levels + level - 1U];
    };
    when(member.has_point && elements_.points.is_free(point) && level <= member.piece.levels, find,
         own);
    QuadsOf<Holding> quads;
    const auto keep = [&](Word run, std::uint32_t k, const Real4& sum) {
        quads[k] = sum;
        when(level > group_levels, [&] {
            groups_.set(member.group, (level - (group_levels + 1)) * 2U + (tier_slot.first + k),
                        sum);
        });
        if (k + 1 < quads.size()) return;
        when(level <= group_levels, [&] {
            const auto all = from_quads<Holding>(quads);
            aggregate_inverses_.set(member.group * aggregates_in_group + level_start(level) + run,
                                    inverse_if(all.free > 0.0F, all.stiffness));
        });
    };
    sums.add(to_quads(own), min(level, group_levels), keep);
}

// A thread takes each tier, and one more the spin. They are far from each other and from those that
// take the group's aggregates, as neighbouring threads take their branches in turn.
void Preconditioner::solve_above(const Member& member, Stepped stepped,
                                 const Shared& motions) const {
    const Word tier = member.thread - group_size / 2;
    when(tier < most_tiers, [&] {
        const Word node = groups_.ancestor(member.group, tier);
        Real3 motion;
        const auto solve = [&] {
            const PcgSums sums = groups_.sum(node, pcg_slot);
            const Symmetric<Real> stiffness = groups_.sum(node, tier_slot, tier);
            motion = inverse_if(trace(stiffness) > 0.0F, stiffness) *
                     stepped(sums.r.xyz, sums.s.xyz, sums.w.xyz);
        };
        when(node < no_index && member.piece.levels > 0U, solve, motion);
        motions.set(tier, {motion});
    });
    when(equal(member.thread, group_size - 1), [&] {
        SpinMotion<Real> motion;
        const auto solve = [&] {
            const PcgSums sums = groups_.sum(member.piece.root, pcg_slot);
            WholeStiffness whole = groups_.sum(member.piece.root, whole_slot);
            whole.spin.invert(whole.alone);
            whole.spin.solve(stepped(sums.r.xyz, sums.s.xyz, sums.w.xyz),
                             stepped(sums.r_turn.xyz, sums.s_turn.xyz, sums.w_turn.xyz), motion);
        };
        when(member.piece.spins, solve, motion);
        motions.set(most_tiers, {motion.shift});
        motions.set(most_tiers + 1, {motion.turn});
    });
}

Real3 Preconditioner::apply(const Member& member, const Real3& residual, Stepped stepped) const {
    const Shared forces(group_size + aggregates_in_group), moves(aggregates_in_group);
    const Shared above(most_tiers + 2);
    const Word thread = member.thread;
    const Symmetric<Real> own_inverse = point_inverses_[member.or_last()];
    const Real4 arm = elements_.points.arms[member.or_last()];
    const Symmetric<Real> aggregate_inverse =
        aggregate_inverses_[member.group * aggregates_in_group +
                            min(thread, aggregates_in_group - 1)];
    solve_above(member, stepped, above);
    forces.set(thread, {residual});
    // Each aggregate has the thread of its own number.
    for (std::uint32_t level = 1; level <= group_levels; ++level) {
        barrier();
        const Word run = thread - level_start(level);
        when(run < group_size >> 2 * level, [&] {
            const std::uint32_t below = level == 1 ? 0 : group_size + level_start(level - 1);
            Real3 force;
            for (std::uint32_t k = 0; k < 4; ++k) force += forces[run * 4U + (below + k)].xyz;
            forces.set(thread + group_size, {force});
            moves.set(thread, {aggregate_inverse * force});
        });
    }
    barrier();
    Real3 sum = own_inverse * residual + cross(above[most_tiers + 1].xyz, arm.xyz);
    for (std::uint32_t level = 1; level <= group_levels; ++level)
        sum += moves[(thread >> 2 * level) + level_start(level)].xyz;
    for (std::uint32_t tier = 0; tier <= most_tiers; ++tier) sum += above[tier].xyz;
    return only_if(arm.w > 0.0F, sum);
}

}  // namespace rumple::gpu
