#include "deformable/terms/restart.h"

#include "deformable/terms/term.h"

namespace rumple {
namespace {

/// Adds a push (kg times the unit of the values) to its points' values.
void give(const Jacobian& jacobian, const Vec3f& push, const Float4* shifts, Float4* values) {
    const Float4 own = to_float4(push);
    for (std::uint32_t k = 0; k < jacobian.count; ++k) {
        const std::uint32_t point = jacobian.points[k];
        values[point] += own * (jacobian.weights[k] * shifts[point].w);
    }
    if (const AngularJacobian* angular = jacobian.angular)
        values[angular->point] += to_float4(angular->back(push) * shifts[angular->point].w);
}

}  // namespace

float restart_history(const Step& step, const Jacobian& jacobian, const Stop<float>& stop) {
    Particles& particles = step.view.particles;
    const Float4* shifts = particles.shift.data();
    const float mobility = jacobian.mobility(shifts);
    const Float4 velocity =
        jacobian.combine(particles.velocity.data()) - jacobian.drive * (1 / step.pass.duration());
    const Restart<float> restart =
        restart_of(step, stop, mobility, mobility, velocity.xyz(),
                   jacobian.combine(particles.acceleration.data()).xyz());
    give(jacobian, restart.velocity, shifts, particles.velocity.data());
    give(jacobian, restart.acceleration, shifts, particles.acceleration.data());
    give(jacobian, restart.trail, shifts, step.trails);
    return restart.kept;
}

}  // namespace rumple
