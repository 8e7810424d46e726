#include "formats/mesh_writers.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "formats/binary.h"
#include "formats/output_file.h"
#include "formats/text.h"
#include "geometry/colors.h"
#include "geometry/curves.h"
#include "geometry/merge.h"
#include "geometry/normals.h"

namespace rumple {
namespace {

void check_finite(const std::filesystem::path& path, std::span<const NamedMesh> bodies) {
    for (const auto& [name, parts] : bodies) {
        std::size_t index = 0;
        for (const Instance& part : parts) {
            for (std::size_t k = 0; k < part.mesh->points.size(); ++k, ++index) {
                if (is_finite(part.point(k))) continue;
                fail(ErrorKind::simulation, "{}: not written, because point {} of {} is not finite",
                     path.string(), index, excerpt(name));
            }
        }
    }
}

/// A name that cannot end its line, join the next to it, or pass for a comment.
std::string on_one_line(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, '_');
    const std::size_t first = name.find_first_not_of(' ');
    if (first == std::string::npos) return "_";
    if (name[first] == '#') name[first] = '_';
    if (char& last = name[name.find_last_not_of(' ')]; last == '\\') last = '_';
    return name;
}

void append_coordinate(std::string& text, double value) {
    std::array<char, 320> digits;  // The largest double has 309 before the point.
    char* const last = digits.data() + digits.size();
    value += 0.0;  // No "-0".
    // Nine significant digits are at least seven decimals below 100.
    const auto result =
        abs(value) < 100 ? std::to_chars(digits.data(), last, value, std::chars_format::general, 9)
                         : std::to_chars(digits.data(), last, value, std::chars_format::fixed, 7);
    text += ' ';
    text.append(digits.data(), result.ptr);
}

void append_line(std::string& text, const char* keyword, std::initializer_list<double> values) {
    text += keyword;
    for (const double value : values) append_coordinate(text, value);
    text += '\n';
}

void append_index(std::string& text, char separator, std::size_t index) {
    const fmt::format_int digits(index);
    text += separator;
    text.append(digits.data(), digits.size());
}

/// Empty unless every corner of the face has one.
std::span<const std::uint32_t> uvs_of(const Faces& faces, std::size_t face) {
    if (faces.corner_uvs.empty()) return {};
    const auto uvs = std::span(faces.corner_uvs).subspan(faces.starts[face], faces[face].size());
    return std::ranges::max(uvs) == no_index ? uvs.first(0) : uvs;
}

/// A property of the points of a PLY file.
struct Column {
    enum class Type : std::uint8_t { byte, integer, real };
    std::string name;
    std::vector<double> values;
    Type type = Type::real;
};

/// Adds s and t, the only UVs that most programs read: the first of each point. Returns whether
/// they say all, which they do not if a point has several UVs, or a face has none.
bool add_uv_columns(const Mesh& mesh, std::vector<Column>& columns) {
    const Faces& faces = *mesh.faces;
    if (faces.corner_uvs.empty()) return true;
    std::vector<double> s(mesh.points.size()), t(mesh.points.size());
    std::vector<bool> known(mesh.points.size());
    bool complete = std::ranges::max(faces.corner_uvs) != no_index;
    for (std::size_t corner = 0; corner < faces.corners.size(); ++corner) {
        if (faces.corner_uvs[corner] == no_index) continue;
        const std::uint32_t point = faces.corners[corner];
        const Vec2& uv = faces.uvs[faces.corner_uvs[corner]];
        if (!known[point]) {
            known[point] = true;
            s[point] = uv.x;
            t[point] = uv.y;
        }
        complete = complete && uv == Vec2{s[point], t[point]};
    }
    columns.push_back({"s", std::move(s)});
    columns.push_back({"t", std::move(t)});
    return complete;
}

/// A name is one word of ASCII, and not one that readers give another meaning.
void add_attribute_columns(const Mesh& mesh, std::vector<Column>& columns) {
    std::set<std::string> taken{"x", "y", "z", "nx", "ny", "nz", "s", "t", "u", "v"};
    for (const Column& column : columns) taken.insert(column.name);
    for (const auto& [name, values] : mesh.attributes) {
        Column& column = columns.emplace_back(Column{name, *values});
        std::ranges::replace_if(
            column.name, [](unsigned char byte) { return byte <= ' ' || byte > '~'; }, '_');
        while (column.name.empty() || !taken.insert(lower_case(column.name)).second)
            column.name += '_';

        // Viewers expect colours as bytes, so use them where nothing is lost.
        const auto is_byte = [](double value) {
            return value >= 0 && value <= 1 && std::round(value * 255) / 255 == value;
        };
        if (std::ranges::count(color_names, name) > 0 && std::ranges::all_of(*values, is_byte)) {
            column.type = Column::Type::byte;
        }
    }
}

std::vector<Column> normal_columns(std::span<Mesh> parts) {
    std::vector<Column> columns{{"nx"}, {"ny"}, {"nz"}};
    for (Mesh& part : parts) {
        if (part.normals == Normals::none) part.normals = Normals::welded;
        for (const Vec3& normal : written_normals(part)) {
            for (int axis = 0; axis < 3; ++axis)
                columns[axis].values.push_back(component(normal, axis));
        }
    }
    return columns;
}

void append_value(std::string& bytes, Column::Type type, double value) {
    if (type == Column::Type::byte) {
        append_little_endian(bytes, static_cast<std::uint8_t>(std::lround(value * 255)));
    } else if (type == Column::Type::integer) {
        append_little_endian(bytes, static_cast<std::int32_t>(value));
    } else {
        append_little_endian(bytes, value);
    }
}

/// The header's lines about the faces and the curves, and their data.
std::pair<std::string, std::string> ply_faces(const Faces& faces, bool with_uvs) {
    bool wide = false;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        wide = wide || 2 * faces[face].size() > UINT8_MAX;
    }
    const char* const length_type = wide ? "uint" : "uchar";
    std::string header = fmt::format("element face {}\nproperty list {} int vertex_indices\n",
                                     faces.size(), length_type);
    if (with_uvs) header += fmt::format("property list {} float texcoord\n", length_type);

    std::string bytes;
    const auto append_length = [&](std::size_t length) {
        if (wide) return append_little_endian(bytes, static_cast<std::uint32_t>(length));
        append_little_endian(bytes, static_cast<std::uint8_t>(length));
    };
    for (std::size_t face = 0; face < faces.size(); ++face) {
        append_length(faces[face].size());
        for (const std::uint32_t point : faces[face]) append_little_endian(bytes, point);
        if (!with_uvs) continue;
        append_length(2 * uvs_of(faces, face).size());
        for (const std::uint32_t uv : uvs_of(faces, face)) {
            append_little_endian(bytes, static_cast<float>(faces.uvs[uv].x));
            append_little_endian(bytes, static_cast<float>(faces.uvs[uv].y));
        }
    }
    if (!faces.curves.empty())
        header += fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n",
                              count_segments(faces.curves));
    for_each_segment(faces.curves, [&](std::uint32_t a, std::uint32_t b) {
        append_little_endian(bytes, a);
        append_little_endian(bytes, b);
    });
    return {std::move(header), std::move(bytes)};
}

}  // namespace

void write_obj(const std::filesystem::path& path, std::span<const NamedMesh> bodies) {
    check_finite(path, bodies);
    OutputFile file(path);
    std::size_t first_point = 1, first_uv = 1, first_normal = 1;
    const auto write_part = [&](const Mesh& mesh) {
        const Faces& faces = *mesh.faces;
        std::string text;
        for (const Vec3& point : mesh.points) append_line(text, "v", {point.x, point.y, point.z});
        for (const Vec2& uv : faces.uvs) append_line(text, "vt", {uv.x, uv.y});
        const std::vector<Vec3> normals = written_normals(mesh);
        for (const Vec3& normal : normals) append_line(text, "vn", {normal.x, normal.y, normal.z});
        for (std::size_t face = 0; face < faces.size(); ++face) {
            const auto points = faces[face], uvs = uvs_of(faces, face);
            text += 'f';
            for (std::size_t k = 0; k < points.size(); ++k) {
                append_index(text, ' ', first_point + points[k]);
                if (!uvs.empty()) append_index(text, '/', first_uv + uvs[k]);
                if (normals.empty()) continue;
                if (uvs.empty()) text += '/';
                append_index(text, '/', first_normal + points[k]);
            }
            text += '\n';
        }
        // One for each segment, as some programs read only the first two points of a line.
        for_each_segment(faces.curves, [&](std::uint32_t a, std::uint32_t b) {
            text += 'l';
            append_index(text, ' ', first_point + a);
            append_index(text, ' ', first_point + b);
            text += '\n';
        });
        file.write(text);
        first_point += mesh.points.size();
        first_uv += faces.uvs.size();
        first_normal += normals.size();
    };
    for (const auto& [name, parts] : bodies) {
        file.write(fmt::format("o {}\n", on_one_line(name)));
        for (const Instance& part : parts) write_part(part.placed());
    }
    file.commit();
}

void write_ply(const std::filesystem::path& path, std::span<const NamedMesh> bodies) {
    check_finite(path, bodies);
    std::string header = "ply\nformat binary_little_endian 1.0\n";
    std::vector<Mesh> parts;
    Column body_numbers{.name = "body", .type = Column::Type::integer};
    for (std::size_t body = 0; body < bodies.size(); ++body) {
        // Simple readers search for the header's end anywhere, so a name must not spell it.
        std::string label = on_one_line(bodies[body].name);
        for (std::size_t at = 0; (at = label.find("end_header")) != std::string::npos;)
            label[at + 3] = '-';
        header += fmt::format("comment body {} {}\n", body, label);
        for (const Instance& part : bodies[body].parts) {
            parts.push_back(part.placed());
            body_numbers.values.insert(body_numbers.values.end(), part.mesh->points.size(),
                                       static_cast<double>(body));
        }
    }
    Mesh mesh = merge_meshes(parts);
    set_color_space(mesh, ColorSpace::srgb);

    std::vector<Column> columns;
    if (mesh.normals != Normals::none) columns = normal_columns(parts);
    const bool uvs_are_complete = add_uv_columns(mesh, columns);
    const auto [face_header, face_bytes] = ply_faces(*mesh.faces, !uvs_are_complete);
    if (bodies.size() > 1) columns.push_back(std::move(body_numbers));
    add_attribute_columns(mesh, columns);

    header += fmt::format("element vertex {}\n", mesh.points.size());
    header += "property double x\nproperty double y\nproperty double z\n";
    for (const Column& column : columns) {
        if (!std::ranges::all_of(column.values,
                                 [](double value) { return std::isfinite(value); })) {
            fail(ErrorKind::simulation, "{}: not written, because the attribute {} is not finite",
                 path.string(), excerpt(column.name));
        }
        constexpr std::array type_names{"uchar", "int", "double"};
        header += fmt::format("property {} {}\n", type_names[static_cast<std::size_t>(column.type)],
                              column.name);
    }
    std::string bytes = header + face_header + "end_header\n";
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const auto [x, y, z] = mesh.points[point];
        for (const double value : {x, y, z}) append_little_endian(bytes, value);
        for (const Column& column : columns) append_value(bytes, column.type, column.values[point]);
    }
    write_file(path, bytes + face_bytes);
}

}  // namespace rumple
