// The right to write in a folder, which the system takes back however its holder ends.
#pragma once

#include <filesystem>

namespace rumple::graph {

class FolderLock {
public:
    /// Does not wait. On a file system that has no locks, everybody holds it.
    explicit FolderLock(const std::filesystem::path& folder);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

    [[nodiscard]] bool is_held() const { return is_held_; }

private:
    int descriptor_ = -1;
    bool is_held_ = true;
};

}  // namespace rumple::graph
