// A zip archive of a few small files, stored as they are. Its layout is in PKWARE's APPNOTE, 4.3.
#pragma once

#include <span>
#include <string>

namespace rumple::cli {

struct ArchivedFile {
    std::string name;  ///< In ASCII, with folders parted by "/".
    std::string contents;
};

/// The same files always give the same bytes. They must come to less than 4 GB.
std::string zip_archive(std::span<const ArchivedFile> files);

}  // namespace rumple::cli
