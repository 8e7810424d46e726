#include "graph/dabs.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "graph/parts.h"
#include "graph/places.h"

namespace rumple::graph {

std::vector<double> paint_dabs(std::span<const Part> parts, const Rows& dabs, double base) {
    if (dabs.size() > max_dabs)
        fail("there are {} dabs, and the limit is {}; go on in another node", dabs.size(),
             max_dabs);
    std::vector<double> values(count_points(parts), base);
    std::map<const Mesh*, MeshBox> boxes;
    for (const std::vector<double>& dab : dabs) {
        if (dab.size() != 6 || dab[0] < 0 || dab[0] != std::floor(dab[0]) || dab[4] <= 0)
            fail("dab {} is not [mesh, x, y, z, radius, value], with a radius above 0",
                 &dab - dabs.data());
        const auto part = static_cast<std::size_t>(dab[0]);
        const Mesh& mesh = mesh_at(parts, part);
        const MeshBox& box = boxes.try_emplace(&mesh, mesh).first->second;
        const Vec3 center = box.point_at({dab[1], dab[2], dab[3]});
        const double radius = dab[4] * box.diagonal();
        std::size_t index = count_points(parts.first(part));
        for (const Vec3& point : mesh.original_points()) {
            double& value = values[index++];
            if (length_squared(point - center) >= square(radius)) continue;
            // Full within half the radius, and a smooth step from there to its rim.
            const double inward = min(2 - 2 * length(point - center) / radius, 1.0);
            value += (dab[5] - value) * inward * inward * (3 - 2 * inward);
        }
    }
    return values;
}

Value dab_at(std::span<const Part> parts, std::size_t point, double radius, double value) {
    std::size_t part = 0;
    for (; point >= mesh_at(parts, part).points.size(); ++part)
        point -= parts[part].mesh->points.size();
    const Mesh& mesh = *parts[part].mesh;
    const MeshBox box(mesh);
    // Areas tell how much it has grown since it was made, however it has been turned or folded.
    const double grown =
        sqrt(surface_area(parts[part].placed()) /
             surface_area({.points = mesh.original_points(), .faces = mesh.faces}));
    const double share = radius / (box.diagonal() * (grown > 0 ? grown : 1));
    const auto [x, y, z] = box.shares_of(mesh.original_points()[point]);
    return {Value::List{{static_cast<double>(part)},
                        {x},
                        {y},
                        {z},
                        {std::ceil(min(share, 2.0) * 1e4) / 1e4},
                        {value}}};
}

}  // namespace rumple::graph
