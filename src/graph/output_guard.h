// Sees to it that nothing is written over a scene, over a file that it reads, or over another
// output. The command line, Python, sweeps and the studio all ask it before they write.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "graph/scene.h"

namespace rumple::graph {

class OutputGuard {
public:
    /// A scene's own file, and all that `protect_inputs` does.
    void protect(const Scene& scene);
    /// The files that it was imported from, and those that its nodes name, even if they are
    /// bypassed. Saving a scene may replace its own file, but none of these.
    void protect_inputs(const Scene& scene);
    void protect_file(const std::filesystem::path& path);

    /// Fails if this would replace a protected file, add a frame to a protected sequence, or be the
    /// file of an earlier claim, however the paths are spelt. With `last_frame`, a run of # in the
    /// name stands for the numbers from 0 to that.
    void claim(const std::filesystem::path& output, std::optional<int> last_frame = {});

private:
    /// One file, or a run of numbered ones.
    struct Names {
        std::filesystem::path path;  ///< Its folder is absolute, and has no links.
        std::optional<std::uint64_t> last;

        [[nodiscard]] bool has(const std::filesystem::path& file) const;
        /// The first of these that `other` has too.
        [[nodiscard]] std::optional<std::filesystem::path> first_in(const Names& other) const;
    };
    /// The same for every name of one file, and seldom for two files.
    using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

    static std::optional<Stamp> stamp_of(const std::filesystem::path& path);
    void protect_mesh(const std::filesystem::path& path);
    /// The protected file that is the same as this one, or null.
    [[nodiscard]] const std::filesystem::path* find(const std::filesystem::path& path) const;

    std::set<std::filesystem::path> meshes_, paths_;  ///< Those that have been looked at.
    std::multimap<Stamp, std::filesystem::path> files_;
    std::multimap<std::filesystem::path, Names> sequences_, outputs_;  ///< By their folders.
};

}  // namespace rumple::graph
