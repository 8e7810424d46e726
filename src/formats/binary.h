// Numbers in binary files, whatever the byte order of the machine.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace rumple {

/// The caller has checked that the bytes are there.
template <class Number>
Number load(std::string_view bytes, std::size_t offset, std::endian order = std::endian::little) {
    std::array<char, sizeof(Number)> copy{};
    bytes.copy(copy.data(), copy.size(), offset);
    if (order != std::endian::native) std::ranges::reverse(copy);
    return std::bit_cast<Number>(copy);
}

template <class Number>
void append_little_endian(std::string& bytes, Number value) {
    auto copy = std::bit_cast<std::array<char, sizeof(Number)>>(value);
    if constexpr (std::endian::native != std::endian::little) std::ranges::reverse(copy);
    bytes.append(copy.data(), copy.size());
}

/// A type of number that a file chooses.
struct NumberType {
    std::size_t size = 0;  ///< Bytes.
    double largest = 0;    ///< What stands for 1 in a normalised integer; 0 for floating point.
    double (*load)(std::string_view bytes, std::size_t offset, std::endian order) = nullptr;
};

template <class Number>
inline constexpr NumberType number_type{
    sizeof(Number), std::is_integral_v<Number> ? 1.0 * std::numeric_limits<Number>::max() : 0,
    [](std::string_view bytes, std::size_t offset, std::endian order) -> double {
        return load<Number>(bytes, offset, order);
    }};

}  // namespace rumple
