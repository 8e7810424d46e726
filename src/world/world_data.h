// What a World holds: its bodies as they were given, and the solver's tables built from them.
#pragma once

#include <rumple/rumple.h>

#include <optional>
#include <variant>

#include "collision/collisions.h"
#include "collision/finish.h"
#include "deformable/newton.h"
#include "deformable/xpbd.h"
#include "geometry/binding.h"
#include "geometry/topology.h"
#include "rigid/rigid_solver.h"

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

struct ClothBody : MeshBody {
    std::vector<Vec3> velocities;  ///< m/s: like `positions`.
    std::vector<Vec3> rest, warp_directions;
    std::vector<ClothMaterial> materials;  ///< One, or one for each point.
    std::vector<PinState> pins;
    std::optional<std::size_t> pin_to;  ///< A cloth's index.
    std::vector<Stitch> stitches;       ///< Those that are still open.
    double sewing_left = 0;             ///< s.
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
    bool lags = false;            ///< Whether cloth has pushed any of its points back.
};

/// The solver's tables. Adding a body, or closing a seam, has them built again.
struct Engine {
    Particles particles;
    Sheets sheets;
    SurfaceState state;
    std::variant<std::monostate, Newton, Xpbd> method;
    std::optional<Collisions> collisions;
    std::vector<bool> pinned;  ///< For each cloth particle.
    double substep = 0;        ///< s: the last one. Velocities are of half of it ago.
    bool stepped = false;
    bool materials_changed = false;

    // Scratch for a pass.
    std::vector<MovingShape> shapes;
    std::vector<Tie> ties;

    explicit Engine(Sheets built) : sheets(std::move(built)), state(sheets) {}
};

template <class Visit>
auto visit_method(Engine& engine, const Visit& visit) {
    if (auto* newton = std::get_if<Newton>(&engine.method)) return visit(*newton);
    return visit(std::get<Xpbd>(engine.method));
}

/// Contact numbers the cloths first, and then the colliders.
struct World::Data {
    WorldDef def;
    Workers workers;
    std::uint32_t generation;
    std::vector<ClothBody> cloths;
    std::vector<ColliderBody> colliders;
    std::vector<ContactPair> contact_pairs;
    RigidScene rigids;  ///< Its obstacles mirror the colliders.
    RigidSolver rigid_solver;
    std::unique_ptr<Engine> engine;  ///< Null until it is built.
    std::vector<Incident> first_tangles;
    std::optional<Wind> wind;
    Vec3 air_travel;  ///< m: how far the wind has carried its eddies.
    double time = 0;  ///< s.
    std::optional<Error> failure;

    Data(const WorldDef& settings, std::uint32_t id)
        : def(settings), workers(settings.threads), generation(id) {}

    [[nodiscard]] SheetView view() const {
        return {engine->sheets, engine->particles, engine->state, workers};
    }
    [[nodiscard]] const MeshBody& body(std::size_t index) const {
        if (index < cloths.size()) return cloths[index];
        return colliders[index - cloths.size()];
    }
};

// engine.cpp
/// Builds the tables if there are none, and brings their materials up to date.
void ensure_engine(World::Data& world);
/// Writes the cloth's state back into its bodies, and drops the tables.
void drop_engine(World::Data& world);

// cloth.cpp
/// Finds a cloth's clean triangles and their orientation from its welds.
void clean_cloth(ClothBody& cloth);
/// What a cloth's `welded` will be once its stitches have closed.
std::vector<std::uint32_t> sewn_points(const ClothBody& cloth);
Vec3 position_of(const World::Data& world, const ClothBody& cloth, std::uint32_t point);
Vec3 velocity_of(const World::Data& world, const ClothBody& cloth, std::uint32_t point);

// cloth_friction.cpp
bool has_contact_laws(const World::Data& world);
/// `fraction` of the step has gone by.
void apply_contact_law(const World::Data& world, double fraction, const Touch& touch,
                       Contact& contact);

// drive.cpp
/// A pass, as fractions of its step.
struct Interval {
    double from = 0, to = 0;
    double duration = 0;  ///< s.
};
/// Sets the motion of pins, ties and colliders for one pass.
Collisions::Stage drive(World::Data& world, const Interval& interval);
/// Puts pins exactly where they were sent, after the solver has carried them there in substeps.
void land_pins(World::Data& world, const Interval& interval);
/// Makes this step's targets the next one's start, and closes the seams that are due.
void finish_driving(World::Data& world);

// rigid.cpp
/// Gives the rigid bodies an obstacle for each collider.
void ensure_obstacles(World::Data& world);
RigidReport step_rigid_bodies(World::Data& world, double seconds);

// incidents.cpp
/// Merges the last pass's troubles into one incident for each kind and pair of bodies.
void add_incidents(const World::Data& world, std::vector<Incident>& incidents);

// wind.cpp
Air air_at(const Wind& wind, double time, const Vec3& from_origin);

}  // namespace rumple
