#include <algorithm>
#include <numeric>

#include "core/rotation.h"
#include "geometry/normals.h"
#include "geometry/spread.h"
#include "geometry/topology.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

constexpr double most_strands = 1e6;

struct Follicle {
    Triangle corners{};
    Barycentric weights{};
    std::uint32_t part = 0;
    double length = 0;  ///< m.

    /// Rounding takes it past none of the three, which may be the ends of a parameter's range.
    [[nodiscard]] double blend(std::span<const double> values) const {
        const double a = values[corners[0]], b = values[corners[1]], c = values[corners[2]];
        return std::clamp(a + (b - a) * weights[1] + (c - a) * weights[2], std::min({a, b, c}),
                          std::max({a, b, c}));
    }
    [[nodiscard]] Vec3 blend(std::span<const Vec3> values) const {
        return point_at(weights, values[corners[0]], values[corners[1]], values[corners[2]]);
    }
};

struct Sprout {
    Vec3 root, direction;
};

/// Facets lie inside the round shape that they stand for, and so would a root on one.
Sprout sprout_on_shape(const PlacedShape& solid, const Sprout& on_facet) {
    const auto& [shape, pose] = solid;
    const Quat back = inverse(pose.orientation);
    const bool is_on_cap =
        shape.kind == Shape::Kind::cylinder && abs(rotate(back, on_facet.direction).y) > 0.5;
    if (shape.kind == Shape::Kind::box || is_on_cap) return on_facet;
    const double half = shape.kind == Shape::Kind::sphere ? 0 : shape.height / 2;
    const double height = rotate(back, on_facet.root - pose.position).y;
    const Vec3 on_axis = to_world(pose, {0, std::clamp(height, -half, half), 0});
    const Vec3 outward = normalized(on_facet.root - on_axis);
    return {on_axis + outward * shape.radius, outward};
}

std::vector<Follicle> plant_follicles(const Arguments& arguments, std::span<const Part> parts,
                                      const Mesh& skin, std::span<const std::uint32_t> part_of) {
    const auto at_points = [&](std::string_view name) {
        std::vector<double> values = arguments.painted(name, parts, arguments.initial(name));
        if (values.empty()) values.resize(skin.points.size(), arguments.number(name));
        return values;
    };
    const std::vector<Triangle>& triangles = skin.faces->triangles;
    if (triangles.empty())
        fail("{}: the input has no faces for strands to grow on", arguments.place("in"));
    const std::vector<double> density = at_points("density"), lengths = at_points("length");
    std::vector<double> at_corners;
    for (const Triangle& triangle : triangles) {
        const bool is_bald =
            lengths[triangle[0]] + lengths[triangle[1]] + lengths[triangle[2]] == 0;
        for (const std::uint32_t point : triangle)
            at_corners.push_back(is_bald ? 0 : density[point]);
    }
    std::vector<Follicle> follicles;
    for (const auto& [triangle, weights] :
         spread_evenly(skin.points, triangles, at_corners, arguments.integer("count"),
                       arguments.integer("seed"))) {
        Follicle follicle{triangles[triangle], weights};
        follicle.part = part_of.empty() ? 0 : part_of[follicle.corners[0]];
        follicle.length = follicle.blend(lengths);
        follicles.push_back(follicle);
    }
    if (follicles.empty())
        fail("its input has no area on which both the density and the length are above zero");
    return follicles;
}

/// The strands as they were bound at frame 0.
class Groom final : public NodeState {
public:
    Groom(const Arguments& arguments, std::span<const Part> parts, const Mesh& skin)
        : points_each_(arguments.integer("points")) {
        arguments.about("count", [&] {
            check_point_count(arguments.number("count") * arguments.number("points"));
        });
        const std::vector<std::uint32_t> part_of = joined_triangles(parts).weld_groups;
        follicles_ = plant_follicles(arguments, parts, skin, part_of);
        welded_ = weld_points(skin.points, skin.faces->triangles, part_of);

        Faces faces;
        faces.curves.points.resize(follicles_.size() * points_each_);
        std::iota(faces.curves.points.begin(), faces.curves.points.end(), 0U);
        std::vector<double> root, along;
        for (std::size_t strand = 0; strand < follicles_.size(); ++strand) {
            faces.curves.starts.push_back(faces.curves.starts.back() + points_each_);
            for (std::uint32_t k = 0; k < points_each_; ++k) {
                root.push_back(k == 0 ? 1 : 0);
                along.push_back(k / (points_each_ - 1.0));
            }
        }
        blank_.faces = std::make_shared<Faces>(std::move(faces));
        blank_.attributes["root"] = std::make_shared<std::vector<double>>(std::move(root));
        blank_.attributes["along"] = std::make_shared<std::vector<double>>(std::move(along));
        blank_.origins = std::make_shared<std::vector<Vec3>>(points_on(parts, skin));
    }

    Mesh grown_on(std::span<const Part> parts, const Mesh& skin) {
        for (const auto& [name, values] : skin.attributes) {
            if (name == "root" || name == "along") continue;
            Attribute& last = skin_attributes_[name];
            if (!last || (last != values && *last != *values))
                blank_.attributes[name] = carried(*values);
            last = values;
        }
        Mesh mesh = blank_;
        mesh.color_space = skin.color_space;
        mesh.points = points_on(parts, skin);
        return mesh;
    }

private:
    [[nodiscard]] Attribute carried(std::span<const double> values) const {
        std::vector<double> own;
        own.reserve(follicles_.size() * points_each_);
        for (const Follicle& follicle : follicles_)
            own.insert(own.end(), points_each_, follicle.blend(values));
        return std::make_shared<std::vector<double>>(std::move(own));
    }

    [[nodiscard]] std::vector<Vec3> points_on(std::span<const Part> parts, const Mesh& skin) const {
        const std::vector<Vec3> normals = point_normals(skin, welded_);
        std::vector<Vec3> points;
        points.reserve(follicles_.size() * points_each_);
        for (const Follicle& follicle : follicles_) {
            const Part& part = parts[follicle.part];
            const auto [a, b, c] = follicle.corners;
            Vec3 normal = follicle.blend(normals);
            // The normals of a sheet that has faces on both sides cancel.
            if (part.exact || length_squared(normal) < 1e-12)
                normal = cross(skin.points[b] - skin.points[a], skin.points[c] - skin.points[a]);
            // A mirror turns the faces over.
            Sprout sprout{follicle.blend(skin.points),
                          normalized(part.placing.determinant() < 0 ? -normal : normal)};
            if (part.exact) sprout = sprout_on_shape(*part.exact, sprout);
            const Vec3 step = sprout.direction * (follicle.length / (points_each_ - 1));
            for (std::uint32_t k = 0; k < points_each_; ++k)
                points.push_back(sprout.root + step * static_cast<double>(k));
        }
        return points;
    }

    std::uint32_t points_each_;
    std::vector<Follicle> follicles_;
    std::vector<std::uint32_t> welded_;
    Attributes skin_attributes_;  ///< Those that `blank_`'s were carried from.
    Mesh blank_;                  ///< All but the points.
};

Stream cook_strands(Cook& cook) {
    const std::vector<Part> parts = surface_parts(cook.input.objects());
    const Mesh skin = joined_mesh(parts);
    if (!cook.state) cook.state = std::make_unique<Groom>(cook.arguments, parts, skin);
    return stream_of(static_cast<Groom&>(*cook.state).grown_on(parts, skin));
}

}  // namespace

NodeType strands_node() {
    return {
        .name = "strands",
        .help =
            "Straight curves that grow along its input's normals, evenly spread, and ride on it as "
            "it moves. Each takes the attributes at its root. Their first points are the group "
            "`root`, and the attribute `along` runs from 0 there to 1 at the tips.",
        .timing = Timing::from_start,
        .parameters =
            {
                {.name = "count",
                 .kind = Kind::integer,
                 .range = {1, most_strands},
                 .initial = "100",
                 .help = "How many."},
                {.name = "length",
                 .unit = "m",
                 .range = {0, 1e6},
                 .initial = "0.1",
                 .painted = true,
                 .help = "Of each. None grows where it is 0."},
                {.name = "points",
                 .kind = Kind::integer,
                 .range = {2, 10'000},
                 .initial = "16",
                 .help = "Of each."},
                {.name = "density",
                 .range = not_negative,
                 .initial = "1",
                 .painted = true,
                 .help = "Paint it to give some places more of the strands than others."},
                seed_parameter(),
            },
        .cook = cook_strands,
        .least =
            [](const Arguments& arguments, std::span<const Amount>, const Amount&) {
                return Amount{arguments.number("count") * arguments.number("points"), 0, 1,
                              "count"};
            },
    };
}

}  // namespace rumple::graph
