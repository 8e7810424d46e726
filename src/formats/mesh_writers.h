// Writes one frame, keeping every body's points, their order, its faces and its UVs.
// A point that is not finite is an error (ErrorKind::simulation), and nothing is written.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "geometry/instance.h"

namespace rumple {

struct NamedMesh {
    std::string name;
    std::vector<Instance> parts;
};

/// One `o NAME` for each body. Coordinates have seven decimals or nine significant digits,
/// whichever is finer.
void write_obj(const std::filesystem::path& path, std::span<const NamedMesh> bodies);

/// Binary, in double precision, with the attributes as properties of the points. With several
/// bodies, the property `body` numbers them, and comments in the header give their names.
void write_ply(const std::filesystem::path& path, std::span<const NamedMesh> bodies);

}  // namespace rumple
