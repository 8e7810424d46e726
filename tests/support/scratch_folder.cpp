#include "support/scratch_folder.h"

#include <fstream>
#include <random>
#include <string>

namespace rumple::testing {

ScratchFolder::ScratchFolder() {
    std::random_device random;
    do {
        path_ =
            std::filesystem::temp_directory_path() / ("rumple-test-" + std::to_string(random()));
    } while (!create_directory(path_));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    create_directories(file.parent_path());
    std::ofstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream.open(file, std::ios::binary);
    stream << contents;
    stream.close();
    return file;
}

}  // namespace rumple::testing
