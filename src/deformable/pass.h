// What a method is asked to do: carry the particles through one pass of equal substeps.
// It leaves their shifts, velocities and accelerations, and each contact's memory.
#pragma once

#include <optional>
#include <span>

#include "collision/contact.h"
#include "deformable/surface_forces.h"

namespace rumple {

struct Pass {
    float substep = 0;  ///< s.
    double exact_substep = 0;
    int substeps = 1;
    int iterations = 0;  ///< 0 leaves it to the method.
    bool last = false;   ///< Of its step.
    Vec3f gravity;       ///< m/s^2.
    float drag = 0;      ///< 1/s.
    Air air;
    std::span<Contact> contacts;
    std::span<const Tie> ties;
    /// For each point, or empty: a force (N), less its velocity times w (N*s/m).
    std::span<const Record> loads;

    /// How much of the pass has gone by when `done` substeps have.
    [[nodiscard]] float fraction(int done) const {
        return static_cast<float>(done) / static_cast<float>(substeps);
    }
};

struct PassResult {
    int iterations = 0;
    float residual = 0;  ///< See docs/cloth.md.
    /// If a solve stopped far short: the point that it left furthest from balance.
    std::optional<std::uint32_t> unconverged;
};

/// J: the error of leaving out Earth's gravity for one substep. A residual is sqrt(error / this).
inline double unit_error(const SheetView& surface, float substep, Range points) {
    double mass = 0;
    for (std::size_t point = points.begin; point < points.end; ++point) {
        if (surface.particles.inverse_mass(point) > 0) mass += surface.sheets.mass[point];
    }
    return mass * square(earth_gravity * substep);
}

/// The same as the air gives: the force at this velocity, and the resistance.
inline Record load_at(const Record& load, const Record& velocity) {
    return to_record(load.xyz() - velocity.xyz() * load.w, load.w);
}

/// Whether constants that were worked out for one substep serve another. Steps that are meant to
/// be equal differ by the rounding of the clock.
inline bool same_substep(float a, float b) {
    return std::abs(a - b) <= 1e-5F * b;
}

}  // namespace rumple
