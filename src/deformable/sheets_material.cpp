// Turns measured materials into the elements' constants.
#include <algorithm>

#include "deformable/responses.h"

namespace rumple {
namespace {

/// A yarn that is past its limit by the part x of that limit bears this many times x^2 more than it
/// did there. So the load doubles within a sixteenth. Limits under `least_limit` stiffen as that
/// one.
constexpr double tautness = 250, least_limit = 0.01;

/// It would break under the greater of two loads: so many times that at its limit, times its
/// stretch there, and a weak fibre's for its weight (N*m/kg). Without a bound, a wrenched triangle
/// could store more than a whole fall.
constexpr double least_strength = 3, specific_strength = 1e4;
/// Where it has jammed, it bears at most this part of its modulus. On the bias that modulus is the
/// weave's low one in shear, but it is the yarns themselves that lock.
constexpr double jam_strength = 0.15, bias_jam_strength = 0.5;

/// On the bias, a weave gives this much more strain than its yarns do before it jams. That is a
/// shear of about 20 degrees.
constexpr double bias_slack = 0.12;

/// The part of its length that a triangle of such cloth can hide in wrinkles. More takes folds that
/// the mesh can show.
constexpr double most_wrinkled = 0.15;

/// Half of a closed piece is in the lee, and a rounded body has about half a plate's drag.
constexpr double closed_exposure = 0.25;

std::array<double, 2> rigidities_of(const Fabric& fabric) {
    return {fabric.bend, fabric.weft_bend.value_or(fabric.bend)};
}

YarnLimit<double> yarn_limit(double limit, double modulus, double density, double area,
                             double jam = jam_strength) {
    if (limit >= never_taut) return {limit, 1, 0, 0, 0};
    const double stiffness = tautness * modulus / max(limit, least_limit);
    const double strength =
        max(least_strength * modulus * limit * (1 + limit), specific_strength * density);
    return {limit, max(most_wrinkled, limit / (1 + limit)), stiffness * area,
            sqrt(strength / stiffness), sqrt(jam * modulus / stiffness)};
}

double area_of(const TriangleEdges<double>& edges) {
    return length(cross(edges.first, edges.second)) / 2;
}

/// Plane stress in an orthotropic sheet, where nu^2 is the product of the two Poisson's ratios.
MembraneStiffness<double> membrane_stiffness(const Fabric& fabric, double area) {
    const double mean = sqrt(fabric.warp * fabric.weft);
    const double scale = area / (1 - square(fabric.poisson));
    const double shear = fabric.shear > 0 ? fabric.shear : mean / (2 + 2 * fabric.poisson);
    return {fabric.warp * scale, fabric.weft * scale, fabric.poisson * mean * scale, shear * area};
}

YarnLimits<double> yarn_limits(const Fabric& fabric, double area) {
    const auto [warp, weft] = fabric.max_stretch;
    const double bias_modulus =
        min(4 * membrane_stiffness(fabric, 1).shear, sqrt(fabric.warp * fabric.weft));
    return {yarn_limit(warp, fabric.warp, fabric.density, area),
            yarn_limit(weft, fabric.weft, fabric.density, area),
            yarn_limit(max(warp, weft) + bias_slack, bias_modulus, fabric.density, area,
                       bias_jam_strength)};
}

/// Euler's load, pi^2 B / L^2. Along each yarn, L is the diagonal of a square that is as long as
/// the triangle. So a sliver wrinkles easily along itself, but is not crushed across.
Buckling<double> buckling_of(const Fabric& fabric, const TriangleEdges<double>& rest) {
    if (fabric.compression == 0) return {1e15, 1e15, 0};
    Vec3 squares;
    for (const Vec3& side : triangle_sides(rest)) squares = max(squares, row_product(side, side));
    const double area = area_of(rest), load = square(std::numbers::pi) * area / 2;
    const auto [warp, weft] = rigidities_of(fabric);
    return {load * warp / squares.x, load * weft / squares.y, fabric.compression * area};
}

/// The triangle across one side of another.
struct Across {
    std::size_t slot;
    int side;
    double facing;
};

Across across(const Model& model, std::size_t slot, int side) {
    const HingeBlock& block = model.sheets.hinges[slot / block_size];
    const std::size_t lane = slot % block_size;
    return {block.slot[side][lane], static_cast<int>(block.side[side][lane] / block_size % 3),
            block.facing.fields[side][lane]};
}

/// A hinge's angle is shared by area. A wholly pinned triangle cannot bend, so its neighbour takes
/// all of it; that puts a clamp on the last pinned row, and not half a cell behind it.
std::array<double, 3> hinge_shares(const Model& model, std::size_t slot,
                                   FunctionRef<bool(std::uint32_t)> is_pinned) {
    const auto bendable_area = [&](std::size_t of) {
        const bool held = std::ranges::all_of(model.sheets.points(of), is_pinned);
        return held ? 0 : model.sheets.material(of).area;
    };
    const double own = bendable_area(slot);
    std::array<double, 3> shares{};
    for (int side = 0; side < 3; ++side) {
        const Across other = across(model, slot, side);
        if (other.facing != 0 && own > 0) shares[side] = own / (own + bendable_area(other.slot));
    }
    return shares;
}

void set_bending(Model& model, std::size_t slot, const Fabric& fabric,
                 const std::vector<bool>& pinned) {
    const Symmetric<double> stiffness = bending_stiffness(
        model.sheets.rest_edges(slot), rigidities_of(fabric),
        hinge_shares(model, slot, [&](std::uint32_t point) { return pinned[point]; }));
    model.sheets.hinges[slot / block_size].stiffness.set(slot % block_size, stiffness);
    const std::array<double, 3> separate = separate_hinges(stiffness);
    for (int side = 0; side < 3; ++side) {
        for (const Across& place : {Across{slot, side, 1}, across(model, slot, side)}) {
            model.sheets.hinges[place.slot / block_size]
                .separate.fields[place.side][place.slot % block_size] +=
                static_cast<float>(separate[side]);
        }
    }
}

std::vector<bool> find_open_pieces(const Model& model) {
    std::vector<bool> is_open(model.pieces.size());
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        for (int side = 0; side < 3 && model.sheets.filled(slot); ++side) {
            if (across(model, slot, side).facing == 0)
                is_open[model.piece_of(model.sheets.points(slot)[0])] = true;
        }
    }
    return is_open;
}

TriangleEdges<double> present_edges(const Model& model, const Particles& particles,
                                    std::size_t slot) {
    const Triangle points = model.sheets.points(slot);
    const Vec3 corner = particles.start(points[0]);
    return {particles.start(points[1]) - corner, particles.start(points[2]) - corner};
}

}  // namespace

void set_materials(Model& model, FunctionRef<ClothMaterial(std::uint32_t)> material,
                   const std::vector<bool>& pinned) {
    model.mass.assign(model.point_count, 0);
    model.sheets.bends = model.sheets.buckles = model.sheets.damps = model.sheets.pressed =
        model.sheets.tautens = false;
    const std::vector<bool> is_open = find_open_pieces(model);
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        if (!model.sheets.filled(slot)) continue;
        const ClothMaterial given = material(model.sheets.triangle_of_slot[slot]);
        const double area = area_of(model.sheets.rest_edges(slot));
        const double exposure =
            is_open[model.piece_of(model.sheets.points(slot)[0])] ? 1 : closed_exposure;
        model.sheets.materials[slot / block_size].set(
            slot % block_size,
            SurfaceMaterial<double>{membrane_stiffness(given.fabric, area),
                                    buckling_of(given.fabric, model.sheets.rest_edges(slot)),
                                    given.damping, area, given.pressure, exposure,
                                    yarn_limits(given.fabric, area)});
        for (const std::uint32_t point : model.sheets.points(slot)) {
            model.mass[point] += static_cast<float>(given.fabric.density * area / 3);
        }
        model.sheets.bends |= std::ranges::max(rigidities_of(given.fabric)) > 0;
        model.sheets.tautens |= std::ranges::min(given.fabric.max_stretch) < never_taut;
        model.sheets.buckles |= given.fabric.compression > 0;
        model.sheets.damps |= given.damping > 0;
        model.sheets.pressed |= given.pressure != 0;
    }
    for (HingeBlock& block : model.sheets.hinges) {
        block.stiffness = {};
        block.separate = {};
    }
    for (std::size_t slot = 0; model.sheets.bends && slot < model.sheets.slot_count(); ++slot) {
        if (!model.sheets.filled(slot)) continue;
        set_bending(model, slot, material(model.sheets.triangle_of_slot[slot]).fabric, pinned);
    }
}

Symmetric<double> free_bending(const Model& model, std::size_t slot, const Fabric& fabric) {
    const auto own =
        model.sheets.hinges[slot / block_size].stiffness.get<double>(slot % block_size);
    if (own.diagonal != Vec3{}) return own;
    return bending_stiffness(
        model.sheets.rest_edges(slot), rigidities_of(fabric),
        hinge_shares(model, slot, [](std::uint32_t /*point*/) { return false; }));
}

void for_each_hinge(const Model& model, FunctionRef<void(const FlatHinge&)> visit) {
    if (model.sheets.bends) for_each_fold(model, visit);
}

void for_each_fold(const Model& model, FunctionRef<void(const FlatHinge&)> visit) {
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        for (int side = 0; side < 3; ++side) {
            const Across other = across(model, slot, side);
            const double stiffness =
                model.sheets.hinges[slot / block_size].separate.fields[side][slot % block_size];
            if (other.slot <= slot) continue;
            const Triangle own_points = model.sheets.points(slot);
            const std::array own = hinge_gradient(model.sheets.rest_edges(slot), side);
            const std::array far = hinge_gradient(model.sheets.rest_edges(other.slot), other.side);
            const int from = (side + 1) % 3;
            const int to = (side + 2) % 3;
            const int far_from = (other.side + (other.facing > 0 ? 2 : 1)) % 3;
            const int far_to = 3 - other.side - far_from;
            visit({{own_points[from], own_points[to], own_points[side],
                    model.sheets.points(other.slot)[other.side]},
                   {own[from] + far[far_from], own[to] + far[far_to], own[side], far[other.side]},
                   stiffness,
                   max(model.sheets.material(slot).damping,
                       model.sheets.material(other.slot).damping),
                   model.sheets.hinges[slot / block_size]
                       .rest_angle.fields[side][slot % block_size]});
        }
    }
}

double elastic_energy(const Model& model, const Particles& particles, std::size_t slot,
                      const Vec3& creases) {
    const std::size_t block = slot / block_size;
    const std::size_t lane = slot % block_size;
    const TriangleEdges<double> edges = present_edges(model, particles, slot);
    const auto shape = model.sheets.triangles[block].shape.get<double>(lane);
    const auto state = membrane_state(shape, edges);
    const SurfaceMaterial<double> material = model.sheets.material(slot);
    double stretching =
        wrinkled_energy(material, state.strain, wrinkles_in(material, state.strain, true));
    if (model.sheets.tautens) {
        for (const Yarn<double>& yarn : yarns_of(shape, edges, material.limits))
            stretching += yarn.energy();
    }
    if (!model.sheets.bends) return stretching;

    const auto bent = [&](int side) {
        const Across other = across(model, slot, side);
        const TriangleEdges<double> far = present_edges(model, particles, other.slot);
        const double angle =
            hinge_angle(cross(edges.first, edges.second),
                        cross(far.first, far.second) * other.facing, triangle_sides(edges)[side]);
        return wrap_angle(angle - model.sheets.hinges[block].rest_angle.fields[side][lane] -
                          component(creases, side));
    };
    const Vec3 angles{bent(0), bent(1), bent(2)};
    return stretching +
           dot(angles, model.sheets.hinges[block].stiffness.get<double>(lane) * angles) / 2;
}

void for_each_stencil(const Model& model, FunctionRef<void(const Stencil&)> visit) {
    for_each_hinge(model, [&](const FlatHinge& hinge) {
        visit({hinge.points, hinge.gradient, hinge.stiffness, hinge.damping});
    });
    for (const Rider& rider : model.volumes.riders) {
        const auto [a, b, c, d] = rider.corners;
        const auto [wa, wb, wc, wd] = rider.weights;
        visit({std::array{rider.point, a, b, c, d}, std::array<double, 5>{-1, wa, wb, wc, wd},
               rider.stiffness, rider.damping});
    }
}

}  // namespace rumple
