// Holds an island to its account of energy, where something other than a step has moved it.
#include <algorithm>

#include "deformable/solver/cpu_device.h"
#include "deformable/terms/terms.h"

namespace rumple {
namespace {

/// A repair has wrenched an island if the strain that it adds would take this part of the energy of
/// the motion, and also lift its rigid bodies by this part of their size.
constexpr double wrenching_part = 0.25, wrenching_lift = 5e-3;

}  // namespace

/// Calls visit(point, its mass).
template <class Visit>
void CpuDevice::for_free_points(const Visit& visit) const {
    for (const std::uint32_t piece : deformables_) {
        const Range points = view_.model.pieces[piece];
        for (std::size_t point = points.begin; point < points.end; ++point) {
            if (view_.particles.inverse_mass(point) > 0)
                visit(point, double{view_.model.mass[point]});
        }
    }
}

/// Between steps. It leaves each piece's kinetic energy in its sums, and the rest in `stored`.
void CpuDevice::find_energies() {
    // Only the stored energy is of use, and no step changes that.
    step_.duration = step_.pass.substep;
    step_.from = step_.to = 0;
    Evaluation out = begin_evaluation();
    for (const ElementTerm& term : element_terms()) term.evaluate(elements(nullptr), out);
    for (const std::unique_ptr<Term>& term : space_.terms) {
        if (term->stores_energy()) term->evaluate(step_, out);
    }
    for (const std::uint32_t piece : deformables_) {
        double& energy = space_.sums[piece].kinetic = 0;
        const Range points = view_.model.pieces[piece];
        for (std::size_t point = points.begin; point < points.end; ++point) {
            if (view_.particles.inverse_mass(point) > 0)
                energy += view_.model.mass[point] *
                          length_squared(view_.particles.velocity[point].xyz()) / 2;
        }
    }
}

void CpuDevice::take_energy_as_given() {
    find_energies();
    for (const std::uint32_t piece : deformables_) {
        double& ceiling = space_.histories[piece].energy.ceiling;
        ceiling = max(ceiling, space_.sums[piece].kinetic + space_.stored[piece]);
    }
}

void CpuDevice::take_back_gain() {
    find_energies();
    double excess = 0;
    for (const std::uint32_t piece : deformables_) {
        excess += space_.sums[piece].kinetic + space_.stored[piece] -
                  space_.histories[piece].energy.ceiling;
    }
    if (account_.facts().deformable_mass > 0 && excess > account_.allowance()) drain(excess);
}

bool CpuDevice::cut_short(std::span<const Float4> solved, float part, std::vector<Range>& whole) {
    if (account_.facts().deformable_mass == 0 || island_.is_driven) return false;
    find_energies();
    double strain = 0, motion = 0;  // J.
    bool is_pinned = false;
    for (const std::uint32_t piece : deformables_) {
        const PieceEnergy<double>& history = space_.histories[piece].energy;
        strain += space_.stored[piece] - history.stored;
        motion += history.ceiling - history.stored;
        is_pinned |= space_.rows.pieces[piece].pinned;
    }
    double tolerated = account_.allowance() + wrenching_part * motion;
    for (const std::uint32_t piece : std::span(island_.pieces).subspan(deformables_.size())) {
        if (!view_.model.is_turn(piece))
            tolerated += view_.model.mass[view_.model.pieces[piece].begin] * earth_gravity *
                         wrenching_lift * view_.model.sizes[piece];
        part = 0;
    }
    if (strain <= tolerated) return false;
    for (std::size_t k = 0; part == 0 && k < deformables_.size(); ++k)
        whole.push_back(view_.model.pieces[deformables_[k]]);

    // One that is in flight is not held back as a whole.
    Vec3 mean;
    if (!is_pinned && !is_held(step_.pass, island_)) {
        for_free_points([&](std::size_t point, double mass) {
            mean += vector_cast<double>(solved[point].xyz()) *
                    (mass / account_.facts().deformable_mass);
        });
    }
    Particles& particles = view_.particles;
    for_free_points([&](std::size_t point, double mass) {
        Float4& shift = particles.shift[point];
        particles.velocity[point] += (solved[point] - shift) * (1 / step_.pass.duration());
        shift.set(lerp(vector_cast<float>(mean), solved[point].xyz(), part));
        space_.histories[view_.model.piece_of(point)].energy.ceiling +=
            mass * dot(step_.pass.gravity, (shift - solved[point]).xyz());
    });
    return true;
}

/// Slows the points to take out so much energy (J), if they have it. Returns how much it took. Only
/// an island that something still is pushing on may lose momentum.
double CpuDevice::drain(double excess) {
    Particles& particles = view_.particles;
    Vec3 mean;
    for_free_points([&](std::size_t point, double mass) {
        mean += vector_cast<double>(particles.velocity[point].xyz()) *
                (mass / account_.facts().deformable_mass);
    });
    const Float4 shared =
        is_held(step_.pass, island_) ? Float4{} : to_float4(vector_cast<float>(mean));
    double energy = 0;
    for_free_points([&](std::size_t point, double mass) {
        energy += mass * length_squared((particles.velocity[point] - shared).xyz()) / 2;
    });
    const double left = part_left(energy, excess);
    for_free_points([&](std::size_t point, double /*mass*/) {
        particles.velocity[point] =
            shared + (particles.velocity[point] - shared) * static_cast<float>(sqrt(left));
    });
    return (1 - left) * energy;
}

}  // namespace rumple
