#include "geometry/merge.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "geometry/colors.h"

namespace rumple {
namespace {

void append_shifted(std::vector<std::uint32_t>& to, std::span<const std::uint32_t> from,
                    std::uint32_t shift) {
    for (const std::uint32_t index : from) to.push_back(index == no_index ? index : index + shift);
}

void append_shifted(std::vector<Triangle>& to, std::span<const Triangle> from,
                    std::uint32_t shift) {
    for (const auto& [a, b, c] : from) to.push_back({a + shift, b + shift, c + shift});
}

void append_faces(Faces& to, const Faces& from, std::uint32_t first_point) {
    const std::uint32_t first_corner = to.starts.back();
    append_shifted(to.starts, std::span(from.starts).subspan(1), first_corner);
    append_shifted(to.corners, from.corners, first_point);
    append_shifted(to.triangles, from.triangles, first_point);
    append_shifted(to.triangle_corners, from.triangle_corners, first_corner);
    append_shifted(to.curves.starts, std::span(from.curves.starts).subspan(1),
                   to.curves.starts.back());
    append_shifted(to.curves.points, from.curves.points, first_point);
    if (!from.corner_uvs.empty()) {
        to.corner_uvs.resize(first_corner, no_index);
        append_shifted(to.corner_uvs, from.corner_uvs, static_cast<std::uint32_t>(to.uvs.size()));
        to.uvs.insert(to.uvs.end(), from.uvs.begin(), from.uvs.end());
    }
    if (!to.corner_uvs.empty()) to.corner_uvs.resize(to.corners.size(), no_index);
}

/// count_of(part) is how many values an attribute of this kind has there.
template <class Count>
Attributes merge_attributes(std::span<const Mesh> parts, Attributes Mesh::* kind,
                            const Count& count_of) {
    std::map<std::string_view, std::vector<double>> lists;
    std::size_t count = 0;
    for (const Mesh& part : parts) {
        for (const auto& [name, values] : part.*kind) {
            std::vector<double>& all = lists[name];
            all.resize(count);
            all.insert(all.end(), values->begin(), values->end());
        }
        count += count_of(part);
    }
    Attributes merged;
    for (auto& [name, values] : lists) {
        values.resize(count);
        merged.emplace(name, std::make_shared<std::vector<double>>(std::move(values)));
    }
    return merged;
}

/// Gives the merged mesh one space for all its colours, and white where a part has none.
void merge_colors(std::span<const Mesh> parts, Mesh& merged) {
    const auto first = std::ranges::find_if(parts, has_colors);
    if (first == parts.end()) return;
    const bool are_alike = std::ranges::all_of(parts, [&](const Mesh& part) {
        return !has_colors(part) || part.color_space == first->color_space;
    });
    merged.color_space = are_alike ? first->color_space : ColorSpace::srgb;
    std::map<std::string, std::vector<double>> channels;
    for (Mesh part : parts) {
        set_color_space(part, merged.color_space);
        for (const char* name : color_names) {
            if (!merged.attributes.contains(name)) continue;
            std::vector<double>& values = channels[name];
            if (const auto own = part.attributes.find(name); own != part.attributes.end()) {
                values.insert(values.end(), own->second->begin(), own->second->end());
            } else {
                values.insert(values.end(), part.points.size(), 1);
            }
        }
    }
    for (auto& [name, values] : channels)
        merged.attributes[name] = std::make_shared<std::vector<double>>(std::move(values));
}

}  // namespace

Mesh merge_meshes(std::span<const Mesh> parts) {
    if (parts.size() == 1) return parts.front();
    std::size_t point_count = 0, corner_count = 0;
    for (const Mesh& part : parts) {
        point_count += part.points.size();
        corner_count += part.faces->corners.size() + part.faces->curves.points.size();
    }
    if (std::max(point_count, corner_count) >= no_index) {
        fail("the merged mesh would have {} points and {} corners, which is too many", point_count,
             corner_count);
    }

    Mesh merged;
    Faces faces;

    for (const Mesh& part : parts) {
        const auto first_point = static_cast<std::uint32_t>(merged.points.size());
        merged.points.insert(merged.points.end(), part.points.begin(), part.points.end());
        append_faces(faces, *part.faces, first_point);
        merged.normals = std::max(merged.normals, part.normals);
    }
    merged.faces = std::make_shared<Faces>(std::move(faces));
    merged.attributes = merge_attributes(parts, &Mesh::attributes,
                                         [](const Mesh& part) { return part.points.size(); });
    merged.face_attributes = merge_attributes(parts, &Mesh::face_attributes,
                                              [](const Mesh& part) { return part.faces->size(); });
    merged.corner_attributes =
        merge_attributes(parts, &Mesh::corner_attributes,
                         [](const Mesh& part) { return part.faces->corners.size(); });
    merge_colors(parts, merged);
    return merged;
}

}  // namespace rumple
