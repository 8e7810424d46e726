#include "studio/session/surface_stream.h"

#include <map>

#include "geometry/colors.h"
#include "geometry/curves.h"

namespace rumple::studio {
namespace {

using render::Drawable;
using Copies = std::vector<const Drawable*>;

Vec3 vector_of(const render::Color& color) {
    return {color.red, color.green, color.blue};
}

/// Lists of those that differ in no more than their place and their colour.
std::vector<Copies> copies_in(const render::Scene& scene) {
    std::map<const Mesh*, std::vector<std::size_t>> lists_of_mesh;
    std::vector<Copies> lists;
    const auto look = [](const Drawable& one) {
        return std::tie(one.back_color, one.opacity, one.roughness, one.cloth, one.water,
                        one.wireframe, one.stars_and_stripes, one.has_point_colors, one.strain);
    };
    for (const Drawable& drawable : scene.drawables) {
        std::vector<std::size_t>& known = lists_of_mesh[drawable.surface.mesh.get()];
        if (known.empty() || look(*lists[known.back()][0]) != look(drawable)) {
            known.push_back(lists.size());
            lists.emplace_back();
        }
        lists[known.back()].push_back(&drawable);
    }
    return lists;
}

bool are_alike(const Faces& a, const Faces& b) {
    const auto parts = [](const Faces& one) {
        return std::tie(one.starts, one.corners, one.triangles, one.curves.starts,
                        one.curves.points);
    };
    return parts(a) == parts(b);
}

/// A node that is cooked again makes its faces anew, though most edits leave them as they were.
/// Then the mesh is given the old ones, which spares shading and sending them again.
std::shared_ptr<const Mesh> with_faces_of(const Mesh& before, std::shared_ptr<const Mesh> mesh) {
    if (mesh->faces == before.faces || !are_alike(*mesh->faces, *before.faces)) return mesh;
    auto copy = std::make_shared<Mesh>(*mesh);
    copy->faces = before.faces;
    return copy;
}

/// What `value` gives for each of these points.
template <class Item>
std::vector<Item> gathered(std::span<const std::uint32_t> points, const auto& value) {
    std::vector<Item> items;
    items.reserve(points.size());
    for (const std::uint32_t point : points) items.push_back(static_cast<Item>(value(point)));
    return items;
}

Json faces_json(const Drawable& drawable, const SmoothSurface& surface, PacketBody& body) {
    const Faces& faces = *drawable.surface.mesh->faces;
    Json json = object({{"triangles", body.add(surface.triangles())},
                        {"curveStarts", body.add(faces.curves.starts)}});
    if (!drawable.wireframe && !drawable.stars_and_stripes) return json;
    const std::vector<std::uint32_t> vertices = surface.corner_vertices();
    if (drawable.wireframe) {
        // Those of the faces as the user made them, without the diagonals of their triangles.
        std::vector<Segment> edges;
        for (std::size_t face = 0; face < faces.size(); ++face) {
            const std::uint32_t first = faces.starts[face], end = faces.starts[face + 1];
            for (std::uint32_t k = first; k < end; ++k)
                edges.push_back({vertices[k], vertices[k + 1 < end ? k + 1 : first]});
        }
        json.add("edges", body.add(edges));
    }
    if (drawable.stars_and_stripes && !faces.corner_uvs.empty()) {
        std::vector<std::array<float, 2>> uvs(surface.points().size());
        for (std::size_t corner = 0; corner < vertices.size(); ++corner) {
            if (faces.corner_uvs[corner] == no_index) continue;
            const Vec2& uv = faces.uvs[faces.corner_uvs[corner]];
            uvs[vertices[corner]] = {static_cast<float>(uv.x), static_cast<float>(uv.y)};
        }
        json.add("uvs", body.add(uvs));
    }
    return json;
}

/// Each array has the vertices of the faces, and then the points of the curves in their order.
Json points_json(const Drawable& drawable, const SmoothSurface& surface, PacketBody& body) {
    const Mesh& mesh = *drawable.surface.mesh;
    const std::vector<std::uint32_t>& on_curves = mesh.faces->curves.points;
    std::vector<std::uint32_t> points = surface.points();
    points.insert(points.end(), on_curves.begin(), on_curves.end());
    const auto vectors = [&](const std::vector<Vec3>& all) {
        return body.add(
            gathered<Vec3f>(points, [&](auto k) { return vector_cast<float>(all[k]); }));
    };
    const CurveRadii radii(mesh);
    Json json =
        object({{"positions", vectors(mesh.points)},
                {"normals", body.add_vectors(surface.normals(mesh.points))},
                {"radii", body.add(gathered<float>(on_curves, [&](auto k) { return radii[k]; }))}});
    if (drawable.has_point_colors)
        json.add("colors", vectors(point_colors(mesh, ColorSpace::linear)));
    if (const Attribute& strain = drawable.strain)
        json.add("strains",
                 body.add(gathered<float>(points, [&](auto k) { return (*strain)[k]; })));
    return json;
}

Json copies_json(const Copies& copies, PacketBody& body) {
    std::vector<float> matrices;  // By columns.
    std::vector<Vec3> colors;
    for (const Drawable* copy : copies) {
        const auto& [axes, shift] = copy->surface.placing;
        for (const auto& [column, last] :
             {std::pair(axes[0], 0.0F), {axes[1], 0.0F}, {axes[2], 0.0F}, {shift, 1.0F}}) {
            const Vec3f single = vector_cast<float>(column);
            matrices.insert(matrices.end(), {single.x, single.y, single.z, last});
        }
        colors.push_back(
            convert_color(copy->has_point_colors ? Vec3{1, 1, 1} : vector_of(copy->color),
                          ColorSpace::srgb, ColorSpace::linear));
    }
    return object({{"matrices", body.add(matrices)}, {"colors", body.add_vectors(colors)}});
}

Json look_json(const Drawable& drawable) {
    return object({{"backColor", drawable.back_color ? vector_of(*drawable.back_color) : Json()},
                   {"opacity", drawable.opacity},
                   {"roughness", drawable.roughness},
                   {"isWater", drawable.water},
                   {"isGuide", drawable.is_guide}});
}

}  // namespace

void SurfaceStream::write_mesh(const Drawable& drawable, Sent& sent, Json& entry,
                               PacketBody& body) {
    const Drawable before = std::exchange(sent.drawable, drawable);
    const bool is_same_mesh =
        before.surface.mesh == drawable.surface.mesh && before.cloth == drawable.cloth;
    if (!is_same_mesh) {
        // A print needs the UVs too, which are not compared.
        sent.shaded = sent.shaded && !drawable.stars_and_stripes
                          ? with_faces_of(*sent.shaded, drawable.surface.mesh)
                          : drawable.surface.mesh;
    }
    const Mesh& mesh = *sent.shaded;
    const bool fits = sent.surface && (is_same_mesh || sent.surface->fits(mesh, !drawable.cloth));
    if (!fits) sent.surface.emplace(mesh, !drawable.cloth);
    const bool has_faces = fits && before.wireframe == drawable.wireframe &&
                           before.stars_and_stripes == drawable.stars_and_stripes &&
                           before.has_point_colors == drawable.has_point_colors;
    if (!has_faces) entry.add("faces", faces_json(drawable, *sent.surface, body));
    if (!has_faces || !is_same_mesh || before.strain != drawable.strain)
        entry.add("points", points_json(drawable, *sent.surface, body));
}

Json SurfaceStream::write(const render::Scene& scene, PacketBody& body) {
    const std::vector<Copies> lists = copies_in(scene);
    sent_.resize(lists.size());
    return list_of(lists, [&](const Copies& copies) {
        Json entry =
            object({{"look", look_json(*copies[0])}, {"copies", copies_json(copies, body)}});
        write_mesh(*copies[0], sent_[&copies - lists.data()], entry, body);
        return entry;
    });
}

}  // namespace rumple::studio
