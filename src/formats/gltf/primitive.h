// The attributes, triangles and lines of one primitive, whether accessors hold them or Draco has
// packed them (KHR_draco_mesh_compression).
#pragma once

#include "core/vector.h"
#include "formats/codecs.h"
#include "formats/gltf/document.h"
#include "geometry/curves.h"

namespace rumple::gltf {

class Primitive {
public:
    /// It must have a POSITION.
    Primitive(Document& document, Field primitive);

    /// Where Draco has packed it, these are its own counts, which the accessors may misstate.
    [[nodiscard]] std::size_t point_count() const;
    [[nodiscard]] std::size_t corner_count() const;

    /// The index of an attribute's accessor.
    [[nodiscard]] Field attribute(std::string_view name) const;

    /// `width` finite numbers for each point.
    [[nodiscard]] std::vector<double> read(std::string_view name, std::size_t width) const;

    /// None for points and lines.
    [[nodiscard]] std::vector<Triangle> triangles() const;
    /// None for points and triangles.
    [[nodiscard]] std::vector<Segment> segments() const;

    /// The same for primitives of one mesh that have the same points.
    [[nodiscard]] static std::string points_key(const Field& primitive);

private:
    [[nodiscard]] std::vector<std::uint32_t> read_indices() const;

    Document& document_;
    Field field_;
    std::optional<DracoMesh> unpacked_;
};

}  // namespace rumple::gltf
