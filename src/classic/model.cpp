#include "classic/model.h"

#include <algorithm>

namespace rumple {
namespace {

/// One axis of a field.
struct Ruler {
    double low, last, scale;
    std::ptrdiff_t stride;  ///< Among the forces.

    Ruler(double from, double to, std::uint32_t nodes, std::ptrdiff_t apart)
        : low(from), last(nodes - 1.0), scale(last / (to - from)), stride(apart) {}

    /// Moves `node` on to the one before the place. Returns the step to the next, and the part of
    /// it.
    RUMPLE_INLINE std::pair<std::ptrdiff_t, double> find(double place, const Vec3*& node) const {
        const double given = (place - low) * scale, at = given > 0 ? min(given, last) : 0;
        const auto before = static_cast<std::ptrdiff_t>(at);
        node += before * stride;
        return {at < last ? stride : 0, at - static_cast<double>(before)};
    }
};

void add_field(const ForceField& field, const Vec3& origin, std::span<const Vec3> places,
               Vec3* forces) {
    const auto [nx, ny, nz] = field.nodes;
    const Vec3 low = field.low - origin, high = field.high - origin;
    const Ruler along_x(low.x, high.x, nx, static_cast<std::ptrdiff_t>(ny) * nz),
        along_y(low.y, high.y, ny, nz), along_z(low.z, high.z, nz, 1);
    for (const Vec3& place : places) {
        const Vec3* node = field.forces.data();
        const auto [dx, x] = along_x.find(place.x, node);
        const auto [dy, y] = along_y.find(place.y, node);
        const auto [dz, z] = along_z.find(place.z, node);
        const double both = y * z, only_y = y - both, only_z = z - both, neither = 1 - y - only_z;
        const Vec3 near =
            node[0] * neither + node[dz] * only_z + node[dy] * only_y + node[dy + dz] * both;
        node += dx;
        const Vec3 far =
            node[0] * neither + node[dz] * only_z + node[dy] * only_y + node[dy + dz] * both;
        *forces++ += lerp(near, far, x);
    }
}

RUMPLE_INLINE Vec3 overshoot(const Penalty::Box& box, const Vec3& place) {
    return place - max(box.low, min(place, box.high));
}

RUMPLE_INLINE Vec3 overshoot(const Penalty::Plane& plane, const Vec3& place) {
    return plane.normal * min(dot(plane.normal, place) + plane.offset, 0.0);
}

/// An element of n points is no stiffer than n times the diagonal of its Hessian.
void add_element_bounds(const Model& model, FunctionRef<void(std::uint32_t, double, double)> add) {
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        const auto shape =
            model.sheets.triangles[slot / block_size].shape.get<double>(slot % block_size);
        const SurfaceMaterial<double> material = model.sheets.material(slot);
        const double modulus =
            max(material.stiffness.warp, material.stiffness.weft) + material.stiffness.shear;
        const std::array slopes{square(shape.u1 + shape.u2) + square(shape.v1 + shape.v2),
                                square(shape.u1) + square(shape.v1),
                                square(shape.u2) + square(shape.v2)};
        for (std::size_t k = 0; k < 3; ++k)
            add(model.sheets.points(slot)[k], 3 * modulus * slopes[k], material.damping);
    }
    for_each_hinge(model, [&](const FlatHinge& hinge) {
        for (std::size_t k = 0; k < 4; ++k)
            add(hinge.points[k], 4 * hinge.stiffness * square(hinge.gradient[k]), hinge.damping);
    });
    const Volumes& volumes = model.volumes;
    for (std::size_t slot = 0; slot < volumes.slot_count(); ++slot) {
        const TetrahedronBlock& block = volumes.blocks[slot / block_size];
        const auto [x, y, z] = block.slopes.get<double>(slot % block_size);
        const auto material = block.material.get<double>(slot % block_size);
        const std::array slopes{x + y + z, x, y, z};
        for (std::size_t k = 0; k < 4; ++k)
            add(volumes.points(slot)[k],
                4 * (2 * material.mu + material.lambda) * length_squared(slopes[k]),
                material.damping);
    }
    for (const Rider& rider : volumes.riders) {
        add(rider.point, 2 * rider.stiffness, rider.damping);
        for (std::size_t k = 0; k < 4; ++k)
            add(rider.corners[k], 2 * rider.stiffness * abs(rider.weights[k]), rider.damping);
    }
}

}  // namespace

void Surroundings::add_forces(const Vec3& origin, std::span<const Vec3> places,
                              const Vec3* velocities, Vec3* forces) const {
    for (const ForceField& field : fields) add_field(field, origin, places, forces);
    for (const Penalty& penalty : penalties) {
        const auto pull_back = [&, shift = origin](const auto bound) {
            for (std::size_t k = 0; k < places.size(); ++k) {
                const Vec3 over = overshoot(bound, shift + places[k]);
                const double squared = length_squared(over);
                if (squared > 0)
                    forces[k] -= over * (penalty.stiffness +
                                         penalty.damping * dot(velocities[k], over) / squared);
            }
        };
        std::visit(pull_back, penalty.bound);
    }
}

double ClassicModel::penalty_rate() const {
    double lightest = HUGE_VAL, stiffness = 0, damping = 0;
    for (const double own : mass) lightest = own > 0 ? min(lightest, own) : lightest;
    for (const Penalty& penalty : surroundings.penalties) {
        stiffness += abs(penalty.stiffness);
        damping += abs(penalty.damping);
    }
    return sqrt(stiffness / lightest) + damping / lightest;
}

std::vector<Stiffness> stiffness_bounds(const ClassicModel& classic, const Model& model) {
    std::vector<Stiffness> bounds(model.point_count);
    for (const Spring& spring : classic.springs) {
        for (const std::uint32_t point : spring.points) {
            bounds[point].stiffness += 2 * spring.stiffness;
            bounds[point].damping += 2 * spring.damping;
        }
    }
    if (!classic.has_elements) return bounds;
    add_element_bounds(model, [&](std::uint32_t point, double stiffness, double retardation) {
        bounds[point].stiffness += stiffness;
        bounds[point].viscosity += stiffness * retardation;
    });
    return bounds;
}

void find_loads(const ModelView& view, const Pass& pass, std::vector<Float4>& loads) {
    loads.assign(pass.air.density > 0 || !pass.loads.empty() ? view.model.point_count : 0, {});
    if (pass.air.density > 0) add_air_forces(view, view.model.tasks, pass.air, loads.data());
    for (std::size_t point = 0; point < pass.loads.size(); ++point)
        loads[point] += load_at(pass.loads[point], view.particles.velocity[point]);
}

void accelerate(const ClassicModel& classic, const ModelView& view, const Pass& pass,
                std::vector<Float4>& scratch) {
    Particles& particles = view.particles;
    find_loads(view, pass, scratch);
    if (view.model.sheets.pressed && !classic.has_elements) {
        scratch.resize(view.model.point_count);
        add_bending_and_pressure(view, scratch.data());
    }
    const float decay = std::exp(-pass.drag * pass.substep);
    for (std::size_t point = 0; point < particles.cloth_count; ++point) {
        const float yield = particles.inverse_mass(point) * pass.substep;
        if (yield == 0) continue;
        Vec3f velocity = particles.velocity[point].xyz();
        Vec3f gain = pass.gravity * pass.substep;
        if (!classic.surroundings.empty() && point < classic.mass.size()) {
            const Vec3 place = particles.start(point) +
                               vector_cast<double>(particles.shift[point].xyz()),
                       speed = vector_cast<double>(velocity);
            Vec3 force;
            classic.surroundings.add_forces(particles.origin, {&place, 1}, &speed, &force);
            gain += vector_cast<float>(force) * yield;
        }
        if (!scratch.empty())
            gain = (gain + scratch[point].xyz() * yield) / (1 + scratch[point].w * yield);
        particles.velocity[point] = to_float4((velocity + gain) * decay);
    }
}

}  // namespace rumple
