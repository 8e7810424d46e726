#include "formats/gltf/meshopt.h"

#include <algorithm>
#include <array>

#include "formats/codecs.h"
#include "formats/text.h"

namespace rumple::gltf {
namespace {

/// A few bytes can stand for very many, so the size of a file does not bound these.
constexpr std::size_t most_expanded_bytes = 1'000'000'000;
/// At best, two bits stand for one byte of each of 256 elements.
constexpr std::uint64_t best_ratio = 1024;

/// A mode or a filter. The library asserts that the layout suits it, so that is checked first.
struct Codec {
    std::string_view name;
    bool (*suits)(std::size_t count, std::size_t stride) = nullptr;
};

constexpr std::array modes{
    Codec{"ATTRIBUTES",
          [](std::size_t, std::size_t stride) {
              return stride > 0 && stride <= 256 && stride % 4 == 0;
          }},
    Codec{"TRIANGLES",
          [](std::size_t count, std::size_t stride) {
              return count % 3 == 0 && (stride == 2 || stride == 4);
          }},
    Codec{"INDICES", [](std::size_t, std::size_t stride) { return stride == 2 || stride == 4; }}};

bool has_four_components(std::size_t /*count*/, std::size_t stride) {
    return stride == 4 || stride == 8;
}

constexpr std::array filters{
    Codec{"OCTAHEDRAL", has_four_components}, Codec{"COLOR", has_four_components},
    Codec{"QUATERNION", [](std::size_t, std::size_t stride) { return stride == 8; }},
    Codec{"EXPONENTIAL", [](std::size_t, std::size_t stride) { return stride % 4 == 0; }}};

std::string_view choose(std::span<const Codec> codecs, const Field& field, std::size_t count,
                        std::size_t stride) {
    const std::string name = field.text();
    const auto found =
        std::ranges::find_if(codecs, [&](const auto& codec) { return codec.name == name; });
    if (found == codecs.end())
        field.refuse(fmt::format("{} is not known. Export the file again", excerpt(name)));
    if (!found->suits(count, stride)) {
        field.refuse(fmt::format("{} cannot have {} elements of {} bytes. Export the file again",
                                 name, count, stride));
    }
    return found->name;
}

}  // namespace

Field meshopt_extension(const Field& view) {
    const Field extensions = view["extensions"];
    return extensions[extensions["KHR_meshopt_compression"] ? "KHR_meshopt_compression"
                                                            : "EXT_meshopt_compression"];
}

std::string unpack_meshopt(const Field& extension, std::string_view packed, std::size_t& total) {
    const std::size_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
    MeshoptLayout layout{count, stride, choose(modes, extension["mode"], count, stride), "NONE"};
    if (extension["filter"].text("NONE") != "NONE")
        layout.filter = choose(filters, extension["filter"], count, stride);
    const std::uint64_t size = static_cast<std::uint64_t>(count) * stride;
    if (total + size > most_expanded_bytes) {
        extension.refuse(
            fmt::format("takes the file past the limit of {} bytes once it is unpacked. Export "
                        "less of it",
                        most_expanded_bytes));
    }
    total += size;
    const bool has_room = size <= best_ratio * packed.size();
    std::string bytes(has_room ? size : 0, '\0');
    if (!has_room || !decode_meshopt(packed, layout, bytes))
        extension.refuse("the compressed data is damaged. Export the file again");
    return bytes;
}

}  // namespace rumple::gltf
