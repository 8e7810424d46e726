// Soft bodies: elastic solids made of tetrahedra. Theory: docs/soft.md.
#pragma once

#include <rumple/cloth.h>

#include <vector>

namespace rumple {

using SoftId = Handle<struct SoftTag>;

enum class SoftModel : std::uint8_t {
    neo_hookean,  ///< Stable: it keeps its volume, and recovers from being turned inside out.
    stvk,         ///< St Venant and Kirchhoff's: it stiffens when stretched, and can be crushed.
};

/// A `yield` that is never reached.
inline constexpr double never_yields = 1e13;

struct SoftMaterial {
    double density = 1000;  ///< kg/m^3.
    double young = 1e5;     ///< Pa.
    double poisson = 0.45;
    double damping = 0.002;  ///< s: stress = stiffness * (strain + damping * strain rate).
    double friction = 0.5;
    SoftModel model = SoftModel::neo_hookean;
    /// Pa: the von Mises stress past which a deformation stays, under Method::newton.
    double yield = never_yields;
    bool operator==(const SoftMaterial&) const = default;
};

/// A point that rides in a tetrahedron.
struct Embedding {
    std::uint32_t point = 0;
    std::uint32_t tetrahedron = 0;
    std::array<double, 4> weights{};  ///< Of its corners.
};

/// A box of a lattice, which bends as freely as its material does. Tetrahedra would lock.
struct LatticeCell {
    std::array<std::uint32_t, 8> corners{};  ///< Bit k of the index: at the far end of edge k.
    Vec3 center{0.5, 0.5, 0.5};              ///< Of its material, from 0 to 1 along those edges.
    /// m^2: the variances of its material about that centre, along the two axes that have least.
    std::array<double, 2> spreads{};
};

/// A soft body at rest. If you have tetrahedra, give them and their points alone. Where they
/// are too few to bend, Method::newton makes them quadratic, with points that it keeps to itself.
struct SoftMesh {
    std::vector<Vec3> points;  ///< m.
    std::vector<Tetrahedron> tetrahedra;
    std::vector<double> filled;     ///< The part of each that is material. Empty: all of it.
    std::vector<Triangle> surface;  ///< What collides. Empty: the tetrahedra's outer faces.
    std::vector<Embedding> embedded;
    /// More points that meet other bodies, where the surface is coarser than the tetrahedra.
    std::vector<std::uint32_t> supports;
    /// Under Method::newton on the CPU, cell k stands in for tetrahedra 6 k to 6 k + 5.
    std::vector<LatticeCell> cells;
};

struct FillDef {
    std::string_view name = "soft";   ///< For messages.
    std::span<const Vec3> positions;  ///< m.
    std::span<const Triangle> triangles;
    bool weld = true;                            ///< Joins points that are at the same place...
    std::span<const std::uint32_t> weld_groups;  ///< ...and in the same group. Empty: one group.
    /// m: the lattice's spacing, at most. 0 chooses it, for up to about 1,000 cells.
    double cell = 0;
    Quat orientation;  ///< Of the lattice.
};

/// Fills a closed surface, which may leak a little or cross itself. The result begins with the
/// definition's points, in their order.
Result<SoftMesh> fill_with_tetrahedra(const FillDef& def);

struct SoftDef {
    std::string_view name = "soft";
    SoftMesh mesh;
    std::span<const Vec3> positions;  ///< m, for each point: at the start. Empty: at rest.
    SoftMaterial material;
    std::span<const SoftMaterial> painted;  ///< For each point; if given, replaces `material`.
    std::span<const Pin> pins;
    PinHost pin_to;
    Vec3 velocity;  ///< m/s.
    bool self_collision = true;
    std::optional<Grain> grain;
    std::string_view material_name;  ///< For contact pairs.
};

/// Fails, naming the element and leaving the world unchanged, on a bad definition. Tetrahedra may
/// be wound either way, and flat ones are left out.
Result<SoftId> add_soft(World& world, const SoftDef& def);

// As for cloth.
Result<void> move_pins(World& world, SoftId id, std::span<const Vec3> targets);
Result<void> set_pin_weights(World& world, SoftId id, std::span<const double> weights);
Result<void> set_material(World& world, SoftId id, std::span<const SoftMaterial> material);
Result<void> read_positions(const World& world, SoftId id, std::span<Vec3> positions);
Result<void> read_velocities(const World& world, SoftId id, std::span<Vec3> velocities);
Result<BodyMeasures> measure(World& world, SoftId id);

}  // namespace rumple
