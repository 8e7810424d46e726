// Buffer views that EXT_meshopt_compression or KHR_meshopt_compression has packed.
#pragma once

#include "formats/gltf/field.h"

namespace rumple::gltf {

/// A buffer view's object for either extension, which is absent if it is not compressed.
Field meshopt_extension(const Field& view);

/// The view's bytes. Their count is added to `total`, on which there is a limit for each file.
std::string unpack_meshopt(const Field& extension, std::string_view packed, std::size_t& total);

}  // namespace rumple::gltf
