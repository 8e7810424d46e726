// The user's folders, as the page's file dialog sees them, and the files that are dropped on it.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "studio/session/json.h"

namespace rumple::studio {

/// Which files a dialog lists.
enum class Listed : std::uint8_t { all, openable, scenes, meshes, caches };

bool is_scene_file(const std::filesystem::path& path);

/// What is at a path, and for a folder, up to 5,000 of its entries. A ~ starts at the user's home.
/// Any path that leads out of `top`, if there is one, gives that folder.
Json look_at(const std::filesystem::path& folder, const std::string& name, Listed listed,
             const std::filesystem::path& top);

/// PROX keeps its scenes in one folder, as scene_01_NAME.cfg and so on.
std::filesystem::path prox_scene_beside(const std::filesystem::path& file, int number);

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

struct DroppedFile {
    std::string name;  ///< With its folders, if a folder was dropped.
    std::string_view bytes;
};

/// A browser tells what is in a file, but not where it is. So unless `folder` has the same files,
/// they are copied into a folder `dropped` in it, where they replace nothing. Returns their paths.
std::vector<std::filesystem::path> keep_dropped(const std::filesystem::path& folder,
                                                std::span<const DroppedFile> files);

}  // namespace rumple::studio
