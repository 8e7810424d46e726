// Gusts and turbulence, as smooth functions of place and time that have no state and no seed.
#include <numbers>

#include "world/world_data.h"

namespace rumple {

Air air_at(const Wind& wind, double time, const Vec3& from_origin) {
    constexpr double turn = 2 * std::numbers::pi;
    // Two swings, at rates that never fall into step.
    const double gust = 0.6 * std::sin(turn * 0.37 * time) + 0.4 * std::sin(turn * 1.13 * time);
    Air air{static_cast<float>(wind.density),
            vector_cast<float>(wind.velocity * (1 + wind.gust * gust))};

    // Wavelengths run from 3 m down to 0.3 m, and speeds as their cube root, after Kolmogorov.
    // The eddies ride on the wind, and also change by themselves.
    const auto count = static_cast<double>(air.eddies.size());
    double mean_square = 0;
    for (std::size_t k = 0; k < air.eddies.size(); ++k) {
        const auto rank = static_cast<double>(k);
        const double wavelength = 3 * std::pow(0.1, rank / (count - 1));
        const double speed = std::cbrt(wavelength);
        mean_square += square(speed) / 2;
        // The golden angle spreads the directions evenly.
        const double height = std::fmod(0.3 + rank * std::numbers::phi, 1.0) * 1.6 - 0.8;
        const double around = rank * turn / square(std::numbers::phi);
        const Vec3 direction =
            Vec3{std::cos(around), 0, std::sin(around)} * sqrt(1 - square(height)) +
            Vec3{0, height, 0};
        const Vec3 level = normalized(cross(direction, Vec3{0, 1, 0}));
        const Vec3 across =
            level * std::cos(rank * 2) + cross(direction, level) * std::sin(rank * 2);
        const double phase =
            dot(direction, from_origin) / wavelength + 0.3 * time / speed + 0.37 * rank;
        air.eddies[k] = {vector_cast<float>(direction / wavelength),
                         static_cast<float>(phase - std::floor(phase)),
                         vector_cast<float>(across * speed)};
    }
    const auto scale =
        static_cast<float>(wind.turbulence * length(wind.velocity) / sqrt(mean_square));
    for (Eddy& eddy : air.eddies) eddy.velocity = eddy.velocity * scale;
    return air;
}

}  // namespace rumple
