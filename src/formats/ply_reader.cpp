// PLY as a mesh. Any number that a point has beyond its place, normal and UV is an attribute.
#include <algorithm>
#include <utility>

#include "formats/ply_file.h"
#include "formats/readers.h"

namespace rumple {
namespace {

std::optional<std::size_t> find_property(const PlyElement& element, std::string_view name,
                                         bool list = false) {
    for (std::size_t k = 0; k < element.properties.size(); ++k) {
        const PlyProperty& property = element.properties[k];
        if (lower_case(property.name) == name && property.length_type.has_value() == list) return k;
    }
    return std::nullopt;
}

class PlyReader {
public:
    explicit PlyReader(const std::filesystem::path& path)
        : file_(path), draft_{.name = path.string()} {}

    MeshSource read() && {
        const auto& elements = file_.elements();
        const auto points = std::ranges::find(elements, "vertex", &PlyElement::name);
        if (points != elements.end()) point_count_ = points->count;
        for (const PlyElement& element : elements) {
            if (element.count == 0 || element.properties.empty()) continue;
            if (element.name == "vertex" && draft_.points.empty()) {
                read_points(element);
            } else if (element.name == "face" || element.name == "tristrips") {
                read_faces(element);
            } else if (const auto from = find_property(element, "vertex1"),
                       to = find_property(element, "vertex2");
                       element.name == "edge" && from && to) {
                read_edges(element, *from, *to);
            } else {
                draft_.warn(fmt::format("the element {} is left out", excerpt(element.name)));
                for (std::size_t k = 0; k < element.count; ++k) file_.read_record(element);
            }
        }
        file_.expect_end();
        if (draft_.faces.uvs.empty() && !point_uvs_.empty()) {
            draft_.faces.uvs = std::move(point_uvs_);
            draft_.faces.corner_uvs = draft_.faces.corners;
        }
        return std::move(draft_).finish();
    }

private:
    [[nodiscard]] double finite(double value, const PlyProperty& property) const {
        if (std::isfinite(value)) return value;
        file_.refuse(
            fmt::format("{} is {}, not a finite number. Correct it, or export the file again",
                        excerpt(property.name), value));
    }

    void read_points(const PlyElement& element) {
        std::vector<std::vector<double>> columns(element.properties.size());
        std::vector<bool> wanted(columns.size());
        for (std::size_t k = 0; k < columns.size(); ++k) {
            const std::string name = lower_case(element.properties[k].name);
            wanted[k] =
                !element.properties[k].length_type && name != "nx" && name != "ny" && name != "nz";
        }
        const auto x = find_property(element, "x"), y = find_property(element, "y"),
                   z = find_property(element, "z");
        if (!x || !y || !z) fail("{}: its points need the properties x, y and z", draft_.name);
        for (std::size_t point = 0; point < element.count; ++point) {
            const auto& record = file_.read_record(element);
            for (std::size_t k = 0; k < columns.size(); ++k) {
                if (wanted[k]) columns[k].push_back(finite(record[k][0], element.properties[k]));
            }
            draft_.points.push_back({record[*x][0], record[*y][0], record[*z][0]});
        }
        wanted[*x] = wanted[*y] = wanted[*z] = false;

        for (const auto& [u_name, v_name] : {std::pair("s", "t"),
                                             {"u", "v"},
                                             {"texture_u", "texture_v"},
                                             {"texture_s", "texture_t"}}) {
            const auto u = find_property(element, u_name), v = find_property(element, v_name);
            if (!u || !v || !point_uvs_.empty()) continue;
            for (std::size_t point = 0; point < element.count; ++point) {
                point_uvs_.push_back({columns[*u][point], columns[*v][point]});
            }
            wanted[*u] = wanted[*v] = false;
        }
        for (std::size_t k = 0; k < columns.size(); ++k) {
            if (wanted[k]) add_attribute(element.properties[k], std::move(columns[k]));
        }
    }

    void add_attribute(const PlyProperty& property, std::vector<double> values) {
        std::string name = property.name;
        for (const std::string color : color_names) {
            if (lower_case(name) != color && name != "diffuse_" + color) continue;
            name = color;
            // Programs that declare colours as int still write them up to 255.
            const double full = property.type.size > 2 ? 255 : property.type.largest;
            for (double& value : values) value /= property.type.largest > 0 ? full : 1;
        }
        if (!draft_.attributes.emplace(name, std::move(values)).second) {
            draft_.warn(fmt::format("the second property named {} is left out", excerpt(name)));
        }
    }

    [[nodiscard]] std::uint32_t point_index(double value) const {
        if (value >= 0 && value < static_cast<double>(point_count_) && value == std::floor(value)) {
            return static_cast<std::uint32_t>(value);
        }
        file_.refuse(
            fmt::format("there is no point {}: the file has {}, counted from 0. Correct "
                        "it, or export the file again",
                        value, point_count_));
    }

    void read_faces(const PlyElement& element) {
        auto corners = find_property(element, "vertex_indices", true);
        if (!corners) corners = find_property(element, "vertex_index", true);
        if (!corners) fail("{}: its faces need the list property vertex_indices", draft_.name);
        const auto uvs = find_property(element, "texcoord", true);
        for (std::size_t face = 0; face < element.count; ++face) {
            const auto& record = file_.read_record(element);
            if (element.name == "tristrips") {
                add_strips(record[*corners]);
                continue;
            }
            add_face(record[*corners]);
            if (uvs && !record[*uvs].empty()) add_uvs(record[*uvs], element.properties[*uvs]);
        }
    }

    void read_edges(const PlyElement& element, std::size_t from, std::size_t to) {
        for (std::size_t edge = 0; edge < element.count; ++edge) {
            const auto& record = file_.read_record(element);
            draft_.segments.push_back({point_index(record[from][0]), point_index(record[to][0])});
        }
    }

    void add_face(std::span<const double> corners) {
        if (corners.size() < 3) {
            file_.refuse(
                fmt::format("a face needs at least 3 corners, and this has {}", corners.size()));
        }
        indices_.clear();
        for (const double corner : corners) indices_.push_back(point_index(corner));
        draft_.faces.add(indices_);
    }

    /// -1 starts a new strip.
    void add_strips(std::span<const double> list) {
        std::size_t length = 0;
        for (std::size_t k = 0; k < list.size(); ++k) {
            length = list[k] == -1 ? 0 : length + 1;
            if (length < 3) continue;
            const std::size_t even = 1 - length % 2;
            add_face(std::array{list[k - 2 + even], list[k - 1 - even], list[k]});
        }
    }

    void add_uvs(std::span<const double> values, const PlyProperty& property) {
        if (values.size() != 2 * indices_.size()) {
            file_.refuse("texcoord needs two numbers for each corner of the face");
        }
        for (std::size_t k = 0; k < indices_.size(); ++k) {
            indices_[k] = static_cast<std::uint32_t>(draft_.faces.uvs.size());
            draft_.faces.uvs.push_back(
                {finite(values[2 * k], property), finite(values[2 * k + 1], property)});
        }
        draft_.set_last_uvs(indices_);
    }

    PlyFile file_;
    MeshDraft draft_;
    std::size_t point_count_ = 0;
    std::vector<Vec2> point_uvs_;
    std::vector<std::uint32_t> indices_;  ///< One for each corner of the last face.
};

}  // namespace

MeshSource read_ply(const std::filesystem::path& path) {
    return PlyReader(path).read();
}

}  // namespace rumple
