// What a World holds: its bodies as they were given, and the solver's tables built from them.
#pragma once

#include <rumple/rumple.h>

#include <deque>
#include <map>
#include <optional>
#include <variant>

#include "classic/explicit.h"
#include "classic/minimiser.h"
#include "classic/pbd.h"
#include "collision/collisions.h"
#include "deformable/newton.h"
#include "deformable/xpbd.h"
#include "rigid/rigid_solver.h"
#include "world/attachment.h"
#include "world/backend.h"
#include "world/bodies.h"
#include "world/coupling.h"
#include "world/denting.h"
#include "world/handles.h"

namespace rumple {

class RayTargets;

/// The solver's model and state. Any change of the deformables' topology has them built again, and
/// the new ones inherit the history of the old. Solids come and go without that: see refit.cpp.
struct Engine {
    Particles particles;
    Model model;
    ElementState state;
    std::optional<std::variant<Newton, Xpbd, Pbd, Minimiser, Explicit>> method;
    double usual_rate = 0;  ///< Hz: of a classic method's substeps.
    std::optional<Collisions> collisions;
    /// s: velocities are of half of this ago. It is the last substep, or 0 where they are not
    /// means.
    double substep = 0;
    bool stirred = false;  ///< As in Pass, for the next one.
    bool stepped = false;
    bool materials_changed = false;
    bool is_reshaped = false;  ///< Whether the model's rest shapes may no longer be the first.

    std::vector<ColliderBody> proxies;  ///< The parts of the rigid bodies.
    /// The body that each of contact's numbers stands for. Until a refit, some may be stale.
    std::vector<BodyId> members;
    bool solids_changed = false;  ///< Whether a rigid body or a collider has since come or gone.
    bool has_newcomers = false;   ///< Whether any body may have come since the last pass.

    std::map<std::size_t, Denting> dentings;  ///< For each mesh collider that has moved.

    // Scratch for a pass.
    std::vector<Float4> loads;
    std::vector<std::uint32_t> loaded_bodies;
    std::vector<Contact> supports;
    std::deque<AngularJacobian> angular_jacobians;  ///< Of those, and of ties.
    std::vector<MovingShape> shapes;
    std::vector<Tie> ties;
    std::vector<Tether> tethers;
    std::vector<std::uint32_t> leash_of;  ///< For each particle, or empty: a tether, or no_index.

    explicit Engine(Model built) : model(std::move(built)), state(model) {}
};

/// Where one body was in an engine.
struct Places {
    std::vector<std::uint32_t> particles;  ///< For each point, or no_index.
    std::vector<std::uint32_t> triangles;  ///< For each triangle of the input, or no_index.
};

/// An engine whose bodies have changed, until the next one has inherited from it.
struct RetiredEngine {
    std::unique_ptr<Engine> engine;
    std::vector<Places> places;  ///< For each of its members.
    /// Whether bodies have only come and gone, so that the rest go on just as they were.
    bool is_undisturbed = false;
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

/// How many rigid bodies it has room for.
inline std::size_t rigid_slots(const Model& model) {
    return (model.point_count - model.first_body_point) / (2 * block_size);
}

/// Calls visit(slot) for each of a soft body's tetrahedra.
template <class Visit>
void for_slots(const Engine& engine, const Deformable& body, const Visit& visit) {
    const Volumes& volumes = engine.model.volumes;
    for (std::size_t slot = 0; slot < volumes.slot_count(); ++slot) {
        if (volumes.tetrahedron_of_slot[slot] - body.first_tetrahedron <
            body.soft()->tetrahedra.size())
            visit(slot);
    }
}

/// Calls visit(slot, the index of its clean triangle).
template <class Visit>
void for_sheet_slots(const Sheets& sheets, const Deformable& cloth, const Visit& visit) {
    for (std::size_t slot = 0; slot < sheets.slot_count(); ++slot) {
        const std::size_t triangle = sheets.triangle_of_slot[slot] - cloth.first_sheet;
        if (triangle < cloth.clean.triangles.size()) visit(slot, triangle);
    }
}

/// Contact numbers the deformables first, then the colliders, and then the proxies.
struct World::Data {
    WorldDef def;
    Workers workers;
    Handles handles;
    std::vector<Deformable> deformables;
    std::vector<ColliderBody> colliders;
    std::vector<ContactPair> contact_pairs;
    std::vector<Attachment> attachments;
    RigidScene rigids;  ///< Its obstacles mirror the colliders.
    RigidSolver rigid_solver;
    std::vector<Coupling> couplings;            ///< For each rigid body.
    std::vector<ClosedSurface> rigid_surfaces;  ///< For each that has been wet.
    std::vector<Water> waters;
    ClassicModel classic;
    std::unique_ptr<Engine> engine;  ///< Null until it is built.
    std::optional<RetiredEngine> retired;
    std::vector<Incident> first_tangles;
    std::optional<Wind> wind;
    Vec3 air_travel;      ///< m: how far the wind has carried its eddies.
    double time = 0;      ///< s.
    bool is_cut = false;  ///< Whether the next step begins with a cut.
    std::optional<Error> failure;
    std::unique_ptr<Backend> backend;
    std::shared_ptr<const RayTargets> ray_targets;  ///< Null until a ray is cast.
    /// It grows whenever the host changes what a back end may have a copy of.
    std::uint64_t revision = 1;
    std::uint64_t identity;  ///< Drawn by chance, so that it knows the states that it saved.
    /// For each other world and set of bodies whose state it has taken: its own handles of those.
    std::map<std::pair<std::uint64_t, std::size_t>, Handles> borrowed;

    Data(const WorldDef& settings, std::uint32_t id, std::uint64_t lot)
        : def(settings), workers(settings.threads), handles(id), identity(lot) {}

    /// The one that took the last step, if it is still there. Its heir takes over its flags.
    [[nodiscard]] Engine* last_engine() const {
        return retired ? retired->engine.get() : engine.get();
    }

    /// To be called when what holds all the bodies has changed, so that those that sleep wake.
    void wake() {
        rigids.edited = true;
        stir();
    }
    /// The same, for the deformables alone.
    void stir() const {
        if (Engine* last = last_engine()) last->stirred = true;
    }
    void change_materials() const {
        if (Engine* last = last_engine()) last->materials_changed = true;
    }

    [[nodiscard]] ModelView view() const {
        return {engine->model, engine->particles, engine->state, workers};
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
/// Only the latter, from within a step.
void refresh_materials(World::Data& world);
/// Builds them anew, with slots for at least so many rigid bodies.
void build_engine(World::Data& world, std::size_t slots = 0);
// These are the parts of that which a refit needs too.
/// m, for each of so many slots.
std::vector<float> slot_sizes(const World::Data& world, std::size_t slots);
/// After those of the model, whose places are kept.
void place_collider_particles(World::Data& world);
void choose_method(World::Data& world);
/// The mean over a tetrahedron's corners.
SoftMaterial material_of(const SoftParts& soft, std::size_t tetrahedron);

// contact_surfaces.cpp
void apply_skins(World::Data& world, Surfaces& surfaces);
/// Tells each of the colliders where its own start, after so many others.
std::vector<Triangle> collider_triangles(World::Data& world, std::size_t first);
void apply_collider_skins(World::Data& world, Surfaces& surfaces);
bool needs_collisions(const World::Data& world);
void build_collisions(World::Data& world);

// sheet_input.cpp
/// Those of all the cloth, with the bodies' points numbered one body after another.
std::vector<SheetTriangle> sheet_triangles(std::span<const Deformable> deformables);
/// For a pass of so many seconds. Returns whether any cloth's has changed.
bool take_up_rest_scales(World::Data& world, double duration);
/// Gives the model's triangles their present rest shapes and materials, and its points their
/// masses.
void apply_sheet_materials(World::Data& world, const std::vector<bool>& pinned);
ClothMaterial sheet_material(const Deformable& cloth, std::size_t clean_triangle);

// rod_input.cpp
std::vector<Vec3> places_on(const RodCurve& curve, std::span<const Vec3> points);
/// Those of all the bodies, with their points numbered one body after another.
std::vector<RodInput> rod_inputs(std::span<const Deformable> deformables);
/// A rod's edges, as triangles that repeat their last corner.
std::vector<Triangle> rod_segments(const Deformable& body);
/// After the sheets', which clear the masses.
void apply_rod_materials(World::Data& world);
void apply_rod_skins(const Deformable& body, std::span<Skin> skins);
/// From the bodies to a new engine, and back from one that is retired.
void give_rod_frames(World::Data& world);
void keep_rod_frames(World::Data& world);

// cuts.cpp
/// Makes the jumps that are due before a step of so many seconds, and lists them.
std::vector<Incident> take_cut(World::Data& world, double seconds);

// members.cpp
std::vector<BodyId> list_members(const World::Data& world);
/// Whether the last engine has it.
bool is_member(const World::Data& world, BodyId body);
/// Those of the engine's members from `first` on that are still in the world.
std::vector<Places> list_places(const World::Data& world, std::size_t first = 0);
/// From an engine that had those members and places, and its slots from that point on.
Lineage trace_members(const World::Data& world, std::span<const BodyId> members,
                      std::span<const Places> places, std::size_t first_slot);
/// For each old member, its index among the new ones, or no_index.
std::vector<std::uint32_t> match_members(const World::Data& world, std::span<const BodyId> old);

// waking.cpp
/// To be called when what holds that body has changed.
void wake_body(World::Data& world, BodyId body);
/// Before it is taken away.
void wake_what_touches(World::Data& world, BodyId body);
/// As it is made or undone.
void wake_ends(World::Data& world, const Attachment& attachment);
/// In the first pass after a body has come, the pieces that it overlaps.
void wake_overlapped(World::Data& world, std::span<const Contact> contacts);
/// Tells the engine of the deformables that have been woken.
void pass_on_waking(World::Data& world);

// inheritance.cpp
/// Writes the positions and velocities back into the bodies, so that those can be changed.
void retire_engine(World::Data& world);
/// The same, before a deformable is added or removed. That disturbs no other.
void set_engine_aside(World::Data& world);
/// Gives a new engine the history of the one that was retired, and what friction held in it. The
/// first comes as soon as its particles have been placed, and the second once it is whole.
Lineage inherit_places(World::Data& world);
void inherit_history(World::Data& world, const Lineage& lineage);
/// Of the points that were in `old`, to the bit.
void keep_places(Particles& particles, const Particles& old, const Lineage& lineage);

// refit.cpp
/// To be called before a rigid body or a collider is added or removed.
void note_solids_change(World::Data& world);
/// Brings the engine up to date with those, and leaves the deformables' tables as they are.
void refit_solids(World::Data& world);

// topology.cpp
/// The engine has been retired. The copy is simulated by itself, and inherits as its source does.
std::uint32_t copy_point(World::Data& world, std::size_t deformable, std::uint32_t source);

// tearing.cpp
/// Between steps: parts the cloth that is strained past its `tear`, and builds the tables again.
void tear_cloth(World::Data& world);

// cloth.cpp
ClothId add_deformable(World::Data& world, Deformable body, const PinHost& host);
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
void apply_contact_law(const World::Data& world, double fraction, const Candidate& candidate,
                       Contact& contact, AngularJacobian& angular);

// drive.cpp
/// A pass, as fractions of its step.
struct Interval {
    double from = 0, to = 0;
    double duration = 0;  ///< s.
};
/// The part of its way that a collider goes in a pass.
Interval path_of(const ColliderBody& collider, const Interval& interval);
MovingShape::State shape_at(const ColliderBody& collider, double fraction, const Vec3& origin);
/// Sets the motion of pins, ties and colliders for one pass.
Collisions::Input drive(World::Data& world, const Interval& interval);
/// Lists the exact shapes, as they move through the pass. Returns whether any collider's does.
bool place_shapes(World::Data& world, const Interval& interval);
/// Puts pins exactly where they were sent, after the solver has carried them there in substeps.
void land_pins(World::Data& world, const Interval& interval);
/// Those that a repair has held back return gently. Were they to catch up at once, they would
/// wrench the cloth that is in their way.
void note_held_pins(World::Data& world, const Interval& interval);
/// Makes this step's targets the next one's start, and closes the seams that are due.
void finish_driving(World::Data& world);

// clamps.cpp
/// Fixes a new rod's clamps to what its pins ride on.
void seat_clamps(const World::Data& world, Deformable& body);
/// Sets their motion for one pass. Returns whether any that holds turns.
bool drive_clamps(World::Data& world, const Interval& interval);
/// At a cut.
void carry_frames(Deformable& body, const Quat& turn);

// attachment.cpp
/// Lets go those that are overloaded, and lists the tethers of the rest.
void drive_attachments(World::Data& world, const Interval& interval);
/// m: where a thread's anchor on a collider is at the start and the end of the next step.
std::array<Vec3, 2> anchor_path(const World::Data& world, const Attachment::Host& host,
                                const Attachment::Thread& thread);
/// Whether any pin or attachment pulls at a rigid body.
bool is_tied_to(const World::Data& world, std::uint32_t rigid);

// max_distance.cpp
void drive_leashes(World::Data& world, const Interval& interval);
/// Lengthens those that would pull their points into a collider.
void slacken_leashes(Engine& engine, std::span<const Contact> contacts);
/// Draws back any point that the solve has left too far out.
void enforce_leashes(Engine& engine);

// collider_mesh.cpp
/// The triangles that have no area.
std::vector<std::uint32_t> find_slivers(std::span<const Triangle> triangles,
                                        std::span<const Vec3> points);
/// Whether the welds and the faces that were found in an earlier pose are wrong for its targets.
bool has_outgrown_surface(const ColliderBody& collider);
/// Finds them again, and leaves out the faces that are not solid.
void renew_surface(World::Data& world, std::uint32_t index);

// solitude.cpp
/// Whether, for so many seconds, no mesh collider moves, and no rigid body or water is near any
/// cloth or soft body.
bool are_left_alone(const World::Data& world, double seconds);

// rigid.cpp
/// Gives the rigid bodies an obstacle for each collider.
void ensure_obstacles(World::Data& world);
/// After the surface of a mesh collider has changed.
void renew_obstacle(World::Data& world, std::size_t collider);
void begin_rigid_step(World::Data& world, double seconds);
/// From `time` (s) into the step. `substeps` is 0 to let them choose.
void advance_rigid_bodies(World::Data& world, double time, double duration, int substeps,
                          RigidReport& report);

// rigid_coupling.cpp
void add_proxies(const RigidScene& scene, std::uint32_t index, std::vector<ColliderBody>& proxies);
std::vector<ColliderBody> make_proxies(const RigidScene& scene);
/// After a body has been put elsewhere.
void replace_proxies(World::Data& world, std::uint32_t index);
/// Gives the bodies that are near anything deformable their slots, and sends the proxies on.
void seat_rigid_bodies(World::Data& world, double duration);
/// Adds a body's material point at `place` to a Jacobian, if the body has a slot.
void add_rigid_point(const World::Data& world, std::uint32_t index, const Vec3& place, float weight,
                     Jacobian& jacobian, AngularJacobian& angular);
/// Hands the solve's corrections to the bodies and their proxies. Returns whether there were any.
bool correct_rigid_bodies(World::Data& world, std::span<Contact> contacts, double duration);

/// These three are Repair::RigidBodies, in a pass of `duration` seconds.
void lift_rigid_body(World::Data& world, std::uint32_t proxy_body, const Vec3f& by);
void carry_rigid_body(World::Data& world, std::uint32_t proxy_body, const Vec3f& by,
                      double duration);
std::pair<std::uint32_t, Vec3f> seat_of(const World::Data& world, std::uint32_t proxy_body,
                                        double duration);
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

// plastic_flow.cpp
/// Tells the engine where the bodies yield and crease, and what they have kept so far.
void apply_plasticity(World::Data& world);
/// After a pass: what has flowed becomes the rest shape.
void keep_plastic_flow(World::Data& world);

// water_coupling.cpp
/// Has new water make room for what starts in it.
void settle_waters(World::Data& world);
/// From the colliders that count as part of it.
void build_bed(World::Data& world, Water& water);
void add_water_loads(World::Data& world, double duration);
/// Returns the most substeps that any took.
int advance_waters(World::Data& world, double duration);

// contact_forces.cpp
FoundBody found_deformable(const World::Data& world, std::size_t index);
FoundBody found_rigid(const World::Data& world, std::size_t index);
/// A pool's basin counts as its water.
FoundBody found_collider(const World::Data& world, std::size_t index);

// incidents.cpp
/// Merges the last pass's troubles into one incident for each kind and pair of bodies.
void add_incidents(const World::Data& world, std::vector<Incident>& incidents);

// wind.cpp
Air air_at(const Wind& wind, double time, const Vec3& from_origin);

}  // namespace rumple
