// What the readers of tetrahedra share.
#pragma once

#include <unordered_map>

#include "formats/binary.h"
#include "formats/readers.h"
#include "formats/text.h"

namespace rumple {

/// A file of text lines, between which the numbers are either text or binary.
class FieldReader : public TextReader {
public:
    using TextReader::TextReader;

    std::optional<std::endian> binary;  ///< The byte order, while numbers are binary.

    /// The next number, on whichever line. It must be finite.
    double field(const NumberType& type);
    /// The same, and it must be whole and not negative.
    std::size_t whole(const NumberType& type = number_type<std::int32_t>);
    Vec3 position(const NumberType& type = number_type<double>) {
        return {field(type), field(type), field(type)};
    }
    /// A whole number that is text in any file.
    std::size_t count();
};

/// Tetrahedra as a reader collects them.
class SolidDraft {
public:
    explicit SolidDraft(const std::filesystem::path& path) : draft_{.name = path.string()} {}

    /// `label` is the number by which the file's cells name it.
    void add_point(const TextReader& place, std::size_t label, const Vec3& position);

    /// Four corners, and maybe a point on each edge in any order, which cut it into eight.
    void add_tetrahedron(const TextReader& place, std::span<const std::size_t> labels);

    /// A tetrahedron counts once, and the mesh's faces are the outer ones. Fails if there is no
    /// tetrahedron.
    MeshSource finish() &&;

private:
    MeshDraft draft_;
    std::unordered_map<std::size_t, std::uint32_t> labelled_;
    std::vector<Tetrahedron> tetrahedra_;
};

[[noreturn]] void refuse_other_solid(const TextReader& place, std::size_t type);

}  // namespace rumple
