// Small glTF files, for tests to read.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/binary.h"
#include "formats/mesh_source.h"
#include "support/scratch_folder.h"

namespace rumple::testing {

/// Builds a file. Accessors are numbered in the order in which they are added.
class Gltf {
public:
    /// Accessor 0 is a triangle's points.
    Gltf() { add<float>("VEC3", 3, {0, 0, 0, 1, 0, 0, 0, 2, 0}); }

    template <class Number>
    void add(std::string_view type, std::size_t count, std::initializer_list<Number> values,
             std::string_view more = "", std::string_view more_of_view = "") {
        views_.push_back(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})",
                                     bytes_.size(), values.size() * sizeof(Number), more_of_view));
        for (const Number value : values) append_little_endian(bytes_, value);
        const int integer_code = 5118 + 2 * sizeof(Number) + (std::is_signed_v<Number> ? 0 : 1);
        accessors_.push_back(fmt::format(
            R"({{"bufferView":{},"componentType":{},"type":"{}","count":{}{}}})", views_.size() - 1,
            std::is_integral_v<Number> ? integer_code : 5126, type, count, more));
    }

    /// A buffer view with no accessor. `json` is given the offset and the length of the bytes.
    void add_view(std::string_view bytes,
                  std::string_view json = R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})") {
        views_.push_back(fmt::format(fmt::runtime(json), bytes_.size(), bytes.size()));
        bytes_ += bytes;
    }

    void add_raw(std::string accessor) { accessors_.push_back(std::move(accessor)); }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

    [[nodiscard]] std::string json(std::string_view body, std::string_view uri = "") const {
        return fmt::format(R"({{"asset":{{"version":"2.0"}},"buffers":[{{"byteLength":{}{}}}],)"
                           R"("bufferViews":[{}],"accessors":[{}],{}}})",
                           bytes_.size(), uri.empty() ? "" : fmt::format(R"(,"uri":"{}")", uri),
                           fmt::join(views_, ","), fmt::join(accessors_, ","), body);
    }

    [[nodiscard]] std::string glb(std::string_view body) const {
        const std::string text = json(body);
        std::string file = "glTF";
        for (const std::size_t word :
             {std::size_t{2}, 28 + text.size() + bytes_.size(), text.size()}) {
            append_little_endian(file, static_cast<std::uint32_t>(word));
        }
        file += "JSON" + text;
        append_little_endian(file, static_cast<std::uint32_t>(bytes_.size()));
        return file + "BIN" + '\0' + bytes_;
    }

    [[nodiscard]] MeshSource read(std::string_view body) const {
        return read_mesh(ScratchFolder().write("a.glb", glb(body)));
    }

private:
    std::string bytes_;
    std::vector<std::string> views_, accessors_;
};

inline const std::string one_mesh = R"("meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}])";

}  // namespace rumple::testing
