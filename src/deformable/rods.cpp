// Lays rods out in bundles, and gives them their materials.
#include <algorithm>
#include <map>
#include <numbers>

#include "collision/locality.h"
#include "core/archive.h"
#include "deformable/model.h"

namespace rumple {
namespace {

/// A long rope's errors are judged as those of a part of it that has this many edges.
constexpr double most_sizing_edges = 64;

/// Adds the bundle's joints, with room for their materials.
void add_joints(std::span<const RodInput* const> lanes, Bundle& bundle, Rods& rods) {
    const auto add = [&](std::size_t row, std::size_t before, std::size_t after) {
        rods.joints.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(before),
                               static_cast<std::uint32_t>(after)});
    };
    bundle.joints.begin = rods.joints.size();
    bundle.clamps.begin = rods.frame_count;
    for (std::size_t row = bundle.rows.begin; row < bundle.rows.end; ++row) {
        const std::size_t k = row - bundle.rows.begin;
        const std::size_t before = (k > 0 ? row : bundle.rows.end) - 1;
        const bool has_before = before < bundle.edges.end, has_after = row < bundle.edges.end;
        if (has_before && has_after) add(row, before, row);
        if (std::ranges::none_of(lanes, [&](const RodInput* rod) { return rod->clamped[k]; }))
            continue;
        const std::size_t clamp = rods.frame_count++;
        rods.clamp_of_row[row] = static_cast<std::uint32_t>(clamp);
        if (has_before) add(row, before, clamp);
        if (has_after) add(row, clamp, row);
    }
    bundle.joints.end = rods.joints.size();
    bundle.clamps.end = rods.frame_count;
}

/// Returns its length (m).
double set_rest_shape(const RodInput& rod, const Bundle& bundle, std::size_t lane, Rods& rods) {
    std::vector<double> lengths;
    double whole = 0;
    for (std::size_t k = 0; k < bundle.edges.size(); ++k) {
        whole += lengths.emplace_back(length(rod.rest[rod.curve.next(k)] - rod.rest[k]));
        rods.edges[bundle.rows.begin + k].set(lane, RodEdge<double>{.length = lengths.back()});
    }
    const std::vector<Quat> frames = parallel_frames(rod.rest, rod.curve.closed);
    for (std::size_t index = bundle.joints.begin; index < bundle.joints.end; ++index) {
        RodJoint& joint = rods.joints[index];
        double span = 0;  // m.
        const auto frame = [&](std::size_t of) {
            if (!rods.is_edge(of))
                return versor_of(frame_at(frames, joint.row - bundle.rows.begin, rod.curve.closed));
            span += lengths[of - bundle.rows.begin] / 2;
            return versor_of(frames[of - bundle.rows.begin]);
        };
        Vec3 rest = joint_strain(frame(joint.before), frame(joint.after)).angles;
        if (rod.straight) rest.x = rest.y = 0;
        rest.z -= rod.twist * span / whole;
        joint.material.set(lane, JointMaterial<double>{.rest = rest});
    }
    return whole;
}

/// Neighbours that have as many points share a bundle.
std::vector<std::vector<const RodInput*>> find_bundles(std::span<const RodInput> rods) {
    std::map<std::tuple<std::uint32_t, std::size_t, bool>, std::vector<std::uint32_t>> kinds;
    std::vector<Vec3> roots;
    for (const RodInput& rod : rods) {
        kinds[{rod.body, rod.rest.size(), rod.curve.closed}].push_back(
            static_cast<std::uint32_t>(roots.size()));
        roots.push_back(rod.rest[0]);
    }
    LocalitySorter sorter(roots);
    std::vector<std::vector<const RodInput*>> bundles;
    for (auto& [kind, members] : kinds) {
        sorter.sort(members);
        for (std::size_t k = 0; k < members.size(); ++k) {
            if (k % block_size == 0) bundles.emplace_back();
            bundles.back().push_back(&rods[members[k]]);
        }
    }
    return bundles;
}

/// The half of an edge that is nearer to a point has that point's material.
struct RodSection {
    double mass, stretch, bend, twist;  ///< kg/m; and EA (N), EI and GJ (N*m^2).

    explicit RodSection(const RodMaterial& material) {
        const double area = std::numbers::pi * square(material.radius);
        mass = material.density * area;
        stretch = material.young * area;
        bend = stretch * square(material.radius) / 4;
        twist = bend / (1 + material.poisson);
    }
};

void set_lane(const Bundle& bundle, std::size_t lane, std::span<const RodPoint> points,
              Model& model) {
    Rods& rods = model.rods;
    const auto at = [&](std::size_t row) -> const RodPoint& {
        return points[row * block_size + lane];
    };
    const auto length_of = [&](std::size_t frame) {
        return rods.is_edge(frame) ? rods.edges[frame].get<double>(lane).length : 0;
    };
    for (std::size_t row = bundle.rows.begin; row < bundle.rows.end; ++row) {
        const RodMaterial &from = at(row).material, &to = at(bundle.next(row)).material;
        const double span = length_of(row), half = span / 2;
        const double compliance = half / RodSection(from).stretch + half / RodSection(to).stretch;
        const double mean = span > 0 ? span : length_of(row - 1);
        rods.edges[row].set(
            lane, RodEdge<double>{span, span > 0 ? 1 / compliance : 0,
                                  (from.damping + to.damping) / 2, from.radius + to.radius,
                                  6 * RodSection(from).bend / std::pow(mean, 3)});
        for (const std::size_t end : {row, bundle.next(row)})
            model.mass[rods.first_point(end) + lane] +=
                static_cast<float>(RodSection(at(end).material).mass * half);
    }
    for (std::size_t index = bundle.joints.begin; index < bundle.joints.end; ++index) {
        RodJoint& joint = rods.joints[index];
        const auto& [material, clamp] = at(joint.row);
        const bool is_plain = rods.is_edge(joint.before) && rods.is_edge(joint.after);
        const double scale =
            (is_plain ? 1 - clamp : clamp) * 2 / (length_of(joint.before) + length_of(joint.after));
        const RodSection section(material);
        joint.material.set(
            lane, JointMaterial<double>{joint.material.get<double>(lane).rest, section.bend * scale,
                                        section.twist * scale, material.damping});
    }
}

}  // namespace

void add_rods(std::span<const RodInput> inputs, std::vector<std::uint32_t>& particle_of_point,
              Model& model, FunctionRef<void(std::size_t, float)> add_piece) {
    Rods& rods = model.rods;
    rods.points.begin = model.point_count;
    rods.first_piece = static_cast<std::uint32_t>(model.pieces.size());
    for (const auto& lanes : find_bundles(inputs)) rods.frame_count += lanes[0]->rest.size();
    rods.edges.resize(rods.frame_count);
    rods.clamp_of_row.assign(rods.frame_count, no_index);
    for (const auto& lanes : find_bundles(inputs)) {
        const RodCurve& first = lanes[0]->curve;
        const std::size_t row = rods.row_of(model.point_count), index = rods.bundles.size();
        Bundle& bundle = rods.bundles.emplace_back(
            Bundle{{row, row + first.points.size()}, {row, row + first.edge_count()}});
        bundle.body = lanes[0]->body;
        add_joints(lanes, bundle, rods);
        double longest = 0;
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
            longest = max(longest, set_rest_shape(*lanes[lane], bundle, lane, rods));
            for (std::size_t k = 0; k < first.points.size(); ++k)
                particle_of_point[lanes[lane]->curve.points[k]] =
                    static_cast<std::uint32_t>(rods.first_point(row + k) + lane);
        }
        add_piece(first.points.size() * block_size,
                  static_cast<float>(longest * min(most_sizing_edges / first.edge_count(), 1.0)));
        model.piece_tasks.back().rods.push_back(
            {{index, index + 1}, static_cast<std::uint32_t>(model.pieces.size() - 1)});
    }
    rods.points.end = model.point_count;
}

void set_rod_materials(Model& model, std::span<const RodPoint> points) {
    for (const Bundle& bundle : model.rods.bundles) {
        for (std::size_t lane = 0; lane < block_size; ++lane) {
            if (model.rods.edges[bundle.rows.begin].get(lane).length > 0)
                set_lane(bundle, lane, points, model);
        }
    }
}

void RodHistory::transfer(Archive& archive) {
    archive(frames, lengths, angles, tensions);
}

RodState::RodState(const Rods& rods)
    : turns(rods.bundles.size()),
      angles(rods.joints.size()),
      clamp_work(turns.size()),
      slopes(angles.size()),
      diagonals(rods.edges.size()) {
    Block<Versor> upright;
    for (std::size_t lane = 0; lane < block_size; ++lane) upright.set(lane, versor_of({}));
    for (auto* each : {&last.frames, &clamp_starts, &clamp_ends, &frames})
        each->assign(rods.frame_count, upright);
    const auto size = [&](auto&... each) { (each.resize(rods.frame_count), ...); };
    size(last.lengths, last.tensions, start_edges, poses, tangents, pivots, moments, spins, rolls,
         roll_pivots);
    for (const RodJoint& joint : rods.joints)
        std::ranges::copy_n(joint.material.fields.begin(), 3,
                            last.angles.emplace_back().fields.begin());
}

}  // namespace rumple
