#include "water/pool.h"
#include "core/archive.h"

#include <algorithm>

namespace rumple {
namespace {

/// A hull is a lid that gives: it takes this part of its depth from the waterline round about it,
/// and the rest from the column's own head. At rest the two agree. A hard lid would carry pressure
/// infinitely fast, and ring each time that its edge crossed a column.
constexpr double give = 0.25;
/// s: how soon the waterline follows.
constexpr double waterline_time = 0.25;
/// Of the greatest depth: a column with less water than this is running dry.
constexpr double film = 0.01;
/// At a body, the flow has a viscosity of this times the waves' speed and the cell's size.
constexpr double viscosity = 0.5;

// A body's drag is density * wet volume * (form * speed / width + linear * sqrt(gravity / width)).
// The first is a sphere's, and the second stands for the short waves that a height field lacks.
constexpr double form_drag = 0.5;
constexpr double linear_drag = 0.3;

/// Calls visit(flow, from, to, spacing, outward) for each of a cell's sides.
template <class Visit>
void for_sides(WaterGrid& grid, std::size_t cell, const Visit& visit) {
    visit(grid.flow_x[cell], cell, cell + 1, grid.dx, Vec3{1, 0, 0});
    visit(grid.flow_x[cell - 1], cell - 1, cell, grid.dx, Vec3{-1, 0, 0});
    visit(grid.flow_z[cell], cell, cell + grid.stride, grid.dz, Vec3{0, 0, 1});
    visit(grid.flow_z[cell - grid.stride], cell - grid.stride, cell, grid.dz, Vec3{0, 0, -1});
}

template <class Share, class Visit>
void for_columns(std::vector<Share>& shares, const Visit& visit) {
    for (auto first = shares.begin(), end = first; first != shares.end(); first = end) {
        while (end != shares.end() && end->cell == first->cell) ++end;
        visit(std::span(first, end));
    }
}

}  // namespace

void Pool::list_shares(std::span<const Swimmer> swimmers) {
    shares_.clear();
    if (!swimmers.empty()) depths_.resize(grid.level.size());
    for (std::uint32_t index = 0; index < swimmers.size(); ++index) {
        swimmers[index].footprint.for_columns(
            [&](std::uint32_t cell, std::span<const Footprint::Piece> pieces) {
                shares_.push_back({cell, index, pieces});
            });
    }
    if (swimmers.size() > 1) std::ranges::stable_sort(shares_, {}, &Share::cell);
}

/// It is the mean head on a rectangle that stands half the body's size clear of it.
void Pool::follow_waterline(const Swimmer& body, double duration) const {
    Bounds box;
    body.footprint.for_columns([&](std::size_t cell, auto /*pieces*/) {
        box.grow(
            {static_cast<double>(grid.column_of(cell)), 0, static_cast<double>(grid.row_of(cell))});
    });
    double sum = 0, count = 0;
    for (int step = 0; step < 32 && !box.empty(); ++step) {
        const double along = (step % 8 - 3.5) / 4, side = step / 8 % 2 == 0 ? -1 : 1;
        const Vec3 place =
            box.center() + row_product(box.size() + Vec3{2, 0, 2},
                                       step < 16 ? Vec3{along, 0, side} : Vec3{side, 0, along});
        const auto index = [](double at, std::size_t size) {
            return std::min(static_cast<std::size_t>(max(at + 0.5, 0.0)), size - 1);
        };
        const std::size_t cell = grid.cell(index(place.x, grid.nx), index(place.z, grid.nz));
        if (head(cell) - grid.bed[cell] < film * grid.deepest) continue;
        sum += head(cell);
        count += 1;
    }
    std::optional<double>& waterline = body.wetting->waterline;
    if (count > 0)
        waterline = std::lerp(sum / count, waterline.value_or(sum / count),
                              std::exp(-duration / waterline_time));
}

Immersion Pool::wet_part(const Share& share, double head) {
    const Immersion all = immersion(share.pieces, head - share.rise);
    if (all.volume <= share.buried.volume) return {};
    return {all.volume - share.buried.volume, all.area, all.moment - share.buried.moment};
}

void Pool::make_room(std::span<const Swimmer> swimmers) {
    list_shares(swimmers);
    for (const Swimmer& body : swimmers) follow_waterline(body, 0);
    for (Share& share : shares_) {
        share.buried = immersion(share.pieces, grid.bed[share.cell]);
        const float depth =
            min(grid.rounded(wet_part(share, head(share.cell)).volume / grid.area()),
                grid.level[share.cell] - grid.bed[share.cell]);
        grid.level[share.cell] -= depth;
        if (std::exchange(depths_[share.cell], depths_[share.cell] + depth) == 0 && depth > 0)
            covered_.push_back(share.cell);
    }
}

/// head = level + D(head), by Newton's method within a bracket.
void Pool::solve_head(std::span<Share> column, std::span<const Swimmer> swimmers) {
    const std::size_t cell = column[0].cell;
    const double level = grid.level[cell];
    const double wetness =
        std::clamp((level - grid.bed[cell]) / (film * grid.deepest + 1e-30), 0.0, 1.0);
    double base = level;
    for (const Share& share : column)
        base += give * wetness *
                wet_part(share, swimmers[share.swimmer].wetting->waterline.value_or(level)).volume /
                grid.area();
    double low = base, high = HUGE_VAL, guess = max(double{head(cell)}, base);
    for (int iteration = 0; iteration < 12; ++iteration) {
        double excess = base - guess, coverage = 0;
        for (Share& share : column) {
            share.wet = wet_part(share, guess);
            excess += (1 - give) * share.wet.volume / grid.area();
            coverage += share.wet.area / grid.area();
        }
        if (abs(excess) < 1e-6 * grid.dx) break;
        (excess > 0 ? low : high) = guess;
        guess = max(guess + excess / max(1 - (1 - give) * coverage, give), base);
        if (guess < low || guess >= high) guess = (low + high) / 2;
    }
    depths_[cell] = static_cast<float>(guess - level);
    if (depths_[cell] > 0) covered_.push_back(column[0].cell);
}

/// The footprints are those of `time_left` (s) from now, so each is taken back by its motion.
void Pool::solve_heads(std::span<const Swimmer> swimmers, double time_left) {
    for (const std::uint32_t cell : covered_) {
        if (!std::ranges::binary_search(shares_, cell, {}, &Share::cell)) depths_[cell] = 0;
    }
    covered_.clear();
    for (Share& share : shares_) {
        const Swimmer& body = swimmers[share.swimmer];
        const Vec3 arm = vector_cast<double>(share.pieces[0].center) - body.center;
        share.rise = (body.added_travel - body.velocity * time_left +
                      cross(body.added_turn - body.spin * time_left, arm))
                         .y;
        share.buried = immersion(share.pieces, grid.bed[share.cell] - share.rise);
    }
    for_columns(shares_, [&](std::span<Share> column) { solve_head(column, swimmers); });
}

/// Speeds up the flow away from a column, by a head of `depth` (m) on it.
void Pool::kick(std::size_t cell, double depth, double gravity, double substep) {
    for_sides(
        grid, cell,
        [&](float& flow, std::size_t from, std::size_t to, double spacing, const Vec3& outward) {
            if (max(grid.bed[from], grid.bed[to]) < max(grid.level[from], grid.level[to]))
                flow += static_cast<float>((outward.x + outward.z) * gravity * substep / spacing *
                                           depth);
        });
}

void Pool::add_momentum(std::size_t cell, const Vec3& impulse) {
    const double mass =
        density * grid.area() * max(double{head(cell) - grid.bed[cell]}, 0.1 * grid.deepest);
    for_sides(grid, cell,
              [&](float& flow, std::size_t from, std::size_t to, double /*spacing*/,
                  const Vec3& outward) {
                  if (max(grid.bed[from], grid.bed[to]) < min(grid.level[from], grid.level[to]))
                      flow +=
                          static_cast<float>((outward.x != 0 ? impulse.x : impulse.z) / (2 * mass));
              });
}

/// A bulk viscosity takes out the waves of a few cells' length that a body's edges make.
void Pool::smooth_flow(double gravity, double substep) {
    inflows_.assign(covered_.size(), 0);
    for (std::size_t k = 0; k < covered_.size(); ++k) {
        for_sides(
            grid, covered_[k],
            [&](float flow, std::size_t /*from*/, std::size_t /*to*/, double spacing,
                const Vec3& outward) { inflows_[k] -= (outward.x + outward.z) * flow / spacing; });
    }
    for (std::size_t k = 0; k < covered_.size(); ++k) {
        const std::size_t cell = covered_[k];
        const double speed = sqrt(gravity * max(grid.level[cell] - grid.bed[cell], 0.0F));
        kick(cell, viscosity * speed * min(grid.dx, grid.dz) * inflows_[k] / gravity, gravity,
             substep);
    }
}

void Pool::gather_loads(std::span<const Swimmer> swimmers, double gravity) {
    for (Load& load : loads_) load = {load.expected_force, load.expected_torque};
    for (const Share& share : shares_) {
        if (share.wet.volume == 0) continue;
        const auto slope = [&](std::size_t step, double spacing) {
            const auto rise = [&](std::size_t other) {
                return grid.level[other] > grid.bed[other] ? head(other) - head(share.cell) : 0;
            };
            return (rise(share.cell + step) - rise(share.cell - step)) / (2 * spacing);
        };
        const Swimmer& body = swimmers[share.swimmer];
        const Vec3 force = Vec3{-slope(1, grid.dx), 1, -slope(grid.stride, grid.dz)} *
                           (density * gravity * share.wet.volume);
        const Vec3 arm = share.wet.moment / share.wet.volume - body.center,
                   lever = cross(arm, Vec3{0, 1, 0});
        Load& load = loads_[share.swimmer];
        load.force += force;
        load.torque += cross(arm, force);
        load.volume += share.wet.volume;
        load.flow += flow(share.cell) * share.wet.volume;
        load.mobility +=
            share.wet.area * (body.inverse_mass + dot(lever, body.inverse_inertia * lever));
    }
}

// The push is implicit in a bound of its own stiffness, so that the lightest raft is steady. So is
// the drag, which can at most bring a body to the water's speed.
void Pool::push_body(Swimmer& body, Load& load, double gravity, double substep) const {
    Wetting& push = *body.wetting;
    const double part = 1 / (1 + density * gravity * load.mobility * square(substep) / give);
    push.force = lerp(load.expected_force, load.force, part);
    push.torque = lerp(load.expected_torque, load.torque, part);
    Vec3 gain = (push.force - load.expected_force) * (body.inverse_mass * substep);
    Vec3 twist = body.inverse_inertia * (push.torque - load.expected_torque) * substep;
    if (load.volume > 0) {
        const Vec3 slip = body.velocity + body.added_velocity + gain - load.flow / load.volume;
        const Vec3 spin = body.spin + body.added_spin + twist;
        const auto rate = [&](double speed) {
            return min(substep * (form_drag * speed / body.width +
                                  linear_drag * sqrt(gravity / body.width)),
                       0.5);
        };
        const double ratio = density * load.volume * body.inverse_mass;
        const double sliding = rate(length(slip)) / (1 + rate(length(slip)) * (1 + ratio));
        const double turning = rate(length(spin) * body.width / 2) * ratio;
        gain -= slip * (sliding * ratio);
        twist -= spin * (turning / (1 + turning));
        load.drag = slip * (sliding * density);
    }
    body.added_velocity += gain;
    body.added_spin += twist;
    body.added_travel += gain * substep;
    body.added_turn += twist * substep;
}

int Pool::advance(std::span<Swimmer> swimmers, double gravity, double duration,
                  const Workers& workers) {
    list_shares(swimmers);
    loads_.clear();
    for (const Swimmer& body : swimmers) {
        follow_waterline(body, duration);
        loads_.push_back({body.wetting->force, body.wetting->torque});
    }
    int substeps = 0;
    for (double left = duration; left > 1e-9 * duration; ++substeps) {
        // Under a hull, waves are faster.
        const double longest = grid.longest_substep(covered_.empty() ? gravity : gravity / give);
        const double substep = left / max(std::ceil(left / longest), 1.0);
        left -= substep;
        smooth_flow(gravity, substep);
        for (const std::uint32_t cell : covered_) kick(cell, depths_[cell], gravity, substep);
        for (const auto& [cell, force] : presses_) {
            kick(cell, -force.y / (density * gravity * grid.area()), gravity, substep);
            add_momentum(cell, force * substep);
        }
        waves_.advance(grid, static_cast<float>(gravity),
                       static_cast<float>(std::exp(-damping * substep)),
                       static_cast<float>(substep), workers);

        for (Swimmer& body : swimmers) {
            body.added_travel += body.added_velocity * substep;
            body.added_turn += body.added_spin * substep;
        }
        solve_heads(swimmers, left);
        gather_loads(swimmers, gravity);
        for (std::size_t k = 0; k < swimmers.size(); ++k)
            push_body(swimmers[k], loads_[k], gravity, substep);
        for (const Share& share : shares_) {
            if (share.wet.volume > 0)
                add_momentum(share.cell, loads_[share.swimmer].drag * share.wet.volume);
        }
    }
    for (std::size_t k = 0; k < swimmers.size(); ++k) {
        if (loads_[k].volume == 0) *swimmers[k].wetting = {};
    }
    presses_.clear();
    return substeps;
}

void Pool::transfer(Archive& archive) {
    archive(grid.level, grid.bed, grid.flow_x, grid.flow_z, grid.deepest, grid.fastest,
            grid.quantum, damping, depths_, covered_);
    archive.list(presses_, [&](auto& press) { archive(press.first, press.second); });
}

}  // namespace rumple
