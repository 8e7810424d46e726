#include "cli/blender_addon.h"

#include <ostream>

#include "cli/platform.h"
#include "core/error.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "graph/names.h"

namespace rumple::cli {

void write_blender_addon(const std::string& target, const Console& console) {
    const std::string name = graph::printable(target);
    if (extension_of(target) != ".zip")
        fail("-o {}: Blender installs an add-on from a zip file; end the name in .zip", name);
    std::vector<ArchivedFile> files = blender_addon_files();
    files.push_back({"program.txt", own_program().string()});
    for (ArchivedFile& file : files) file.name.insert(0, "rumple_blender/");
    write_file(target, zip_archive(files));
    console.messages << "wrote " << name << '\n';
}

}  // namespace rumple::cli
