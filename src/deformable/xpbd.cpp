#include "deformable/xpbd.h"

#include <algorithm>
#include <numeric>

#include "core/archive.h"
#include "deformable/volume_forces.h"

namespace rumple {
namespace {

constexpr int wedged_sweeps = 4;  ///< More, for contacts that undo each other.

/// An explicit force renewed every H seconds is stable while (omega H)^2 (1 + 2 rate) < 4.
constexpr double stability_limit = 3.5;
/// Less damping than this would leave the mesh's finest bends ringing.
constexpr double least_bending_rate = 0.25;
/// s. Pressure and air follow the surface's slope, which changes about this quickly.
constexpr double longest_hold = 1.0 / 600;

/// 1/s^2: for each point, Gershgorin's bound on the squared frequency of bending.
std::vector<double> bending_frequencies(const SheetView& surface) {
    std::vector<double> squared(surface.sheets.point_count);
    for_each_hinge(surface.sheets, [&](const FlatHinge& hinge) {
        double reach = 0;
        for (int k = 0; k < 4; ++k) {
            reach +=
                abs(hinge.gradient[k]) * std::sqrt(surface.particles.inverse_mass(hinge.points[k]));
        }
        for (int k = 0; k < 4; ++k) {
            squared[hinge.points[k]] += hinge.stiffness * reach * abs(hinge.gradient[k]) *
                                        std::sqrt(surface.particles.inverse_mass(hinge.points[k]));
        }
    });
    return squared;
}

}  // namespace

Xpbd::Xpbd(const SheetView& surface) {
    const std::size_t points = surface.sheets.point_count;
    for (auto* records : {&data_.predicted, &data_.applied, &forces_, &air_, &elastic_}) {
        records->resize(points);
    }
    data_.inverse.resize(surface.sheets.triangles.size());
    data_.mobility.resize(data_.inverse.size());
    data_.braces = build_braces(surface.sheets, surface.particles);
    data_.strain = surface.state.last_strain;
    partial_sums_.resize(blocks_for(data_.inverse.size(), blocks_in_task));
}

void Xpbd::prepare_membrane(const SheetView& surface) {
    const Sheets& sheets = surface.sheets;
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        if (!sheets.filled(slot)) continue;
        const std::size_t block = slot / block_size;
        const std::size_t lane = slot % block_size;
        const auto shape = sheets.triangles[block].shape.get<double>(lane);
        const std::array u{-shape.u1 - shape.u2, shape.u1, shape.u2};
        const std::array v{-shape.v1 - shape.v2, shape.v1, shape.v2};
        const SurfaceMaterial<double> material = sheets.material(slot);
        StrainMobility<double> mobility{0, 0, 0, material.damping / (material.damping + substep_)};
        for (int k = 0; k < 3; ++k) {
            const double inverse_mass = surface.particles.inverse_mass(sheets.points(slot)[k]);
            mobility.uu += inverse_mass * u[k] * u[k];
            mobility.vv += inverse_mass * v[k] * v[k];
            mobility.uv += inverse_mass * u[k] * v[k];
        }
        const MembraneStiffness<double>& k = material.stiffness;
        const Symmetric<double> stiffness{{k.warp, k.weft, k.shear}, {0, 0, k.coupling}};
        const Symmetric<double> compliance =
            inverse(stiffness * (substep_ * (substep_ + material.damping)), 1e-12);
        // With two corners pinned, one strain cannot change; the floor keeps its impulse in bounds.
        data_.inverse[block].set(lane, inverse(mobility.matrix() + compliance, 1e-3));
        data_.mobility[block].set(lane, mobility);
    }
}

void Xpbd::prepare_bending(const SheetView& surface, const Pass& pass) {
    const Sheets& sheets = surface.sheets;
    const std::vector<double> frequencies = bending_frequencies(surface);
    const double undamped_limit = stability_limit / (1 + 2 * least_bending_rate);

    // Most of the mesh sets the pace. The rest, such as slivers, is softened to keep up with it.
    std::vector<double> sorted = frequencies;
    const auto typical = sorted.begin() + static_cast<std::ptrdiff_t>(sorted.size() * 9 / 10);
    std::ranges::nth_element(sorted, typical);
    const double longest = min(longest_hold, sqrt(undamped_limit / (*typical + 1)));
    hold_ = std::clamp(static_cast<int>(longest / substep_ + 0.01), 1, 1000);
    until_renewal_ = 0;

    const double hold = hold_ * double{pass.substep};
    for (std::size_t slot = 0; sheets.bends && slot < sheets.slot_count(); ++slot) {
        double load = 1e-12;
        for (const std::uint32_t point : sheets.points(slot)) {
            load = max(load, frequencies[point] * square(hold));
        }
        // Damping gives way before stiffness does.
        const double most_rate = max((stability_limit / load - 1) / 2, least_bending_rate);
        const BendingResponse<double> response{
            min(1.0, undamped_limit / load), min(sheets.material(slot).damping / hold, most_rate)};
        surface.state.response[slot / block_size].set(slot % block_size, response);
    }
}

void Xpbd::prepare(const SheetView& surface, const Pass& pass) {
    if (tethers_stale_) {
        data_.tethers = build_tethers(surface.sheets, surface.particles);
        data_.tether_ends.resize(data_.tethers.pins.size());
        tethers_stale_ = false;
    }
    substep_ = pass.substep;
    unit_error_ = unit_error(surface, substep_, {0, surface.sheets.first_body_point});
    const std::vector<double> restored = set_brace_gains(
        data_.braces, surface.sheets, surface.particles, substep_, std::max(pass.iterations, 1));
    set_tether_gains(data_.tethers, surface.sheets, surface.particles, substep_, restored);
    prepare_membrane(surface);
    prepare_bending(surface, pass);
}

void Xpbd::renew_forces(const SheetView& surface, const Pass& pass) {
    Particles& particles = surface.particles;
    if (surface.sheets.bends || surface.sheets.pressed) {
        add_bending_and_pressure(surface, forces_.data());
        surface.state.remember();
    }
    if (pass.air.density > 0) add_air_forces(surface, pass.air, air_.data());

    const float hold = static_cast<float>(hold_) * substep_;
    const float drag = -std::expm1(-pass.drag * hold) / hold;
    // A held force lags by half the hold. A kick of that much times its change makes up for it.
    const float kick = started_ ? (hold - substep_) / 2 : 0;
    const Record gravity = to_record(pass.gravity);
    surface.workers.for_ranges(particles.cloth_count, patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            const float inverse_mass = particles.inverse_mass(point);
            const Record elastic = std::exchange(forces_[point], {}) * inverse_mass;
            if (!pass.loads.empty())
                air_[point] += load_at(pass.loads[point], particles.velocity[point]);
            const Record air = std::exchange(air_[point], {}) * inverse_mass;
            // The air may at most bring a point to its own speed.
            const Record blown = to_record(air.xyz() / max(1.0F, air.w * hold));
            Record& velocity = particles.velocity[point];
            data_.applied[point] =
                inverse_mass > 0 ? gravity + elastic + blown - velocity * drag : Record{};
            if (inverse_mass > 0) velocity += (elastic - elastic_[point]) * kick;
            elastic_[point] = elastic;
        }
    });
    started_ = true;
}

void Xpbd::predict_and_sweep(const SheetView& surface, SweepKind first, int sweeps) {
    Particles& particles = surface.particles;
    const Braces& braces = data_.braces;
    if (braces.pull) {
        surface.workers.for_ranges(particles.cloth_count, patch_size, [&](Range points) {
            predict_points(particles, data_, substep_, points);
            brace_sweep_.gather(braces, particles, points);
        });
        brace_sweep_.solve(braces, surface.workers);
    }
    // A patch is moved and projected in one go, while it is in the cache.
    surface.workers.for_ranges(particles.cloth_count, patch_size, [&](Range points) {
        if (braces.pull)
            brace_sweep_.apply(braces, particles, points);
        else
            predict_points(particles, data_, substep_, points);
        project_triangles(surface, data_, first,
                          surface.sheets.phases[0][points.begin / patch_size]);
    });
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        const SweepKind kind = sweep == 0 ? first : SweepKind::repeat;
        surface.sheets.for_triangles(
            surface.workers, [&](Range blocks) { project_triangles(surface, data_, kind, blocks); },
            sweep == 0 ? 1 : 0);
    }
}

void Xpbd::finish(const SheetView& surface, const Pass& pass) {
    Particles& particles = surface.particles;
    const float frequency = 1 / substep_;
    surface.workers.for_ranges(particles.cloth_count, patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            particles.velocity[point] +=
                (particles.shift[point] - data_.predicted[point]) * frequency;
            // `acceleration` has held the pass's first velocity meanwhile.
            const Record gained = particles.velocity[point] - particles.acceleration[point];
            particles.acceleration[point] = gained * (frequency * pass.fraction(1));
        }
    });
    Projections::end_pass(particles, pass);
}

float Xpbd::residual(const SheetView& surface) {
    surface.workers.for_ranges(data_.inverse.size(), blocks_in_task, [&](Range blocks) {
        partial_sums_[blocks.begin / blocks_in_task] = remaining_error(surface, data_, blocks);
    });
    const double error =
        std::accumulate(partial_sums_.begin(), partial_sums_.end(), 0.0) / square(substep_);
    return unit_error_ > 0 ? static_cast<float>(sqrt(error / unit_error_)) : 0;
}

PassResult Xpbd::advance(const SheetView& surface, const Pass& pass) {
    if (!same_substep(substep_, pass.substep)) prepare(surface, pass);
    Particles& particles = surface.particles;
    const Sheets& sheets = surface.sheets;
    surface.workers.for_ranges(particles.cloth_count, patch_size, [&](Range points) {
        for (std::size_t point = points.begin; point < points.end; ++point) {
            data_.predicted[point] = particles.shift[point];
            particles.acceleration[point] = particles.velocity[point];
        }
    });
    projections_.begin_pass(particles, pass);
    projections_.list_wedged(particles, pass);
    if (data_.braces.pull) brace_sweep_.begin_pass(data_.braces, particles, surface.workers);

    const int sweeps = std::max(pass.iterations, 1);
    const bool only_gravity = !sheets.bends && !sheets.pressed && pass.air.density == 0 &&
                              pass.drag == 0 && pass.loads.empty();
    if (only_gravity || !pass.loads.empty()) until_renewal_ = 0;
    for (int done = 1; done <= pass.substeps; ++done) {
        if (until_renewal_-- == 0) {
            renew_forces(surface, pass);
            until_renewal_ = (only_gravity ? pass.substeps : hold_) - 1;
        }
        for (std::size_t k = 0; k < data_.tether_ends.size(); ++k) {
            const std::uint32_t pin = data_.tethers.pins[k];
            data_.tether_ends[k] =
                particles.anchor[pin] + (particles.shift[pin] + particles.velocity[pin] * substep_);
        }
        const SweepKind first =
            sheets.damps || sheets.buckles || sweeps > 1 || (pass.last && done == pass.substeps)
                ? SweepKind::damped
                : SweepKind::plain;
        predict_and_sweep(surface, first, sweeps);
        project_volumes(surface, substep_);
        for (int sweep = 0; sweep < wedged_sweeps; ++sweep)
            projections_.press(particles, pass, done);
        projections_.project(particles, pass, done);
    }
    finish(surface, pass);
    return {sweeps * pass.substeps, pass.last ? residual(surface) : 0};
}

void Xpbd::transfer(Archive& archive, const SheetView& /*surface*/) {
    archive(data_.applied, data_.inverse, data_.mobility, data_.strain, data_.braces.braces,
            data_.braces.mobilities, data_.braces.pull, data_.tethers.pins, data_.tethers.blocks,
            data_.tether_ends, elastic_, substep_, unit_error_, hold_, until_renewal_,
            tethers_stale_, started_);
}

}  // namespace rumple
