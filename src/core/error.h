// Inside the library an error travels as a Failure; the public API turns it into a Result.
#pragma once

#include <fmt/format.h>
#include <rumple/core.h>

#include <string>
#include <type_traits>

namespace rumple {

[[noreturn]] void throw_failure(ErrorKind kind, fmt::string_view format, fmt::format_args args);

template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    throw_failure(kind, format.get(), fmt::make_format_args(args...));
}

/// For bad input. The message names the place, the cause and the way out.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw_failure(ErrorKind::input, format.get(), fmt::make_format_args(args...));
}

/// Runs `body`, and returns its value or the Failure that it threw.
template <class Body>
Result<std::invoke_result_t<Body>> attempt(Body&& body) {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
            body();
            return {};
        } else {
            return body();
        }
    } catch (const Failure& failure) {
        return Error{failure.kind(), failure.what()};
    }
}

}  // namespace rumple
