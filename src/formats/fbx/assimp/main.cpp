// rumple-fbx FILE: the LibraryProgram that reads an FBX file with Assimp.
#include <assimp/config.h>

#include <assimp/Importer.hpp>
#include <cstdio>

#include "core/error.h"
#include "formats/fbx/assimp/conversion.h"
#include "formats/library_program.h"

namespace rumple::fbx {
namespace {

std::string convert_file(const std::string& path) {
    const Outline outline = read_outline(path);
    Assimp::Importer importer;
    // With materials, it would also cut each mesh into one for each of them.
    for (const char* unwanted :
         {AI_CONFIG_IMPORT_FBX_READ_MATERIALS, AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
          AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
          AI_CONFIG_IMPORT_FBX_OPTIMIZE_EMPTY_ANIMATION_CURVES})
        importer.SetPropertyBool(unwanted, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, true);
    const aiScene* scene =
        importer.ReadFileFromMemory(outline.bytes.data(), outline.bytes.size(), 0, "fbx");
    if (scene == nullptr || scene->mRootNode == nullptr)
        fail("{}: Assimp cannot read it: {}. Export it again, as binary FBX of 2013 or later", path,
             importer.GetErrorString());

    Contents contents{{.name = path}};
    Conversion conversion{*scene, contents};
    add_nodes(conversion);
    add_meshes(conversion, outline);
    add_clips(conversion);
    Archive archive;
    archive(contents);
    return std::move(archive).saved();
}

}  // namespace
}  // namespace rumple::fbx

int main(int count, char** words) {
    using namespace rumple;
    if (count != 2) {
        std::fputs("rumple starts this program itself, to read an FBX file.\n", stderr);
        return 2;
    }
    const Result<std::string> result = attempt([&] { return fbx::convert_file(words[1]); });
    if (result) {
        send_answer(Answer::done, result.value());
    } else {
        send_answer(Answer::bad_input, result.error().message);
    }
}
