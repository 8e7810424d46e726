#include "geometry/curves.h"

#include <algorithm>

#include "core/lists.h"

namespace rumple {
namespace {

std::vector<Segment> distinct_segments(std::span<const Segment> segments) {
    std::vector<std::array<std::uint32_t, 3>> keys;
    keys.reserve(segments.size());
    for (std::uint32_t index = 0; index < segments.size(); ++index) {
        const auto [a, b] = segments[index];
        if (a != b) keys.push_back({std::min(a, b), std::max(a, b), index});
    }
    std::ranges::sort(keys);
    std::vector<bool> is_first(segments.size());
    for (std::size_t k = 0; k < keys.size(); ++k)
        is_first[keys[k][2]] =
            k == 0 || keys[k][0] != keys[k - 1][0] || keys[k][1] != keys[k - 1][1];
    std::vector<Segment> distinct;
    for (std::size_t index = 0; index < segments.size(); ++index) {
        if (is_first[index]) distinct.push_back(segments[index]);
    }
    return distinct;
}

}  // namespace

void scale_curve_radii(Mesh& mesh, double factor) {
    const auto found = mesh.attributes.find(curve_radius);
    if (factor == 1 || mesh.faces->curves.empty() || found == mesh.attributes.end()) return;
    std::vector<double> radii = *found->second;
    for (double& radius : radii) radius *= factor;
    found->second = std::make_shared<std::vector<double>>(std::move(radii));
}

void mark_curves(Mesh& mesh) {
    const Curves& curves = mesh.faces->curves;
    if (curves.empty()) return;
    std::vector<double> root(mesh.points.size()), along(mesh.points.size());
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const auto curve = curves[index];
        root[curve[0]] = 1;
        const double whole = curve_length(mesh.points, curve);
        double behind = 0;
        for (std::size_t k = 1; k < curve.size() && whole > 0; ++k) {
            behind += length(mesh.points[curve[k]] - mesh.points[curve[k - 1]]);
            if (curve[k] != curve[0]) along[curve[k]] = behind / whole;
        }
    }
    // Remeshing follows the outlines of groups, and a stray line must not change a cloth.
    for (const std::uint32_t point : mesh.faces->corners) root[point] = along[point] = 0;
    mesh.attributes.emplace("root", std::make_shared<std::vector<double>>(std::move(root)));
    mesh.attributes.emplace("along", std::make_shared<std::vector<double>>(std::move(along)));
}

double curve_length(std::span<const Vec3> points, std::span<const std::uint32_t> curve) {
    double sum = 0;
    for (std::size_t k = 1; k < curve.size(); ++k)
        sum += length(points[curve[k]] - points[curve[k - 1]]);
    return sum;
}

std::vector<CurvePlace> even_places(std::span<const Vec3> points,
                                    std::span<const std::uint32_t> curve, std::size_t steps) {
    const double step = curve_length(points, curve) / static_cast<double>(steps);
    std::vector<CurvePlace> places{{{curve[0], curve[1]}, 0}};
    double behind = 0;
    for (std::size_t k = 1; k < curve.size(); ++k) {
        const double own = length(points[curve[k]] - points[curve[k - 1]]);
        const auto ahead = [&] { return static_cast<double>(places.size()) * step - behind; };
        while (places.size() < steps && ahead() < own)
            places.push_back({{curve[k - 1], curve[k]}, max(ahead() / own, 0.0)});
        behind += own;
    }
    places.resize(steps + 1, {{curve.back(), curve.back()}, 0});
    return places;
}

Curves chain_segments(std::span<const Segment> segments) {
    const std::vector<Segment> links = distinct_segments(segments);
    std::size_t point_count = 0;
    for (const Segment& link : links)
        point_count = std::max(point_count, std::size_t{std::ranges::max(link)} + 1);
    const Lists links_at(point_count, [&](const auto& add) {
        for (std::uint32_t link = 0; link < links.size(); ++link) {
            for (const std::uint32_t point : links[link]) add(point, link);
        }
    });

    Curves curves;
    std::vector<bool> is_used(links.size());
    std::vector<std::uint32_t> chain;
    std::int64_t agreement = 0;  // The links that run as the chain does, less those that do not.
    const auto extend = [&] {
        while (links_at[chain.back()].size() == 2) {
            const auto both = links_at[chain.back()];
            const std::uint32_t link = is_used[both[0]] ? both[1] : both[0];
            if (is_used[link]) return;
            is_used[link] = true;
            const bool agrees = links[link][0] == chain.back();
            agreement += agrees ? 1 : -1;
            chain.push_back(links[link][agrees ? 1 : 0]);
        }
    };
    const auto turn_round = [&] {
        std::ranges::reverse(chain);
        agreement = -agreement;
    };
    for (std::size_t link = 0; link < links.size(); ++link) {
        if (is_used[link]) continue;
        is_used[link] = true;
        chain = {links[link][0], links[link][1]};
        agreement = 1;
        extend();
        turn_round();
        extend();
        if (agreement < 0 || (agreement == 0 && chain.back() < chain.front())) turn_round();
        curves.add(chain);
    }
    return curves;
}

}  // namespace rumple
