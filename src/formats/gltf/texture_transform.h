// KHR_texture_transform. Quantised files store UVs as whole numbers, and scale them back with it.
#pragma once

#include "core/vector.h"
#include "formats/gltf/document.h"

namespace rumple::gltf {

struct TextureTransform {
    Vec2 offset, scale{1, 1};
    double rotation = 0;  ///< Radians, anticlockwise as an image is seen, with v going down.

    /// Scales, then rotates, then offsets.
    [[nodiscard]] Vec2 operator()(const Vec2& uv) const;
    bool operator==(const TextureTransform&) const = default;
};

/// That of the first texture of the primitive's material that uses TEXCOORD_0, starting with the
/// base colour.
TextureTransform texture_transform_of(const Document& document, const Field& primitive);

}  // namespace rumple::gltf
