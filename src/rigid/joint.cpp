#include "rigid/joint.h"
#include "core/archive.h"

#include <algorithm>

namespace rumple {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

Pose local_frame(const Pose& owner, const Vec3& anchor, const Quat& orientation) {
    const Quat back = inverse(owner.orientation);
    return {rotate(back, anchor - owner.position), back * orientation};
}

}  // namespace

Joint::Joint(const JointDef& def, const Pose& of_body, const Pose& of_other)
    : name(def.name),
      collide(def.collide),
      limit(def.limit),
      motor(def.motor),
      kind_(def.kind),
      cone_(def.cone) {
    const Vec3 axis = normalized(def.axis);
    const auto [side, up] = plain_axes(axis);
    const Quat orientation = orientation_of({axis, side, up});
    const bool apart = kind_ == JointKind::distance;
    on_body_ = local_frame(of_body, def.anchor, orientation);
    on_other_ = local_frame(of_other, apart ? def.other_anchor : def.anchor, orientation);
    if (apart) coordinate_ = length_ = length(def.anchor - def.other_anchor);
}

void Joint::begin_step(double seconds) {
    const double target = motor.target.value_or(0);
    aim_ = motor.target ? last_target_.value_or(target) : 0;
    aim_speed_ = (target - aim_) / seconds;
    last_target_ = motor.target;
}

bool Joint::is_driven() const {
    if (motor.strength == 0) return false;
    return motor.target ? aim_speed_ != 0 : motor.speed != 0;
}

Joint::Frames Joint::frames_at(const Pose& of_body, const Pose& of_other) const {
    const Quat own = of_body.orientation * on_body_.orientation;
    const Quat far = of_other.orientation * on_other_.orientation;
    return {{to_world(of_body, on_body_.position), basis_of(own)},
            {to_world(of_other, on_other_.position), basis_of(far)},
            inverse(far) * own};
}

Joint::Row Joint::coordinate_row(const Frames& frames) const {
    const Vec3 apart = frames.own.position - frames.far.position;
    const Vec3& axis = frames.far.axes.x;
    if (kind_ == JointKind::distance)
        return {.push = {normalized(apart), {}}, .error = length(apart)};
    if (kind_ == JointKind::slider) return {.push = {axis, {}}, .error = dot(axis, apart)};
    // The twist of a swing-and-twist split, and its exact derivative.
    const double twist = 2 * std::atan2(frames.relative.x, frames.relative.w);
    const Vec3& own = frames.own.axes.x;
    return {.push = {{}, (axis + own) / max(1 + dot(axis, own), 0.01)},
            .error = coordinate_ + std::remainder(twist - coordinate_, full_turn)};
}

Twist Joint::respond(const Twist& push) const {
    return at_arm(own_.response(push, own_arm_), own_arm_) +
           at_arm(far_.response(push, far_arm_), far_arm_);
}

Joint::Row Joint::reduced(Row row) const {
    for (const Row& earlier : std::span(rows_).first(equalities_)) {
        const double share = dot(row.push, earlier.response) * earlier.mass;
        row.push = row.push - earlier.push * share;
        row.error -= earlier.error * share;
    }
    row.response = respond(row.push);
    const double mobility = dot(row.push, row.response);
    row.mass = mobility > 0 ? 1 / mobility : 0;
    return row;
}

Twist Joint::total(std::size_t rows) const {
    Twist sum;
    for (std::size_t k = 0; k < rows; ++k) {
        if (loads[k] != 0) sum = sum + rows_[k].push * loads[k];
    }
    return sum;
}

void Joint::add_equalities(const Frames& frames, const Row& coordinate) {
    const auto add = [&](const Twist& push, double error) {
        rows_[equalities_] = reduced({.push = push, .error = error});
        ++equalities_;
    };
    if (kind_ == JointKind::distance) {
        if (limit == JointLimit{} && motor.strength == 0)
            add(coordinate.push, coordinate.error - length_);
        return;
    }
    const Basis& axes = frames.far.axes;
    const Vec3 apart = frames.own.position - frames.far.position;
    for (int k = kind_ == JointKind::slider ? 1 : 0; k < 3; ++k)
        add({axes[k], {}}, dot(axes[k], apart));
    if (kind_ == JointKind::ball) return;
    const bool hinge = kind_ == JointKind::hinge;
    const Vec3 twisted =
        hinge ? along(axes, cross(axes.x, frames.own.axes.x)) : turn_of(frames.relative);
    for (int k = hinge ? 1 : 0; k < 3; ++k) add({{}, axes[k]}, component(twisted, k));
}

void Joint::add_bounds(const Frames& frames, const Row& coordinate, double time) {
    for (std::size_t k = motor_row; k < rows_.size(); ++k) rows_[k].mass = 0;
    if (kind_ != JointKind::fixed && (motor.strength > 0 || limit != JointLimit{})) {
        const Row row = reduced(coordinate);
        if (motor.strength > 0) rows_[motor_row] = row;
        if (std::isfinite(limit.low))
            rows_[low_row] = {row.push, row.response, row.mass, row.error - limit.low};
        if (std::isfinite(limit.high))
            rows_[high_row] = {row.push * -1, row.response * -1, row.mass, limit.high - row.error};
        motor_speed_ = motor.speed;
        if (motor.target && row.mass > 0) {
            // No faster than half its strength can brake.
            const double left = aim_ + aim_speed_ * time - row.error;
            const double speed =
                min(abs(left) / (2 * substep_), sqrt(abs(left) * motor.strength / row.mass));
            motor_speed_ = aim_speed_ + std::copysign(speed, left);
        }
    }
    if (kind_ == JointKind::ball && cone_ < std::numbers::pi) {
        const Vec3 swing = cross(frames.far.axes.x, frames.own.axes.x);
        const double angle = std::atan2(length(swing), dot(frames.far.axes.x, frames.own.axes.x));
        rows_[cone_row] = reduced({.push = {{}, -normalized(swing)}, .error = cone_ - angle});
    }
}

void Joint::linearize(const JointSide& own, const JointSide& far, double substep, double time) {
    const Twist held = total(equalities_);
    const Frames frames = frames_at(own.pose, far.pose);
    own_ = own.yielding;
    far_ = far.yielding;
    own_arm_ = frames.own.position - own.pose.position;
    far_arm_ = frames.own.position - far.pose.position;
    substep_ = substep;
    const Row coordinate = coordinate_row(frames);
    coordinate_ = coordinate.error;
    equalities_ = 0;
    add_equalities(frames, coordinate);
    add_bounds(frames, coordinate, time);
    for (std::size_t k = 0; k < motor_row; ++k) {
        if (k >= equalities_) rows_[k].mass = 0;
        loads[k] = dot(held, rows_[k].response) * rows_[k].mass;
    }
    for (std::size_t k = motor_row; k < rows_.size(); ++k) {
        if (rows_[k].mass == 0) loads[k] = 0;
    }
}

void Joint::apply(const Twist& impulse, Twist& own, Twist& far) const {
    own = own + own_.response(impulse, own_arm_);
    far = far - far_.response(impulse, far_arm_);
}

void Joint::warm_start(Twist& own, Twist& far) const {
    apply(total(rows_.size()) * substep_, own, far);
}

Joint::Change Joint::solve(Twist& own, Twist& far, const Softness& softness) {
    Twist relative = at_arm(own, own_arm_) - at_arm(far, far_arm_);
    Twist impulse;
    Change change;
    for (std::size_t k = 0; k < rows_.size(); ++k) {
        const Row& row = rows_[k];
        if (row.mass == 0) continue;
        const auto load_for = [&](double speed) {
            return loads[k] + (speed - dot(row.push, relative)) * row.mass / substep_;
        };
        double load = softness.scale * load_for(-softness.rate * row.error);
        if (k == motor_row)
            load = std::clamp(load_for(motor_speed_), -motor.strength, motor.strength);
        if (k > motor_row) load = max(0.0, row.error > 0 ? load_for(-row.error / substep_) : load);
        const double gained = (load - std::exchange(loads[k], load)) * substep_;
        relative = relative + row.response * gained;
        impulse = impulse + row.push * gained;
        change = {max(change.impulse, abs(gained)), max(change.speed, abs(gained) / row.mass)};
    }
    apply(impulse, own, far);
    return change;
}

JointMeasures Joint::measure(const Pose& of_body, const Pose& of_other) const {
    const Twist sum = total(rows_.size());
    const double coordinate =
        kind_ == JointKind::fixed ? 0 : coordinate_row(frames_at(of_body, of_other)).error;
    return {coordinate, sum.linear, sum.angular};
}

std::vector<Joint::Guide> Joint::guides(const Pose& of_body, double size) const {
    if (kind_ == JointKind::distance) return {};
    const Vec3 anchor = to_world(of_body, on_body_.position);
    const auto [axis, y, z] = basis_of(of_body.orientation * on_body_.orientation);
    std::vector<Guide> all{{anchor, axis}};
    if (kind_ != JointKind::slider) all.push_back({anchor, y});
    if (kind_ != JointKind::ball) all.push_back({anchor + axis * size, axis});
    if (kind_ == JointKind::slider || kind_ == JointKind::fixed)
        all.push_back({anchor + y * size, axis});
    return all;
}

void Joint::transfer(Archive& archive) {
    archive(name, body, other, collide, kind_, on_body_, on_other_, cone_, length_);
    archive(triangle, limit, motor, loads, coordinate_, aim_, aim_speed_, last_target_, rows_,
            equalities_, own_, far_, own_arm_, far_arm_, substep_, motor_speed_);
}

}  // namespace rumple
