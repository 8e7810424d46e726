#include "deformable/linear_solver.h"

#include <algorithm>
#include "deformable/pass.h"

namespace rumple {

/// Of the error that a rigid body's mass would allow. The whole of it would shake the cloth beside
/// it.
constexpr double rigid_allowance = 1e-4;

LinearSolver::LinearSolver(const Sheets& sheets)
    : aggregates_(sheets), pieces_(sheets.pieces.size()), groups_(pieces_.size()) {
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
    for (std::uint32_t point = 0; point < sheets.point_count; point += block_size) {
        if (point % patch_size == 0) patches_.push_back({runs_.size(), runs_.size()});
        if (point % patch_size == 0 || runs_.back().piece != piece_of(point))
            runs_.push_back({{point, point}, piece_of(point)});
        runs_.back().points.end += block_size;
        patches_.back().end = runs_.size();
    }
}

void LinearSolver::set_constants(const SheetView& surface, float substep) {
    if (data_.matrix.bends != surface.sheets.bends) data_.matrix = StiffnessMatrix(surface.sheets);
    data_.matrix.set_constants(surface.sheets, surface.particles, substep);
    data_.cuts.resize(4 * data_.matrix.cut_count);
}

void LinearSolver::weigh(const SheetView& surface, float substep) {
    const Sheets& sheets = surface.sheets;
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
        const Range points = sheets.pieces[index];
        Piece& piece = pieces_[index] = {};
        if (points.begin >= sheets.first_body_point)
            piece.turns = (points.begin - sheets.first_body_point) / block_size % 2 == 1;
        piece.unit_error = unit_error(surface, substep, points) *
                           (points.begin >= sheets.first_body_point ? rigid_allowance : 1);
        for (std::size_t point = points.begin; point < points.end && !piece.pinned; ++point)
            piece.pinned = is_pinned(sheets, surface.particles, point);
    }
}

void LinearSolver::begin_substep() {
    solves_ = 0;
    for (Piece& piece : pieces_) piece.open = true;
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
    levered_.clear();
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
    if (link.lever == nullptr) return sum;
    return sum + length_squared(link.lever->back(direction)) /
                     data_.own[link.lever->point / block_size].fields[0][0];
}

void LinearSolver::add_spring(const Link& link, const Symmetric<float>& stiffness,
                              const Particles& particles) {
    const bool lone = link.count == 1 && link.lever == nullptr;
    for (std::uint32_t k = 0; k < link.count; ++k) {
        Block<Symmetric>& block = (lone ? data_.own : data_.diagonal)[link.points[k] / block_size];
        const std::size_t lane = link.points[k] % block_size;
        block.set(lane, block.get(lane) + stiffness * square(link.weights[k]));
    }
    if (lone) return;
    // A link to a collider resists the group's translation, and one within the cloth does not.
    const float net_weight = link.weights[0] + link.weights[1] + link.weights[2] + link.weights[3];
    Group& group = groups_[piece_of_slice_[link.points[0] / block_size]];
    group.held = group.held + stiffness * square(net_weight);

    aggregates_.add_link(link, stiffness, particles);
    linked_pieces_.join(piece_of_slice_[link.points[0] / block_size],
                        piece_of_slice_[link.points[link.count - 1] / block_size]);
    if (link.lever == nullptr)
        return couplings_.push_back({link.points, link.weights, Columns(stiffness)});

    levered_.emplace_back(&link, Columns(stiffness));
    const auto& [x, y, z] = link.lever->columns;
    const Vec3f on_y = stiffness * y, on_z = stiffness * z;
    const Symmetric<float> turning{{dot(x, stiffness * x), dot(y, on_y), dot(z, on_z)},
                                   {dot(y, on_z), dot(x, on_z), dot(x, on_y)}};
    Block<Symmetric>& block = data_.diagonal[link.lever->point / block_size];
    block.set(0, block.get(0) + turning);
    Link turn;
    turn.add(link.lever->point, 1);
    aggregates_.add_link(turn, turning, particles);
    linked_pieces_.join(piece_of(link.points[0]), piece_of(link.lever->point));
}

void LinearSolver::find_groups() {
    for (std::uint32_t index = 0; index < pieces_.size(); ++index) {
        Piece& piece = pieces_[index];
        piece.group = linked_pieces_.find(index);
        Group& group = groups_[piece.group];
        group.running = group.open |= piece.open;
        group.progress.unit_error += piece.unit_error + 1e-300;
    }
}

template <class Part>
void LinearSolver::sum_over_groups(const Workers& workers, const Part& part) {
    workers.for_each(patches_.size(), [&](std::size_t patch) {
        for (Run& run : std::span(runs_).subspan(patches_[patch].begin, patches_[patch].size())) {
            const Group& group = groups_[pieces_[run.piece].group];
            run.sum = group.running ? part(run.points, group) : 0;
        }
    });
    for (Group& group : groups_) group.sum = 0;
    for (const Run& run : runs_) groups_[pieces_[run.piece].group].sum += run.sum;
}

void LinearSolver::descend(const Workers& workers) {
    for (const Run& run : runs_) {
        if (groups_[pieces_[run.piece].group].running) continue;
        std::fill_n(aggregates_.quads() + run.points.begin / Aggregates::quad,
                    run.points.size() / Aggregates::quad, Record{});
    }
    sum_over_groups(workers, [&](Range points, const Group& group) {
        return kernels_.descend(data_, group.step, aggregates_.quads(), points);
    });
    aggregates_.solve();
    for (std::size_t piece = 0; piece < pieces_.size(); ++piece)
        groups_[pieces_[piece].group].sum += aggregates_.product(piece);
}

void LinearSolver::multiply(const Workers& workers) {
    const Record* direction = data_.direction.data();
    Record* linked = data_.linked.data();
    const auto runs = [&](std::uint32_t point) {
        return groups_[pieces_[piece_of(point)].group].running;
    };
    for (const Coupling& coupling : couplings_) {
        const auto [a, b, c, d] = coupling.points;
        const auto [wa, wb, wc, wd] = coupling.weights;
        if (pieces_.size() > 1 && !runs(a)) continue;
        const Record force = coupling.stiffness * ((direction[a] * wa + direction[b] * wb) +
                                                   (direction[c] * wc + direction[d] * wd));
        linked[a] += force * wa;
        linked[b] += force * wb;
        linked[c] += force * wc;
        linked[d] += force * wd;
    }
    for (const auto& [link, stiffness] : levered_) {
        if (runs(link->points[0]))
            link->spread((stiffness * link->combine(direction)).xyz(), linked);
    }
    sum_over_groups(workers, [&](Range points, const Group& /*group*/) {
        return kernels_.multiply(data_, !couplings_.empty() || !levered_.empty(), points);
    });
}

int LinearSolver::solve(const SheetView& surface, std::span<const Record> forces,
                        std::span<const Record> motion, FunctionRef<bool(const Progress&)> done,
                        std::span<Record> change) {
    const Workers& workers = surface.workers;
    workers.for_ranges(forces.size(), patch_size,
                       [&](Range points) { kernels_.factor(data_, forces.data(), points); });
    aggregates_.invert(data_.quad_diagonals, data_.quad_offs);
    find_groups();

    int iterations = 0;
    for (;; ++iterations) {
        descend(workers);
        for (Group& group : groups_) {
            if (!group.running) continue;
            group.keep = iterations == 0 ? 0 : static_cast<float>(group.sum / group.progress.error);
            if (iterations == 0) group.progress.first_error = group.sum;
            group.progress.error = group.sum;
            group.progress.iterations = iterations;
        }
        sum_over_groups(workers, [&](Range points, const Group& group) {
            kernels_.redirect(data_, group.step, group.keep, aggregates_.quads(), points);
            return 0.0F;
        });
        for (Group& group : groups_)
            group.running = group.running && group.progress.error > 0 && !done(group.progress);
        if (std::ranges::none_of(groups_, &Group::running)) break;

        multiply(workers);
        for (Group& group : groups_) {
            group.running = group.running && group.sum > 0;
            if (group.running) group.step = static_cast<float>(group.progress.error / group.sum);
        }
    }
    for (Piece& piece : pieces_) {
        if (solves_ == 0) piece.first_error = groups_[piece.group].progress.first_error;
    }
    ++solves_;
    balance(workers, motion, change);
    return iterations;
}

/// For each group that no pin holds.
void LinearSolver::find_translations() {
    for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
        if (pieces_[piece].turns) continue;
        Group& group = groups_[pieces_[piece].group];
        group.stiffness = group.stiffness + aggregates_.own(piece) + groups_[piece].held;
        group.force += aggregates_.net_force(piece);
        group.pinned |= pieces_[piece].pinned;
    }
    for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
        const Group& group = groups_[pieces_[piece].group];
        if (group.open && !group.pinned && !pieces_[piece].turns)
            groups_[piece].translation = to_record(inverse(group.stiffness, 1e-7F) * group.force);
    }
}

// However early the iterations stopped, two more steps keep the balances that an exact solve would.
// One along the substep's whole motion leaves the error no net work; without it, cloth that should
// come to rest flutters on what the error feeds it. A translation of each piece leaves no net
// force.
void LinearSolver::balance(const Workers& workers, std::span<const Record> motion,
                           std::span<Record> change) {
    for (Group& group : groups_) group.running = group.open;
    sum_over_groups(workers, [&](Range points, const Group& /*group*/) {
        return kernels_.follow(data_, motion.data(), points);
    });
    for (Group& group : groups_) group.progress.error = group.sum;
    multiply(workers);
    for (Group& group : groups_)
        group.step = group.sum > 0 ? static_cast<float>(group.progress.error / group.sum) : 0;
    descend(workers);
    find_translations();
    workers.for_ranges(change.size(), patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const std::size_t block = point / block_size;
            const std::size_t lane = point % block_size;
            const std::uint32_t piece = piece_of_slice_[block];
            change[point] = to_record(data_.solution[block].get(lane)) +
                            data_.direction[point] * groups_[pieces_[piece].group].step +
                            groups_[piece].translation * data_.matrix.moves[block][lane];
        }
    });
}

void LinearSolver::judge(const Workers& workers, std::span<const Record> forces,
                         FunctionRef<bool(const Progress&)> far) {
    for (Group& group : groups_) group.running = true;
    sum_over_groups(workers, [&](Range points, const Group& /*group*/) {
        return kernels_.measure(data_, forces.data(), points);
    });
    for (Piece& piece : pieces_) {
        const Group& group = groups_[piece.group];
        piece.open =
            far({0, piece.first_error, group.sum, group.progress.unit_error}) && group.open;
    }
}

}  // namespace rumple
