#include "formats/gltf/document.h"

#include <algorithm>

#include "core/error.h"
#include "formats/codecs.h"
#include "formats/gltf/meshopt.h"
#include "formats/input_file.h"
#include "formats/text.h"

namespace rumple::gltf {
namespace {

/// An accessor with no buffer is all zeros, so only this bounds the memory that it takes.
constexpr std::size_t most_unbacked_elements = std::size_t{1} << 22U;

/// Extensions that change only the look, or that we read.
bool is_known(std::string_view extension) {
    return std::ranges::any_of(
        std::array{"KHR_mesh_quantization", "KHR_draco_mesh_compression", "EXT_meshopt_compression",
                   "KHR_meshopt_compression", "EXT_mesh_gpu_instancing", "KHR_node_visibility",
                   "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_"},
        [&](const char* start) { return extension.starts_with(start); });
}

std::string embedded_bytes(std::string_view text, const Field& uri) {
    std::optional<std::string> bytes = decode_base64(text);
    if (!bytes) uri.refuse("is not valid base64. Export the file again");
    return std::move(*bytes);
}

std::filesystem::path file_of(const Field& uri, const std::filesystem::path& folder) {
    const std::string text = uri.text();
    std::string name = decode_percents(text);
    std::ranges::replace(name, '\\', '/');
    if (text.find(':') < text.find('/') || name.starts_with('/')) {
        uri.refuse(
            fmt::format("{} is not a relative path, and nothing is fetched. Put the data "
                        "beside this file and give its name, or export a .glb",
                        excerpt(text)));
    }
    return folder / std::u8string(name.begin(), name.end());
}

std::string read_uri(const Field& uri, const std::filesystem::path& folder) {
    const std::string text = uri.text();
    if (text.starts_with("data:")) {
        const std::size_t comma = text.find(',');
        if (comma == std::string::npos) uri.refuse("has no comma before its data");
        const std::string data = decode_percents(text.substr(comma + 1));
        return text.substr(0, comma).ends_with(";base64") ? embedded_bytes(data, uri) : data;
    }
    const std::filesystem::path file = file_of(uri, folder);
    try {
        return read_bytes(file);
    } catch (const Failure& failure) {
        uri.refuse(failure.what());
    }
}

NumberType component_type(const Field& field) {
    switch (field.whole()) {
        case 5120:
            return number_type<std::int8_t>;
        case 5121:
            return number_type<std::uint8_t>;
        case 5122:
            return number_type<std::int16_t>;
        case 5123:
            return number_type<std::uint16_t>;
        case 5125:
            return number_type<std::uint32_t>;
        case 5126:
            return number_type<float>;
        default:
            field.refuse("is not one of glTF's types of number. Export the file again");
    }
}

}  // namespace

Document::Document(const std::filesystem::path& path)
    : path_(path), root_(path.string(), split_file()) {
    const Field version = root_["asset"]["version"];
    if (const std::string text = version.text(); text != "2" && !text.starts_with("2.")) {
        version.refuse(fmt::format("is {}. Export the file as glTF 2.0", excerpt(text)));
    }
    for (const Field& extension : root_["extensionsRequired"].items()) {
        if (is_known(extension.text())) continue;
        extension.refuse(
            fmt::format("the file needs the extension {}, which Rumple does not read. "
                        "Export it without",
                        excerpt(extension.text())));
    }
}

/// Returns the JSON, and keeps the binary chunk of a GLB.
std::string Document::split_file() {
    std::string bytes = read_bytes(path_);
    if (!bytes.starts_with("glTF")) return decode_text(std::move(bytes), path_.string());

    // The header is the magic word, a version and a length. A chunk is a length, a type and data.
    constexpr std::size_t header_size = 12, chunk_header_size = 8;
    const auto require = [&](std::size_t at, std::size_t size) {
        if (size <= bytes.size() - at) return;
        fail(
            "{}: byte {}: {} bytes should follow, but {} do. The file is cut short: export it "
            "again",
            path_.string(), at, size, bytes.size() - at);
    };
    require(0, header_size);
    if (const auto version = load<std::uint32_t>(bytes, 4); version != 2) {
        fail("{}: byte 4: the version is {}. Export the file as glTF 2.0", path_.string(), version);
    }
    const std::size_t end = load<std::uint32_t>(bytes, 8);
    require(0, end);
    std::string json;
    for (std::size_t at = header_size; at < end;) {
        require(at, chunk_header_size);
        const std::size_t size = load<std::uint32_t>(bytes, at);
        const std::string type = bytes.substr(at + 4, 4);
        at += chunk_header_size;
        require(at, size);
        if (type == "JSON") json = bytes.substr(at, size);
        if (type.starts_with("BIN")) binary_chunk_ = bytes.substr(at, size);
        at += size;
    }
    return json;
}

std::vector<std::filesystem::path> Document::files(std::string_view list) const {
    std::vector all{path_};
    for (const Field& each : root_[list].items()) {
        const Field uri = each["uri"];
        if (!uri || uri.text().starts_with("data:")) continue;
        const auto file = attempt([&] { return file_of(uri, path_.parent_path()); });
        if (std::error_code ignored; file && exists(file.value(), ignored))
            all.push_back(file.value());
    }
    return all;
}

std::string_view Document::buffer(const Field& index) {
    const Field uri = index.pick_from(root_["buffers"])["uri"];
    if (!uri) {
        if (!binary_chunk_ || index.whole() != 0) uri.refuse("is missing. Export the file again");
        return *binary_chunk_;
    }
    if (!buffers_.contains(index.whole())) {
        buffers_.emplace(index.whole(), read_uri(uri, path_.parent_path()));
    }
    return buffers_.at(index.whole());
}

std::string_view Document::stored_bytes(const Field& view) {
    const std::string_view bytes = buffer(view["buffer"]);
    const std::uint64_t start = view["byteOffset"].whole(0), size = view["byteLength"].whole();
    if (start + size > bytes.size()) {
        view.refuse(
            fmt::format("ends at byte {} of a buffer that has {}. The data is cut short: "
                        "export it again",
                        start + size, bytes.size()));
    }
    return bytes.substr(start, size);
}

std::string_view Document::view_bytes(const Field& index) {
    const Field view = index.pick_from(root_["bufferViews"]);
    const Field compressed = meshopt_extension(view);
    if (!compressed) return stored_bytes(view);
    if (!expanded_views_.contains(index.whole())) {
        expanded_views_.emplace(
            index.whole(), unpack_meshopt(compressed, stored_bytes(compressed), expanded_size_));
    }
    return expanded_views_.at(index.whole());
}

std::vector<double> Document::read_view(const Field& holder, const Layout& layout) {
    const Field view = holder["bufferView"].pick_from(root_["bufferViews"]);
    const std::string_view bytes = view_bytes(holder["bufferView"]);
    const std::size_t size = bytes.size();

    const std::size_t element_size = layout.width * layout.type.size;
    const std::size_t stride = std::max(view["byteStride"].whole(0), element_size);
    if (const std::size_t given = view["byteStride"].whole(0); given != 0 && given != stride) {
        view["byteStride"].refuse(fmt::format("is less than an element's {} bytes", element_size));
    }
    const std::uint64_t offset = holder["byteOffset"].whole(0);
    const std::size_t room =
        offset + element_size > size ? 0 : (size - offset - element_size) / stride + 1;
    if (layout.count > room) {
        holder.refuse(
            fmt::format("claims {} elements, but its buffer view has room for {}. Export "
                        "the file again",
                        layout.count, room));
    }
    std::vector<double> values;
    values.reserve(layout.count * layout.width);
    for (std::size_t element = 0; element < layout.count; ++element) {
        for (std::size_t k = 0; k < layout.width; ++k) {
            values.push_back(layout.type.load(
                bytes, offset + element * stride + k * layout.type.size, std::endian::little));
        }
    }
    return values;
}

void Document::apply_sparse(const Field& sparse, const Layout& layout,
                            std::vector<double>& values) {
    const std::size_t count = sparse["count"].whole();
    const Field indices = sparse["indices"];
    const std::vector<double> places =
        read_view(indices, {component_type(indices["componentType"]), 1, count});
    const std::vector<double> changes =
        read_view(sparse["values"], {layout.type, layout.width, count});
    for (std::size_t k = 0; k < count; ++k) {
        if (!(places[k] >= 0 && places[k] < static_cast<double>(layout.count))) {
            indices.refuse(fmt::format("names element {} of {}", places[k], layout.count));
        }
        std::copy_n(&changes[k * layout.width], layout.width,
                    &values[static_cast<std::size_t>(places[k]) * layout.width]);
    }
}

std::size_t Document::count(const Field& index) const {
    return index.pick_from(root_["accessors"])["count"].whole();
}

std::size_t Document::width(const Field& index) const {
    const std::string type = index.pick_from(root_["accessors"])["type"].text();
    if (type == "SCALAR") return 1;
    if (type == "VEC2") return 2;
    if (type == "VEC3") return 3;
    if (type == "VEC4") return 4;
    return type == "MAT4" ? 16 : 0;
}

std::vector<double> Document::read(const Field& index, std::size_t wanted_width,
                                   std::optional<std::size_t> wanted_count) {
    const Field accessor = index.pick_from(root_["accessors"]);
    const Layout layout{component_type(accessor["componentType"]), width(index),
                        accessor["count"].whole()};
    if (layout.width != wanted_width || layout.count != wanted_count.value_or(layout.count)) {
        index.refuse(
            fmt::format("has {} elements of type {}, and should have {} of {} numbers each. "
                        "Export the file again",
                        layout.count, excerpt(accessor["type"].text()),
                        wanted_count.value_or(layout.count), wanted_width));
    }
    std::vector<double> values;
    if (accessor["bufferView"]) {
        values = read_view(accessor, layout);
    } else if (layout.count <= most_unbacked_elements) {
        values.resize(layout.count * layout.width);
    } else {
        accessor.refuse(fmt::format("claims {} elements, but has no bufferView", layout.count));
    }
    if (accessor["sparse"]) apply_sparse(accessor["sparse"], layout, values);

    const bool normalised = accessor["normalized"].is_true() && layout.type.largest > 0;
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (normalised) values[k] = max(values[k] / layout.type.largest, -1.0);
        if (std::isfinite(values[k])) continue;
        accessor.refuse(
            fmt::format("element {} is not finite. Export the file again", k / layout.width));
    }
    return values;
}

}  // namespace rumple::gltf
