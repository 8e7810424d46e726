// What the contact search hands to a solver for one pass. Theory: docs/contact.md.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "collision/contact_plane.h"
#include "core/blocks.h"

namespace rumple {

/// A rigid body takes part in the deformable solve as two points, both of its mass. One shifts with
/// it, and is one of a Jacobian's own. The other's shift is its turn about its principal axes, each
/// times its radius of gyration; this is how that moves the Jacobian.
struct AngularJacobian {
    std::uint32_t point = 0;
    std::array<Vec3f, 3> columns;

    [[nodiscard]] Vec3f operator*(const Vec3f& turn) const {
        return columns[0] * turn.x + columns[1] * turn.y + columns[2] * turn.z;
    }
    /// The transpose: what a push on the Jacobian does to that point.
    [[nodiscard]] Vec3f back(const Vec3f& push) const {
        return {dot(columns[0], push), dot(columns[1], push), dot(columns[2], push)};
    }
};

/// The motion of one material point against another, as a weighted sum of cloth points' shifts.
struct Jacobian {
    std::array<std::uint32_t, 4> points{};
    std::array<float, 4> weights{};  ///< Those past `count` are zero.
    Float4 drive;                    ///< m: how far the other side moves by itself in the pass.
    std::uint32_t count = 0;
    const AngularJacobian* angular = nullptr;  ///< If the last point is a rigid body's.

    void add(std::uint32_t point, float weight) {
        points[count] = point;
        weights[count++] = weight;
    }

    [[nodiscard]] std::span<const std::uint32_t> used() const { return {points.data(), count}; }

    /// The index of the one that has most weight.
    [[nodiscard]] std::size_t main_corner() const {
        return std::ranges::max_element(weights, {}, [](float weight) { return abs(weight); }) -
               weights.begin();
    }

    /// The weighted sum of one record for each point.
    [[nodiscard]] RUMPLE_INLINE Float4 combine(const Float4* records) const {
        Float4 sum = records[points[0]] * weights[0];
        for (std::uint32_t k = 1; k < count; ++k) sum += records[points[k]] * weights[k];
        if (angular != nullptr) sum += to_float4(*angular * records[angular->point].xyz());
        return sum;
    }

    /// The relative motion since the start of the pass, when `fraction` of it has gone by.
    [[nodiscard]] RUMPLE_INLINE Vec3f motion(const Float4* shifts, float fraction) const {
        return (combine(shifts) - drive * fraction).xyz();
    }

    /// 1/kg: how readily the relative motion answers an impulse.
    [[nodiscard]] float mobility(const Float4* shifts) const {
        float sum = 0;
        for (std::uint32_t k = 0; k < count; ++k) sum += square(weights[k]) * shifts[points[k]].w;
        if (angular == nullptr) return sum;
        const auto& [x, y, z] = angular->columns;
        return sum + (dot(x, x) + dot(y, y) + dot(z, z)) * shifts[angular->point].w;
    }

    /// Moves the points by `push` (kg*m) times their weights and inverse masses.
    void apply(const Vec3f& push, Float4* shifts) const {
        const Float4 record = to_float4(push);
        for (std::uint32_t k = 0; k < count; ++k) {
            Float4& shift = shifts[points[k]];
            shift += record * (weights[k] * shift.w);
        }
        if (angular != nullptr)
            shifts[angular->point] += to_float4(angular->back(push) * shifts[angular->point].w);
    }

    /// Adds a force to its points' records.
    void spread(const Vec3f& force, Float4* forces) const {
        for (std::uint32_t k = 0; k < count; ++k)
            forces[points[k]] += to_float4(force) * weights[k];
        if (angular != nullptr) forces[angular->point] += to_float4(angular->back(force));
    }
};

/// What a contact passes on to the next pass's contact between the same two features.
template <class T>
struct ContactMemoryOf {
    /// What friction holds, in the contact plane: for Newton a force (N), and for XPBD the slip
    /// that it has yet to undo (m). Without it, rounding and unfinished solves add up to creep.
    Vector3<T> grip;
    T push{};               ///< N: the normal force. A contact with none is forgotten.
    T stiffness{};          ///< N/m: what its recent loads have called for.
    T slip{};               ///< m/s, in the last substep.
    TruthOf<T> speeding{};  ///< Whether it slipped faster than in the substep before.
};
using ContactMemory = ContactMemoryOf<float>;

/// The part of its offset by which a contact may overlap, under load, without being undone.
inline constexpr float tolerated_overlap = 0.15F;

/// m/s: the fastest that overlap is undone, and that tangles are drawn apart. Cloth keeps this
/// speed afterwards, so it is the size of the pop.
inline constexpr float recovery_speed = 0.25F;

/// m/s. Above this, kinetic friction takes the place of static.
inline constexpr float sliding_speed = 0.1F;

/// Asks that gap + normal . motion >= 0 throughout the pass, with Coulomb friction.
struct Contact {
    Jacobian jacobian;
    Vec3f normal;
    float gap = 0;          ///< m: the room at the start; no less than minus the tolerated overlap.
    float friction = 0;     ///< The pair's coefficient.
    float offset = 0;       ///< m: how far apart the two surfaces are meant to stay.
    std::uint64_t key = 0;  ///< Names the two features.
    ContactMemory memory;
    Vec3f along;  ///< The grain, along which `friction` holds. Zero where there is none.
    float friction_across = 0;
    Vec3f impulse;              ///< N*s: all that it has given in the pass.
    float firmness = 1;         ///< The part of its depth that a projection undoes.
    bool within_cloth = false;  ///< Whether both sides deform.
    bool between_rods = false;  ///< Whether they are two different rods.
    float preload = 0;   ///< N: a load that is borne elsewhere, and only adds to the friction.
    float relief = 0;    ///< N: how much of that it may take off, by pulling, before it opens.
    float recovery = 0;  ///< m: the part of the drive, along the normal, that undoes overlap.
    bool bears = false;  ///< A rigid body, a soft one or a rod takes part, which may far outweigh
                         ///< its points.

    [[nodiscard]] float gap_after(const Vec3f& motion) const { return gap + dot(normal, motion); }
    /// Whether its far side moves by itself.
    [[nodiscard]] bool is_driven() const {
        return length_squared(jacobian.drive.xyz() - normal * recovery) > 1e-10F * square(recovery);
    }
    [[nodiscard]] bool is_lone() const { return jacobian.count == 1; }
    [[nodiscard]] bool is_on_collider() const {
        return !within_cloth && jacobian.angular == nullptr;
    }
    [[nodiscard]] bool has_key() const { return key != 0; }
};

/// Never zero. `kind` is 0 for a point and a triangle, and 1 for two edges. From 2 to 4 it is a
/// point, an edge or a triangle, and the body of an exact shape. The indices are under 2^30.
constexpr std::uint64_t contact_key(std::uint64_t kind, std::uint64_t first, std::uint64_t second) {
    return (kind + 1) << 60U | first << 30U | second;
}

/// The inverse of that.
constexpr std::array<std::uint32_t, 3> parts_of_key(std::uint64_t key) {
    constexpr std::uint64_t index_bits = (1U << 30U) - 1;
    return {static_cast<std::uint32_t>((key >> 60U) - 1),
            static_cast<std::uint32_t>(key >> 30U & index_bits),
            static_cast<std::uint32_t>(key & index_bits)};
}

/// Asks that error + motion = 0: a soft pin, a stitch, or a pin on another cloth.
struct Tie {
    Jacobian jacobian;
    Vec3f error;          ///< m, at the start of the pass.
    float stiffness = 0;  ///< N/m; 0 is rigid.
    float damping = 0;    ///< N*s/m.
};

}  // namespace rumple
