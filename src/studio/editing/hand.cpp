#include "studio/editing/hand.h"

#include <algorithm>

#include "graph/parts.h"
#include "studio/editing/view.h"

namespace rumple::studio {
namespace {

using graph::Substance, graph::Touch;

/// 1/s: the velocity of a fling, over the length of its arrow.
constexpr double fling_rate = 3;

}  // namespace

Hand::Grip Hand::grab(Workbench& bench, const Pointer& pointer, bool other_way) {
    let_go(bench);
    const std::optional<Hit> hit = hit_under(bench, pointer);
    if (!hit) return Grip::none;
    const std::vector<graph::Part> parts = graph::surface_parts(bench.first().frame.surfaces);
    scene_size_ = max(length(bounds_of(parts).size()), 1e-3);
    if (hit->substance == Substance::water) {
        bench.touch({.kind = Touch::Kind::ripple,
                     .place = from_view(hit->place, bench.scene().z_up),
                     .size = scene_size_});
        return Grip::ripple;
    }
    held_ = *hit;
    place_ = hit->place;
    const bool deforms = hit->substance == Substance::cloth || hit->substance == Substance::soft;
    is_level_ = !deforms && std::ranges::any_of(parts, graph::water_depths) != other_way;
    const bool flings = deforms && (bench.heritage() == Heritage::jello) != other_way;
    return grip_ = flings ? Grip::fling : Grip::hold;
}

void Hand::move(Workbench& bench, const Pointer& pointer) {
    if (grip_ == Grip::none) return;
    const Vec3 normal = is_level_ ? Vec3{0, 1, 0} : pointer.lens.axes().back;
    const Vec3 place = meet_plane(pointer.ray(), held_.place, normal).value_or(place_);
    if (std::exchange(place_, place) == place || grip_ == Grip::fling) return;
    bench.touch({.body = held_.body,
                 .point = held_.point,
                 .place = from_view(held_.point_place + place - held_.place, bench.scene().z_up),
                 .size = scene_size_});
}

void Hand::let_go(Workbench& bench) {
    const Grip grip = std::exchange(grip_, Grip::none);
    if (place_ == held_.place) return;
    if (grip == Grip::hold) bench.touch({.kind = Touch::Kind::let_go});
    if (grip == Grip::fling)
        bench.touch(
            {.kind = Touch::Kind::fling,
             .body = held_.body,
             .velocity = from_view((place_ - held_.place) * fling_rate, bench.scene().z_up)});
}

}  // namespace rumple::studio
