#include "studio/editing/stand_in.h"

#include <algorithm>

namespace rumple::studio {
namespace {

constexpr std::size_t most_triangles = 30'000, most_curve_points = 2000;
constexpr std::size_t cells = 56;  ///< Along the longest side.

void coarsen(render::Drawable& drawable) {
    const Mesh& fine = *drawable.surface.mesh;
    Bounds bounds;
    for (const Vec3& point : fine.points) bounds.grow(point);
    const Vec3 size = bounds.size();
    const double scale = (cells - 1) / std::max({size.x, size.y, size.z});
    if (!(scale > 0 && std::isfinite(scale))) return;

    std::vector<std::uint32_t> in_cell(cells * cells * cells, no_index), coarse_of;
    std::vector<Vec3> points;
    std::vector<double> counts;
    std::vector<std::size_t> firsts;  // Of the fine points in each.
    for (std::size_t k = 0; k < fine.points.size(); ++k) {
        if (!is_finite(fine.points[k])) return;
        const Vec3 place = (fine.points[k] - bounds.low) * scale + Vec3{0.5, 0.5, 0.5};
        const auto [x, y, z] = vector_cast<std::size_t>(place);
        std::uint32_t& coarse = in_cell[(x * cells + y) * cells + z];
        if (coarse == no_index) {
            coarse = static_cast<std::uint32_t>(points.size());
            points.emplace_back();
            counts.push_back(0);
            firsts.push_back(k);
        }
        points[coarse] += (fine.points[k] - points[coarse]) / ++counts[coarse];
        coarse_of.push_back(coarse);
    }
    Faces faces;
    for (const auto& [a, b, c] : fine.faces->triangles) {
        const Triangle t{coarse_of[a], coarse_of[b], coarse_of[c]};
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) faces.add(t);
    }
    const auto sampled = [&](const Attribute& values) {
        auto own = std::make_shared<std::vector<double>>();
        for (const std::size_t first : firsts) own->push_back((*values)[first]);
        return own;
    };
    Mesh coarse = make_mesh(std::move(points), std::move(faces));
    coarse.color_space = fine.color_space;
    for (const auto& [name, values] : fine.attributes) {
        if (drawable.has_point_colors) coarse.attributes[name] = sampled(values);
    }
    if (drawable.strain) drawable.strain = sampled(drawable.strain);
    drawable.surface.mesh = std::make_shared<Mesh>(std::move(coarse));
}

void thin_curves(render::Drawable& drawable) {
    auto thin = std::make_shared<Mesh>(*drawable.surface.mesh);
    auto faces = std::make_shared<Faces>(*thin->faces);
    const Curves all = std::exchange(faces->curves, {});
    for (std::size_t k = 0; k < all.size(); k += all.points.size() / most_curve_points)
        faces->curves.add(all[k]);
    thin->faces = std::move(faces);
    drawable.surface.mesh = std::move(thin);
}

}  // namespace

render::Scene with_stand_ins(render::Scene scene) {
    for (render::Drawable& drawable : scene.drawables) {
        if (drawable.surface.mesh->faces->triangles.size() > most_triangles &&
            drawable.surface.mesh->faces->curves.empty() && !drawable.wireframe &&
            !drawable.stars_and_stripes)
            coarsen(drawable);
        if (drawable.surface.mesh->faces->curves.points.size() > 2 * most_curve_points)
            thin_curves(drawable);
    }
    return scene;
}

}  // namespace rumple::studio
