// What a World holds: its bodies as they were given, and the solver's tables built from them.
#pragma once

#include <rumple/rumple.h>

#include <deque>
#include <optional>
#include <variant>

#include "classic/explicit.h"
#include "classic/minimiser.h"
#include "classic/pbd.h"
#include "collision/collisions.h"
#include "collision/finish.h"
#include "collision/shape_distance.h"
#include "deformable/newton.h"
#include "deformable/xpbd.h"
#include "geometry/binding.h"
#include "geometry/topology.h"
#include "rigid/rigid_solver.h"
#include "world/backend.h"
#include "world/coupling.h"

namespace rumple {

/// What cloth and mesh colliders share. Arrays "for each point" are in the user's order.
struct MeshBody {
    std::string name;
    Finish finish;
    std::vector<Vec3> positions;  ///< m: for a cloth, as of the last time the tables were built.
    std::vector<Vec3> first_positions;  ///< m: as given.
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> welded;  ///< For each point, the one that stands for it.
    CleanTriangles clean;

    // Set when the tables are built.
    std::vector<std::uint32_t> particles;  ///< For each point; no_index if it is not simulated.
    std::size_t first_triangle = 0;        ///< Where `clean` starts among all surfaces' triangles.
};

/// Calls visit(point, particle) once for each of a body's particles.
template <class Visit>
void for_particles(const MeshBody& body, const Visit& visit) {
    for (std::uint32_t point = 0; point < body.particles.size(); ++point) {
        if (body.welded[point] == point && body.particles[point] != no_index)
            visit(point, body.particles[point]);
    }
}

struct PinState {
    std::uint32_t point = 0;
    double weight = 1;
    Vec3 from, to;           ///< m: its target at the start and the end of the next step.
    SurfaceBinding binding;  ///< With `pin_to`, this instead...
    Triangle host_points{};  ///< ...on these points of that cloth.
};

/// A soft body's way back from being crushed.
struct Crush {
    double time = 0;  ///< s, so far.
    bool helped = false;
    Quat turn;  ///< Of the rest shape that fits it best.
};

/// What a soft body has that cloth has not.
struct SoftParts {
    std::vector<Tetrahedron> tetrahedra;
    std::vector<double> filled;
    std::vector<Rider> riders;
    std::vector<Support> supports;        ///< Their triangles are among the clean ones.
    std::vector<SoftMaterial> materials;  ///< One, or one for each point.
    double cell = 0, thickness = 0;       ///< m.
    bool maybe_crushed = true;            ///< It is new, or pins have just let it go.
    std::optional<Crush> crush;
};

/// A cloth; or a soft body or springs, whose triangles then have no stiffness.
struct Deformable : MeshBody {
    std::optional<SoftParts> soft;
    std::vector<Spring> springs;                         ///< Of a body that is made of them...
    double point_mass = 0;                               ///< ...and kg, for each of its points.
    std::size_t first_sheet = 0, first_tetrahedron = 0;  ///< Where its elements start among all.
    std::vector<Vec3> velocities;                        ///< m/s: like `positions`.
    std::vector<Vec3> rest, warp_directions;
    std::vector<ClothMaterial> materials;  ///< One, or one for each point.
    std::vector<PinState> pins;
    std::optional<PinState> hand;               ///< Like a pin, but it never rides on another body.
    std::optional<std::size_t> pin_to;          ///< A deformable's index.
    std::optional<std::uint32_t> pin_to_rigid;  ///< Each pin's `from` is then in that body's frame.
    std::vector<Stitch> stitches;               ///< Those that are still open.
    double sewing_left = 0;                     ///< s.
    std::vector<Vec3> forces;                   ///< N: the user's, for each point; or empty.
    bool was_rebuilt = false;                   ///< Whether `positions` are no longer the first.
    bool self_collision = true;
    bool closed = false;
    std::vector<float>
        outward;  ///< For each clean triangle: -1 if it faces into a closed piece, or 1.
};

struct ColliderBody : MeshBody {
    bool is_shape = false;
    MovingShape::State from, to;  ///< A shape at the start and the end of the next step.
    std::vector<Vec3> targets;    ///< m: a mesh's points at the end of the next step.
    bool moves = false;           ///< Whether those differ from `positions`.
    /// Of a mesh: the triangles that have had no area so far.
    std::vector<std::uint32_t> slivers;
    /// m: its points when its surface last grew. Empty if that is still the first one.
    std::vector<Vec3> grown_at;
    bool lags = false;  ///< Whether cloth has pushed any of its points back.
    /// If it stands for a part of a rigid body. It is then sent on for each pass, and not each
    /// step, and `first_positions` are in the body's frame.
    std::optional<std::uint32_t> rigid;
    Placement place;

    /// Whether it is a shape that has no size throughout the next step.
    [[nodiscard]] bool has_vanished() const {
        return is_shape && !has_size(from.shape) && !has_size(to.shape);
    }
};

/// The solver's tables. Adding a body, or closing a seam, has them built again.
struct Engine {
    Particles particles;
    Sheets sheets;
    SurfaceState state;
    std::optional<std::variant<Newton, Xpbd, Pbd, Minimiser, Explicit>> method;
    double usual_rate = 0;  ///< Hz: of a classic method's substeps.
    std::optional<Collisions> collisions;
    std::vector<bool> pinned;  ///< For each cloth particle.
    double substep = 0;        ///< s: the last one. Velocities are of half of it ago.
    bool stepped = false;
    bool stepped_elsewhere = false;  ///< Whether a back end took the last step.
    bool materials_changed = false;

    std::vector<ColliderBody> proxies;  ///< The parts of the rigid bodies.

    // Scratch for a pass.
    std::vector<Record> loads;
    std::vector<Contact> supports;
    std::deque<Lever> own_levers;  ///< Of those, and of ties.
    std::vector<MovingShape> shapes;
    std::vector<Tie> ties;

    explicit Engine(Sheets built) : sheets(std::move(built)), state(sheets) {}
};

template <class Visit>
auto visit_method(Engine& engine, const Visit& visit) {
    return std::visit(visit, engine.method.value());
}

inline bool is_classic(Method method) {
    return method >= Method::pbd;
}
inline bool is_explicit(Method method) {
    return method >= Method::euler;
}
/// Such a method takes cloth as springs too.
inline bool takes_only_springs(Method method) {
    return method == Method::pbd || method == Method::fast_mass_spring;
}

/// Calls visit(slot) for each of a soft body's tetrahedra.
template <class Visit>
void for_slots(const Engine& engine, const Deformable& body, const Visit& visit) {
    const Volumes& volumes = engine.sheets.volumes;
    for (std::size_t slot = 0; slot < volumes.slot_count(); ++slot) {
        if (volumes.tetrahedron_of_slot[slot] - body.first_tetrahedron <
            body.soft->tetrahedra.size())
            visit(slot);
    }
}

/// Contact numbers the deformables first, then the colliders, and then the proxies.
struct World::Data {
    WorldDef def;
    Workers workers;
    std::uint32_t generation;
    std::vector<Deformable> deformables;
    std::vector<ColliderBody> colliders;
    std::vector<ContactPair> contact_pairs;
    RigidScene rigids;  ///< Its obstacles mirror the colliders.
    RigidSolver rigid_solver;
    std::vector<Coupling> couplings;            ///< For each rigid body.
    std::vector<ClosedSurface> rigid_surfaces;  ///< For each that has been wet.
    std::vector<Water> waters;
    ClassicModel classic;
    std::unique_ptr<Engine> engine;  ///< Null until it is built.
    std::vector<Incident> first_tangles;
    std::optional<Wind> wind;
    Vec3 air_travel;  ///< m: how far the wind has carried its eddies.
    double time = 0;  ///< s.
    std::optional<Error> failure;
    std::unique_ptr<Backend> backend;
    /// It grows whenever the host changes what a back end may have a copy of.
    std::uint64_t revision = 1;

    Data(const WorldDef& settings, std::uint32_t id)
        : def(settings), workers(settings.threads), generation(id) {}

    [[nodiscard]] SheetView view() const {
        return {engine->sheets, engine->particles, engine->state, workers};
    }
    [[nodiscard]] const MeshBody& body(std::size_t index) const {
        if (index < deformables.size()) return deformables[index];
        return collider(index - deformables.size());
    }
    [[nodiscard]] std::size_t collider_count() const {
        return colliders.size() + engine->proxies.size();
    }
    [[nodiscard]] const ColliderBody& collider(std::size_t index) const {
        return index < colliders.size() ? colliders[index]
                                        : engine->proxies[index - colliders.size()];
    }
    [[nodiscard]] ColliderBody& collider(std::size_t index) {
        return index < colliders.size() ? colliders[index]
                                        : engine->proxies[index - colliders.size()];
    }
    template <class Visit>
    void for_colliders(const Visit& visit) {
        for (std::size_t index = 0; index < collider_count(); ++index) visit(collider(index));
    }
};

// engine.cpp
/// Builds the tables if there are none, and brings their materials up to date.
void ensure_engine(World::Data& world);
/// Writes the cloth's state back into its bodies, and drops the tables.
void drop_engine(World::Data& world);

// cloth.cpp
/// Returns its index.
std::uint32_t add_deformable(World::Data& world, Deformable body, const PinHost& host);
void check_pins(std::string_view name, std::span<const Pin> pins, std::size_t points);
/// Finds a cloth's clean triangles and their orientation from its welds.
void clean_cloth(Deformable& cloth);
/// What a cloth's `welded` will be once its stitches have closed.
std::vector<std::uint32_t> sewn_points(const Deformable& cloth);
Vec3 position_of(const World::Data& world, const Deformable& cloth, std::uint32_t point);
Vec3 velocity_of(const World::Data& world, const Deformable& cloth, std::uint32_t point);

// cloth_friction.cpp
bool has_contact_laws(const World::Data& world);
/// `fraction` of the step has gone by.
void apply_contact_law(const World::Data& world, double fraction, const Touch& touch,
                       Contact& contact, Lever& lever);

// drive.cpp
/// A pass, as fractions of its step.
struct Interval {
    double from = 0, to = 0;
    double duration = 0;  ///< s.
};
/// Sets the motion of pins, ties and colliders for one pass.
Collisions::Stage drive(World::Data& world, const Interval& interval);
/// Lists the exact shapes, as they move through the pass. Returns whether any collider's does.
bool place_shapes(World::Data& world, const Interval& interval);
/// Puts pins exactly where they were sent, after the solver has carried them there in substeps.
void land_pins(World::Data& world, const Interval& interval);
/// Makes this step's targets the next one's start, and closes the seams that are due.
void finish_driving(World::Data& world);

// rigid.cpp
/// Gives the rigid bodies an obstacle for each collider.
void ensure_obstacles(World::Data& world);
/// After the surface of a mesh collider has grown.
void renew_obstacle(World::Data& world, std::size_t collider);
void begin_rigid_step(World::Data& world, double seconds);
/// From `time` (s) into the step. `substeps` is 0 to let them choose.
void advance_rigid_bodies(World::Data& world, double time, double duration, int substeps,
                          RigidReport& report);

// rigid_coupling.cpp
std::vector<ColliderBody> make_proxies(const RigidScene& scene);
/// Gives the bodies that are near anything deformable their slots, and sends the proxies on.
void seat_rigid_bodies(World::Data& world, double duration);
/// Adds a body's material point at `place` to a link, if the body has a slot.
void add_rigid_point(const World::Data& world, std::uint32_t index, const Vec3& place, float weight,
                     Link& link, Lever& lever);
/// Hands the solve's corrections to the bodies and their proxies. Returns whether there were any.
bool correct_rigid_bodies(World::Data& world, std::span<Contact> contacts, double duration);

/// Moves the body that has this proxy, as contact numbers it, by so much (m).
void lift_rigid_body(World::Data& world, std::uint32_t proxy_body, const Vec3f& by);
/// Gives the bodies the reaction to what the repair did.
void return_shoves(World::Data& world, double duration);

// forces.cpp
bool has_forces(const World::Data& world);
void add_forces(World::Data& world);

// springs.cpp
void build_classic_model(World::Data& world);

// crushed.cpp
void find_crushed_bodies(World::Data& world);
void ease_crushed_bodies(World::Data& world, double duration);

// water_coupling.cpp
/// Has new water make room for what starts in it.
void settle_waters(World::Data& world);
void add_water_loads(World::Data& world, double duration);
/// Returns the most substeps that any took.
int advance_waters(World::Data& world, double duration);

// incidents.cpp
/// Merges the last pass's troubles into one incident for each kind and pair of bodies.
void add_incidents(const World::Data& world, std::vector<Incident>& incidents);

// wind.cpp
Air air_at(const Wind& wind, double time, const Vec3& from_origin);

}  // namespace rumple
