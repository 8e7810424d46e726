// The small types that the whole API shares. Units are SI; Y is up; axes are right-handed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace rumple {

template <class Scalar>
struct Vector3 {
    Scalar x{}, y{}, z{};
    bool operator==(const Vector3&) const = default;
};

using Vec3 = Vector3<double>;

/// A rotation, as a unit quaternion.
struct Quat {
    double x = 0, y = 0, z = 0, w = 1;
    bool operator==(const Quat&) const = default;
};

/// Takes a local point p to position + orientation * p.
struct Pose {
    Vec3 position;  ///< m.
    Quat orientation;
    bool operator==(const Pose&) const = default;
};

/// Three point indices, counter-clockwise seen from the front.
using Triangle = std::array<std::uint32_t, 3>;
using Tetrahedron = std::array<std::uint32_t, 4>;

/// Names one object of one world. Null by default; any other world refuses it, and so does
/// its own once that object has been removed.
template <class Tag>
struct Handle {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    explicit operator bool() const { return generation != 0; }
    bool operator==(const Handle&) const = default;
};

enum class ErrorKind : std::uint8_t {
    input,       ///< A file, an argument or a value is wrong.
    simulation,  ///< The solver could not go on.
    system,      ///< Anything else, such as a full disk or a missing device.
};

struct Error {
    ErrorKind kind = ErrorKind::input;
    std::string message;  ///< Names the place, the cause and the way out.
};

/// An Error in flight. The API throws it only from Result::value().
class Failure : public std::runtime_error {
public:
    explicit Failure(const Error& error) : std::runtime_error(error.message), kind_(error.kind) {}
    [[nodiscard]] ErrorKind kind() const { return kind_; }

private:
    ErrorKind kind_;
};

/// A value, or the reason why there is none.
template <class Value>
class [[nodiscard]] Result {
public:
    Result(Value value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }
    [[nodiscard]] const Error& error() const { return std::get<Error>(state_); }

    /// Throws Failure if there is no value.
    const Value& value() const& {
        if (!*this) throw Failure(error());
        return std::get<Value>(state_);
    }
    Value value() && {
        if (!*this) throw Failure(error());
        return std::get<Value>(std::move(state_));
    }

private:
    std::variant<Value, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)), failed_(true) {}

    explicit operator bool() const { return !failed_; }
    [[nodiscard]] const Error& error() const { return error_; }

    /// Throws Failure if the call failed.
    void value() const {
        if (failed_) throw Failure(error_);
    }

private:
    Error error_;
    bool failed_ = false;
};

}  // namespace rumple
