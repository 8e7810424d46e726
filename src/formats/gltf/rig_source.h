// The last step in reading a file whose meshes hang on a rig.
#pragma once

#include "formats/gltf/rig.h"
#include "formats/readers.h"

namespace rumple::gltf {

/// Finds the bind pose, the draft's points, and which clips play by default. The draft has all
/// else.
MeshSource source_of(const std::shared_ptr<Rig>& rig, std::vector<Clip> clips, MeshDraft draft);

}  // namespace rumple::gltf
