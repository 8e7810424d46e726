// Random numbers that are a function of their index, and so the same on every device.
#pragma once

#include <cstdint>
#include <type_traits>

namespace rumple {

/// O'Neill's PCG output permutation, used as a hash after Jarzynski and Olano (2020).
template <class Word>
constexpr Word hash(const Word& value)
    requires(!std::is_arithmetic_v<Word> || std::is_same_v<Word, std::uint32_t>)
{
    const Word state = value * 747796405U + 2891336453U;
    const Word word = ((state >> ((state >> 28U) + 4U)) ^ state) * 277803737U;
    return (word >> 22U) ^ word;
}
constexpr std::uint32_t hash(std::uint32_t value) {
    return hash<std::uint32_t>(value);
}

/// From 0 to just under 1, in steps that a float holds exactly.
constexpr double random_fraction(std::uint32_t seed, std::uint32_t index) {
    return (hash(hash(seed) + index) >> 8U) / 16777216.0;
}

}  // namespace rumple
