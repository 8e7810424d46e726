#include <algorithm>

#include "geometry/curve_resampling.h"
#include "geometry/curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// The runs of the segments that `keeps`. A run may go on through the start of a closed curve.
Curves runs_of(const Curves& curves, const auto& keeps) {
    Curves runs;
    std::vector<std::uint32_t> run;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const auto curve = curves[index];
        const std::size_t count = curve.size() - 1;
        std::size_t start = 0;
        while (is_closed(curve) && start < count && keeps(curve.subspan(start, 2))) ++start;
        for (std::size_t k = 0; k <= count; ++k) {
            if (const auto ends = curve.subspan((start + k) % count, 2); k < count && keeps(ends)) {
                run.insert(run.end(), ends.begin() + (run.empty() ? 0 : 1), ends.end());
            } else if (!run.empty()) {
                runs.add(run);
                run.clear();
            }
        }
    }
    return runs;
}

/// For each part. An exact shape or a solid that is kept whole has no plan, and stays what it is.
std::vector<std::optional<Resampling>> plan_extract(const Arguments& arguments,
                                                    std::span<const Part> parts) {
    std::vector<bool> is_selected(count_points(parts));
    for (const Selection& selection : *arguments.find<std::vector<Selection>>("select")) {
        for (const std::uint32_t point : selection.pick(parts)) is_selected[point] = true;
    }
    const bool invert = arguments.flag("invert");
    std::vector<std::optional<Resampling>> plans;
    std::size_t first_point = 0, count = 0;
    for (const Part& part : parts) {
        const Faces& faces = *part.mesh->faces;
        const auto keeps = [&](std::span<const std::uint32_t> points) {
            return invert != std::ranges::all_of(points, [&](std::uint32_t point) {
                       return is_selected[first_point + point];
                   });
        };
        std::vector<std::uint32_t> kept;
        for (std::uint32_t face = 0; face < faces.size(); ++face) {
            if (keeps(faces[face])) kept.push_back(face);
        }
        Curves curves = runs_of(faces.curves, keeps);
        count += kept.size() + curves.size();
        const bool is_whole = (part.exact || part.mesh->tetrahedra) && kept.size() == faces.size();
        plans.push_back(is_whole ? std::nullopt : std::optional(keep_faces(*part.mesh, kept)));
        if (!is_whole) keep_curves(*part.mesh, std::move(curves), *plans.back());
        first_point += part.mesh->points.size();
    }
    if (count == 0) {
        const bool has_curves = std::ranges::any_of(
            parts, [](const Part& part) { return !part.mesh->faces->curves.empty(); });
        fail("no face{} is left, as {} of them has all its points among the {} that are selected",
             has_curves ? " or segment" : "", invert ? "each" : "none",
             std::ranges::count(is_selected, true));
    }
    return plans;
}

Stream cook_extract(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    resample(objects, cook.remember([&] {
        return cook.arguments.about(
            "select", [&] { return plan_extract(cook.arguments, surface_parts(objects)); });
    }));
    return Stream(std::move(objects));
}

}  // namespace

NodeType extract_node() {
    return {
        .name = "extract",
        .help =
            "Keeps the faces, and the segments of curves, whose points are all selected, with "
            "their animation, UVs and attributes. Each named part of a file is a group.",
        .timing = Timing::from_start,
        .parameters = {{.name = "select",
                        .kind = Kind::selections,
                        .required = true,
                        .help = "A selection, or a list of them."},
                       flag_parameter("invert", false, "Keeps all the others instead.")},
        .cook = cook_extract,
        .least = [](const Arguments&, std::span<const Amount>, const Amount&) { return Amount{}; }};
}

}  // namespace rumple::graph
