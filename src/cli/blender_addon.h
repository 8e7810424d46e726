// The Blender add-on, as the archive that Blender installs. Its manual: docs/guides/blender.md.
#pragma once

#include <vector>

#include "cli/program.h"
#include "cli/zip_archive.h"

namespace rumple::cli {

/// The files of python/rumple_blender, which the build puts into the program.
std::vector<ArchivedFile> blender_addon_files();

/// The archive also says where this program is, so that the add-on needs no setting up.
void write_blender_addon(const std::string& target, const Console& console);

}  // namespace rumple::cli
