#include "geometry/curve_subdivision.h"

#include "geometry/curves.h"

namespace rumple {
namespace {

void add_stencil(Subdivision::Stencils& stencils,
                 std::initializer_list<Subdivision::Stencils::Term> terms) {
    stencils.terms.insert(stencils.terms.end(), terms);
    stencils.starts.push_back(stencils.terms.size());
}

}  // namespace

HalvedCurves halve_curves(const Faces& faces, std::uint32_t point_count) {
    std::vector<Segment> neighbours(point_count);
    std::vector<std::uint32_t> counts(point_count);  // Of those.
    for_each_segment(faces.curves, [&](std::uint32_t a, std::uint32_t b) {
        neighbours[a][counts[a]++ % 2] = b;
        neighbours[b][counts[b]++ % 2] = a;
    });
    for (const std::uint32_t point : faces.corners) counts[point] = 0;
    for (std::size_t index = 0; index < faces.curves.size(); ++index) {
        if (const auto curve = faces.curves[index]; !is_closed(curve))
            counts[curve.front()] = counts[curve.back()] = 0;
    }

    HalvedCurves halved;
    for (std::uint32_t point = 0; point < point_count; ++point) {
        add_stencil(halved.linear, {{point, 1}});
        if (const auto [before, after] = neighbours[point]; counts[point] == 2) {
            add_stencil(halved.smooth, {{point, 0.75}, {before, 0.125}, {after, 0.125}});
        } else {
            add_stencil(halved.smooth, {{point, 1}});
        }
    }
    for (std::size_t index = 0; index < faces.curves.size(); ++index) {
        const auto curve = faces.curves[index];
        std::vector through{curve[0]};
        for (std::size_t k = 1; k < curve.size(); ++k) {
            add_stencil(halved.linear, {{curve[k - 1], 0.5}, {curve[k], 0.5}});
            add_stencil(halved.smooth, {{curve[k - 1], 0.5}, {curve[k], 0.5}});
            through.insert(through.end(), {point_count++, curve[k]});
        }
        halved.curves.add(through);
    }
    return halved;
}

}  // namespace rumple
