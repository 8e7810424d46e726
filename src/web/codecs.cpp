// formats/codecs.h and render/encoders.h, by studio/src/web/codecs.ts.
#include "formats/codecs.h"

#include <algorithm>
#include <cstring>

#include "render/encoders.h"
#include "web/browser.h"

namespace rumple {
namespace {

template <class Item>
std::string_view bytes_in(std::span<const Item> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

}  // namespace

bool has_byte_order_mark(std::string_view bytes) {
    return bytes.starts_with("\xEF\xBB\xBF") || bytes.starts_with("\xFF\xFE") ||
           bytes.starts_with("\xFE\xFF");
}

std::string decode_marked_text(std::string_view bytes) {
    return web::ask({"decodeText"}, bytes).value();
}

std::optional<std::string> decode_base64(std::string_view text) {
    web::Answer answer = web::ask({"decodeBase64"}, text);
    return answer.has_failed ? std::nullopt : std::optional(std::move(answer.bytes));
}

std::string decode_percents(std::string text) {
    return web::ask({"decodePercents", std::move(text)}).value();
}

bool decode_meshopt(std::string_view packed, const MeshoptLayout& layout, std::span<char> bytes) {
    const web::Answer answer = web::ask(
        {"decodeMeshopt", layout.count, layout.stride, layout.mode, layout.filter}, packed);
    if (!answer.has_failed) std::ranges::copy(answer.bytes, bytes.begin());
    return !answer.has_failed;
}

// The answer is a run of doubles: the count of points, that of the corners, and the corners. Then
// for each attribute come its fields, in their order.
DracoMesh decode_draco(std::string_view packed) {
    const std::string bytes = web::ask({"decodeDraco"}, packed).value();
    std::string_view rest = bytes;
    const auto take = [&](std::size_t count) {
        std::vector<double> numbers(count);
        std::memcpy(numbers.data(), rest.data(), count * sizeof(double));
        rest.remove_prefix(count * sizeof(double));
        return numbers;
    };
    const auto whole = [&] { return static_cast<std::uint32_t>(take(1)[0]); };
    DracoMesh mesh{whole(), take(whole())};
    while (!rest.empty()) {
        DracoMesh::Attribute& attribute = mesh.attributes.emplace_back(
            DracoMesh::Attribute{whole(), whole(), whole() != 0, take(1)[0]});
        attribute.values = take(mesh.point_count * attribute.width);
    }
    return mesh;
}

std::string render::encode_png(const Image& image) {
    return web::ask({"encodePng", image.size.width, image.size.height},
                    bytes_in(std::span(image.pixels)))
        .value();
}

std::string render::encode_gif_frame(const GifFrame& frame) {
    std::vector<int> colors;
    colors.reserve(frame.palette.size());
    for (const Pixel& pixel : frame.palette)
        colors.push_back(pixel.red << 16U | pixel.green << 8U | pixel.blue);
    return web::ask({"encodeGifFrame", frame.size.width, frame.size.height, frame.top, colors,
                     frame.delay, frame.is_first},
                    bytes_in(frame.rows))
        .value();
}

}  // namespace rumple
