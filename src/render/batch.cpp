#include "render/batch.h"

#include <algorithm>

namespace rumple::render {
namespace {

std::uint8_t to_byte(double value) {
    return value > 0 ? static_cast<std::uint8_t>(std::lround(255 * min(value, 1.0))) : 0;
}

std::array<std::uint8_t, 4> pack(const Color& color, double fourth) {
    return {to_byte(color.red), to_byte(color.green), to_byte(color.blue), to_byte(fourth)};
}

void add_vertices(const Drawable& drawable, const SmoothSurface& surface, const Stage& stage,
                  std::vector<Vertex>& vertices) {
    const auto front = pack(drawable.color, drawable.opacity);
    const auto back = pack(drawable.back_color.value_or(drawable.color), drawable.roughness);
    const float kind = static_cast<float>(drawable.cloth) - static_cast<float>(drawable.water);
    const std::vector<Vec3> normals = surface.normals(drawable.mesh.points);
    const Faces& faces = *drawable.mesh.faces;
    std::vector<std::array<float, 2>> prints(drawable.mesh.points.size(), Vertex{}.print);
    for (std::size_t corner = 0; drawable.stars_and_stripes && corner < faces.corner_uvs.size();
         ++corner) {
        if (faces.corner_uvs[corner] == no_index) continue;
        const Vec2& uv = faces.uvs[faces.corner_uvs[corner]];
        prints[faces.corners[corner]] = {static_cast<float>(uv.x), static_cast<float>(uv.y)};
    }
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) {
        const Vec3 position = stage.place(drawable.mesh.points[surface.points()[vertex]]);
        vertices.push_back({vector_cast<float>(position),
                            {vector_cast<float>(normals[vertex]), kind},
                            front,
                            back,
                            prints[surface.points()[vertex]]});
    }
}

/// The edges of the faces as the user made them, without the diagonals of their triangles.
void add_wires(const Drawable& drawable, const Stage& stage, std::vector<Vertex>& vertices,
               std::vector<std::uint32_t>& lines) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (const Vec3& point : drawable.mesh.points) {
        vertices.push_back(
            {.position = vector_cast<float>(stage.place(point)), .front = pack(drawable.color, 1)});
    }
    const Faces& faces = *drawable.mesh.faces;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const auto corners = faces[face];
        for (std::size_t k = 0; k < corners.size(); ++k) {
            lines.push_back(first + corners[k]);
            lines.push_back(first + corners[(k + 1) % corners.size()]);
        }
    }
}

/// Blending wants the farthest triangle first, whichever body it belongs to.
std::vector<std::uint32_t> farthest_first(std::span<const std::uint32_t> indices,
                                          std::span<const Vertex> vertices, const Vec3f& eye) {
    std::vector<std::pair<float, std::size_t>> order;
    order.reserve(indices.size() / 3);
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        Vec3f sum;
        for (std::size_t k = 0; k < 3; ++k) sum += vertices[indices[first + k]].position - eye;
        order.emplace_back(-length_squared(sum), first);
    }
    std::ranges::sort(order);
    std::vector<std::uint32_t> sorted;
    sorted.reserve(indices.size());
    for (const auto& [nearness, first] : order) {
        for (std::size_t k = 0; k < 3; ++k) sorted.push_back(indices[first + k]);
    }
    return sorted;
}

}  // namespace

void Batch::fill(const Scene& scene, const Stage& stage) {
    vertices.clear();
    indices.clear();
    surfaces_.resize(scene.drawables.size());
    std::vector<std::uint32_t> solid, see_through, lines;
    for (std::size_t index = 0; index < surfaces_.size(); ++index) {
        const Drawable& drawable = scene.drawables[index];
        if (drawable.wireframe) add_wires(drawable, stage, vertices, lines);
        const std::uint8_t opacity = to_byte(drawable.opacity);
        if (opacity == 0) continue;

        std::optional<SmoothSurface>& surface = surfaces_[index];
        if (!surface || !surface->fits(drawable.mesh, !drawable.cloth)) {
            surface.emplace(drawable.mesh, !drawable.cloth);
        }
        const auto first = static_cast<std::uint32_t>(vertices.size());
        add_vertices(drawable, *surface, stage, vertices);
        std::vector<std::uint32_t>& list = opacity == 255 ? solid : see_through;
        for (const Triangle& triangle : surface->triangles()) {
            for (const std::uint32_t vertex : triangle) list.push_back(first + vertex);
        }
    }
    const Vec3f eye = vector_cast<float>(stage.place(scene.camera.eye));
    opaque = append(solid);
    translucent = append(farthest_first(see_through, vertices, eye));
    wires = append(lines);
}

IndexRange Batch::append(std::span<const std::uint32_t> more) {
    const IndexRange range{static_cast<std::uint32_t>(indices.size()),
                           static_cast<std::uint32_t>(more.size())};
    indices.insert(indices.end(), more.begin(), more.end());
    return range;
}

}  // namespace rumple::render
