// A constraint as a damped spring, integrated implicitly (Catto, "Soft Constraints", 2011).
#pragma once

namespace rumple {

/// An impulse becomes scale * (impulse - mass * (velocity + rate * error)). The default is rigid,
/// and leaves errors as they are.
struct Softness {
    double rate = 0;  ///< 1/s.
    double scale = 1;

    /// `frequency` (rad/s) is that of the constraint's own effective mass on the spring.
    static Softness of_spring(double frequency, double damping_ratio, double substep) {
        const double lag = 2 * damping_ratio + substep * frequency;
        const double grip = substep * frequency * lag;
        return {frequency / lag, grip / (1 + grip)};
    }
};

}  // namespace rumple
