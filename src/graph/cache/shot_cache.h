// The frames and restart points of one shot, in a folder of their own. The rules: docs/cache.md.
#pragma once

#include <optional>

#include "graph/cache/folder_lock.h"
#include "graph/warning.h"
#include "graph/wiring.h"

namespace rumple::graph {

inline constexpr int restart_interval = 10;

struct CacheSettings {
    std::filesystem::path folder;  ///< Empty for no cache.
    bool is_read_only = false;
};

class ShotCache {
public:
    enum class Entry : std::uint8_t { frame, restart };

    /// It writes nothing yet. `warnings` must outlive it.
    ShotCache(const CacheSettings& settings, const Scene& scene, const Wiring& wiring, bool on_gpu,
              Warnings& warnings);

    /// Nothing if it is not there, or is damaged, which is a warning.
    std::optional<std::string> read(Entry entry, int frame);

    /// Stops reading another build's frames, with a warning: they do not fit this one's meshes.
    void pass_over_borrowed();

    /// False if it is read-only, or another run is writing. The first call makes the folder.
    bool can_write();
    void write(Entry entry, int frame, std::string_view contents) const;

private:
    [[nodiscard]] std::string label_of(Entry entry, int frame) const;
    [[nodiscard]] bool is_whole(const std::filesystem::path& shot, int last_frame) const;

    Warnings& warnings_;
    std::string fingerprint_, scene_text_;
    std::filesystem::path own_;       ///< Of this engine, on this kind of device.
    std::filesystem::path borrowed_;  ///< Another's, if it has all the frames that are wanted.
    bool is_read_only_;
    std::optional<FolderLock> lock_;
};

/// The scene file of the shot that was last written to a cache, if the folder is one.
std::optional<std::filesystem::path> latest_cached_scene(const std::filesystem::path& folder);

}  // namespace rumple::graph
