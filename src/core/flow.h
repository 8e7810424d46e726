// Branches, loops and variables, for code that must run both on the host and in a kernel.
//
// A kernel's numbers have no value until it runs, so `if` and `while` cannot ask them. Code that is
// a template on its number type says `when` and `repeat_while` instead. Here those are just `if`
// and `while`; gpu/trace.h has the forms that write a kernel.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>

#include "core/vector.h"

namespace rumple {

/// The types that go with a number type.
template <class T>
struct Flow {
    using Truth = bool;
    using Count = int;
    using Word = std::uint32_t;
    template <class Value>
    using Variable = Value;
};

template <class T>
using TruthOf = typename Flow<T>::Truth;
template <class T>
using CountOf = typename Flow<T>::Count;
template <class T>
using WordOf = typename Flow<T>::Word;
/// What a branch or a loop may change. `Value` is T, or a struct of such numbers.
template <class T, class Value = T>
using Variable = typename Flow<T>::template Variable<Value>;

/// The body may change Variables, and any plain values that are listed after it.
template <class Body>
RUMPLE_INLINE void when(bool condition, const Body& body, auto&... /*changed*/) {
    if (condition) body();
}

template <class Yes, class No>
RUMPLE_INLINE void when_else(bool condition, const Yes& yes, const No& no) {
    condition ? yes() : no();
}

/// As `select`, but it works out only the one that it takes.
template <class Yes, class No>
RUMPLE_INLINE auto choose(bool condition, const Yes& yes, const No& no) {
    return condition ? yes() : no();
}

template <class Condition, class Body>
RUMPLE_INLINE void repeat_while(const Condition& condition, const Body& body) {
    using Truth = decltype(condition());
    if constexpr (std::is_same_v<Truth, bool>) {
        while (condition()) body();
    } else {
        Flow<Truth>::repeat_while(condition, body);
    }
}

template <class Body>
RUMPLE_INLINE void repeat(std::size_t begin, std::size_t end, const Body& body) {
    for (std::size_t index = begin; index < end; ++index) body(index);
}

template <std::same_as<int> T>
T select(bool condition, T yes, T no) {
    return condition ? yes : no;
}
template <std::same_as<int> T>
T min(T a, T b) {
    return b < a ? b : a;
}
template <std::same_as<int> T>
T max(T a, T b) {
    return a < b ? b : a;
}
template <class T>
    requires std::is_arithmetic_v<T>
bool equal(T a, std::type_identity_t<T> b) {
    return a == b;
}
template <std::floating_point T>
bool is_finite(T value) {
    return std::isfinite(value);
}

inline double real_of(int count) {
    return count;
}
/// Of a whole number.
inline int count_of(double whole) {
    return static_cast<int>(whole);
}

}  // namespace rumple
