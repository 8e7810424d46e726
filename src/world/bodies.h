// A world's deformable bodies and colliders, as they were given.
#pragma once

#include <rumple/rumple.h>

#include <algorithm>
#include <optional>
#include <variant>

#include "collision/dents.h"
#include "collision/finish.h"
#include "collision/moving_shape.h"
#include "collision/patches.h"
#include "deformable/rods.h"
#include "deformable/tether.h"
#include "deformable/volumes.h"
#include "geometry/binding.h"
#include "geometry/topology.h"
#include "solids/placement.h"
#include "world/terms.h"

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

/// The same in parallel.
template <class Visit>
void for_particles(const MeshBody& body, const Workers& workers, const Visit& visit) {
    for_each_point(workers, body.particles.size(), [&](std::size_t point) {
        if (body.welded[point] == point && body.particles[point] != no_index)
            visit(static_cast<std::uint32_t>(point), body.particles[point]);
    });
}

struct PinState {
    std::uint32_t point = 0;
    double weight = 1;
    Vec3 from, to;           ///< m: its target at the start and the end of the next step.
    SurfaceBinding binding;  ///< With `pin_to`, this instead...
    Triangle host_points{};  ///< ...on these points of that cloth.
    Vec3 dent;               ///< m: how far a dent beneath it moves that target, in this pass.
    Vec3 lag;                ///< m: from there to where it is, after a pinch has held it back.
};

/// A ball that a point stays in, at the start and the end of the next step.
struct Leash {
    struct Ball {
        Vec3 center;        ///< m.
        double radius = 0;  ///< m.
    };
    Ball from, to;
    TetherMemory memory;
};

inline constexpr double scaling_time = 0.4;  ///< s.

struct ClothParts {
    std::vector<Vec3> warp_directions;  ///< For each triangle, or empty.
    std::vector<Stitch> stitches;       ///< Those that are still open.
    double sewing_time = 0;             ///< s.
    double sewing_left = 0;             ///< s; below 0 once the seams are late.
    std::vector<Vec3> moved_rest;       ///< m: the rest shape, if it is no longer the first.
    /// s: until all of `rest_scale` counts. Taken up at once, it would snap the cloth.
    double scaling_left = 0;
    std::vector<Vec3f> creases;  ///< Radians: what each triangle's sides have kept; or empty.
    int layer = 0;
    std::vector<std::uint32_t> polygons;  ///< As in ClothDef.
    /// For each of the last points, which are copies, the point of the definition that it is of.
    std::vector<std::uint32_t> copied;
};

/// A soft body's way back from being crushed.
struct Crush {
    double time = 0;  ///< s, so far.
    bool helped = false;
    Quat turn;  ///< Of the rest shape that fits it best.
};

using EdgeEnds = std::array<std::uint32_t, 2>;

/// Its triangles have no stiffness.
struct SoftParts {
    std::vector<Tetrahedron> tetrahedra;
    std::vector<double> filled;
    std::vector<LatticeCell> cells;  ///< As in SoftMesh.
    std::vector<QuadraticInput> quadratics;
    /// For each of the last points and the last pins, the two that it is between: see thin_parts.h.
    std::vector<EdgeEnds> middles, middle_pins;
    std::vector<Rider> riders;
    std::vector<Support> supports;        ///< Their triangles are among the clean ones.
    std::vector<SoftMaterial> materials;  ///< One, or one for each point.
    double cell = 0, thickness = 0;       ///< m.
    bool maybe_crushed = true;            ///< It is new, or pins have just let it go.
    std::optional<Crush> crush;
    /// For each Gauss point that a tetrahedron could have; or empty, if it has never yielded.
    std::vector<PlasticState<float>> plastic;
};

/// Nor have these.
struct SpringParts {
    std::vector<Spring> springs;
    double point_mass = 0;  ///< kg.
};

/// A rod's pin that holds its frame too.
struct RodClamp {
    Quat frame;     ///< In the world: like `positions`.
    Quat held;      ///< The same, within what the pin rides on.
    Quat from, to;  ///< The turn that it is given, at the start and the end of the next step.
};

/// A point beside a pin, which is tied to the rigid body as that pin is.
struct RodSeat {
    std::uint32_t pin = 0, point = 0;
    Vec3 place;  ///< m, in that body's frame.
};

/// It has no triangles.
struct RodParts {
    std::vector<RodCurve> curves;
    /// Curves that share a point each have a copy. These are as a soft body's middles, of one
    /// point.
    std::vector<EdgeEnds> junctions, junction_pins;
    std::vector<RodMaterial> materials;  ///< One, or one for each point.
    bool straight = false;
    double twist = 0;              ///< As in RodDef.
    std::vector<Quat> frames;      ///< Of the edge that starts at each point: like `positions`.
    std::vector<RodClamp> clamps;  ///< For each pin, or empty.
    /// On a rigid body there are none, as it would not feel their moments. These stand for them.
    std::vector<RodSeat> seats;
};

/// What every kind of body that deforms has, and the parts of its own kind.
struct Deformable : MeshBody {
    std::variant<ClothParts, SoftParts, SpringParts, RodParts> parts;
    std::vector<Vec3> rest;                ///< m.
    std::vector<Vec3> velocities;          ///< m/s: like `positions`.
    std::vector<ClothMaterial> materials;  ///< One, or one for each point.
    std::vector<PinState> pins;
    std::vector<Leash> leashes;                 ///< For each point, or empty.
    std::optional<PinState> hand;               ///< Like a pin, but it never rides on another body.
    std::optional<std::size_t> pin_to;          ///< A deformable's index.
    std::optional<std::uint32_t> pin_to_rigid;  ///< Each pin's `from` is then in that body's frame.
    std::vector<Vec3> forces;                   ///< N: the user's, for each point; or empty.
    std::vector<TermMaker> terms;               ///< Besides those of its kind.
    bool self_collision = true;
    bool closed = false;
    /// For each clean triangle: -1 if it faces into a closed piece, 0 if that has burst, or 1.
    std::vector<float> outward;

    std::size_t first_sheet = 0, first_tetrahedron = 0;  ///< Where its elements start among all.
    bool was_rebuilt = false;  ///< Whether `positions` are no longer the first.
    bool is_woken = false;     ///< Until the engine has been told.

    // Null for a body of another kind.
    ClothParts* cloth() { return std::get_if<ClothParts>(&parts); }
    [[nodiscard]] const ClothParts* cloth() const { return std::get_if<ClothParts>(&parts); }
    SoftParts* soft() { return std::get_if<SoftParts>(&parts); }
    [[nodiscard]] const SoftParts* soft() const { return std::get_if<SoftParts>(&parts); }
    [[nodiscard]] const SpringParts* springs() const { return std::get_if<SpringParts>(&parts); }
    RodParts* rod() { return std::get_if<RodParts>(&parts); }
    [[nodiscard]] const RodParts* rod() const { return std::get_if<RodParts>(&parts); }

    /// How many points its caller knows of. They come first.
    [[nodiscard]] std::size_t given_points() const { return positions.size() - middles().size(); }
    /// For each of the rest, the two that it is between.
    [[nodiscard]] std::span<const EdgeEnds> middles() const {
        if (rod() != nullptr) return rod()->junctions;
        return soft() != nullptr ? soft()->middles : std::span<const EdgeEnds>();
    }
    [[nodiscard]] std::span<const EdgeEnds> middle_pins() const {
        if (rod() != nullptr) return rod()->junction_pins;
        return soft() != nullptr ? soft()->middle_pins : std::span<const EdgeEnds>();
    }
    [[nodiscard]] std::size_t given_pins() const { return pins.size() - middle_pins().size(); }

    /// Those that are still open.
    [[nodiscard]] std::span<const Stitch> stitches() const {
        return cloth() != nullptr ? cloth()->stitches : std::span<const Stitch>();
    }
};

inline bool is_rescaled(const ClothMaterial& material) {
    return material.rest_scale != ClothMaterial().rest_scale;
}

/// Whether a cloth's rest shape is no longer the first.
inline bool is_reshaped(const Deformable& body) {
    return body.cloth() != nullptr &&
           (!body.cloth()->moved_rest.empty() || std::ranges::any_of(body.materials, is_rescaled));
}

/// Whether any of it can keep a deformation, or has.
inline bool is_plastic(const Deformable& body) {
    if (const SoftParts* soft = body.soft()) {
        return !soft->plastic.empty() ||
               std::ranges::any_of(soft->materials, [](const SoftMaterial& own) {
                   return own.yield < never_yields;
               });
    }
    return body.cloth() != nullptr &&
           (!body.cloth()->creases.empty() ||
            std::ranges::any_of(body.materials, [](const ClothMaterial& own) {
                return own.crease < never_creases;
            }));
}

inline bool can_tear(const ClothMaterial& material) {
    return material.tear < never_tears;
}

/// From a value for each point of a cloth's definition, one for each copy too. Any other count of
/// values is left as it is.
template <class Item>
std::vector<Item> with_copies(const Deformable& body, std::span<const Item> given) {
    std::vector<Item> items(given.begin(), given.end());
    if (body.cloth() == nullptr ||
        given.size() + body.cloth()->copied.size() != body.positions.size())
        return items;
    for (const std::uint32_t source : body.cloth()->copied) items.push_back(given[source]);
    return items;
}

/// Of a soft body, among all.
inline Range tetrahedra_of(const Deformable& body) {
    return {body.first_tetrahedron, body.first_tetrahedron + body.soft()->tetrahedra.size()};
}

struct ColliderBody : MeshBody {
    bool is_shape = false;
    MovingShape::State from, to;  ///< A shape at the start and the end of the next step.
    std::vector<Vec3> targets;    ///< m: a mesh's points at the end of the next step.
    bool moves = false;           ///< Whether those differ from `positions`.
    Shape bare;                   ///< That of `to`, without its offset.
    /// One, or one for each point. Empty if `finish` says it all.
    std::vector<ColliderSurface> surface;
    /// Of a mesh: the triangles that have had no area so far.
    std::vector<std::uint32_t> slivers;
    /// m: its points when its faces last changed. Empty if they never have.
    std::vector<Vec3> grown_at;
    /// How far each point is set back where the mesh meets itself. Empty if none is.
    std::vector<Dent> dents;
    bool lags = false;  ///< Whether cloth has pushed any of its points back.
    /// If it stands for a part of a rigid body. It is then sent on for each pass, and not each
    /// step, and `first_positions` are in the body's frame.
    std::optional<std::uint32_t> rigid;
    Placement place;

    [[nodiscard]] Vec3 dent_at(std::size_t point) const {
        return dents.empty() ? Vec3{} : dents[point].offset;
    }

    [[nodiscard]] ColliderSurface surface_at(std::size_t point) const {
        if (surface.empty()) return {finish.friction};
        return surface[surface.size() > 1 ? point : 0];
    }

    [[nodiscard]] bool is_solid(const Triangle& face = {}) const {
        return surface_at(face[0]).solid + surface_at(face[1]).solid + surface_at(face[2]).solid >=
               1.5;
    }

    /// Whether it is a shape that meets nothing throughout the next step.
    [[nodiscard]] bool has_vanished() const {
        return is_shape && (!is_solid() || (!has_size(from.shape) && !has_size(to.shape)));
    }
};

}  // namespace rumple
