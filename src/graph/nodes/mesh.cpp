#include <algorithm>

#include "formats/readers.h"
#include "geometry/curves.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

/// `what` and `index` name the row: face 3, or curve 0.
std::vector<std::uint32_t> points_of_row(std::span<const double> row, std::size_t point_count,
                                         std::string_view what, std::size_t index) {
    std::vector<std::uint32_t> points;
    for (const double point : row) {
        if (point < 0 || point >= static_cast<double>(point_count) || point != std::floor(point))
            fail("{} {} names point {}, but there are {}, counted from 0", what, index, point,
                 point_count);
        points.push_back(static_cast<std::uint32_t>(point));
    }
    return points;
}

void add_faces(const Rows& rows, std::size_t point_count, Faces& faces) {
    for (const std::vector<double>& row : rows) {
        if (row.size() < 3 || row.size() > most_face_corners)
            fail("face {} has {} points; give 3 to {}", faces.size(), row.size(),
                 most_face_corners);
        faces.add(points_of_row(row, point_count, "face", faces.size()));
    }
}

void add_curves(const Rows& rows, std::size_t point_count, Curves& curves) {
    for (const std::vector<double>& row : rows) {
        if (row.size() < 2)
            fail("curve {} has {} points; give 2 or more", curves.size(), row.size());
        if (const auto twice = std::ranges::adjacent_find(row); twice != row.end())
            fail("curve {} names point {} twice running; remove one", curves.size(), *twice);
        curves.add(points_of_row(row, point_count, "curve", curves.size()));
    }
}

Stream cook_mesh(Cook& cook) {
    const Arguments& arguments = cook.arguments;
    const auto& points = *arguments.find<std::vector<Vec3>>("points");
    check_point_count(static_cast<double>(points.size()));
    if (points.empty()) fail("{}: a mesh needs at least one point", arguments.place("points"));
    Faces faces;
    if (const auto* rows = arguments.find<Rows>("faces"))
        arguments.about("faces", [&] { add_faces(*rows, points.size(), faces); });
    if (const auto* rows = arguments.find<Rows>("curves"))
        arguments.about("curves", [&] { add_curves(*rows, points.size(), faces.curves); });
    if (const auto* uvs = arguments.find<Rows>("uvs")) {
        check_vector_count(arguments, "uvs", uvs->size(), points.size());
        for (const std::vector<double>& uv : *uvs) {
            if (uv.size() != 2)
                fail("{}: that of point {} is not [u, v]", arguments.place("uvs"),
                     faces.uvs.size());
            faces.uvs.push_back({uv[0], uv[1]});
        }
        faces.corner_uvs = faces.corners;
    }
    Mesh mesh = make_mesh(points, std::move(faces));
    mark_curves(mesh);
    return stream_of(std::move(mesh));
}

}  // namespace

NodeType mesh_node() {
    return {
        .name = "mesh",
        .family = Family::geometry,
        .help = "A mesh that is written out in the scene, as Python gives one from arrays.",
        .inputs = Inputs::none,
        .parameters =
            {{.name = "points",
              .kind = Kind::vectors,
              .unit = "m",
              .required = true,
              .help = "Where each is."},
             {.name = "faces",
              .kind = Kind::rows,
              .help = "The points of each, counted from 0, counter-clockwise seen from its front."},
             {.name = "curves",
              .kind = Kind::rows,
              .help =
                  "The points of each polyline. A closed one names its first again at its end."},
             {.name = "uvs", .kind = Kind::rows, .help = "[u, v] for each point."}},
        .cook = cook_mesh};
}

}  // namespace rumple::graph
