#include "formats/codecs.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <simdutf.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace rumple {
namespace {

std::int32_t size_for_icu(std::string_view bytes) {
    return static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), INT32_MAX));
}

/// Null if there is no mark.
const char* marked_encoding(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    return ucnv_detectUnicodeSignature(std::to_address(bytes.begin()), size_for_icu(bytes), nullptr,
                                       &status);
}

/// The greatest number of a type of integer, and otherwise 1.
double unit_of(draco::DataType type) {
    if (type > draco::DT_UINT64) return 1;
    const bool is_signed = type % 2 == draco::DT_INT8 % 2;
    return std::ldexp(1.0, 8 * draco::DataTypeLength(type) - (is_signed ? 1 : 0)) - 1;
}

DracoMesh::Attribute attribute_of(draco::PointAttribute& packed, std::uint32_t point_count) {
    DracoMesh::Attribute plain{packed.unique_id(), packed.num_components(), packed.normalized(),
                               unit_of(packed.data_type())};
    packed.set_normalized(false);
    plain.values.resize(point_count * plain.width, NAN);
    for (draco::PointIndex point(0); point < point_count; ++point)
        packed.ConvertValue(packed.mapped_index(point),
                            plain.values.data() + point.value() * plain.width);
    return plain;
}

}  // namespace

bool has_byte_order_mark(std::string_view bytes) {
    return marked_encoding(bytes) != nullptr;
}

std::string decode_marked_text(std::string_view bytes) {
    return icu::UnicodeString(std::to_address(bytes.begin()), size_for_icu(bytes),
                              marked_encoding(bytes))
        .toUTF8String<std::string>();
}

std::optional<std::string> decode_base64(std::string_view text) {
    std::string bytes(simdutf::maximal_binary_length_from_base64(text.data(), text.size()), '\0');
    const simdutf::result result =
        simdutf::base64_to_binary(text.data(), text.size(), bytes.data());
    if (result.is_err()) return {};
    bytes.resize(result.count);
    return bytes;
}

std::string decode_percents(std::string text) {
    text.resize(uriUnescapeInPlaceA(text.data()) - text.data());
    return text;
}

bool decode_meshopt(std::string_view packed, const MeshoptLayout& layout, std::span<char> bytes) {
    const auto& [count, stride, mode, filter] = layout;
    using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const Decode decode = mode == "ATTRIBUTES"  ? Decode(meshopt_decodeVertexBuffer)
                          : mode == "TRIANGLES" ? Decode(meshopt_decodeIndexBuffer)
                                                : Decode(meshopt_decodeIndexSequence);
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()),
               packed.size()) != 0)
        return false;
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "COLOR") meshopt_decodeFilterColor(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return true;
}

DracoMesh decode_draco(std::string_view packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) fail("{}", decoded.status().error_msg_string());
    draco::Mesh& mesh = *decoded.value();
    DracoMesh plain{mesh.num_points()};
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex point : mesh.face(face))
            plain.corners.push_back(point.value());
    }
    for (int k = 0; k < mesh.num_attributes(); ++k)
        plain.attributes.push_back(attribute_of(*mesh.attribute(k), mesh.num_points()));
    return plain;
}

}  // namespace rumple
