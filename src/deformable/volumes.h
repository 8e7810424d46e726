// All of a world's soft bodies, laid out for the kernels, as Sheets does for cloth.
#pragma once

#include <rumple/soft.h>

#include "collision/particles.h"
#include "core/workers.h"
#include "deformable/tetrahedron.h"
#include "geometry/mesh.h"

namespace rumple {

struct TetrahedronBlock {
    std::array<LaneIndices, 4> points{};
    Block<Triad> slopes;  ///< 1/m.
    Block<VolumeShape> shape;
    Block<VolumeMaterial> material;
};

/// A point of a soft body's surface is a particle of its own, so that contact treats it just as it
/// does cloth. A stiff spring holds it to its place in a tetrahedron.
struct Rider {
    std::uint32_t point = 0;
    Tetrahedron corners{};
    std::array<float, 4> weights{};
    std::uint32_t tetrahedron = 0;  ///< Its index in the input.
    float area = 0;                 ///< m^2: of the surface that it stands for.
    float stiffness = 0;            ///< N/m.
    float damping = 0;              ///< s.

    /// The point's record, less that of its place.
    [[nodiscard]] Record offset(const Record* records) const {
        Record sum;
        for (std::size_t k = 0; k < 4; ++k)
            sum += (records[point] - records[corners[k]]) * weights[k];
        return sum;
    }
};

/// The soft bodies as they are given, with their points numbered one body after another.
struct VolumeInput {
    std::vector<Vec3> rest;  ///< m, for every point; only soft bodies' are read.
    std::vector<Tetrahedron> tetrahedra;
    std::vector<double> filled;
    std::vector<Rider> riders;
    std::vector<Triangle> links;  ///< Springs, each with one end twice. They only join pieces.
};

struct Volumes {
    std::vector<std::vector<Range>> phases;          ///< As in Sheets.
    std::vector<std::uint32_t> tetrahedron_of_slot;  ///< Its index in the input, or no_index.
    std::vector<TetrahedronBlock> blocks;
    std::vector<double> sizes;   ///< m^3, for each slot: the whole tetrahedron's...
    std::vector<double> filled;  ///< ...and the part of that which is material.
    std::vector<Rider> riders;
    bool damps = false, any_stvk = false;

    [[nodiscard]] std::size_t slot_count() const { return tetrahedron_of_slot.size(); }
    [[nodiscard]] Tetrahedron points(std::size_t slot) const {
        const auto& corners = blocks[slot / block_size].points;
        const std::size_t lane = slot % block_size;
        return {corners[0][lane], corners[1][lane], corners[2][lane], corners[3][lane]};
    }

    /// Calls task(blocks) for all the tetrahedra, in parallel where they share no point.
    template <class Task>
    void for_tetrahedra(const Workers& workers, const Task& task) const {
        for (const std::vector<Range>& phase : phases)
            workers.for_each(phase.size(), [&](std::size_t k) { task(phase[k]); });
    }
};

/// Triangles that have all the edges of the tetrahedra, and with `riders`, of those too.
std::vector<Triangle> spanning_triangles(std::span<const Tetrahedron> tetrahedra,
                                         std::span<const Rider> riders = {});

Volumes build_volumes(const VolumeInput& input, std::span<const std::uint32_t> particle_of_point,
                      std::size_t point_count);

/// Fills in the stiffnesses, and adds to the masses (kg). `material` takes an index in the input.
void set_materials(Volumes& volumes, FunctionRef<SoftMaterial(std::uint32_t)> material,
                   std::span<float> mass);

/// Of one slot, at the start of the pass, in double precision.
VolumeState<double> state_of(const Volumes& volumes, const Particles& particles, std::size_t slot);

}  // namespace rumple
