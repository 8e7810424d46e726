// Noise as a function of place, for any scalar. It rests on an integer hash, and so is the same on
// every device.
#pragma once

#include <array>
#include <numbers>
#include <utility>

#include "core/affine.h"
#include "core/hash.h"
#include "core/vector.h"

namespace rumple {

using std::floor;

enum class NoiseKind : std::uint8_t { white, worley, perlin, fractal };

/// Of a whole number, modulo 2^32.
inline std::uint32_t word_of(double whole) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(max(-9e18, min(whole, 9e18))));
}
inline double real_of(std::uint32_t word) {
    return word;
}

template <class T, class Word>
Word cell_hash(const Vector3<T>& cell, const Word& seed) {
    return hash(word_of(cell.x) + hash(word_of(cell.y) + hash(word_of(cell.z) + seed)));
}

/// Three fractions of ten bits each.
template <class Word>
auto fractions_of(const Word& word) {
    using T = decltype(real_of(word));
    const Vector3<T> whole{real_of(word & 1023U), real_of(word >> 10U & 1023U),
                           real_of(word >> 22U)};
    return (whole + Vector3<T>{T(0.5F), T(0.5F), T(0.5F)}) * T(1.0F / 1024);
}

template <class T>
Vector3<T> cell_of(const Vector3<T>& place) {
    return {floor(place.x), floor(place.y), floor(place.z)};
}

/// From 0 to 1. Its cells are small, and their walls avoid the round numbers that points lie on.
template <class T, class Word>
T white_noise(const Vector3<T>& place, const Word& seed) {
    const T aside(std::numbers::inv_pi_v<float>);
    return real_of(cell_hash(cell_of(place * T(1021.0F) + Vector3<T>{aside, aside, aside}), seed) >>
                   8U) *
           T(1.0F / 16777216);
}

/// The distance to the nearest of some points, one in each unit cell (Worley, 1996).
template <class T, class Word>
T worley_noise(const Vector3<T>& place, const Word& seed) {
    const Vector3<T> cell = cell_of(place), within = place - cell;
    T nearest(3.0F);
    for (int k = 0; k < 27; ++k) {
        const auto step =
            vector_cast<T>(vector_cast<float>(Vector3<int>{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1}));
        nearest = min(nearest,
                      length_squared(step + fractions_of(cell_hash(cell + step, seed)) - within));
    }
    return sqrt(nearest);
}

/// Within 0.87 of zero, and zero at whole coordinates (Perlin, 2002, but with gradients in any
/// direction).
template <class T, class Word>
T perlin_noise(const Vector3<T>& place, const Word& seed) {
    const Vector3<T> cell = cell_of(place), within = place - cell;
    const auto fade = [](const T& t) {
        return t * t * t * (t * (t * T(6.0F) - T(15.0F)) + T(10.0F));
    };
    const Vector3<T> ones{T(1.0F), T(1.0F), T(1.0F)},
        far{fade(within.x), fade(within.y), fade(within.z)};
    const std::array weights{ones - far, far};
    T sum(0.0F);
    for (int k = 0; k < 8; ++k) {
        const auto corner =
            vector_cast<T>(vector_cast<float>(Vector3<int>{k % 2, k / 2 % 2, k / 4}));
        const Vector3<T> gradient =
            normalized(fractions_of(cell_hash(cell + corner, seed)) * T(2.0F) - ones);
        sum = sum + dot(gradient, within - corner) * weights[k % 2].x * weights[k / 2 % 2].y *
                        weights[k / 4].z;
    }
    return sum;
}

/// Each octave of fractal noise is Perlin's, twice as fine and half as high as the one before.
template <class T, class Word>
T noise_at(NoiseKind kind, const Vector3<T>& place, const Word& seed, int octaves) {
    if (kind == NoiseKind::white) return white_noise(place, hash(seed));
    if (kind == NoiseKind::worley) return worley_noise(place, hash(seed));
    T sum(0.0F);
    for (std::uint32_t octave = 0; std::cmp_less(octave, kind == NoiseKind::fractal ? octaves : 1);
         ++octave) {
        const T fineness(static_cast<float>(1U << octave));
        sum = sum + perlin_noise(place * fineness, hash(seed) + octave) / fineness;
    }
    return sum;
}

/// Moves each point by strength * noise(scale * point + offset).
struct Displacement {
    enum class Direction : std::uint8_t { x, y, z, radial, normal };

    NoiseKind kind = NoiseKind::perlin;
    Direction direction = Direction::normal;
    double strength = 0;  ///< m.
    double scale = 1;     ///< 1/m.
    Vec3 offset;
    std::uint32_t seed = 0;
    int octaves = 1;

    [[nodiscard]] Vec3 place_of(const Vec3& point) const { return point * scale + offset; }
    /// Of the first three directions.
    [[nodiscard]] Vec3 axis() const { return Affine{}.axes[static_cast<std::size_t>(direction)]; }
};

}  // namespace rumple
