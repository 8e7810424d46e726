// Whole sheets: the SIMD kernels against double precision, and the linear solver.
#include <algorithm>
#include <functional>

#include "deformable/solver/pcg.h"
#include "deformable/terms/terms.h"
#include "geometry/primitives.h"
#include "support/assertions.h"
#include "support/instruction_sets.h"
#include "support/random.h"

namespace rumple::testing {
namespace {

using PointMap = std::function<Vec3(const Vec3&)>;

/// A sheet laid out as a world would lay it out.
struct Specimen {
    /// With `flips`, every third face is wound the other way.
    Specimen(const Mesh& given, const ClothMaterial& material, bool flips = false,
             std::span<const std::uint32_t> pins = {})
        : mesh(given), model(lay_out(flips)), state(model) {
        std::vector<bool> pinned(model.point_count);
        for (const std::uint32_t point : pins) pinned[particle_of[point]] = true;
        set_materials(model, [&](std::uint32_t /*triangle*/) { return material; }, pinned);
        particles.cloth_count = model.point_count;
        for (auto* records : {&particles.anchor, &particles.remainder, &particles.shift,
                              &particles.velocity, &particles.acceleration}) {
            records->resize(model.point_count);
        }
        for (const std::uint32_t particle : particle_of) {
            particles.shift[particle].w = pinned[particle] ? 0 : 1 / model.mass[particle];
        }
        for (Block<BendingResponse>& response : state.response) response.fields[0].fill(1);
        pose([](const Vec3& point) { return point; });
    }

    Model lay_out(bool flips) {
        std::vector<SheetTriangle> triangles;
        for (Triangle points : mesh.faces->triangles) {
            if (flips && triangles.size() % 3 == 0) std::swap(points[0], points[1]);
            triangles.push_back(
                {points,
                 {mesh.points[points[0]], mesh.points[points[1]], mesh.points[points[2]]},
                 {1, 0, 0.4}});
        }
        return build_model(mesh.points.size(), triangles, particle_of);
    }

    [[nodiscard]] ModelView view() { return {model, particles, state, workers}; }

    void pose(const PointMap& map) {
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            particles.place(particle_of[point], map(mesh.points[point]));
        }
        begin_pass(view());
    }

    std::vector<Float4> forces(EdgeBlocks* hessian = nullptr) {
        std::vector<Float4> found(model.point_count);
        Evaluation out{found.data(), hessian};
        for (const ElementTerm& term : element_terms())
            term.evaluate({view(), model.tasks, 1}, out);
        return found;
    }

    /// J, in double precision.
    [[nodiscard]] double energy() const {
        double sum = 0;
        for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
            if (model.sheets.filled(slot)) sum += elastic_energy(model, particles, slot);
        }
        return sum;
    }

    /// N: minus the central difference of the energy.
    Vec3 force_from_energy(std::uint32_t particle) {
        const Vec3 place = particles.start(particle);
        const auto along = [&](const Vec3& axis) {
            constexpr double nudge = 1e-6;
            particles.place(particle, place - axis * nudge);
            const double behind = energy();
            particles.place(particle, place + axis * nudge);
            const double ahead = energy();
            particles.place(particle, place);
            return (behind - ahead) / (2 * nudge);
        };
        return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
    }

    Mesh mesh;
    std::vector<std::uint32_t> particle_of;
    Model model;
    ElementState state;
    Particles particles;
    Workers workers{1};
};

/// A square metre, whose points are out of line by up to a quarter of a cell.
Mesh irregular_grid(std::uint32_t points, bool flat) {
    Random random;
    Mesh mesh = make_grid({1, 1}, {points, points});
    for (Vec3& point : mesh.points) {
        point += random.vector(0.25 / points);
        if (flat) point.y = 0;
    }
    return mesh;
}

Vec3 crumpled(const Vec3& p) {
    return {1.2 * p.x + 0.1 * std::sin(5 * p.z), p.y + 0.2 * std::sin(7 * p.x + 4 * p.z),
            0.9 * p.z + 0.2 * p.x};
}

Vec3 to_vector(const Float4& record) {
    return vector_cast<double>(record.xyz());
}

/// Single precision should give each point's record to a part in 100,000 of the largest.
void expect_records(std::span<const Float4> records, std::span<const Vec3> expected,
                    double part = 1e-5) {
    const double largest = length(std::ranges::max(expected, {}, length_squared<double>));
    ASSERT_GT(largest, 0);
    for (std::size_t k = 0; k < expected.size(); ++k) {
        ASSERT_TRUE(near(to_vector(records[k]), expected[k], part * largest)) << "particle " << k;
    }
}

void expect_forces_from_energy(const Fabric& fabric, bool flips) {
    Specimen specimen(irregular_grid(9, false), {.fabric = fabric, .damping = 0}, flips);
    specimen.pose(crumpled);
    std::vector<Vec3> expected(specimen.model.point_count);
    for (const std::uint32_t particle : specimen.particle_of) {
        expected[particle] = specimen.force_from_energy(particle);
    }
    for_each_instruction_set([&] {
        begin_pass(specimen.view());
        expect_records(specimen.forces(), expected);
    });
}

TEST(Kernels, MembraneForcesAreThoseOfTheEnergy) {
    expect_forces_from_energy({.bend = 0}, false);
}

TEST(Kernels, BendingForcesAreThoseOfTheEnergyAlsoAcrossFlippedFaces) {
    for (const bool flips : {false, true}) {
        expect_forces_from_energy({.warp = 1e-6, .weft = 1e-6, .shear = 0, .bend = 1}, flips);
    }
}

TEST(Kernels, PressureAndAirAgreeWithDoublePrecision) {
    Specimen specimen(irregular_grid(9, false), {.fabric = {.bend = 0}, .pressure = 30});
    specimen.pose(crumpled);
    Particles& particles = specimen.particles;
    Random random;
    for (Float4& velocity : particles.velocity) velocity.set(vector_cast<float>(random.vector(3)));
    const Air air{1.2F, {4, 1, 0}, {Eddy{{0.7F, 0, 0.9F}, 0.2F, {0, 2, 0}}}};
    std::vector<Vec3> pressed(particles.size());
    std::vector<Vec3> blown(particles.size());
    for (const Triangle& triangle : specimen.mesh.faces->triangles) {
        std::array<Vec3, 3> at;
        Vec3 velocity;
        for (std::size_t k = 0; k < 3; ++k) {
            at[k] = particles.start(specimen.particle_of[triangle[k]]);
            velocity += to_vector(particles.velocity[specimen.particle_of[triangle[k]]]) / 3;
        }
        const Vec3 area = cross(at[1] - at[0], at[2] - at[0]) / 2;
        const Vec3 wind = air_velocity(air, (at[0] + at[1] + at[2]) / 3);
        for (const std::uint32_t point : triangle) {
            pressed[specimen.particle_of[point]] += area * (30.0 / 3);
            blown[specimen.particle_of[point]] += air_force(area, velocity - wind, 1.2).force / 3;
        }
    }
    for_each_instruction_set([&] {
        std::vector<Float4> forces(particles.size());
        add_bending_and_pressure(specimen.view(), forces.data());
        expect_records(forces, pressed);
        std::ranges::fill(forces, Float4{});
        add_air_forces(specimen.view(), specimen.model.tasks, air, forces.data());
        expect_records(forces, blown);
    });
}

TEST(Kernels, DampingResistsStrainAndNotRotation) {
    const Fabric fabric{.compression = 0, .bend = 0};
    Specimen damped(irregular_grid(9, false), {.fabric = fabric, .damping = 3});
    Specimen plain(irregular_grid(9, false), {.fabric = fabric, .damping = 0});
    const auto turned = [](const Vec3& p) {
        return cross(crumpled(p), {0, 1, 0}) + Vec3{0, crumpled(p).y, 0};
    };
    plain.pose(turned);
    const auto times = [&](double factor) {
        std::vector<Vec3> forces;
        for (const Float4& force : plain.forces()) forces.push_back(to_vector(force) * factor);
        return forces;
    };
    remember_shape(damped.view());
    damped.pose(turned);
    expect_records(damped.forces(), times(4));  // The whole strain, in one second.
    damped.pose(crumpled);
    remember_shape(damped.view());
    damped.pose(turned);
    expect_records(damped.forces(), times(1));
}

TEST(BendingEnergy, IsExactForACylinderInAnyDirectionOnAGrid) {
    constexpr double curvature = 0.2;
    for (const bool flips : {false, true}) {
        Specimen specimen(make_grid({1, 0.7}, {13, 13}),
                          {.fabric = {.warp = 1e-6, .weft = 1e-6, .shear = 0, .bend = 1}}, flips);
        for (int degrees = 0; degrees < 180; degrees += 15) {
            const double angle = degrees * std::numbers::pi / 180;
            const Vec3 across{std::cos(angle), 0, std::sin(angle)};
            specimen.pose([&](const Vec3& p) {
                const double arc = dot(p, across) * curvature;
                return p +
                       (across * (std::sin(arc) - arc) + Vec3{0, 1 - std::cos(arc), 0}) / curvature;
            });
            for (std::size_t slot = 0; slot < specimen.model.sheets.slot_count(); ++slot) {
                const Vec3f facing =
                    specimen.model.sheets.hinges[slot / block_size].facing.get(slot % block_size);
                // A free edge is free of moment, and so stores less.
                if (!specimen.model.sheets.filled(slot) || facing.x * facing.y * facing.z == 0)
                    continue;
                const double expected = square(curvature) / 2 * 0.7 / (2 * 12 * 12);
                ASSERT_NEAR(elastic_energy(specimen.model, specimen.particles, slot), expected,
                            1e-3 * expected)
                    << degrees << " degrees";
            }
        }
    }
}

class SystemAlone final : public PcgDevice<double> {
public:
    SystemAlone(LinearSystem& system, std::span<const Float4> load, std::span<Float4> change)
        : system_(system), load_(load), change_(change) {}

    void begin_pcg() override { system_.begin_pcg(load_.data()); }
    double update_residual(double alpha) override { return system_.update_residual(alpha); }
    void update_direction(double alpha, double beta) override {
        system_.update_direction(alpha, beta);
    }
    double multiply() override { return system_.multiply(); }
    void end_pcg() override { system_.end_pcg(change_.data()); }

private:
    LinearSystem& system_;
    std::span<const Float4> load_;
    std::span<Float4> change_;
};

TEST(LinearSystem, FindsAKnownSolution) {
    // A taut isotropic sheet, whose Hessian is exact, with enough points for several patches.
    constexpr float substep = 1.0F / 480;
    const std::array pins{0U, 35U};
    Specimen specimen(irregular_grid(36, true),
                      {.fabric = {.warp = 1000, .weft = 1000, .shear = 0, .bend = 0}, .damping = 0},
                      false, pins);
    const auto taut = [](const Vec3& p) { return p * 1.05; };
    specimen.pose(taut);
    Particles& particles = specimen.particles;
    const std::size_t count = particles.size();
    std::vector<Vec3> solution(count);
    std::vector<Float4> inertia(count);
    for (const std::uint32_t particle : specimen.particle_of) {
        inertia[particle].w = specimen.model.mass[particle] / square(substep);
        if (particles.inverse_mass(particle) > 0)
            solution[particle] = crumpled(particles.start(particle)) * 1e-3;
    }

    // The load that it answers is its inertia, less the change that it makes to the forces.
    const auto forces_at = [&](double part) {
        for (std::size_t k = 0; k < count; ++k)
            particles.shift[k].set(vector_cast<float>(solution[k] * part));
        return specimen.forces();
    };
    const std::vector<Float4> ahead = forces_at(0.5);
    std::vector<Float4> load = forces_at(-0.5);
    forces_at(0);
    for (std::size_t k = 0; k < count; ++k) {
        load[k] += to_float4(vector_cast<float>(solution[k])) * inertia[k].w - ahead[k];
    }

    for_each_instruction_set([&] {
        const ModelView view = specimen.view();
        SharedRows rows(specimen.model);
        rows.set_constants(view);
        const Island island{{0}, specimen.model.tasks};
        LinearSystem system;
        system.attach(view, island, rows);
        specimen.forces(&system.clear_edges());
        system.assemble(inertia.data(), load.data(), 1 / substep);
        std::vector<Float4> change(count);
        SystemAlone device(system, load, change);
        EXPECT_LT(solve_pcg<double>(device, {.most_reduction = 1e-5, .most_iterations = 500}), 150);
        expect_records(change, solution, 1e-3);
    });
}

}  // namespace
}  // namespace rumple::testing
