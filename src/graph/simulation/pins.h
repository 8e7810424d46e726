// The pins of cloth, soft bodies and rods: their parameters, what they ride on, and driving them.
#pragma once

#include "geometry/extension.h"
#include "geometry/smooth_binding.h"
#include "graph/cook.h"
#include "graph/simulation/actor.h"

namespace rumple::graph {

/// Adds `pin`, `pin_weight`, `pin_release`, `pin_to` and `rest`.
std::vector<Parameter> with_pin_parameters(std::vector<Parameter> parameters);

/// At frame 0. `more` are points after those of the parts, which `box` and `where` select too.
std::vector<std::uint32_t> pick_pins(const Cook& cook, std::span<const Part> parts,
                                     std::span<const Vec3> more = {});

/// m: the points of the node that `rest` names, or none.
std::vector<Vec3> rest_points(const Cook& cook, std::size_t point_count);

/// Fails unless the body still has the points that its node saw.
void check_same_points(const Arguments& arguments, const Object& input, std::size_t point_count);

/// That of a body with pins, which enters after what they ride on.
class PinnedRole : public Role {
public:
    explicit PinnedRole(const Cook& cook);

    [[nodiscard]] int rank() const override { return anchor_rank_ + 1; }
    [[nodiscard]] bool moves() const override { return true; }

    std::shared_ptr<const Arguments> arguments;
    std::vector<Object> anchor;  ///< What `pin_to` names, as that node gives it.
    std::vector<Part> rest;      ///< What `rest` names.

private:
    int anchor_rank_ = -1;
};

/// Whether an object is the cloth, soft body or springs of a node of this type.
bool is_made_by(const Object& object, std::string_view type);

/// One whose actor is made from what the node took from its input at frame 0.
template <class BodyActor, class Plan>
class PlannedRole final : public PinnedRole {
public:
    PlannedRole(const Cook& cook, std::shared_ptr<const Plan> plan)
        : PinnedRole(cook), plan_(std::move(plan)) {}

    std::unique_ptr<Actor> enter(Stage& stage, const Object& input) const override {
        check_same_points(*arguments, input, plan_->point_count);
        return std::make_unique<BodyActor>(stage, input, arguments, plan_);
    }

private:
    std::shared_ptr<const Plan> plan_;
};

class Pins {
public:
    /// The input's role is a PinnedRole. `points` and `extension` must outlive this.
    Pins(const Stage& stage, const Object& input, std::span<const std::uint32_t> points,
         const Extension& extension);

    [[nodiscard]] std::vector<Pin> list() const;
    [[nodiscard]] const PinHost& host() const { return host_; }

    /// The geometry that they ride on, as it was last aimed at; or empty.
    [[nodiscard]] std::span<const Part> anchor() const { return anchor_; }

    /// Returns whether it moved them.
    template <class Id>
    bool aim(Stage& stage, const Object& input, bool input_moved, Id id) {
        if (points_.empty()) return false;
        if (auto now = weights_at(input, stage.time); now != weights_) {
            weights_ = std::move(now);
            set_pin_weights(stage.world, id, weights_).value();
        }
        const std::vector<Vec3> targets = new_targets(stage, input, input_moved);
        if (!targets.empty()) move_pins(stage.world, id, targets).value();
        return !targets.empty();
    }

private:
    void tie(const Stage& stage, const Object& input);
    [[nodiscard]] std::vector<Vec3> places(const Object& input) const;
    [[nodiscard]] std::vector<SmoothBinding::Link> links(const Object& input) const;
    [[nodiscard]] std::vector<double> weights_at(const Object& input, double time) const;
    /// Empty if they stay.
    std::vector<Vec3> new_targets(const Stage& stage, const Object& input, bool input_moved);

    std::span<const std::uint32_t> points_;
    const Extension& extension_;
    std::vector<double> weights_;

    // What they ride on: a body that the world moves, or geometry that the graph does.
    PinHost host_;
    std::vector<Part> anchor_;
    std::optional<SmoothBinding> binding_;
};

}  // namespace rumple::graph
