#include "world/topology.h"

#include <map>

#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

Deformable& find_cloth(World::Data& world, ClothId id) {
    Deformable& cloth = find_body(id, world.handles, world.deformables);
    if (!cloth.cloth()) fail("{}: only a cloth's mesh can be changed", cloth.name);
    return cloth;
}

}  // namespace

std::uint32_t copy_point(World::Data& world, std::size_t deformable, std::uint32_t source) {
    Deformable& cloth = world.deformables[deformable];
    const std::size_t count = cloth.positions.size();
    const auto copy = [&](auto& values) {
        if (values.size() == count) values.push_back(values[source]);
    };
    for (auto* values : {&cloth.positions, &cloth.first_positions, &cloth.velocities, &cloth.rest})
        copy(*values);
    copy(cloth.materials);
    copy(cloth.leashes);
    std::vector<std::uint32_t>& copied = cloth.cloth()->copied;
    const std::size_t defined = count - copied.size();
    copied.push_back(source < defined ? source : copied[source - defined]);
    copy(cloth.cloth()->moved_rest);
    if (!cloth.forces.empty()) cloth.forces.emplace_back();
    for (std::size_t k = 0; world.retired && k < world.retired->places.size(); ++k) {
        if (world.retired->engine->members[k] == found_deformable(world, deformable).id)
            copy(world.retired->places[k].particles);
    }
    return cloth.welded.emplace_back(static_cast<std::uint32_t>(count));
}

Result<std::uint32_t> split_point(World& world, ClothId id, std::uint32_t point,
                                  std::span<const std::uint32_t> triangles) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable& cloth = find_cloth(data, id);
        check_index(cloth.name, "split", 0, point, cloth.positions.size());
        const auto is_point = [&](std::uint32_t corner) {
            return cloth.welded[corner] == cloth.welded[point];
        };
        for (const std::uint32_t triangle : triangles) {
            if (triangle >= cloth.triangles.size() ||
                std::ranges::none_of(cloth.triangles[triangle], is_point))
                fail("{}: it has no triangle {} at point {}", cloth.name, triangle, point);
        }
        retire_engine(data);
        // The two sides of a seam lie apart at rest, so each needs a copy of its own.
        const auto first = static_cast<std::uint32_t>(cloth.positions.size());
        std::map<std::uint32_t, std::uint32_t> copies{
            {point, copy_point(data, world.data().handles.index_of(id), point)}};
        for (const std::uint32_t triangle : triangles) {
            for (std::uint32_t& corner : cloth.triangles[triangle]) {
                if (!is_point(corner)) continue;
                if (!copies.contains(corner))
                    copies[corner] = copy_point(data, world.data().handles.index_of(id), corner);
                cloth.welded[corner = copies[corner]] = first;
            }
        }
        clean_cloth(cloth);
        return first;
    });
}

Result<void> add_triangles(World& world, ClothId id, std::span<const AddedPoint> points,
                           std::span<const Triangle> triangles) {
    return attempt([&] {
        World::Data& data = world.data();
        Deformable& cloth = find_cloth(data, id);
        for (std::size_t k = 0; k < points.size(); ++k) {
            check_index(cloth.name, "added point", k, points[k].like, cloth.positions.size());
            check_points(cloth.name, "added point", std::array{points[k].position, points[k].rest});
        }
        for (std::size_t k = 0; k < triangles.size(); ++k) {
            for (const std::uint32_t corner : triangles[k])
                check_index(cloth.name, "added triangle", k, corner,
                            cloth.positions.size() + points.size());
        }
        retire_engine(data);
        for (const AddedPoint& added : points) {
            const std::uint32_t point =
                copy_point(data, world.data().handles.index_of(id), added.like);
            cloth.positions[point] = added.position;
            cloth.rest[point] = added.rest;
            if (!cloth.cloth()->moved_rest.empty()) cloth.cloth()->moved_rest[point] = added.rest;
            cloth.first_positions[point] += added.rest - cloth.rest[added.like];
        }
        cloth.triangles.insert(cloth.triangles.end(), triangles.begin(), triangles.end());
        std::vector<Vec3>& warps = cloth.cloth()->warp_directions;
        if (!warps.empty()) warps.resize(cloth.triangles.size());
        clean_cloth(cloth);
    });
}

}  // namespace rumple
