#include "deformable/solver/island.h"

#include <algorithm>

namespace rumple {
namespace {

/// m/s. Rounding alone gives a pin that stands still less than this.
constexpr float still_speed = 1e-9F;

bool is_driven(const ModelView& view, const Pass& pass, const Island& island) {
    const auto has_moving_pin = [&](const Task& task) {
        for (std::size_t point = task.range.begin; point < task.range.end; ++point) {
            if (view.particles.inverse_mass(point) == 0 &&
                length(view.particles.velocity[point].xyz()) > still_speed)
                return true;
        }
        return false;
    };
    const auto contact_moves = [&](std::uint32_t k) {
        return pass.contacts[k].jacobian.angular == nullptr && pass.contacts[k].is_driven();
    };
    const auto tie_moves = [&](std::uint32_t k) {
        return length(pass.ties[k].jacobian.drive.xyz()) > still_speed * pass.duration();
    };
    const auto tether_moves = [&](std::uint32_t k) {
        return pass.tethers[k].is_driven(still_speed * pass.duration());
    };
    const auto clamps_turn = [&](const Task& task) {
        return view.state.rods.turns[task.range.begin] != 0;
    };
    return std::ranges::any_of(island.tasks.rods, clamps_turn) ||
           std::ranges::any_of(island.ties, tie_moves) ||
           std::ranges::any_of(island.tethers, tether_moves) ||
           std::ranges::any_of(island.contacts, contact_moves) ||
           std::ranges::any_of(island.tasks.points, has_moving_pin);
}

}  // namespace

bool is_held(const Pass& pass, const Island& island) {
    const auto pulls = [&](std::uint32_t k) { return pass.tethers[k].memory->force != Vec3f{}; };
    return std::ranges::any_of(island.tethers, pulls) ||
           std::ranges::any_of(island.contacts, [&](std::uint32_t k) {
               return pass.contacts[k].memory.push > 0 && stands_still(pass.contacts[k]);
           });
}

std::span<const Island> IslandFinder::find(const ModelView& view, const Pass& pass) {
    const Model& model = view.model;
    const auto piece_count = static_cast<std::uint32_t>(model.pieces.size());
    const std::uint32_t first_rigid = model.first_body_point < model.point_count
                                          ? model.piece_of(model.first_body_point)
                                          : piece_count;
    sets_.reset(piece_count);
    for (std::uint32_t piece = first_rigid; piece < piece_count; piece += 2)
        sets_.join(piece, piece + 1);
    const auto join = [&](const Jacobian& jacobian) {
        const std::uint32_t first = model.piece_of(jacobian.points[0]);
        for (const std::uint32_t point : jacobian.used()) {
            if (model.piece_of(point) != first) sets_.join(first, model.piece_of(point));
        }
    };
    for (const Contact& contact : pass.contacts) join(contact.jacobian);
    for (const Tie& tie : pass.ties) join(tie.jacobian);
    for (const Tether& tether : pass.tethers) join(tether.jacobian);

    island_of_.assign(piece_count, no_index);
    std::uint32_t count = 0;
    const auto open = [&](std::uint32_t piece) {
        std::uint32_t& index = island_of_[sets_.find(piece)];
        if (index != no_index) return;
        index = count++;
        if (islands_.size() < count) islands_.emplace_back();
        Island& island = islands_[index];
        for (auto* list : {&island.pieces, &island.contacts, &island.ties, &island.tethers})
            list->clear();
        island.tasks.clear();
    };
    for (std::uint32_t piece = 0; piece < first_rigid; ++piece) open(piece);
    for (const std::uint32_t point : pass.loaded_bodies) open(model.piece_of(point));

    for (std::uint32_t piece = 0; piece < piece_count; ++piece) {
        const std::uint32_t index = island_of_[piece] = island_of_[sets_.find(piece)];
        if (index == no_index) continue;
        islands_[index].pieces.push_back(piece);
        islands_[index].tasks.append(model.piece_tasks[piece]);
    }
    const auto list = [&](const auto& items, std::vector<std::uint32_t> Island::* own) {
        for (std::uint32_t k = 0; k < items.size(); ++k) {
            const std::uint32_t index = island_of_[model.piece_of(items[k].jacobian.points[0])];
            if (index != no_index) (islands_[index].*own).push_back(k);
        }
    };
    list(pass.contacts, &Island::contacts);
    list(pass.ties, &Island::ties);
    list(pass.tethers, &Island::tethers);
    for (Island& island : std::span(islands_).first(count))
        island.is_driven = is_driven(view, pass, island);
    return std::span(islands_).first(count);
}

}  // namespace rumple
