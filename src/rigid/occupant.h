// What takes up room in rigid contact: bodies, and the obstacles that nothing pushes.
#pragma once

#include <rumple/collider.h>

#include <string>

#include "collision/finish.h"
#include "core/rotation.h"
#include "core/symmetric.h"
#include "solids/solid.h"

namespace rumple {

/// A velocity and a spin, or a force and a torque.
struct Twist {
    Vec3 linear, angular;
};

inline Twist operator+(const Twist& a, const Twist& b) {
    return {a.linear + b.linear, a.angular + b.angular};
}
inline Twist operator-(const Twist& a, const Twist& b) {
    return {a.linear - b.linear, a.angular - b.angular};
}
inline Twist operator*(const Twist& a, double s) {
    return {a.linear * s, a.angular * s};
}
inline double dot(const Twist& a, const Twist& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
}

/// The same motion, seen at the end of an arm.
inline Twist at_arm(const Twist& motion, const Vec3& arm) {
    return {motion.linear + cross(motion.angular, arm), motion.angular};
}

/// The shift and the turn from one pose to another.
inline Twist displacement(const Pose& from, const Pose& to) {
    return {to.position - from.position, turn_of(to.orientation * inverse(from.orientation))};
}

/// How a body answers a push. It is zero for what nothing moves.
struct Yielding {
    double inverse_mass = 0;            ///< 1/kg.
    Symmetric<double> inverse_inertia;  ///< 1/(kg*m^2), along the world's axes.

    /// To an impulse, and a torque impulse, at the end of an arm from the centre of mass.
    [[nodiscard]] Twist response(const Twist& push, const Vec3& arm) const {
        return {push.linear * inverse_mass,
                inverse_inertia * (push.angular + cross(arm, push.linear))};
    }
};

struct Motion {
    Pose pose;
    Twist velocity;  ///< m/s at the pose's position, and rad/s.

    [[nodiscard]] Pose after(double seconds) const {
        return {pose.position + velocity.linear * seconds,
                rotation_by(velocity.angular * seconds) * pose.orientation};
    }
};

struct Occupant : Motion {
    Solid solid;
    Finish finish;
};

/// Its pose is that of its centre of mass and its principal axes.
struct RigidBody : Occupant {
    double mass = 0;  ///< kg.
    Vec3 moments;     ///< kg*m^2.
    Twist load;       ///< N, N*m: from all that is not rigid.
    Twist applied;    ///< The user's part of that.
    Pose start;
    std::string name;

    [[nodiscard]] Yielding yielding(const Basis& axes) const {
        return {1 / mass, outer(axes.x) * (1 / moments.x) + outer(axes.y) * (1 / moments.y) +
                              outer(axes.z) * (1 / moments.z)};
    }
    [[nodiscard]] Yielding yielding() const { return yielding(basis_of(pose.orientation)); }
};

/// A collider, which moves evenly through each step. A mesh keeps the identity for its pose, and
/// its velocity is the mean of its points'.
class Obstacle : public Occupant {
public:
    bool is_new = false;  ///< Whether it has come among bodies that have yet to look for it.

    Obstacle(Finish its_finish, const Shape& shape, const Pose& its_pose);
    /// `first_points` are those that the grain was given on. The tree is laid out on
    /// `spread_points`, as `points` may all be at one place. There may be no triangles.
    Obstacle(Finish its_finish, std::vector<Vec3> first_points, std::vector<Vec3> spread_points,
             const std::vector<Vec3>& points, std::vector<Triangle> triangles);

    /// Where it is to be in `seconds`. Each step begins with one of these.
    void send(const Shape& shape, const Pose& target, double seconds);
    void send(std::span<const Vec3> targets, double seconds);

    /// None, one, or one for each point. A shape's offset, and which faces of a mesh are solid, are
    /// left to the caller.
    void set_surface(std::span<const ColliderSurface> surface);

    /// To `seconds` into the step.
    void place(double seconds);

    [[nodiscard]] bool moves() const { return moves_; }
    /// Whether it wakes the bodies that it meets.
    [[nodiscard]] bool stirs() const { return moves_ || is_new; }
    /// Whether it has no size in this step, or is not solid, and so meets nothing.
    [[nodiscard]] bool has_vanished() const { return has_vanished_ || !is_solid_; }
    /// m/s: how far the speed of its surface may differ from what its velocity gives.
    [[nodiscard]] double stray_speed() const { return stray_speed_; }

    /// What a joint rides: a shape's own motion, or that of a mesh's triangle.
    [[nodiscard]] Motion mount(std::uint32_t triangle) const;
    /// Of its surface at a point, which for a mesh is on or near the triangle.
    [[nodiscard]] Twist velocity_at(const Vec3& point, std::uint32_t triangle) const;
    [[nodiscard]] std::optional<Vec3> grain(const Vec3& point, std::uint32_t triangle) const;
    /// Nothing unless it is painted.
    [[nodiscard]] std::optional<double> friction(const Vec3& point, std::uint32_t triangle) const;

    void transfer(Archive& archive);

private:
    [[nodiscard]] Shape shape_at(double seconds) const;

    bool moves_ = false, has_vanished_ = false, is_solid_ = true;
    std::vector<double> frictions_;  ///< For each point, or empty.
    double stray_speed_ = 0;
    double duration_ = 1;  ///< s: of the step.
    double placed_ = 0;    ///< s into it.
    Pose from_, to_;
    Shape from_shape_, to_shape_;
    std::vector<Vec3> first_points_, from_points_, to_points_;
};

}  // namespace rumple
