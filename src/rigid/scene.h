// Everything that the rigid methods work on.
#pragma once

#include "collision/particles.h"
#include "core/workers.h"
#include "rigid/joint.h"
#include "solids/manifold.h"

namespace rumple {

// An index names a body; or with this bit, an obstacle; or with every bit, the world itself.
inline constexpr std::uint32_t obstacle_bit = 1U << 31;
inline constexpr std::uint32_t the_world = UINT32_MAX;

constexpr bool is_body(std::uint32_t index) {
    return index < obstacle_bit;
}

/// What an index becomes once another has been taken out of the scene.
constexpr std::uint32_t index_without(std::uint32_t index, std::uint32_t gone) {
    return index - (index > gone && index != the_world && is_body(index) == is_body(gone) ? 1 : 0);
}

/// A manifold between a body and a later body or an obstacle, with its law and its last forces.
struct RigidContact {
    std::uint32_t a = 0, b = 0;
    Manifold manifold;
    Vec3f offset;  ///< m: from a's centre to b's, or to where an obstacle's `drive` is taken.
    Vec3f drive, drive_spin;
    Vec3f along, coefficients;  ///< As in FrictionCone; but see `lever`.
    /// m: the spin coefficient is coefficients.z times this; or where it is 0, times the radius of
    /// the loaded patch.
    float lever = 0;
    float restitution = 0;
    float width = 0;          ///< m: of the thinner body.
    std::uint32_t found = 0;  ///< The search that last worked out its geometry.
    bool grained = false;

    std::array<float, 4> loads{};  ///< N.
    Vec3f friction;                ///< N: on b.
    float twist = 0;               ///< About the normal, in the method's own measure.

    [[nodiscard]] float load() const { return loads[0] + loads[1] + loads[2] + loads[3]; }
};

/// What the passes that run on one thread need of a contact, so that they stay in the cache.
struct ContactLink {
    RigidContact* contact = nullptr;
    std::uint32_t a = 0, b = 0;
    float strain = 0;  ///< Its overlap over its width.
    float impact =
        0;  ///< 1/s: the speed at which a heavy body will hit a light one, over its width.
    bool loaded = false;
    bool single = false;  ///< It has one point.
    bool driven = false;  ///< By an obstacle that moves.
};

/// How a body has been faring, which decides its sleep and its substeps.
struct Pace {
    float resting = 0;  ///< s.
    float steady = 0;   ///< s since `level` changed, or was last needed.
    int level = 0;      ///< Each level doubles the substeps.
    bool asleep = false;
    /// For the contacts of an island with a heavy body on light ones; its rate is per substep.
    std::optional<Softness> cushion;
};

struct RigidScene {
    std::vector<RigidBody> bodies;
    std::vector<Pace> paces;  ///< For each body.
    std::vector<Obstacle> obstacles;
    std::vector<Joint> joints;
    /// Whether what all contacts depend on has been changed from outside. That also wakes every
    /// body. Bodies and obstacles may come and go without it.
    bool edited = true;
    bool joints_changed = false;  ///< Whether any has come or gone since the last search.

    [[nodiscard]] const Occupant& operator[](std::uint32_t index) const {
        if (is_body(index)) return bodies[index];
        return obstacles[index - obstacle_bit];
    }

    /// What a joint's body moves relative to.
    [[nodiscard]] Motion mount(std::uint32_t other, std::uint32_t triangle) const {
        if (other == the_world) return {};
        return is_body(other) ? Motion(bodies[other])
                              : obstacles[other - obstacle_bit].mount(triangle);
    }

    void wake(std::uint32_t index) {
        if (!is_body(index)) return;
        paces[index].asleep = false;
        paces[index].resting = 0;
    }

    /// For one that is being added or removed.
    void note_joint(const Joint& joint) {
        wake(joint.body);
        wake(joint.other);
        joints_changed = true;
    }
};

/// s: over `duration`, gravity adds this times itself to a velocity that `drag` (1/s) decays.
inline double decayed_time(double drag, double duration) {
    return drag > 0 ? -std::expm1(-drag * duration) / drag : duration;
}

/// How some bodies are taken through a tick.
struct Rhythm {
    int passes = 1;
    int substeps = 1;  ///< In each pass, at level 0.

    auto operator<=>(const Rhythm&) const = default;
};

/// One search for contacts, and the motion that follows it.
struct RigidPass {
    RigidScene& scene;
    const WorldDef& def;
    std::span<const ContactPair> pairs;
    const Workers& workers;
    double time = 0;      ///< s into the step.
    double duration = 0;  ///< s.
    Rhythm rhythm;
    /// Each body's; or empty, if all have the pass's.
    std::span<const Rhythm> rhythms;

    [[nodiscard]] bool moves(std::size_t body) const {
        return rhythms.empty() || rhythms[body] == rhythm;
    }

    /// m/s^2: what tolerances are scaled by, which must not vanish in free space.
    [[nodiscard]] double weight() const { return max(length(def.gravity), double{earth_gravity}); }
};

}  // namespace rumple
