#include "geometry/curve_resampling.h"

#include "geometry/curves.h"

namespace rumple {
namespace {

void set_curves(Resampling& plan, Curves curves) {
    Faces faces = plan.faces ? *plan.faces : Faces{};
    faces.curves = std::move(curves);
    plan.faces = std::make_shared<Faces>(std::move(faces));
}

std::uint32_t add_blend(Resampling& plan, const Blend& blend) {
    plan.points.push_back(blend);
    return static_cast<std::uint32_t>(plan.points.size() - 1);
}

}  // namespace

void keep_curves(const Mesh& source, Curves kept, Resampling& plan) {
    if (kept.empty()) return;
    std::vector<std::uint32_t> numbers(source.points.size(), no_index);
    for (std::uint32_t k = 0; k < plan.points.size(); ++k) numbers[plan.points[k].sources[0]] = k;
    std::vector<bool> is_used(numbers.size());
    for (const std::uint32_t point : kept.points) is_used[point] = true;
    for (std::uint32_t point = 0; point < numbers.size(); ++point) {
        if (is_used[point] && numbers[point] == no_index)
            numbers[point] = add_blend(plan, Blend(point));
    }
    for (std::uint32_t& point : kept.points) point = numbers[point];
    set_curves(plan, std::move(kept));
}

void add_even_curves(const Mesh& source, double edge, Resampling& plan) {
    const Curves& old = source.faces->curves;
    std::vector<std::uint32_t> numbers(source.points.size(), no_index);
    const auto end_at = [&](std::uint32_t point) {
        if (numbers[point] == no_index) numbers[point] = add_blend(plan, Blend(point));
        return numbers[point];
    };
    Curves curves;
    for (std::size_t index = 0; index < old.size(); ++index) {
        const auto curve = old[index];
        const auto steps = static_cast<std::size_t>(max(
            std::round(curve_length(source.points, curve) / edge), is_closed(curve) ? 3.0 : 1.0));
        const std::vector<CurvePlace> places = even_places(source.points, curve, steps);
        std::vector through{end_at(curve.front())};
        for (const auto& [ends, part] : std::span(places).subspan(1, steps - 1))
            through.push_back(add_blend(plan, {{ends[0], ends[1], ends[1]}, {1 - part, part, 0}}));
        through.push_back(end_at(curve.back()));
        curves.add(through);
    }
    set_curves(plan, std::move(curves));
}

}  // namespace rumple
