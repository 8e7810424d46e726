#include "deformable/solver/sleep.h"

#include <algorithm>

namespace rumple {
namespace {

/// Of sqrt(gravity * size): a piece that is slower than this, for so many seconds, may sleep. That
/// is 1 mm/s for a piece of 1 m.
constexpr float resting_speed = 3.2e-4F, time_to_sleep = 0.5F;

/// Among thousands of contacts, a few always chatter. So the speed is the root mean square, and
/// each point need only stay as near to where it came to rest as that speed would keep it. Once the
/// piece sleeps, one point's speed wakes it.
bool rests(const ModelView& view, const Pass& pass, std::uint32_t piece, Workspace& space) {
    const float limit = square(resting_speed) * length(pass.gravity) * view.model.sizes[piece];
    const Range points = view.model.pieces[piece];
    const PieceHistory& history = space.histories[piece];
    float left = history.asleep ? limit : limit * static_cast<float>(points.size());
    for (std::size_t point = points.begin; point < points.end; ++point) {
        const Float4& place = view.particles.anchor[point];
        if (history.resting == 0) space.resting_places[point] = place;
        left -= length_squared(view.particles.velocity[point].xyz());
        if (!(left > 0) || length_squared((place - space.resting_places[point]).xyz()) >
                               limit * square(time_to_sleep))
            return false;
        if (!pass.loads.empty() && pass.loads[point].xyz() != Vec3f{}) return false;
    }
    return true;
}

}  // namespace

bool is_calm(const Pass& pass) {
    return pass.sleep && !pass.stirred && pass.air.velocity == Vec3f{};
}

bool sleeps(const ModelView& view, const Pass& pass, const Island& island, bool may_sleep,
            Workspace& space) {
    const auto is_pinned = [&](std::uint32_t piece) { return space.rows.pieces[piece].pinned; };
    // One that nothing holds up is only drifting slowly, as through thick drag.
    const bool is_at_rest =
        may_sleep && is_calm(pass) && !view.model.is_rigid(island.pieces.back()) &&
        std::ranges::all_of(island.pieces,
                            [&](std::uint32_t piece) { return rests(view, pass, piece, space); }) &&
        !island.is_driven &&
        (std::ranges::any_of(island.pieces, is_pinned) || !island.ties.empty() ||
         is_held(pass, island));
    bool asleep = true;
    for (const std::uint32_t piece : island.pieces) {
        float& resting = space.histories[piece].resting;
        resting = is_at_rest ? min(resting + pass.duration(), time_to_sleep) : 0;
        asleep &= resting == time_to_sleep;
    }
    for (const std::uint32_t piece : island.pieces) {
        space.histories[piece].asleep = asleep;
        const Range points = view.model.pieces[piece];
        for (std::size_t point = points.begin; asleep && point < points.end; ++point)
            view.particles.velocity[point] = view.particles.acceleration[point] =
                space.trails[point] = {};
    }
    return asleep;
}

}  // namespace rumple
