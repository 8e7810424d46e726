#include <algorithm>

#include "core/hash.h"
#include "core/rotation.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

struct Sample {
    Triangle corners;
    Vec3 weights;
};

Vec3 area_normal(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = triangle;
    return cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a]);
}

std::vector<Sample> choose_samples(const Arguments& arguments, std::span<const Part> parts,
                                   const Mesh& mesh) {
    const std::vector<double> painted = arguments.painted("density", parts, 1);
    std::vector<double> running;
    double total = 0;
    for (const Triangle& triangle : mesh.faces->triangles) {
        const auto [a, b, c] = triangle;
        running.push_back(total += length(area_normal(mesh, triangle)) *
                                   (painted.empty() ? arguments.number("density")
                                                    : painted[a] + painted[b] + painted[c]));
    }
    if (!(total > 0)) fail("its input has no area to scatter on, or a density of zero everywhere");
    std::vector<Sample> samples(arguments.integer("count"));
    const std::uint32_t seed = arguments.integer("seed");
    std::uint32_t index = 0;
    for (Sample& sample : samples) {
        // Two fractions, as one has too few bits to choose among millions of triangles.
        const Vec3 random{random_fraction(seed, index++), random_fraction(seed, index++),
                          random_fraction(seed, index++)};
        const double along = (random.x + random_fraction(seed, index++) / 16777216) * total,
                     root = sqrt(random.y);
        sample = {mesh.faces->triangles[std::ranges::upper_bound(running, along) - running.begin()],
                  {1 - root, root * (1 - random.z), root * random.z}};
    }
    return samples;
}

/// The shortest turn that takes +Y to a unit vector.
Quat turn_to(const Vec3& normal) {
    return normal.y < -1 + 1e-12 ? Quat{1, 0, 0, 0}
                                 : normalized(Quat{normal.z, 0, -normal.x, 1 + normal.y});
}

Stream cook_scatter(Cook& cook) {
    const std::vector<Part> parts = surface_parts(cook.input.objects());
    const Mesh surface = joined_mesh(parts);
    const std::vector<Sample>& samples =
        cook.remember([&] { return choose_samples(cook.arguments, parts, surface); });
    Mesh scattered{.color_space = surface.color_space};
    const auto add = [&](const std::string& name, const auto& value_of) {
        std::vector<double> values(samples.size());
        std::ranges::transform(samples, values.begin(), value_of);
        scattered.attributes[name] = std::make_shared<std::vector<double>>(std::move(values));
    };
    const auto blend = [](const auto& values, const Sample& sample) {
        const auto [a, b, c] = sample.corners;
        return values[a] * sample.weights.x + values[b] * sample.weights.y +
               values[c] * sample.weights.z;
    };
    for (const Sample& sample : samples) scattered.points.push_back(blend(surface.points, sample));
    for (const auto& attribute : surface.attributes)
        add(attribute.first,
            [&](const Sample& sample) { return blend(*attribute.second, sample); });
    for (const auto& part : {std::pair{"orient_x", &Quat::x},
                             {"orient_y", &Quat::y},
                             {"orient_z", &Quat::z},
                             {"orient_w", &Quat::w}}) {
        if (cook.arguments.flag("align"))
            add(part.first, [&](const Sample& sample) {
                return turn_to(normalized(area_normal(surface, sample.corners))).*part.second;
            });
    }
    return stream_of(std::move(scattered));
}

}  // namespace

NodeType scatter_node() {
    return {
        .name = "scatter",
        .help =
            "Random points on a surface, evenly by area. They take its attributes, and ride on it "
            "as it moves.",
        .timing = Timing::from_start,
        .parameters =
            {
                {.name = "count",
                 .kind = Kind::integer,
                 .range = {0, max_points},
                 .initial = "100",
                 .help = "How many."},
                {.name = "density",
                 .range = not_negative,
                 .initial = "1",
                 .painted = true,
                 .help = "Paint it to make some places more likely than others."},
                flag_parameter("align", false,
                               "Gives each the `orient` that turns +Y to the surface's normal."),
                seed_parameter(),
            },
        .cook = cook_scatter,
        .least = [](const Arguments&, std::span<const Amount>, const Amount&) { return Amount{}; },
    };
}

}  // namespace rumple::graph
