// The decoders that libraries give us. Each build has its own: codecs.cpp calls native libraries,
// and web/codecs.cpp the browser and the same makers' JavaScript packages.
#pragma once

#include <rumple/core.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rumple {

bool has_byte_order_mark(std::string_view bytes);
/// As UTF-8, from the encoding that its byte order mark names.
std::string decode_marked_text(std::string_view bytes);

std::optional<std::string> decode_base64(std::string_view text);
/// A % that begins no code stays as it is.
std::string decode_percents(std::string text);

struct MeshoptLayout {
    std::size_t count = 0, stride = 0;
    std::string_view mode,
        filter;  ///< As glTF names them. Both must suit the count and the stride.
};
/// Fills count × stride bytes, or returns false if the data is damaged.
bool decode_meshopt(std::string_view packed, const MeshoptLayout& layout, std::span<char> bytes);

struct DracoMesh {
    struct Attribute {
        std::uint32_t id = 0;
        std::size_t width = 0;
        bool is_normalized = false;
        double unit = 1;             ///< What stands for 1 if it is normalized.
        std::vector<double> values;  ///< `width` for each point, as they are stored.
    };
    std::size_t point_count = 0;
    std::vector<double> corners;
    std::vector<Attribute> attributes;
};
/// Fails with the library's own words.
DracoMesh decode_draco(std::string_view packed);

}  // namespace rumple
