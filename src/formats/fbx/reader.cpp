// An FBX file as one mesh. The program rumple-fbx, in assimp/, turns it into a rig.
#include "formats/fbx/contents.h"
#include "formats/fbx/outline.h"
#include "formats/gltf/rig_source.h"
#include "formats/library_program.h"

namespace rumple {
namespace {

std::string find_fbx_program() {
    constexpr const char* name = "rumple-fbx";
    if (const auto own = find_own_program(name)) return *own;
    if (const auto checkout = provide("fbx")) return *checkout / "build" / name;
    return name;
}

}  // namespace

MeshSource read_fbx(const std::filesystem::path& path) {
    fbx::read_outline(path);  // So that what is not FBX is refused before anything is installed.
    LibraryProgram program({{find_fbx_program(), path.string()},
                            path.string(),
                            "Assimp",
                            "Build Rumple where CMake finds Assimp 6, or export the file as glTF"});
    fbx::Contents contents{{.name = path.string()}};
    Archive{program.ask()}(contents);
    MeshSource source =
        gltf::source_of(contents.rig, std::move(contents.clips), std::move(contents.draft));
    source.space = contents.space;
    return source;
}

}  // namespace rumple
