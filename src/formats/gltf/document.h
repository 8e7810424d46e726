// A .gltf or .glb file: its JSON, and the arrays of numbers that its accessors describe.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/binary.h"
#include "formats/gltf/field.h"

namespace rumple::gltf {

class Document {
public:
    /// Fails if the file needs a version or an extension that we do not read.
    explicit Document(const std::filesystem::path& path);

    Field operator[](std::string_view key) const { return root_[key]; }

    /// Itself, and those of its "buffers" or its "images" that are beside it.
    [[nodiscard]] std::vector<std::filesystem::path> files(std::string_view list) const;

    /// Of the buffer view that `index` names, after any meshopt compression is undone.
    std::string_view view_bytes(const Field& index);

    /// The elements that the accessor which `index` names claims to have.
    [[nodiscard]] std::size_t count(const Field& index) const;

    /// The numbers in each of those.
    [[nodiscard]] std::size_t width(const Field& index) const;

    /// Its numbers, all finite. It must have this width and, if one is given, this count.
    std::vector<double> read(const Field& index, std::size_t wanted_width,
                             std::optional<std::size_t> wanted_count = std::nullopt);

private:
    struct Layout {
        NumberType type;
        std::size_t width = 0, count = 0;
    };

    std::string split_file();
    std::string_view buffer(const Field& index);
    /// `view` has a buffer, a byteOffset and a byteLength.
    std::string_view stored_bytes(const Field& view);
    /// `holder` has a bufferView and a byteOffset.
    std::vector<double> read_view(const Field& holder, const Layout& layout);
    void apply_sparse(const Field& sparse, const Layout& layout, std::vector<double>& values);

    std::filesystem::path path_;
    std::optional<std::string> binary_chunk_;
    Field root_;
    std::map<std::size_t, std::string> buffers_;  ///< Those read so far.
    std::map<std::size_t, std::string> expanded_views_;
    std::size_t expanded_size_ = 0;  ///< Of all those, in bytes.
};

}  // namespace rumple::gltf
