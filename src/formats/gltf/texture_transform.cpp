#include "formats/gltf/texture_transform.h"

namespace rumple::gltf {
namespace {

/// Every texture of glTF and of its materials' extensions has a name that ends in "Texture".
std::vector<Field> textures_of(const Field& material) {
    std::vector holders{material["pbrMetallicRoughness"], material};
    for (const std::string& name : material["extensions"].keys())
        holders.push_back(material["extensions"][name]);
    std::vector<Field> textures;
    for (const Field& holder : holders) {
        if (!holder.is_object()) continue;
        for (const std::string& name : holder.keys()) {
            if (!name.ends_with("Texture") || !holder[name].is_object()) continue;
            const bool is_base = name == "baseColorTexture" || name == "diffuseTexture";
            textures.insert(is_base ? textures.begin() : textures.end(), holder[name]);
        }
    }
    return textures;
}

Vec2 read_pair(const Field& field, const Vec2& fallback) {
    if (!field) return fallback;
    const std::vector<double> numbers = field.numbers(2);
    return {numbers[0], numbers[1]};
}

}  // namespace

Vec2 TextureTransform::operator()(const Vec2& uv) const {
    const double u = uv.x * scale.x, v = uv.y * scale.y;
    const double cosine = std::cos(rotation), sine = std::sin(rotation);
    return {offset.x + cosine * u + sine * v, offset.y - sine * u + cosine * v};
}

TextureTransform texture_transform_of(const Document& document, const Field& primitive) {
    // A file whose materials have been stripped is still a mesh.
    if (!primitive["material"] || !document["materials"]) return {};
    for (const Field& texture :
         textures_of(primitive["material"].pick_from(document["materials"]))) {
        const Field transform = texture["extensions"]["KHR_texture_transform"];
        if (transform["texCoord"].whole(texture["texCoord"].whole(0)) != 0) continue;
        return {read_pair(transform["offset"], {}), read_pair(transform["scale"], {1, 1}),
                transform["rotation"].number(0)};
    }
    return {};
}

}  // namespace rumple::gltf
