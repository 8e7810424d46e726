#include "graph/parts.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "geometry/merge.h"
#include "graph/names.h"
#include "graph/value.h"

namespace rumple::graph {

std::vector<Part> surface_parts(std::span<const Object> objects) {
    std::vector<Part> parts;
    for (const Object& object : objects) {
        if (!object.has_surface()) continue;
        parts.insert(parts.end(), object.parts.begin(), object.parts.end());
    }
    return parts;
}

std::size_t count_points(std::span<const Part> parts) {
    std::size_t count = 0;
    for (const Part& part : parts) count += part.mesh->points.size();
    return count;
}

std::vector<Vec3> joined_points(std::span<const Part> parts) {
    check_point_count(static_cast<double>(count_points(parts)));
    std::vector<Vec3> points;
    points.reserve(count_points(parts));
    for (const Part& part : parts) {
        for (std::size_t k = 0; k < part.mesh->points.size(); ++k) points.push_back(part.point(k));
    }
    return points;
}

Mesh joined_mesh(std::span<const Part> parts) {
    if (parts.size() == 1) return parts[0].placed();
    check_point_count(static_cast<double>(count_points(parts)));
    std::vector<Mesh> meshes;
    meshes.reserve(parts.size());
    for (const Part& part : parts) meshes.push_back(part.placed());
    return merge_meshes(meshes);
}

JoinedTriangles joined_triangles(std::span<const Part> parts) {
    check_point_count(static_cast<double>(count_points(parts)));
    JoinedTriangles joined;
    std::uint32_t first = 0;
    for (std::uint32_t group = 0; group < parts.size(); ++group) {
        const Mesh& mesh = *parts[group].mesh;
        for (const auto& [a, b, c] : mesh.faces->triangles) {
            joined.triangles.push_back({first + a, first + b, first + c});
        }
        first += static_cast<std::uint32_t>(mesh.points.size());
        if (parts.size() > 1) joined.weld_groups.resize(first, group);
    }
    return joined;
}

std::vector<double> joined_attribute(std::span<const Part> parts, std::string_view what,
                                     std::string_view name, double missing) {
    check_point_count(static_cast<double>(count_points(parts)));
    std::vector<double> values;
    std::set<std::string_view> known;
    for (const Part& part : parts) {
        const Mesh& mesh = *part.mesh;
        for (const auto& attribute : mesh.attributes) known.insert(attribute.first);
        if (const auto found = mesh.attributes.find(name); found != mesh.attributes.end()) {
            values.insert(values.end(), found->second->begin(), found->second->end());
        } else {
            values.resize(values.size() + mesh.points.size(), missing);
        }
    }
    if (known.empty()) {
        fail("the input has no {0} called \"{1}\"; make it earlier, with a node of type {0}", what,
             printable(name));
    }
    if (!known.contains(name)) fail_unknown(what, name, std::vector(known.begin(), known.end()));
    return values;
}

bool has_attribute(std::span<const Part> parts, std::string_view name) {
    return std::ranges::any_of(
        parts, [&](const Part& part) { return part.mesh->attributes.contains(name); });
}

const Object* find_tearing(std::span<const Object> objects) {
    const auto found = std::ranges::find_if(objects, [](const Object& object) {
        return std::ranges::any_of(object.parts, [](const Part& part) { return part.look.tears; });
    });
    return found == objects.end() ? nullptr : &*found;
}

void refuse_tears(std::span<const Object> objects) {
    if (const Object* cloth = find_tearing(objects))
        fail(
            "the cloth {} gains points as it tears, and this node cannot follow that; use it "
            "before the cloth's simulation, or remove \"tear\"",
            quote(cloth->name));
}

bool same_meshes(std::span<const Part> a, std::span<const Part> b) {
    return std::ranges::equal(a, b, std::equal_to<Instance>());
}

void edit_meshes(std::span<Object> objects,
                 const std::function<void(Part&, Mesh&, std::size_t)>& edit) {
    check_point_count(static_cast<double>(count_points(surface_parts(objects))));
    std::size_t first_point = 0;
    for (Object& object : objects) {
        if (!object.has_surface()) continue;
        for (Part& part : object.parts) {
            Mesh mesh = part.placed();
            if (!mesh.origins) mesh.origins = {part.mesh, &part.mesh->points};
            edit(part, mesh, first_point);
            first_point += part.mesh->points.size();
            static_cast<Instance&>(part) = instance_of(std::move(mesh));
        }
    }
}

void edit_shared_meshes(std::span<Object> objects, const std::function<void(Mesh&)>& edit) {
    std::map<std::shared_ptr<const Mesh>, std::shared_ptr<Mesh>> edited;
    for (Object& object : objects) {
        for (Part& part : object.parts) {
            std::shared_ptr<Mesh>& copy = edited[part.mesh];
            if (!copy) edit(*(copy = std::make_shared<Mesh>(*part.mesh)));
            part.mesh = copy;
        }
    }
}

Object with_points(Object object, std::span<const Vec3> points, const DevicePoints& on_device) {
    edit_meshes({&object, 1}, [&](Part&, Mesh& mesh, std::size_t first_point) {
        std::ranges::copy(points.subspan(first_point, mesh.points.size()), mesh.points.begin());
        mesh.on_device.cloud = on_device.cloud;
        mesh.on_device.first = on_device.first + first_point;
    });
    return object;
}

void set_points(std::span<Object> objects, std::span<const Vec3> points) {
    edit_meshes(objects, [&](Part& part, Mesh& mesh, std::size_t first_point) {
        std::ranges::copy(points.subspan(first_point, mesh.points.size()), mesh.points.begin());
        part.exact.reset();
    });
}

void resample(std::vector<Object>& objects, std::span<const std::optional<Resampling>> plans) {
    std::vector<Object> kept;
    auto plan = plans.begin();
    for (Object& object : objects) {
        if (object.has_surface()) {
            for (Part& part : object.parts) {
                const std::optional<Resampling>& own = *plan++;
                if (!own) continue;
                part.mesh = std::make_shared<Mesh>(own->apply(*part.mesh));
                part.exact.reset();
            }
            std::erase_if(object.parts, [](const Part& part) { return part.mesh->points.empty(); });
            if (object.parts.empty()) continue;
        }
        kept.push_back(std::move(object));
    }
    objects = std::move(kept);
}

void set_attribute(std::span<Object> objects, const std::string& name,
                   std::span<const double> values) {
    edit_meshes(objects, [&](Part&, Mesh& mesh, std::size_t first_point) {
        const auto own = values.subspan(first_point, mesh.points.size());
        mesh.attributes[name] = std::make_shared<std::vector<double>>(own.begin(), own.end());
    });
}

void check_points(std::span<const Vec3> points, std::size_t first_point, const Affine& placing) {
    for (std::size_t index = 0; index < points.size(); ++index) {
        const auto [x, y, z] = placing.point(points[index]);
        if (abs(x) <= max_distance && abs(y) <= max_distance && abs(z) <= max_distance) continue;
        fail("point {} would be at ({:g}, {:g}, {:g}); keep points within {:g} m of the origin",
             first_point + index, x, y, z, max_distance);
    }
}

}  // namespace rumple::graph
