#include "deformable/terms/restart.h"

#include <algorithm>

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

float restart_history(const Step& step, const Contact& contact, float push, const Vec3f& grip,
                      bool sticks, float fresh) {
    Particles& particles = step.view.particles;
    const Jacobian& jacobian = contact.jacobian;
    const Float4* shifts = particles.shift.data();
    const float mobility = jacobian.mobility(shifts);
    const Vec3f normal = contact.normal * push;

    // N: of the force, what has left a rate beyond zero, where all of it gave `gain` times itself.
    const auto excess = [&](const Vec3f& rate, float gain) {
        const auto part = [&](const Vec3f& own) {
            const float given = gain * mobility * length_squared(own);
            return std::clamp(dot(rate, own) / (given + 1e-30F), 0.0F, 1.0F);
        };
        const float along_normal = part(normal);
        return normal * along_normal + grip * (sticks ? part(grip) : along_normal * fresh);
    };
    const float h = step.duration, beta = step.beta, gamma = step.gamma;
    const Float4 velocity =
        jacobian.combine(particles.velocity.data()) - jacobian.drive * (1 / step.pass.duration());
    const Vec3f now = excess(velocity.xyz(), gamma * h);
    const Vec3f later = excess(jacobian.combine(particles.acceleration.data()).xyz(), gamma);
    give(jacobian, now * (-gamma * h), shifts, particles.velocity.data());
    give(jacobian, later * -gamma, shifts, particles.acceleration.data());
    give(jacobian, later * (gamma * (1 - beta) * h), shifts, step.trails);
    // A contact with no force at all would be forgotten.
    return max(1 - dot(contact.normal, now * gamma + later * (1 - gamma)) / push, 1e-3F);
}

}  // namespace rumple
