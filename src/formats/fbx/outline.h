// What Assimp does not pass on from an FBX file. It gives each corner of a face a point of its own,
// so the author's points and their order are taken from the file itself.
#pragma once

#include <filesystem>
#include <map>

#include "core/affine.h"
#include "geometry/mesh.h"

namespace rumple::fbx {

struct Geometry {
    std::vector<Vec3> points;
    std::vector<std::uint32_t> corners;  ///< The point at each, face after face.
    std::vector<std::string> models;     ///< The names of the objects that show it.
    /// The saved weight of each blend shape's channel, from 0 to 1.
    std::map<std::string, double> shape_weights;
    /// With in-between shapes, or with several deformers, Assimp's keys name the wrong shapes.
    bool has_plain_shapes = true;
    /// From the model to each joint, when it was bound. Assimp works these out from where the model
    /// is now, which is wrong if that has moved since.
    std::map<std::string, Affine> to_joints;
};

struct Outline {
    std::string bytes;  ///< Of the file, decoded if it is text.
    std::vector<Geometry> geometries;
};

/// Fails if the file is not whole, or is past the limits with each geometry counted once for each
/// of its models.
Outline read_outline(const std::filesystem::path& path);

}  // namespace rumple::fbx
