#include "deformable/linear_solver.h"

#include <algorithm>
#include <numeric>

namespace rumple {

LinearSolver::LinearSolver(const Sheets& sheets)
    : aggregates_(sheets), partial_sums_(blocks_for(sheets.point_count, patch_size)) {
    const std::size_t slices = sheets.point_count / block_size;
    data_.matrix = StiffnessMatrix(sheets);
    for (auto* blocks : {&data_.own, &data_.diagonal, &data_.inverse}) blocks->resize(slices);
    for (auto* blocks : {&data_.solution, &data_.residual, &data_.product, &data_.preconditioned}) {
        blocks->resize(slices);
    }
    data_.quad_diagonals.resize(sheets.point_count / Aggregates::quad);
    data_.quad_offs.resize(data_.quad_diagonals.size());
    data_.direction.resize(sheets.point_count);
    data_.linked.resize(sheets.point_count);
    for (std::uint32_t piece = 0; piece < sheets.pieces.size(); ++piece) {
        piece_of_slice_.resize(sheets.pieces[piece].end / block_size, piece);
    }
}

void LinearSolver::set_constants(const SheetView& surface, float substep) {
    if (data_.matrix.bends != surface.sheets.bends) data_.matrix = StiffnessMatrix(surface.sheets);
    data_.matrix.set_constants(surface.sheets, surface.particles, substep);
    data_.cuts.resize(4 * data_.matrix.cut_count);
    groups_.resize(surface.sheets.pieces.size());
    pinned_pieces_.assign(groups_.size(), false);
    for (std::size_t point = 0; point < surface.sheets.point_count; ++point) {
        if (is_pinned(surface.sheets, surface.particles, point))
            pinned_pieces_[piece_of_slice_[point / block_size]] = true;
    }
}

EdgeBlocks& LinearSolver::fresh_edges(const Workers& workers) {
    std::vector<Record>& records = data_.matrix.edges.records;
    workers.for_ranges(records.size(), 9 * patch_size, [&](Range range) {
        std::ranges::fill(std::span(records).subspan(range.begin, range.size()), Record{});
    });
    return data_.matrix.edges;
}

void LinearSolver::assemble(const SheetView& surface, std::span<const Record> inertia) {
    surface.workers.for_ranges(inertia.size(), patch_size, [&](Range points) {
        kernels_.assemble(data_, inertia.data(), points);
    });
    couplings_.clear();
    linked_pieces_.reset(groups_.size());
    std::ranges::fill(groups_, Group{});
    aggregates_.clear();
    std::size_t quad = 0;
    for (const Slice& slice : data_.matrix.slices) {
        for (const std::size_t half : {0, 1}) {
            const Record* cuts = data_.cuts.data() + 4 * slice.first_cut + half;
            aggregates_.add_cuts(quad++, cuts, cuts + 2, slice.cut_levels, 4);
        }
    }
}

float LinearSolver::compliance(const Link& link, const Vec3f& direction) const {
    float sum = 0;
    for (std::uint32_t k = 0; k < link.count; ++k) {
        const std::size_t block = link.points[k] / block_size;
        const std::size_t lane = link.points[k] % block_size;
        if (data_.matrix.moves[block][lane] == 0) continue;
        const float elastic = dot(direction, data_.diagonal[block].get(lane) * direction);
        sum += square(link.weights[k]) / (max(elastic, 0.0F) + data_.own[block].fields[0][lane]);
    }
    return sum;
}

void LinearSolver::add_spring(const Link& link, const Symmetric<float>& stiffness,
                              const Particles& particles) {
    for (std::uint32_t k = 0; k < link.count; ++k) {
        Block<Symmetric>& block =
            (link.count == 1 ? data_.own : data_.diagonal)[link.points[k] / block_size];
        const std::size_t lane = link.points[k] % block_size;
        block.set(lane, block.get(lane) + stiffness * square(link.weights[k]));
    }
    if (link.count == 1) return;
    // A link to a collider resists the group's translation, and one within the cloth does not.
    const float net_weight = link.weights[0] + link.weights[1] + link.weights[2] + link.weights[3];
    Group& group = groups_[piece_of_slice_[link.points[0] / block_size]];
    group.held = group.held + stiffness * square(net_weight);
    couplings_.push_back({link.points, link.weights, Columns(stiffness)});
    aggregates_.add_link(link, stiffness, particles);
    linked_pieces_.join(piece_of_slice_[link.points[0] / block_size],
                        piece_of_slice_[link.points[link.count - 1] / block_size]);
}

double LinearSolver::sum_over_patches(const Workers& workers, FunctionRef<float(Range)> part) {
    workers.for_ranges(data_.direction.size(), patch_size, [&](Range points) {
        partial_sums_[points.begin / patch_size] = part(points);
    });
    return std::accumulate(partial_sums_.begin(), partial_sums_.end(), 0.0);
}

double LinearSolver::descend(const Workers& workers, float step) {
    const double finest = sum_over_patches(workers, [&](Range points) {
        return kernels_.descend(data_, step, aggregates_.quads(), points);
    });
    return finest + aggregates_.solve();
}

double LinearSolver::multiply(const Workers& workers) {
    const Record* direction = data_.direction.data();
    Record* linked = data_.linked.data();
    for (const Coupling& coupling : couplings_) {
        const auto [a, b, c, d] = coupling.points;
        const auto [wa, wb, wc, wd] = coupling.weights;
        const Record force = coupling.stiffness * ((direction[a] * wa + direction[b] * wb) +
                                                   (direction[c] * wc + direction[d] * wd));
        linked[a] += force * wa;
        linked[b] += force * wb;
        linked[c] += force * wc;
        linked[d] += force * wd;
    }
    return sum_over_patches(workers, [&](Range points) {
        return kernels_.multiply(data_, !couplings_.empty(), points);
    });
}

LinearSolver::Progress LinearSolver::solve(const SheetView& surface, std::span<const Record> forces,
                                           std::span<const Record> motion,
                                           FunctionRef<bool(const Progress&)> done,
                                           std::span<Record> change) {
    const Workers& workers = surface.workers;
    workers.for_ranges(forces.size(), patch_size,
                       [&](Range points) { kernels_.factor(data_, forces.data(), points); });
    aggregates_.invert(data_.quad_diagonals, data_.quad_offs);

    Progress progress;
    float step = 0;
    for (;; ++progress.iterations) {
        const double error = descend(workers, step);
        const float keep =
            progress.iterations == 0 ? 0 : static_cast<float>(error / progress.error);
        if (progress.iterations == 0) progress.first_error = error;
        progress.error = error;
        workers.for_ranges(forces.size(), patch_size, [&](Range points) {
            kernels_.redirect(data_, step, keep, aggregates_.quads(), points);
        });
        if (!(error > 0) || done(progress)) break;

        const double curvature = multiply(workers);
        if (!(curvature > 0)) break;
        step = static_cast<float>(error / curvature);
    }

    balance(workers, motion, change);
    return progress;
}

/// For each group of linked pieces that no pin holds.
void LinearSolver::find_translations() {
    for (std::uint32_t piece = 0; piece < groups_.size(); ++piece) {
        Group& group = groups_[linked_pieces_.find(piece)];
        group.stiffness = group.stiffness + aggregates_.own(piece) + groups_[piece].held;
        group.force += aggregates_.net_force(piece);
        group.pinned |= pinned_pieces_[piece];
    }
    for (std::uint32_t piece = 0; piece < groups_.size(); ++piece) {
        const Group& group = groups_[linked_pieces_.find(piece)];
        if (!group.pinned)
            groups_[piece].translation = to_record(inverse(group.stiffness, 1e-7F) * group.force);
    }
}

// However early the iterations stopped, two more steps keep the balances that an exact solve would.
// One along the substep's whole motion leaves the error no net work; without it, cloth that should
// come to rest flutters on what the error feeds it. A translation of each piece leaves no net
// force.
void LinearSolver::balance(const Workers& workers, std::span<const Record> motion,
                           std::span<Record> change) {
    const double work = sum_over_patches(
        workers, [&](Range points) { return kernels_.follow(data_, motion.data(), points); });
    const double curvature = multiply(workers);
    const float step = curvature > 0 ? static_cast<float>(work / curvature) : 0;
    descend(workers, step);
    find_translations();
    workers.for_ranges(change.size(), patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const std::size_t block = point / block_size;
            const std::size_t lane = point % block_size;
            change[point] =
                to_record(data_.solution[block].get(lane)) + data_.direction[point] * step +
                groups_[piece_of_slice_[block]].translation * data_.matrix.moves[block][lane];
        }
    });
}

double LinearSolver::measure(const Workers& workers, std::span<const Record> forces) {
    return sum_over_patches(
        workers, [&](Range points) { return kernels_.measure(data_, forces.data(), points); });
}

}  // namespace rumple
