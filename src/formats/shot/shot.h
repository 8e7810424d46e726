// A whole shot, and the files that hold one. The formats: docs/exports.md.
#pragma once

#include <functional>

#include "formats/output_file.h"
#include "geometry/instance.h"

namespace rumple {

struct Paint {
    Vec3 color;  ///< sRGB.
    double opacity = 1, roughness = 0.5;
    bool operator==(const Paint&) const = default;
};

struct ShotPart {
    enum class Nature : std::uint8_t { prop, rigid, deformable };
    Nature nature = Nature::prop;
    Paint paint;
    /// Its faces are always the same. While its points are too, so is the pointer to its mesh.
    std::function<Instance(int frame)> at;
    bool tears = false;  ///< Then it gains points, and the corners of its faces move to those.
};

struct ShotBody {
    std::string name;
    std::vector<ShotPart> parts;
};

struct Shot {
    double fps = 60;
    int last_frame = 0;
    bool z_up = false;
    double unit = 1;  ///< m.
    std::vector<ShotBody> bodies;
    std::function<void()> keep_alive = [] {};  ///< Called often. It may throw.
};

// These leave it to the caller to commit the file.

/// glTF has Y up, so a shot with Z up is turned. Returns the most morph targets that a mesh has.
int write_glb(OutputFile& file, const Shot& shot);
void write_usda(OutputFile& file, const Shot& shot);

}  // namespace rumple
