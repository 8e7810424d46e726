#include "deformable/volumes.h"

#include "deformable/schedule.h"

namespace rumple {
namespace {

/// The layer of riders is as stiff as this many times a layer of the material one cell deep.
constexpr double rider_stiffness = 20;
/// The part of its mass that a corner hands to its riders.
constexpr float rider_share = 0.25F;

/// The total is kept, and very nearly the centre.
void share_mass_with_riders(std::span<const Rider> riders, std::span<float> mass) {
    const auto claim = [](const Rider& rider, std::size_t k) {
        return rider.area * (max(rider.weights[k], 0.0F) + 1e-3F);
    };
    std::vector<float> claims(mass.size());
    for (const Rider& rider : riders) {
        for (std::size_t k = 0; k < 4; ++k) claims[rider.corners[k]] += claim(rider, k);
    }
    for (const Rider& rider : riders) {
        for (std::size_t k = 0; k < 4; ++k) {
            mass[rider.point] +=
                rider_share * mass[rider.corners[k]] * claim(rider, k) / claims[rider.corners[k]];
        }
    }
    for (std::size_t point = 0; point < mass.size(); ++point) {
        if (claims[point] > 0) mass[point] *= 1 - rider_share;
    }
}

/// One for each axis. `slope` gives that of each node but the first.
template <std::size_t size, class Slope>
void visit_slopes(const std::array<std::uint32_t, size>& points,
                  const VolumeMaterial<double>& material, const Slope& slope,
                  FunctionRef<void(const Stencil&)> visit) {
    for (int axis = 0; axis < 3; ++axis) {
        std::array<double, size> gradient{};
        for (std::size_t k = 1; k < size; ++k)
            gradient[0] -= gradient[k] = component(slope(k), axis);
        visit({points, gradient, material.mu + (material.lambda + material.mu) / 3});
    }
}

template <std::size_t size>
std::array<std::uint32_t, size> in_lane(const std::array<LaneIndices, size>& points,
                                        std::size_t lane) {
    std::array<std::uint32_t, size> own{};
    for (std::size_t k = 0; k < size; ++k) own[k] = points[k][lane];
    return own;
}

}  // namespace

void for_each_element_stencil(const Volumes& volumes, FunctionRef<void(const Stencil&)> visit) {
    for (std::size_t lane = 0; lane < block_size; ++lane) {
        for (const CellBlock& block : volumes.cells.blocks) {
            const auto points = in_lane(block.points, lane);
            const auto slopes = std::bit_cast<std::array<Vec3, 7>>(block.slopes.get<double>(lane));
            visit_slopes(
                points, block.material.get<double>(lane),
                [&](std::size_t k) { return slopes[k - 1]; }, visit);
            const auto [xy, yz, zx, xyz] = block.hourglass.get<double>(lane);
            for (const auto& [axes, stiffness] :
                 {std::pair(3U, xy), {6U, yz}, {5U, zx}, {7U, xyz}}) {
                std::array<double, 8> signs{};
                for (unsigned k = 0; k < 8; ++k) signs[k] = hourglass_sign(axes, k);
                visit({points, signs, stiffness});
            }
        }
        for (const QuadraticBlock& block : volumes.quadratics.blocks) {
            for (const NodeVectors& slopes : block.slopes) {
                visit_slopes(
                    in_lane(block.points, lane), block.material.get<double>(lane),
                    [&](std::size_t k) { return slopes[k - 1].get<double>(lane); }, visit);
            }
        }
    }
}

VolumeMaterial<double> volume_material(const SoftMaterial& material, double volume) {
    const double mu = material.young / (2 + 2 * material.poisson) * volume;
    return {mu, 2 * mu * material.poisson / (1 - 2 * material.poisson), material.damping,
            material.model == SoftModel::stvk ? 1.0 : 0.0};
}

std::vector<Triangle> spanning_triangles(std::span<const Tetrahedron> tetrahedra,
                                         std::span<const Rider> riders) {
    std::vector<Triangle> triangles;
    for (const auto& [a, b, c, d] : tetrahedra)
        triangles.insert(triangles.end(), {{a, b, c}, {a, b, d}, {a, c, d}});
    for (const Rider& rider : riders) {
        const auto [a, b, c, d] = rider.corners;
        triangles.insert(triangles.end(), {{rider.point, a, b}, {rider.point, c, d}});
    }
    return triangles;
}

void add_volumes(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
                 Model& model) {
    std::vector<Tetrahedron> corners = input.tetrahedra;
    for (Tetrahedron& tetrahedron : corners) {
        for (std::uint32_t& point : tetrahedron) point = particle_of_point[point];
    }
    Volumes& volumes = model.volumes = {.riders = input.riders};
    for (Rider& rider : volumes.riders) {
        rider.point = particle_of_point[rider.point];
        rider.corners = corners[rider.tetrahedron];
    }
    std::ranges::sort(volumes.riders, {}, &Rider::point);
    add_cells(input, particle_of_point, model);
    add_quadratics(input, particle_of_point, model);
    std::vector<bool> covered(corners.size());
    for (const QuadraticInput& element : input.quadratics) covered[element.tetrahedron] = true;
    for (const CellInput& cell : input.cells)
        std::fill_n(covered.begin() + cell.first_tetrahedron, 6, true);
    schedule<4>(corners, model, &Tasks::tetrahedra, volumes.tetrahedron_of_slot, covered);
    volumes.first_covered = volumes.slot_count();
    covered.flip();
    schedule<4>(corners, model, &Tasks::covered_tetrahedra, volumes.tetrahedron_of_slot, covered);
    volumes.blocks.resize(volumes.slot_count() / block_size);
    for (std::size_t slot = 0; slot < volumes.slot_count(); ++slot) {
        const std::size_t lane = slot % block_size;
        const bool used = volumes.tetrahedron_of_slot[slot] != no_index;
        const std::uint32_t index = volumes.tetrahedron_of_slot[used ? slot : slot - lane];
        const Triad<double> edges = edges_at(input.rest, input.tetrahedra[index]);
        TetrahedronBlock& block = volumes.blocks[slot / block_size];
        const Triad<double> slopes = slopes_of(edges);
        block.slopes.set(lane, slopes);
        block.shape.set(lane, shape_of(slopes));
        for (std::size_t k = 0; k < 4; ++k) block.points[k][lane] = corners[index][k];
        volumes.sizes.push_back(abs(determinant(edges)) / 6);
        volumes.filled.push_back(used ? input.filled[index] : 0);
    }
}

void set_materials(Volumes& volumes, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass) {
    volumes.damps = volumes.any_stvk = false;
    std::vector<double> cells(volumes.slot_count());  // m, by index in the input.
    for (std::size_t slot = 0; slot < volumes.slot_count(); ++slot) {
        const std::uint32_t index = volumes.tetrahedron_of_slot[slot];
        if (index == no_index) continue;
        const SoftMaterial given = material(index);
        const double volume = volumes.sizes[slot] * volumes.filled[slot];
        volumes.blocks[slot / block_size].material.set(slot % block_size,
                                                       volume_material(given, volume));
        for (const std::uint32_t point : volumes.points(slot))
            mass[point] +=
                slot < volumes.first_covered ? static_cast<float>(given.density * volume / 4) : 0;
        volumes.damps |= given.damping > 0;
        volumes.any_stvk |= given.model == SoftModel::stvk;
        cells[index] = std::cbrt(6 * volumes.sizes[slot]);
    }
    for (Rider& rider : volumes.riders) {
        const SoftMaterial given = material(rider.tetrahedron);
        rider.stiffness = static_cast<float>(rider_stiffness * given.young * rider.area /
                                             cells[rider.tetrahedron]);
        rider.damping = static_cast<float>(given.damping);
    }
    set_materials(volumes.cells, material, mass);
    set_materials(volumes.quadratics, material, mass);
    share_mass_with_riders(volumes.riders, mass);
}

VolumeState<double> state_of(const Volumes& volumes, const Particles& particles, std::size_t slot) {
    const auto [a, b, c, d] = volumes.points(slot);
    const Vec3 corner = particles.start(a);
    return volume_state(
        volumes.blocks[slot / block_size].slopes.get<double>(slot % block_size),
        {particles.start(b) - corner, particles.start(c) - corner, particles.start(d) - corner});
}

}  // namespace rumple
