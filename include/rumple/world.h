// A world holds bodies and steps them through time. Usage: docs/library.md.
#pragma once

#include <rumple/classic.h>
#include <rumple/core.h>
#include <rumple/prox.h>

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rumple {

enum class Method : std::uint8_t {
    newton,  ///< Implicit steps that adapt to a tolerance: see docs/solver.md.
    // The classic methods: see docs/classic.md.
    xpbd,
    pbd,
    fast_mass_spring,
    jacobi_chebyshev,
    euler,
    symplectic_euler,
    verlet,
    rk4,
};

/// How closely Method::newton follows the true motion. A draft is the same solver, asked for less.
enum class Quality : std::uint8_t { final, draft };

enum class RigidMethod : std::uint8_t {
    soft_step,       ///< Small steps with soft contacts, in SIMD lanes and on every core.
    prox,            ///< Proximal iteration to a tolerance, after Erleben's PROX.
    impulse,         ///< One impulse for each pair of bodies, at the mean of their contacts.
    shape_matching,  ///< Free particles, drawn back to the shape that fits them best.
};

/// What to do about surfaces that cross at the start.
enum class OnTangle : std::uint8_t { repair, stop };

struct WorldDef {
    Vec3 gravity{0, -9.81, 0};  ///< m/s^2.
    double drag = 0;            ///< 1/s: velocity decays as exp(-drag * t).
    Method method = Method::newton;
    int substeps = 0;          ///< In each step; 0 chooses, and under `newton` lets them adapt.
    int iterations = 0;        ///< Newton steps (at most) or XPBD sweeps a substep; 0 chooses.
    int collision_passes = 0;  ///< Contact searches in each step; 0 chooses.
    OnTangle on_tangle = OnTangle::repair;
    ClassicSettings classic;
    RigidMethod rigid_method = RigidMethod::soft_step;
    ProxSettings prox;  ///< For RigidMethod::prox.
    bool sleep = true;  ///< Whether bodies that have come to rest stop costing time.
    int threads = 0;    ///< 0 takes every core. The results do not depend on it.
    /// If another thread sets this, a step fails within moments, and so do all later ones.
    const std::atomic<bool>* cancelled = nullptr;
    Quality quality = Quality::final;
};

/// Moving air. A world without it is a vacuum.
struct Wind {
    Vec3 velocity;           ///< m/s, on average. Zero is still air, which also slows cloth.
    double gust = 0;         ///< How far the speed swings in time, as a fraction of itself.
    double turbulence = 0;   ///< The speed of eddies, as a fraction of the wind's.
    double density = 1.225;  ///< kg/m^3.
};

/// Something that went less than perfectly, in a step that still finished.
struct Incident {
    enum class Kind : std::uint8_t {
        tangled,      ///< Surfaces cross, and are being drawn apart.
        pinched,      ///< Colliders or pins left the cloth no room, so contact gave way.
        unconverged,  ///< The solver stopped well short of its tolerance.
        cut,          ///< A collider, or a body's pins, jumped.
        /// The CPU has taken over from a GPU. `body` is the adapter, and `other_body` the cause.
        device_failed,
    };
    Kind kind = Kind::tangled;
    std::string body, other_body;  ///< The second may be the same, or empty.
    Vec3 place;                    ///< m.
    /// For `tangled`: the pairs of triangles that cross, as indices into the two bodies' inputs.
    /// An exact shape or a rod has none, and gives UINT32_MAX.
    std::vector<std::array<std::uint32_t, 2>> triangles;
};

struct RigidReport {
    int substeps = 0;               ///< The most that any island took.
    int contacts = 0;               ///< Points that touched or were about to, in the last search.
    int awake = 0;                  ///< Bodies that were not asleep.
    double deepest_overlap = 0;     ///< m, in the last search.
    std::vector<ProxSweep> sweeps;  ///< Under `prox`: those of the step's last solve.
};

/// Of the contacts of cloth with cloth, in a step's last collision pass.
struct SelfContactReport {
    int made = 0, violated_before = 0, violated_after = 0;
    double deepest_before = 0, deepest_after = 0;  ///< m, into the thickness.
};

struct GpuReport {
    int steps = 0;  ///< 1 if the GPU took the step.
    int dispatches = 0;
    double bytes = 0;  ///< That its kernels load and store: see docs/gpu.md.
    int waits = 0;     ///< How many times the host has waited for it.
};

struct StepReport {
    int substeps = 0;              ///< The most that any island took.
    int iterations = 0;            ///< Of PCG, or a classic method's sweeps, in all.
    double residual = 0;           ///< The worst substep's error; docs/solver.md defines it.
    int contacts = 0;              ///< Contacts made in the step's last collision pass.
    int violated_before = 0;       ///< How many of them free motion would have violated.
    int violated_after = 0;        ///< How many of them the solve left violated.
    double deepest_violation = 0;  ///< m, over the whole step.
    RigidReport rigid;             ///< The fields above are those of cloth and soft bodies.
    SelfContactReport self_contacts;
    int water_substeps = 0;
    GpuReport gpu;
    std::vector<Incident> incidents;
};

struct BodyMeasures {
    double mass = 0;                                 ///< kg.
    Vec3 center;                                     ///< m: of mass.
    Vec3 velocity;                                   ///< m/s: of the centre.
    double kinetic = 0, potential = 0, elastic = 0;  ///< J. Potential is zero at the origin.
    std::optional<double> volume;                    ///< m^3, if the surface is closed.
    std::size_t simulated_points = 0;                ///< After welding and cleaning.
};

class World {
public:
    /// Fails, naming the field, if a setting is out of range.
    static Result<World> create(const WorldDef& def = {});

    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    struct Data;
    [[nodiscard]] Data& data() const { return *data_; }  ///< For the library's own use.

private:
    explicit World(std::unique_ptr<Data> data);
    std::unique_ptr<Data> data_;
};

/// Builds the solver's tables for the bodies added so far, and returns the crossings among them.
/// Under OnTangle::stop, crossings are an error. `step` calls this when it has to.
Result<std::vector<Incident>> prepare(World& world);

/// Advances by `seconds`. Pins and colliders move evenly to wherever they were last sent.
/// If the simulation diverges, this fails with the body's name, and so does every later step.
Result<StepReport> step(World& world, double seconds);

/// The next step begins with a cut in the animation. Colliders and pins that have been sent away at
/// over 5 m/s jump there, and hit nothing on the way. The cloth that they wear goes with them.
Result<void> cut(World& world);

Result<void> set_gravity(World& world, Vec3 gravity);
Result<void> set_drag(World& world, double drag);
Result<void> set_wind(World& world, const Wind& wind);

/// Where the solver runs, such as "cpu (AVX2)".
std::string device_name(const World& world);
int thread_count(const World& world);

}  // namespace rumple
