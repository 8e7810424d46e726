// What stays: creases in cloth, and the flow of soft bodies. Formulas: deformable/plasticity.h. The
// bodies hold what they have kept, so that it outlasts the engine, which has a copy in lanes.
#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

/// A return of less than this part is rounding, and would keep a body from rest.
constexpr double least_flow = 1e-3;
/// J: beyond any distortion, and within single precision.
constexpr double never_reached = 1e25;

/// In cells: a mode of this size bends one to a radius of about three. With more, a cell folds over
/// at constant F, and the surface in it loses its volume.
constexpr double most_bent = 0.6;

void bound_modes(Hourglass<double>& modes, double most) {
    for (Vec3* mode : {&modes.xy, &modes.yz, &modes.zx, &modes.xyz})
        *mode = *mode * (most / max(length(*mode), most));
}

std::size_t index_of(const Deformable& body, const MaterialPoint& point) {
    return gauss_points * (point.tetrahedron - body.first_tetrahedron) + point.gauss;
}

/// Bending stores B A k^2 / 2 at the curvature k.
void apply_creases(Engine& engine, const Deformable& cloth) {
    Sheets& sheets = engine.model.sheets;
    const std::vector<Vec3f>& creases = cloth.cloth()->creases;
    for_sheet_slots(sheets, cloth, [&](std::size_t slot, std::size_t triangle) {
        const ClothMaterial own = sheet_material(cloth, triangle);
        const double rigidity =
            sqrt(own.fabric.bend * own.fabric.weft_bend.value_or(own.fabric.bend));
        sheets.crease_energies[slot / block_size][slot % block_size] =
            static_cast<float>(rigidity * sheets.material(slot).area * square(own.crease) / 2);
        sheets.crease_stiffness[slot / block_size].set(
            slot % block_size, free_bending(engine.model, slot, own.fabric));
        if (const std::uint32_t source = cloth.clean.sources[triangle]; source < creases.size())
            engine.state.creases[slot / block_size].set(slot % block_size, creases[source]);
    });
}

/// At the von Mises stress y, the distortion of each volume is y^2 / 6 mu.
void apply_yield(Engine& engine, const Deformable& body) {
    Volumes& volumes = engine.model.volumes;
    const SoftParts& soft = *body.soft();
    for_material_points(
        volumes, engine.particles, tetrahedra_of(body), [&](const MaterialPoint& point) {
            const std::size_t first = point.tetrahedron - body.first_tetrahedron;
            const std::size_t count = first < 6 * soft.cells.size() ? 6 : 1;
            double strain = 0;  // y / mu.
            for (std::size_t k = first; k < first + count; ++k) {
                const SoftMaterial own = material_of(soft, k);
                strain +=
                    own.yield * (2 + 2 * own.poisson) / own.young / static_cast<double>(count);
            }
            volumes.yield_energies[point.block][point.lane] =
                static_cast<float>(min(point.material.mu * square(strain) / 6, never_reached));
            if (!soft.plastic.empty())
                engine.state.plastic[point.block].set(point.lane,
                                                      soft.plastic[index_of(body, point)]);
        });
}

/// Each returns whether anything has changed.
bool keep_creases(Engine& engine, Deformable& cloth) {
    const Sheets& sheets = engine.model.sheets;
    bool any = false;
    for_sheet_slots(sheets, cloth, [&](std::size_t slot, std::size_t triangle) {
        const std::size_t block = slot / block_size, lane = slot % block_size;
        const Vec3f angles = engine.state.last_angle[block].get(lane);
        const float scale =
            radial_return(dot(angles, sheets.crease_stiffness[block].get(lane) * angles) / 2,
                          sheets.crease_energies[block][lane])
                .scale;
        if (scale > 1 - least_flow || sheets.crease_energies[block][lane] == 0) return;
        cloth.cloth()->creases.resize(cloth.triangles.size());
        Vec3f& kept = cloth.cloth()->creases[cloth.clean.sources[triangle]];
        kept += angles * (1 - scale);
        engine.state.creases[block].set(lane, kept);
        any = true;
    });
    return any;
}

bool keep_flow(Engine& engine, Deformable& body) {
    const Volumes& volumes = engine.model.volumes;
    bool any = false;
    for_material_points(
        volumes, engine.particles, tetrahedra_of(body), [&](const MaterialPoint& point) {
            Block<PlasticState>& block = engine.state.plastic[point.block];
            PlasticState<double> kept = block.get<double>(point.lane);
            const Hourglass<double> modes =
                elastic_modes(point.modes, point.deformation, kept.bent);
            const double scale =
                radial_return<double>(
                    distortion_energy(point.material,
                                      volume_state(point.deformation * kept.recovery)) +
                        hourglass_energy(point.stiffness, modes),
                    volumes.yield_energies[point.block][point.lane] * kept.hardening)
                    .scale;
            const bool flows = scale < 1 - least_flow;
            if (std::exchange(kept.damps, 1) == 1 && !flows) return;
            if (flows) kept = after_flow(kept, point.deformation, modes, scale);
            bound_modes(kept.bent, most_bent * body.soft()->cell);
            block.set(point.lane, kept);
            body.soft()->plastic.resize(gauss_points * body.soft()->tetrahedra.size());
            body.soft()->plastic[index_of(body, point)] = block.get(point.lane);
            any = true;
        });
    return any;
}

}  // namespace

void apply_plasticity(World::Data& world) {
    Engine& engine = *world.engine;
    Model& model = engine.model;
    LaneFloats never{};
    never.fill(static_cast<float>(never_reached));
    Block<PlasticState> fresh;
    for (std::size_t lane = 0; lane < block_size; ++lane) fresh.set(lane, PlasticState<float>());
    const auto blocks_if = [&](bool is_soft, std::size_t blocks) {
        const auto needs = [&](const Deformable& body) {
            return (body.soft() != nullptr) == is_soft && is_plastic(body);
        };
        return std::ranges::any_of(world.deformables, needs) ? blocks : 0;
    };
    model.sheets.crease_energies.assign(blocks_if(false, model.sheets.triangles.size()), never);
    model.sheets.crease_stiffness.assign(model.sheets.crease_energies.size(), {});
    engine.state.creases.assign(model.sheets.crease_energies.size(), {});
    model.volumes.yield_energies.assign(
        blocks_if(true, model.volumes.quadratic_points(model.volumes.quadratics.blocks.size(), 0)),
        never);
    engine.state.plastic.assign(model.volumes.yield_energies.size(), fresh);
    for (const Deformable& body : world.deformables) {
        if (is_plastic(body)) (body.soft() != nullptr ? apply_yield : apply_creases)(engine, body);
    }
}

void keep_plastic_flow(World::Data& world) {
    Engine& engine = *world.engine;
    if (!engine.model.sheets.creases() && !engine.model.volumes.yields()) return;
    bool any = false;
    for (Deformable& body : world.deformables) {
        // The strain of a body that starts crushed is an artefact.
        if (!is_plastic(body) || (body.soft() != nullptr && body.soft()->crush)) continue;
        any |= body.soft() != nullptr ? keep_flow(engine, body) : keep_creases(engine, body);
    }
    if (!any) return;
    // Damping must not take the change of rest shape for a motion.
    begin_pass(world.view());
    std::vector<Float4> scratch(engine.model.point_count);
    remember_shape(world.view(), scratch.data());
}

}  // namespace rumple
