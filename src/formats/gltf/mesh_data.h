// One of a file's meshes, read once for all the copies that a node makes of it.
#pragma once

#include "formats/gltf/document.h"
#include "formats/gltf/rig.h"
#include "formats/readers.h"

namespace rumple::gltf {

using Columns = std::map<std::string, std::vector<double>>;

inline Triangle shifted(const Triangle& triangle, std::uint32_t by) {
    return {triangle[0] + by, triangle[1] + by, triangle[2] + by};
}

/// Its primitives one after another. Those with the same accessors share their points.
struct MeshData {
    struct Run {
        Part part;
        Columns attributes;
    };
    std::vector<Run> runs;
    std::vector<Triangle> triangles;
    std::vector<Segment> segments;
    std::vector<Vec2> uvs;
    std::vector<Triangle> triangle_uvs;  ///< For each triangle; no_index where it has none.
};

/// What a scene would hold. Instances and compression multiply a file's data, so its size is no
/// limit.
class SceneSize {
public:
    /// Of `copies` of the mesh, as its accessors claim. Fails past the limits.
    void claim(const Document& document, const Field& mesh, std::size_t copies);

    /// Of one primitive, with no points if an earlier one has the same.
    void add(const Document& document, const Field& primitive, std::size_t points,
             std::size_t corners, std::size_t copies);

private:
    double primitives_ = 0, points_ = 0, corners_ = 0;
    double values_ = 0;  ///< Points, times their attributes and morph targets.
};

/// The mesh of a node. `size` grows by `copies` of what is really there.
MeshData read_mesh_data(Document& document, const Field& node, const Rig& rig, std::size_t copies,
                        SceneSize& size, MeshDraft& draft);

/// COLOR_0 becomes the colours, and _NAME becomes name, or name_x, name_y and so on.
void add_columns(const std::string& name, std::span<const double> values, std::size_t width,
                 Columns& columns);

}  // namespace rumple::gltf
