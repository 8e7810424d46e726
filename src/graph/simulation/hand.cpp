#include "graph/simulation/hand.h"

#include <rumple/hands.h>

#include "core/rotation.h"
#include "graph/mapping.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// 1/s: in sizes of the scene. A pointer may jump, and a hand must not.
constexpr double greatest_speed = 4;
/// s: in which a rigid body closes on the hand, and its spin dies away.
constexpr double response_time = 0.08;

/// Calls act(id) if the body is cloth, springs or a soft body.
void if_deformable(const PinHost& body, const auto& act) {
    if (const auto* cloth = std::get_if<ClothId>(&body)) act(*cloth).value();
    if (const auto* soft = std::get_if<SoftId>(&body)) act(*soft).value();
}

PinHost body_at(const Stage& stage, const Touch& touch) {
    const Player* player = stage.find(touch.body);
    if (!player || !player->actor || touch.point >= count_points(player->input.parts)) return {};
    return player->actor->body_at(touch.point);
}

/// Nothing if the body has no such point.
std::optional<Vec3> place_of(const Stage& stage, const Touch& touch) {
    const Player* player = stage.find(touch.body);
    const auto object =
        player && player->actor ? player->actor->result(stage.world, player->input) : std::nullopt;
    if (!object) return {};
    std::size_t point = touch.point;
    for (const Part& part : object->parts) {
        if (point < part.mesh->points.size()) return part.point(point);
        point -= part.mesh->points.size();
    }
    return {};
}

}  // namespace

void Hand::take(Stage& stage, const Touch& touch) {
    using enum Touch::Kind;
    const bool goes_on =
        touch.kind == hold && held_ && held_->body == touch.body && held_->point == touch.point;
    if (!goes_on) Hand::let_go(stage);
    if (touch.kind == hold) held_ = touch;
    if (touch.kind == fling)
        if_deformable(body_at(stage, touch),
                      [&](auto id) { return add_velocity(stage.world, id, touch.velocity); });
    if (touch.kind != ripple) return;
    for (const WaterId water : stage.waters)
        add_drop(stage.world, water, {touch.place, 0.012 * touch.size, 0.012 * touch.size}).value();
}

void Hand::let_go(Stage& stage) {
    if (held_)
        if_deformable(body_at(stage, *held_),
                      [&](auto id) { return rumple::let_go(stage.world, id); });
    held_.reset();
    place_.reset();
}

void Hand::lead(Stage& stage, double seconds) {
    const auto shift = [&](const std::string& name, const Vec3& by) {
        for (Player& player : stage.players) {
            if (player.input.name == name) map_outlines({&player.input, 1}, {.translation = by});
        }
    };
    for (const auto& [name, by] : shifts_) shift(name, by);
    if (held_ && !place_) place_ = place_of(stage, *held_);
    if (!held_ || !place_) return;

    const Vec3 way = held_->place - *place_;
    const Vec3 step = normalized(way) * min(length(way), greatest_speed * held_->size * seconds);
    *place_ += step;
    const PinHost body = body_at(stage, *held_);
    if_deformable(body,
                  [&](auto id) { return hold_point(stage.world, id, held_->point, *place_); });
    if (const auto* rigid = std::get_if<RigidId>(&body)) {
        const Vec3 behind = *place_ - place_of(stage, *held_).value();
        const Vec3 spin = measure(stage.world, *rigid).value().spin;
        const double speed =
            min(length(behind) / max(response_time, seconds), greatest_speed * held_->size);
        set_velocity(stage.world, *rigid, normalized(behind) * speed,
                     spin * std::exp(-seconds / response_time))
            .value();
    } else if (!stage.find(held_->body)->input.role->moves()) {
        shifts_[held_->body] += step;
        shift(held_->body, step);
    }
}

}  // namespace rumple::graph
