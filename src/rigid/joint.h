// A joint's constraint rows, for every method. Theory: docs/rigid.md.
#pragma once

#include <rumple/joint.h>

#include "rigid/occupant.h"
#include "rigid/softness.h"

namespace rumple {

/// One of a joint's two sides, as it stands.
struct JointSide {
    Pose pose;
    Yielding yielding;
};

/// A row is a force and a torque at the anchor. Each is made square to the equalities before it,
/// in the metric of the two bodies' masses, so that one sweep solves them all exactly, and limits
/// and motors feel the mass that the joint leaves free.
class Joint {
public:
    std::string name;
    std::uint32_t body = 0;
    std::uint32_t other = 0;     ///< An index of the scene's.
    std::uint32_t triangle = 0;  ///< If that is a mesh obstacle, the one that it rides.
    bool collide = false;
    JointLimit limit;
    JointMotor motor;

    Joint() = default;  ///< For `transfer` to fill.
    /// The poses are those that the definition's points were given at.
    Joint(const JointDef& def, const Pose& of_body, const Pose& of_other);

    /// A motor's target moves evenly through each step.
    void begin_step(double seconds);
    /// Whether its motor keeps it from rest.
    [[nodiscard]] bool is_driven() const;

    /// For solves of `substep` (s), at `time` (s) into the step. Keeps the last solve's forces.
    void linearize(const JointSide& own, const JointSide& far, double substep, double time);
    /// Applies those forces for a substep.
    void warm_start(Twist& own, Twist& far) const;
    /// The greatest that a solve made to any row.
    struct Change {
        double impulse = 0, speed = 0;
    };
    Change solve(Twist& own, Twist& far, const Softness& softness);

    [[nodiscard]] JointMeasures measure(const Pose& of_body, const Pose& of_other) const;

    /// A point of the body that cannot move across a direction.
    struct Guide {
        Vec3 place, direction;
    };
    /// The joint as a few of those, `size` (m) apart. A distance joint has none.
    [[nodiscard]] std::vector<Guide> guides(const Pose& of_body, double size) const;

    /// N or N*m: of the equalities, and then of the motor, the two limits and the cone.
    using Loads = std::array<double, 10>;
    Loads loads{};

    void transfer(Archive& archive);

private:
    struct Row {
        Twist push, response;
        double mass = 0;   ///< 0 turns the row off.
        double error = 0;  ///< m or rad; for a limit, the room that is left.
    };
    /// The two frames of the joint, in the world. Its axis is their X.
    struct Frames {
        Placement own, far;
        Quat relative;
    };
    static constexpr std::size_t motor_row = 6, low_row = 7, high_row = 8, cone_row = 9;

    [[nodiscard]] Frames frames_at(const Pose& of_body, const Pose& of_other) const;
    /// The coordinate, as the row's error.
    [[nodiscard]] Row coordinate_row(const Frames& frames) const;
    [[nodiscard]] Twist respond(const Twist& push) const;
    [[nodiscard]] Row reduced(Row row) const;
    [[nodiscard]] Twist total(std::size_t rows) const;
    void add_equalities(const Frames& frames, const Row& coordinate);
    void add_bounds(const Frames& frames, const Row& coordinate, double time);
    void apply(const Twist& impulse, Twist& own, Twist& far) const;

    JointKind kind_ = JointKind::ball;
    Pose on_body_, on_other_;
    double cone_ = 0;
    double length_ = 0;      ///< m: of a distance joint at the start.
    double coordinate_ = 0;  ///< When last linearised, so that whole turns count.
    double aim_ = 0;         ///< The motor's target as the step begins...
    double aim_speed_ = 0;   ///< ...and its rate.
    std::optional<double> last_target_;

    std::array<Row, 10> rows_;
    std::size_t equalities_ = 0;
    Yielding own_, far_;
    Vec3 own_arm_, far_arm_;
    double substep_ = 0;
    double motor_speed_ = 0;
};

}  // namespace rumple
