// What the model is told of each triangle of cloth.
#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

std::array<Vec3, 3> corners_of(const Deformable& cloth, std::size_t clean_triangle,
                               std::span<const Vec3> points) {
    const auto [a, b, c] = cloth.triangles[cloth.clean.sources[clean_triangle]];
    return {points[a], points[b], points[c]};
}

double area_of(const std::array<Vec3, 3>& corners) {
    return length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2;
}

bool has_moved_rest(const Deformable& body) {
    return body.cloth() != nullptr && !body.cloth()->moved_rest.empty();
}

/// The mean over a triangle's corners.
ClothMaterial painted_material(const Deformable& cloth, std::size_t clean_triangle) {
    const Triangle& corners = cloth.triangles[cloth.clean.sources[clean_triangle]];
    const auto mean_of = [&](const auto& field) {
        double sum = 0;
        for (const std::uint32_t point : corners) sum += field(cloth.materials[point]);
        return sum / 3;
    };
    ClothMaterial mean = cloth.materials[0];
    for (double Fabric::* field : {&Fabric::density, &Fabric::warp, &Fabric::weft, &Fabric::shear,
                                   &Fabric::compression, &Fabric::poisson, &Fabric::bend})
        mean.fabric.*field = mean_of([&](const ClothMaterial& own) { return own.fabric.*field; });
    for (double ClothMaterial::* field :
         {&ClothMaterial::damping, &ClothMaterial::pressure, &ClothMaterial::crease})
        mean.*field = mean_of([&](const ClothMaterial& own) { return own.*field; });
    mean.fabric.weft_bend = mean_of(
        [](const ClothMaterial& own) { return own.fabric.weft_bend.value_or(own.fabric.bend); });
    for (const std::size_t yarn : {0, 1}) {
        mean.fabric.max_stretch[yarn] =
            mean_of([&](const ClothMaterial& own) { return own.fabric.max_stretch[yarn]; });
        mean.rest_scale[yarn] =
            mean_of([&](const ClothMaterial& own) { return own.rest_scale[yarn]; });
    }
    return mean;
}

}  // namespace

ClothMaterial sheet_material(const Deformable& cloth, std::size_t clean_triangle) {
    ClothMaterial own =
        cloth.materials.size() > 1 ? painted_material(cloth, clean_triangle) : cloth.materials[0];
    const double left = cloth.cloth() != nullptr ? cloth.cloth()->scaling_left / scaling_time : 0;
    for (double& scale : own.rest_scale) scale += (1 - scale) * square(left) * (3 - 2 * left);
    return own;
}

std::vector<SheetTriangle> sheet_triangles(std::span<const Deformable> deformables) {
    std::vector<SheetTriangle> triangles;
    std::uint32_t first_point = 0;
    for (const Deformable& cloth : deformables) {
        for (std::size_t t = 0; t < cloth.clean.triangles.size() && !cloth.soft(); ++t) {
            const auto [a, b, c] = cloth.clean.triangles[t];
            SheetTriangle& triangle = triangles.emplace_back(
                SheetTriangle{{first_point + a, first_point + b, first_point + c},
                              corners_of(cloth, t, cloth.rest)});
            if (cloth.cloth() != nullptr && !cloth.cloth()->warp_directions.empty())
                triangle.warp = cloth.cloth()->warp_directions[cloth.clean.sources[t]];
        }
        first_point += static_cast<std::uint32_t>(cloth.positions.size());
    }
    return triangles;
}

bool take_up_rest_scales(World::Data& world, double duration) {
    bool any = false;
    for (Deformable& body : world.deformables) {
        if (body.cloth() == nullptr || body.cloth()->scaling_left == 0) continue;
        body.cloth()->scaling_left = max(body.cloth()->scaling_left - duration, 0.0);
        any = true;
    }
    return any;
}

void apply_sheet_materials(World::Data& world, const std::vector<bool>& pinned) {
    world.engine->is_reshaped |= std::ranges::any_of(world.deformables, is_reshaped);
    if (world.engine->is_reshaped) {
        std::vector<SheetTriangle> triangles = sheet_triangles(world.deformables);
        for (const Deformable& cloth : world.deformables) {
            for (std::size_t t = 0; cloth.cloth() != nullptr && t < cloth.clean.triangles.size();
                 ++t) {
                SheetTriangle& triangle = triangles[cloth.first_sheet + t];
                if (has_moved_rest(cloth))
                    triangle = reshaped(triangle, corners_of(cloth, t, cloth.cloth()->moved_rest));
                triangle.scale = sheet_material(cloth, t).rest_scale;
            }
        }
        set_rest_shapes(world.engine->model, triangles);
    }
    const auto material = [&](std::uint32_t triangle) {
        const Deformable& cloth =
            *(std::ranges::upper_bound(world.deformables, triangle, {}, &Deformable::first_sheet) -
              1);
        const std::size_t t = triangle - cloth.first_sheet;
        ClothMaterial own = sheet_material(cloth, t);
        own.fabric.density /= own.rest_scale[0] * own.rest_scale[1];
        own.pressure *= cloth.outward[t];
        if (has_moved_rest(cloth))
            own.fabric.density *= area_of(corners_of(cloth, t, cloth.rest)) /
                                  area_of(corners_of(cloth, t, cloth.cloth()->moved_rest));
        // The classic methods choose their steps for a stiffness that stays as it is.
        if (world.def.method != Method::newton) own.fabric.max_stretch = Fabric().max_stretch;
        return own;
    };
    set_materials(world.engine->model, material, pinned);
}

}  // namespace rumple
