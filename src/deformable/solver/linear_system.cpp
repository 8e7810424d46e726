#include "deformable/solver/linear_system.h"

#include <algorithm>

#include "deformable/terms/terms.h"

namespace rumple {

SharedRows::SharedRows(const Model& model, StiffnessMatrix matrix)
    : aggregates(model), bands(model.rods), pieces(model.pieces.size()) {
    const std::size_t slices = model.point_count / block_size;
    data.matrix = std::move(matrix);
    for (auto* blocks : {&data.own, &data.diagonal, &data.inverse}) blocks->resize(slices);
    for (auto* blocks :
         {&data.solution, &data.residual, &data.product, &data.preconditioned, &data.arms})
        blocks->resize(slices);
    for (auto* sums :
         {&data.quad_diagonals, &data.quad_offs, &data.element_diagonals, &data.element_offs})
        sums->resize(model.point_count / Aggregates::quad);
    data.direction.resize(model.point_count);
    data.linked.resize(model.point_count);
}

void SharedRows::set_constants(const ModelView& view) {
    if (data.matrix.bends != view.model.sheets.bends) data.matrix = StiffnessMatrix(view.model);
    data.matrix.set_constants(view.model, view.particles);
    aggregates.set_shares(view.model, view.particles);
    data.cuts.resize(4 * data.matrix.cut_count);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        Piece& piece = pieces[index] = {};
        const Range points = view.model.pieces[index];
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const bool pinned = is_pinned(view.model, view.particles, point);
            piece.pinned |= pinned;
            piece.mass += pinned ? 0 : view.model.mass[point];
        }
        if (!piece.pinned && !view.model.is_rigid(index) && !view.model.is_bundle(index))
            piece.spin.emplace();
    }
}

void LinearSystem::attach(const ModelView& view, const Island& island, SharedRows& rows) {
    view_ = &view;
    island_ = &island;
    rows_ = &rows;
}

template <class Part>
double LinearSystem::sum_over_points(const Part& part) const {
    double sum = 0;
    reduce_tasks(
        view_->workers, island_->tasks.points, [&](const Task& task) { return part(task.range); },
        [&](const Task& /*task*/, float own) { sum += own; });
    return sum;
}

void LinearSystem::find_arms(std::uint32_t piece) {
    const Model& model = view_->model;
    const Particles& particles = view_->particles;
    SharedRows::Piece& own = rows_->pieces[piece];
    const std::size_t first = model.pieces[piece].begin;
    const Float4 origin = particles.anchor[first] + particles.shift[first];
    const auto place = [&](std::size_t point) {
        return particles.anchor[point] + particles.shift[point] - origin;
    };
    const std::vector<Task>& tasks = model.piece_tasks[piece].points;
    Float4 center;
    reduce_tasks(
        view_->workers, tasks,
        [&](const Task& task) {
            Float4 sum;
            for (std::size_t point = task.range.begin; point < task.range.end; ++point)
                sum += place(point) * model.mass[point];
            return sum;
        },
        [&](const Task& /*task*/, const Float4& sum) {
            center += sum * static_cast<float>(1 / own.mass);
        });
    own.spread = {};
    reduce_tasks(
        view_->workers, tasks,
        [&](const Task& task) {
            Symmetric<float> sum{};
            for (std::size_t point = task.range.begin; point < task.range.end; ++point) {
                const Vec3f arm = (place(point) - center).xyz();
                rows_->data.arms[point / block_size].set(point % block_size, arm);
                sum = sum + outer(arm) * model.mass[point];
            }
            return sum;
        },
        [&](const Task& /*task*/, const Symmetric<float>& sum) {
            own.spread = own.spread + Symmetric<double>{vector_cast<double>(sum.diagonal),
                                                        vector_cast<double>(sum.off)} *
                                          (1 / own.mass);
        });
}

void LinearSystem::begin_step() {
    for (const std::uint32_t piece : island_->pieces) {
        if (rows_->pieces[piece].spin) find_arms(piece);
    }
}

EdgeBlocks& LinearSystem::clear_edges() {
    StiffnessMatrix& matrix = rows_->data.matrix;
    run_tasks(view_->workers, island_->tasks.points, [&](Range points) {
        const auto records = matrix.edges.records.begin();
        std::fill(records + matrix.first_records[points.begin / block_size],
                  records + matrix.first_records[points.end / block_size], Float4{});
        if (matrix.edges.diagonals.empty()) return;
        for (auto* parts : {&matrix.edges.diagonals, &matrix.edges.offs})
            std::fill_n(parts->data() + points.begin, points.size(), Float4{});
    });
    return matrix.edges;
}

void LinearSystem::assemble(const Float4* inertia, const Float4* forces, float frequency) {
    forces_ = forces;
    frequency_ = frequency;
    LinearData& data = rows_->data;
    run_tasks(view_->workers, island_->tasks.points,
              [&](Range points) { rows_->kernels.assemble(data, inertia, frequency, points); });
    couplings_.clear();
    rigid_couplings_.clear();
    held_ = {};
    for (const Task& task : island_->tasks.rods)
        rows_->bands.clear(view_->model.rods.bundles[task.range.begin]);
    for (const std::uint32_t piece : island_->pieces) {
        if (view_->model.is_bundle(piece)) continue;
        rows_->aggregates.clear(piece);
        if (!data.matrix.edges.diagonals.empty())
            rows_->aggregates.add_elements(piece, data.element_diagonals, data.element_offs);
        const Range points = view_->model.pieces[piece];
        if (SharedRows::Piece& own = rows_->pieces[piece]; own.spin)
            own.spin.emplace().add_inertia(own.spread * (own.mass * inertia[points.begin].w /
                                                         view_->model.mass[points.begin]));
        for (std::size_t point = points.begin; point < points.end; point += Aggregates::quad) {
            const Slice& slice = data.matrix.slices[point / block_size];
            const Float4* cuts =
                data.cuts.data() + 4 * slice.first_cut + point % block_size / Aggregates::quad;
            rows_->aggregates.add_cuts(point / Aggregates::quad, cuts, cuts + 2, slice.cut_levels,
                                       4);
        }
    }
}

Compliance<float> LinearSystem::compliance(const Jacobian& jacobian, const Vec3f& direction,
                                           float inertia_scale) const {
    const LinearData& data = rows_->data;
    const auto inertia = [&](std::uint32_t point) {
        return data.own[point / block_size].fields[0][point % block_size] * inertia_scale;
    };
    const float turning =
        jacobian.angular == nullptr
            ? 0
            : length_squared(jacobian.angular->back(direction)) / inertia(jacobian.angular->point);
    Compliance<float> sum{turning, turning};
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        const std::size_t block = jacobian.points[k] / block_size;
        const std::size_t lane = jacobian.points[k] % block_size;
        if (data.matrix.moves[block][lane] == 0) continue;
        const std::uint32_t point = jacobian.points[k];
        const Rods& rods = view_->model.rods;
        const Block<Symmetric>& diagonal = rods.holds(point)
                                               ? view_->state.rods.diagonals[rods.row_of(point)]
                                               : data.diagonal[block];
        sum.add(jacobian.weights[k], direction, diagonal.get(lane), inertia(point),
                forces_[point].w);
    }
    return sum;
}

/// A Jacobian's points of one piece follow one another.
void LinearSystem::add_to_spin(const Jacobian& jacobian, const Symmetric<float>& stiffness) {
    float weight = 0;
    Vec3f arm;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        const std::uint32_t point = jacobian.points[k], piece = view_->model.piece_of(point);
        std::optional<SpinMode<double>>& spin = rows_->pieces[piece].spin;
        if (!spin) continue;
        weight += jacobian.weights[k];
        arm += rows_->data.arms[point / block_size].get(point % block_size) * jacobian.weights[k];
        if (k + 1 == jacobian.count || view_->model.piece_of(jacobian.points[k + 1]) != piece)
            spin->add_spring(stiffness, std::exchange(weight, 0), std::exchange(arm, {}));
    }
}

void LinearSystem::add_spring(const Jacobian& jacobian, const Symmetric<float>& stiffness) {
    LinearData& data = rows_->data;
    const bool lone = jacobian.count == 1 && jacobian.angular == nullptr;
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        Block<Symmetric>& block =
            (lone ? data.own : data.diagonal)[jacobian.points[k] / block_size];
        const std::size_t lane = jacobian.points[k] % block_size;
        block.set(lane, block.get(lane) + stiffness * square(jacobian.weights[k]));
    }
    add_to_spin(jacobian, stiffness);
    if (lone) return;
    // A spring to a collider resists the island's translation, and one within it does not.
    const auto [a, b, c, d] = jacobian.weights;
    held_ = held_ + stiffness * square(a + b + c + d);
    rows_->aggregates.add_spring(jacobian, stiffness, view_->particles);
    rows_->bands.link(view_->model.rods, jacobian, stiffness);
    if (jacobian.angular == nullptr) {
        Coupling coupling{jacobian.points, jacobian.weights, Columns(stiffness)};
        // Its places that have no weight must still lie in this island.
        std::fill(coupling.points.begin() + jacobian.count, coupling.points.end(),
                  jacobian.points[0]);
        return couplings_.push_back(coupling);
    }
    rigid_couplings_.emplace_back(&jacobian, Columns(stiffness));
    const auto& [x, y, z] = jacobian.angular->columns;
    const Vec3f on_y = stiffness * y, on_z = stiffness * z;
    const Symmetric<float> turning{{dot(x, stiffness * x), dot(y, on_y), dot(z, on_z)},
                                   {dot(y, on_z), dot(x, on_z), dot(x, on_y)}};
    Block<Symmetric>& block = data.diagonal[jacobian.angular->point / block_size];
    block.set(0, block.get(0) + turning);
    Jacobian turn;
    turn.add(jacobian.angular->point, 1);
    rows_->aggregates.add_spring(turn, turning, view_->particles);
}

void LinearSystem::begin_pcg(const Float4* forces) {
    LinearData& data = rows_->data;
    run_tasks(view_->workers, island_->tasks.points, [&](Range points) {
        rows_->kernels.factor(data, points);
        rows_->kernels.restart(data, forces, points);
    });
    run_tasks(view_->workers, island_->tasks.rods, [&](Range bundle) {
        rows_->pieces[view_->model.rods.first_piece + bundle.begin].own =
            rows_->bands.factor(*view_, data, bundle.begin);
    });
    for (const std::uint32_t piece : island_->pieces) {
        if (view_->model.is_bundle(piece)) continue;
        rows_->aggregates.invert(piece, data.quad_diagonals, data.quad_offs);
        rows_->pieces[piece].own = rows_->aggregates.own(piece);
        if (auto& spin = rows_->pieces[piece].spin)
            spin->invert(rows_->aggregates.stiffness(piece));
    }
}

double LinearSystem::update_residual(double alpha) {
    std::vector<SharedRows::Piece>& pieces = rows_->pieces;
    for (const std::uint32_t piece : island_->pieces) {
        pieces[piece].error = 0;
        pieces[piece].torque = {};
    }
    reduce_tasks(
        view_->workers, island_->tasks.points,
        [&](const Task& task) {
            return rows_->kernels.update_residual(rows_->data, static_cast<float>(alpha),
                                                  rows_->aggregates.quads(),
                                                  pieces[task.piece].spin.has_value(), task.range);
        },
        [&](const Task& task, const ResidualSums& sums) {
            pieces[task.piece].error += sums.error;
            pieces[task.piece].torque += vector_cast<double>(sums.torque);
        });
    run_tasks(view_->workers, island_->tasks.rods, [&](Range bundle) {
        const Model& model = view_->model;
        const std::size_t piece = model.rods.first_piece + bundle.begin;
        const RodBands::Sums sums = rows_->bands.solve(model.rods, rows_->data, bundle.begin);
        pieces[piece].error = sums.error;
        pieces[piece].force = sums.force;
        std::fill_n(rows_->aggregates.quads() + model.pieces[piece].begin / Aggregates::quad,
                    model.pieces[piece].size() / Aggregates::quad, Float4{});
    });
    double sum = 0;
    for (const std::uint32_t piece : island_->pieces) {
        SharedRows::Piece& own = pieces[piece];
        if (!view_->model.is_bundle(piece)) {
            own.error += rows_->aggregates.solve(piece);
            own.force = rows_->aggregates.net_force(piece);
        }
        if (own.spin) own.error += own.spin->solve(own.force, own.torque, own.spin_motion);
        sum += own.error;
    }
    return sum;
}

void LinearSystem::update_direction(double alpha, double beta) {
    view_->workers.for_each(island_->tasks.points.size(), [&](std::size_t index) {
        const auto [points, piece] = island_->tasks.points[index];
        const SharedRows::Piece& own = rows_->pieces[piece];
        rows_->kernels.update_direction(rows_->data, static_cast<float>(alpha),
                                        static_cast<float>(beta), rows_->aggregates.quads(),
                                        own.spin ? &own.spin_motion : nullptr, points);
    });
}

void LinearSystem::measure(const Float4* forces) {
    run_tasks(view_->workers, island_->tasks.points,
              [&](Range points) { rows_->kernels.restart(rows_->data, forces, points); });
    update_residual(0);
}

double LinearSystem::multiply() {
    const Float4* direction = rows_->data.direction.data();
    Float4* linked = rows_->data.linked.data();
    for (const Coupling& coupling : couplings_) {
        const auto [a, b, c, d] = coupling.points;
        const auto [wa, wb, wc, wd] = coupling.weights;
        const Float4 force = coupling.stiffness * ((direction[a] * wa + direction[b] * wb) +
                                                   (direction[c] * wc + direction[d] * wd));
        linked[a] += force * wa;
        linked[b] += force * wb;
        linked[c] += force * wc;
        linked[d] += force * wd;
    }
    for (const auto& [jacobian, stiffness] : rigid_couplings_)
        jacobian->spread((stiffness * jacobian->combine(direction)).xyz(), linked);
    const bool is_matrix_free =
        !rows_->data.matrix.edges.diagonals.empty() || !island_->tasks.rods.empty();
    for (const ElementTerm& term : element_terms()) {
        if (is_matrix_free && term.multiply != nullptr)
            term.multiply({*view_, island_->tasks, frequency_}, direction, linked);
    }
    const bool coupled = is_matrix_free || !couplings_.empty() || !rigid_couplings_.empty();
    return sum_over_points(
        [&](Range points) { return rows_->kernels.multiply(rows_->data, coupled, points); });
}

/// m: that which leaves the residual no net force.
Float4 LinearSystem::translation() const {
    Symmetric<float> stiffness = held_;
    Vec3f force;
    for (const std::uint32_t piece : island_->pieces) {
        if (view_->model.is_turn(piece)) continue;
        stiffness = stiffness + rows_->pieces[piece].own;
        force += rows_->pieces[piece].force;
    }
    return to_float4(inverse(stiffness, 1e-7F) * force);
}

// However early PCG stopped, two more exact steps keep the balances that a whole solve would. One
// along the step's whole motion leaves the error no net work; without it, cloth that should come to
// rest flutters on what the error feeds it. A translation leaves no net force, and keeps momentum.
void LinearSystem::end_pcg(Float4* motion) {
    const bool loose = std::ranges::none_of(
        island_->pieces, [&](std::uint32_t piece) { return rows_->pieces[piece].pinned; });
    const LinearData& data = rows_->data;
    const double work = sum_over_points(
        [&](Range points) { return rows_->kernels.follow(rows_->data, motion, points); });
    const double curvature = multiply();
    const auto along = static_cast<float>(curvature > 0 ? work / curvature : 0);
    if (loose) update_residual(along);
    const Float4 shared = loose ? translation() : Float4{};
    view_->workers.for_each(island_->tasks.points.size(), [&](std::size_t index) {
        const auto [points, piece] = island_->tasks.points[index];
        const Float4 own = view_->model.is_turn(piece) ? Float4{} : shared;
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const std::size_t block = point / block_size;
            const std::size_t lane = point % block_size;
            motion[point] = to_float4(data.solution[block].get(lane)) +
                            data.direction[point] * along + own * data.matrix.moves[block][lane];
        }
    });
}

}  // namespace rumple
