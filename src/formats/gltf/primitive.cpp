#include "formats/gltf/primitive.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "formats/text.h"

namespace rumple::gltf {
namespace {

constexpr const char* draco_name = "KHR_draco_mesh_compression";
constexpr std::size_t float_type = 5126;

enum class DrawMode : std::uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };

/// Draco packs only triangles.
DrawMode mode_of(const Field& primitive, bool is_packed) {
    const Field mode = primitive["mode"];
    const std::size_t number = mode.whole(static_cast<std::size_t>(DrawMode::triangles));
    if (number > static_cast<std::size_t>(DrawMode::fan)) mode.refuse("should be 0 to 6");
    return is_packed ? DrawMode::triangles : static_cast<DrawMode>(number);
}

Field draco_extension(const Field& primitive) {
    return primitive["extensions"][draco_name];
}

/// A file that does not require Draco has the same mesh in its accessors too.
bool needs_draco(const Document& document, const Field& primitive) {
    if (!draco_extension(primitive)) return false;
    return !primitive["attributes"]["POSITION"].pick_from(document["accessors"])["bufferView"] ||
           std::ranges::any_of(document["extensionsRequired"].items(),
                               [](const Field& name) { return name.text() == draco_name; });
}

std::optional<DracoMesh> unpack(Document& document, const Field& extension) {
    const std::string_view bytes = document.view_bytes(extension["bufferView"]);
    try {
        return decode_draco(bytes);
    } catch (const Failure& failure) {
        extension.refuse(fmt::format("the compressed data is damaged ({}). Export the file again",
                                     failure.what()));
    }
}

}  // namespace

Primitive::Primitive(Document& document, Field primitive)
    : document_(document),
      field_(std::move(primitive)),
      unpacked_(needs_draco(document, field_) ? unpack(document, draco_extension(field_))
                                              : std::nullopt) {}

std::size_t Primitive::point_count() const {
    return unpacked_ ? unpacked_->point_count : document_.count(attribute("POSITION"));
}

std::size_t Primitive::corner_count() const {
    if (unpacked_) return unpacked_->corners.size();
    return field_["indices"] ? document_.count(field_["indices"]) : point_count();
}

Field Primitive::attribute(std::string_view name) const {
    return field_["attributes"][name];
}

std::vector<double> Primitive::read(std::string_view name, std::size_t width) const {
    const Field id = draco_extension(field_)["attributes"][name];
    if (!unpacked_ || !id) return document_.read(attribute(name), width, point_count());

    const auto packed =
        std::ranges::find(unpacked_->attributes, id.whole(), &DracoMesh::Attribute::id);
    if (packed == unpacked_->attributes.end() || packed->width != width) {
        id.refuse(fmt::format(
            "the compressed data has no such attribute of {} numbers. Export the file again",
            width));
    }
    const Field accessor = attribute(name).pick_from(document_["accessors"]);
    const bool is_normalized =
        accessor["normalized"].is_true() ||
        (packed->is_normalized && accessor["componentType"].whole() == float_type);
    std::vector<double> values = packed->values;
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (!std::isfinite(values[k]))
            id.refuse(fmt::format("element {} is not finite. Export the file again", k / width));
        if (is_normalized) values[k] /= packed->unit;
    }
    return values;
}

std::vector<std::uint32_t> Primitive::read_indices() const {
    const Field field = field_["indices"];
    std::vector<double> listed;
    if (unpacked_) {
        listed = unpacked_->corners;
    } else if (field) {
        listed = document_.read(field, 1);
    } else {
        listed.resize(point_count());
        std::iota(listed.begin(), listed.end(), 0.0);
    }
    const auto count = static_cast<double>(point_count());
    std::vector<std::uint32_t> indices;
    indices.reserve(listed.size());
    for (const double index : listed) {
        if (index < 0 || index >= count || index != std::floor(index)) {
            field.refuse(
                fmt::format("names point {}, but there are {}, counted from 0. Export "
                            "the file again",
                            index, count));
        }
        indices.push_back(static_cast<std::uint32_t>(index));
    }
    return indices;
}

std::vector<Triangle> Primitive::triangles() const {
    const DrawMode mode = mode_of(field_, unpacked_.has_value());
    if (mode < DrawMode::triangles) return {};
    const std::vector<std::uint32_t> list = read_indices();
    if (mode == DrawMode::triangles && list.size() % 3 != 0) {
        field_.refuse(
            fmt::format("has {} corners, which is not three for each triangle", list.size()));
    }
    std::vector<Triangle> found;
    for (std::size_t k = 0; k + 2 < list.size(); k += mode == DrawMode::triangles ? 3 : 1) {
        Triangle& own = found.emplace_back(Triangle{list[k], list[k + 1], list[k + 2]});
        if (mode == DrawMode::fan) own = {list[k + 1], list[k + 2], list[0]};
        if (mode == DrawMode::strip && k % 2 == 1) std::swap(own[1], own[2]);
    }
    return found;
}

std::vector<Segment> Primitive::segments() const {
    const DrawMode mode = mode_of(field_, unpacked_.has_value());
    if (mode == DrawMode::points || mode >= DrawMode::triangles) return {};
    std::vector<std::uint32_t> list = read_indices();
    if (mode == DrawMode::lines && list.size() % 2 != 0)
        field_.refuse(fmt::format("has {} ends, which is not two for each line", list.size()));
    if (mode == DrawMode::line_loop && !list.empty()) list.push_back(list.front());
    std::vector<Segment> found;
    for (std::size_t k = 0; k + 1 < list.size(); k += mode == DrawMode::lines ? 2 : 1)
        found.push_back({list[k], list[k + 1]});
    return found;
}

std::string Primitive::points_key(const Field& primitive) {
    std::vector<Field> sets = primitive["targets"].items();
    sets.push_back(primitive["attributes"]);
    std::string key;
    for (const Field& set : sets) {
        for (const std::string& name : set.keys())
            key += fmt::format("{} {} ", name, set[name].whole());
        key += '\n';
    }
    if (const Field packed = draco_extension(primitive))
        key += std::to_string(packed["bufferView"].whole());
    return key;
}

}  // namespace rumple::gltf
