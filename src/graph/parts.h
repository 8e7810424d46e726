// Several parts read and written as if they were one mesh, with points numbered through them all.
#pragma once

#include <functional>
#include <string_view>

#include "geometry/resampling.h"
#include "graph/stream.h"

namespace rumple::graph {

/// The parts of every object that has a surface.
std::vector<Part> surface_parts(std::span<const Object> objects);

std::size_t count_points(std::span<const Part> parts);
std::vector<Vec3> joined_points(std::span<const Part> parts);
Mesh joined_mesh(std::span<const Part> parts);

struct JoinedTriangles {
    std::vector<Triangle> triangles;
    std::vector<std::uint32_t> weld_groups;  ///< Each point's part. Empty if there is only one.
};

JoinedTriangles joined_triangles(std::span<const Part> parts);

/// Each point's value, which is `missing` in a part without the attribute. Fails, with the nearest
/// name, if no part has it. `what` is what the user took it for: "attribute" or "group".
std::vector<double> joined_attribute(std::span<const Part> parts, std::string_view what,
                                     std::string_view name, double missing);

bool has_attribute(std::span<const Part> parts, std::string_view name);

/// Fails if any of them is a cloth that tears, for a node that cannot follow its new points.
void refuse_tears(std::span<const Object> objects);

/// Null if there is none.
const Object* find_tearing(std::span<const Object> objects);

/// Whether no point can have moved, nor any attribute changed, from `a` to `b`.
bool same_meshes(std::span<const Part> a, std::span<const Part> b);

/// Gives each part that has a surface a changed copy of its mesh. `first_point` is the index of
/// the mesh's first point among all of them.
void edit_meshes(std::span<Object> objects,
                 const std::function<void(Part& part, Mesh& mesh, std::size_t first_point)>& edit);

/// The same, for an edit that does not depend on where a mesh is. Copies go on sharing theirs.
void edit_shared_meshes(std::span<Object> objects, const std::function<void(Mesh& mesh)>& edit);

/// The object, with the first of `points` in place of its own.
Object with_points(Object object, std::span<const Vec3> points, const DevicePoints& on_device = {});

/// Takes a place for each point of the surfaces, which are then no exact shapes.
void set_points(std::span<Object> objects, std::span<const Vec3> points);

/// Takes a plan for each part of the surfaces, or nothing to leave it as it is. Parts that have no
/// faces left go, and so do objects with no parts left.
void resample(std::vector<Object>& objects, std::span<const std::optional<Resampling>> plans);

/// Takes one value for each point of the surfaces.
void set_attribute(std::span<Object> objects, const std::string& name,
                   std::span<const double> values);

/// Fails, naming the point, if one is farther out than max_distance.
void check_points(std::span<const Vec3> points, std::size_t first_point,
                  const Affine& placing = {});

}  // namespace rumple::graph
