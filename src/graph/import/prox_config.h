// The keys and values of a PROX .cfg file, with its imports. The format: docs/prox.md.
#pragma once

#include <filesystem>
#include <map>

#include "graph/parameter.h"

namespace rumple::graph {

/// Each getter takes the value to give if the key is absent, and fails with the file and the line
/// if the value is wrong.
class ProxConfig {
public:
    explicit ProxConfig(const std::filesystem::path& path);

    [[nodiscard]] bool has(const std::string& key) const { return entries_.contains(key); }
    [[nodiscard]] double number(const std::string& key, double absent,
                                Range range = any_amount) const;
    [[nodiscard]] int count(const std::string& key, int absent, Range range) const;
    [[nodiscard]] bool flag(const std::string& key, bool absent) const;
    /// Of KEY_x, KEY_y and KEY_z.
    [[nodiscard]] Vec3 vector(const std::string& key, const Vec3& absent) const;
    /// The first of `choices` if it is absent.
    [[nodiscard]] std::string_view choice(const std::string& key,
                                          std::span<const std::string_view> choices) const;

    /// A file whose name follows the key's prefix: from the current folder, or else from the folder
    /// of the .cfg file that gave it.
    [[nodiscard]] std::filesystem::path file(const std::string& prefix_key,
                                             const std::string& name) const;

    /// "file:line: key", or the first file if the key is absent.
    [[nodiscard]] std::string place(const std::string& key) const;

    /// The first file, and all that it imports.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

    /// About what has been read in a way that its writer may not have meant.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Entry {
        std::string value;
        std::size_t file = 0;
        int line = 0;
    };

    void read(const std::filesystem::path& path, std::vector<std::filesystem::path>& importers);
    void import(const Entry& entry, std::vector<std::filesystem::path>& importers);
    [[nodiscard]] std::string place_of(const Entry& entry) const;

    std::map<std::string, Entry> entries_;
    std::vector<std::filesystem::path> files_;
    mutable std::vector<std::string> warnings_;
};

}  // namespace rumple::graph
