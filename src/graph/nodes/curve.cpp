#include <numeric>

#include "geometry/curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// Through the first `count` points, in order.
std::vector<std::uint32_t> curve_through(std::size_t count, bool closed) {
    std::vector<std::uint32_t> curve(count);
    std::iota(curve.begin(), curve.end(), 0U);
    if (closed) curve.push_back(0);
    return curve;
}

std::vector<Vec3> points_of_curve(const Arguments& arguments, bool closed) {
    std::vector<Vec3> places = *arguments.find<std::vector<Vec3>>("through");
    if (closed && places.size() > 1 && places.back() == places.front()) places.pop_back();
    const auto check_count = [&](std::string_view name, std::size_t count) {
        if (count < (closed ? 3 : 2))
            fail("{}: {} points or more, not {}", arguments.place(name),
                 closed ? "a closed curve needs 3" : "a curve needs 2", count);
    };
    check_count("through", places.size());
    arguments.about("through", [&] {
        check_point_count(static_cast<double>(places.size()));
        check_points(places, 0);
    });
    const std::vector<std::uint32_t> course = curve_through(places.size(), closed);
    if (!(curve_length(places, course) > 0))
        fail("{}: the places are all the same, so it has no length", arguments.place("through"));
    if (!arguments.is_given("points")) return places;

    const std::size_t count = arguments.integer("points");
    check_count("points", count);
    std::vector<Vec3> points;
    for (const auto& [ends, part] : even_places(places, course, closed ? count : count - 1))
        points.push_back(lerp(places[ends[0]], places[ends[1]], part));
    points.resize(count);
    return points;
}

Stream cook_curve(Cook& cook) {
    const bool closed = cook.arguments.flag("closed");
    std::vector<Vec3> points = points_of_curve(cook.arguments, closed);
    Faces faces;
    faces.curves.add(curve_through(points.size(), closed));
    Mesh mesh = make_mesh(std::move(points), std::move(faces));
    mark_curves(mesh);
    return stream_of(std::move(mesh));
}

}  // namespace

NodeType curve_node() {
    return {
        .name = "curve",
        .family = Family::geometry,
        .help =
            "One polyline, such as a rope for `rod`. Its first point is the group `root`, and the "
            "attribute `along` runs from 0 there to 1 at its end.",
        .inputs = Inputs::none,
        .parameters = {{.name = "through",
                        .kind = Kind::vectors,
                        .unit = "m",
                        .required = true,
                        .help = "The places that it joins with straight lines."},
                       {.name = "points",
                        .kind = Kind::integer,
                        .range = {2, max_points},
                        .help = "How many it has, evenly spaced along those lines. By default, its "
                                "points are the places themselves."},
                       flag_parameter("closed", false, "Joins its last point to its first.")},
        .cook = cook_curve,
        .least = [](const Arguments& arguments, std::span<const Amount>, const Amount&) {
            return Amount{arguments.number_if_given("points").value_or(2), 0, 1, "points"};
        }};
}

}  // namespace rumple::graph
