#include "graph/cache/entry.h"

#include <zstd.h>

#include <memory>

#include "core/error.h"
#include "formats/binary.h"
#include "formats/output_file.h"

namespace rumple::graph {
namespace {

constexpr std::string_view magic = "RUMPLE-C";

/// Bytes: a multiple of the sizes of a Vec3 and of a Record.
constexpr std::size_t period = 48;
/// Rows of that length that are turned into columns together, and stay in the processor's cache.
constexpr std::size_t tile_rows = 2048;

/// Brings together the bytes that have the same place in their numbers, which compress far better
/// so; or with `back`, undoes that. What is left after the last whole row stays as it is.
std::string transposed(std::string_view bytes, bool back) {
    std::string result(bytes);
    for (std::size_t first = 0; first + period <= bytes.size(); first += period * tile_rows) {
        const std::size_t rows = std::min(tile_rows, (bytes.size() - first) / period);
        const std::size_t height = back ? period : rows, width = back ? rows : period;
        char* to = &result[first];
        for (std::size_t column = 0; column < width; ++column) {
            for (std::size_t row = 0; row < height; ++row)
                *to++ = bytes[first + row * width + column];
        }
    }
    return result;
}

std::size_t checked(std::size_t outcome) {
    if (ZSTD_isError(outcome) != 0) fail("{}", ZSTD_getErrorName(outcome));
    return outcome;
}

std::string header() {
    std::string bytes(magic);
    append_little_endian(bytes, cache_version);
    return bytes;
}

}  // namespace

void write_entry(const std::filesystem::path& path, std::string_view label,
                 std::string_view contents) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                       ZSTD_freeCCtx);
    checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1));
    checked(ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1));
    const std::string plain = transposed(contents, false).append(label);
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    packed.resize(checked(
        ZSTD_compress2(context.get(), packed.data(), packed.size(), plain.data(), plain.size())));
    OutputFile file(path);
    file.write(header());
    file.write(packed);
    file.commit();
}

// Memory is taken as the contents come, since a damaged file may claim any size.
std::string unpack_entry(std::string_view bytes, std::string_view label) {
    if (!bytes.starts_with(header()))
        fail("it does not begin as a cache of version {} does", cache_version);
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    ZSTD_inBuffer in{bytes.data(), bytes.size(), header().size()};
    std::string plain;
    ZSTD_outBuffer out{};
    for (std::size_t wanted = 1; wanted > 0;) {
        if (in.pos == in.size && out.pos < out.size) fail("it is cut short");
        plain.resize(out.pos + ZSTD_DStreamOutSize());
        out = {plain.data(), plain.size(), out.pos};
        wanted = checked(ZSTD_decompressStream(context.get(), &out, &in));
    }
    plain.resize(out.pos);
    if (in.pos < in.size || !plain.ends_with(label)) fail("it holds something else");
    return transposed(std::string_view(plain).substr(0, plain.size() - label.size()), true);
}

}  // namespace rumple::graph
