#include "formats/gltf/meshopt.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>

#include "formats/text.h"

namespace rumple::gltf {
namespace {

/// A few bytes can stand for very many, so the size of a file does not bound these.
constexpr std::size_t most_expanded_bytes = 1'000'000'000;
/// At best, two bits stand for one byte of each of 256 elements.
constexpr std::size_t best_ratio = 1024;

/// A mode or a filter. The library asserts that the layout suits it, so that is checked first.
template <class Function>
struct Codec {
    std::string_view name;
    Function* run = nullptr;
    bool (*suits)(std::size_t count, std::size_t stride) = nullptr;
};

using Mode = Codec<decltype(meshopt_decodeVertexBuffer)>;
constexpr std::array modes{
    Mode{"ATTRIBUTES", meshopt_decodeVertexBuffer,
         [](std::size_t, std::size_t stride) {
             return stride > 0 && stride <= 256 && stride % 4 == 0;
         }},
    Mode{"TRIANGLES", meshopt_decodeIndexBuffer,
         [](std::size_t count, std::size_t stride) {
             return count % 3 == 0 && (stride == 2 || stride == 4);
         }},
    Mode{"INDICES", meshopt_decodeIndexSequence,
         [](std::size_t, std::size_t stride) { return stride == 2 || stride == 4; }}};

bool has_four_components(std::size_t /*count*/, std::size_t stride) {
    return stride == 4 || stride == 8;
}

using Filter = Codec<decltype(meshopt_decodeFilterOct)>;
constexpr std::array filters{
    Filter{"OCTAHEDRAL", meshopt_decodeFilterOct, has_four_components},
    Filter{"COLOR", meshopt_decodeFilterColor, has_four_components},
    Filter{"QUATERNION", meshopt_decodeFilterQuat,
           [](std::size_t, std::size_t stride) { return stride == 8; }},
    Filter{"EXPONENTIAL", meshopt_decodeFilterExp,
           [](std::size_t, std::size_t stride) { return stride % 4 == 0; }}};

auto choose(const auto& codecs, const Field& field, std::size_t count, std::size_t stride) {
    const std::string name = field.text();
    const auto found =
        std::ranges::find_if(codecs, [&](const auto& codec) { return codec.name == name; });
    if (found == codecs.end())
        field.refuse(fmt::format("{} is not known. Export the file again", excerpt(name)));
    if (!found->suits(count, stride)) {
        field.refuse(fmt::format("{} cannot have {} elements of {} bytes. Export the file again",
                                 name, count, stride));
    }
    return *found;
}

}  // namespace

Field meshopt_extension(const Field& view) {
    const Field extensions = view["extensions"];
    return extensions[extensions["KHR_meshopt_compression"] ? "KHR_meshopt_compression"
                                                            : "EXT_meshopt_compression"];
}

std::string decode_meshopt(const Field& extension, std::string_view packed, std::size_t& total) {
    const std::size_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
    const Mode mode = choose(modes, extension["mode"], count, stride);
    total += count * stride;
    if (total > most_expanded_bytes) {
        extension.refuse(
            fmt::format("takes the file past the limit of {} bytes once it is unpacked. Export "
                        "less of it",
                        most_expanded_bytes));
    }
    const bool has_room = count * stride <= best_ratio * packed.size();
    std::string bytes(has_room ? count * stride : 0, '\0');
    if (!has_room ||
        mode.run(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
                 packed.size()) != 0)
        extension.refuse("the compressed data is damaged. Export the file again");
    if (extension["filter"].text("NONE") != "NONE")
        choose(filters, extension["filter"], count, stride).run(bytes.data(), count, stride);
    return bytes;
}

}  // namespace rumple::gltf
