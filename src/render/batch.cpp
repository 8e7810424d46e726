#include "render/batch.h"

#include <algorithm>
#include <map>

#include "geometry/colors.h"
#include "geometry/curves.h"
#include "gpu/cloud.h"
#include "render/tubes.h"

namespace rumple::render {
namespace {

/// Each takes a pass of its own, which many small meshes would not repay.
constexpr std::size_t most_residents = 64;

std::uint8_t to_byte(double value) {
    return value > 0 ? static_cast<std::uint8_t>(std::lround(255 * min(value, 1.0))) : 0;
}

Vertex look_of(const Drawable& drawable) {
    return {.normal = {{}, static_cast<float>(drawable.cloth) - static_cast<float>(drawable.water)},
            .front = pack(drawable.color, drawable.opacity),
            .back = pack(drawable.back_color.value_or(drawable.color), drawable.roughness)};
}

/// The map for normals: the cofactors, which keep them on the side that the winding gives.
Affine normal_map(const Affine& map) {
    const auto& [x, y, z] = map.axes;
    const double size = std::max({length(x), length(y), length(z), 1e-100});
    return {{cross(y / size, z / size), cross(z / size, x / size), cross(x / size, y / size)}, {}};
}

/// Empty if it has no pattern.
std::vector<std::array<float, 2>> prints_of(const Drawable& drawable) {
    if (!drawable.stars_and_stripes) return {};
    const Faces& faces = *drawable.surface.mesh->faces;
    std::vector prints(drawable.surface.mesh->points.size(), Vertex{}.print);
    for (std::size_t corner = 0; corner < faces.corner_uvs.size(); ++corner) {
        if (faces.corner_uvs[corner] == no_index) continue;
        const Vec2& uv = faces.uvs[faces.corner_uvs[corner]];
        prints[faces.corners[corner]] = {static_cast<float>(uv.x), static_cast<float>(uv.y)};
    }
    return prints;
}

void add_triangles(const SmoothSurface& surface, std::uint32_t first,
                   std::vector<std::uint32_t>& list) {
    for (const Triangle& triangle : surface.triangles()) {
        for (const std::uint32_t vertex : triangle) list.push_back(first + vertex);
    }
}

/// The opaque drawables, as lists of those that can be instances of one mesh.
std::vector<std::vector<std::size_t>> sharers_in(const Scene& scene) {
    std::map<std::tuple<const Mesh*, bool, bool, bool, std::size_t>, std::size_t> places;
    std::vector<std::vector<std::size_t>> lists;
    for (std::size_t index = 0; index < scene.drawables.size(); ++index) {
        const Drawable& one = scene.drawables[index];
        if (to_byte(one.opacity) < 255 || is_only_curves(*one.surface.mesh)) continue;
        // An instance has one colour, so a mesh that shows its own is listed for each drawable.
        const auto [place, is_new] =
            places.try_emplace({one.surface.mesh.get(), one.cloth, one.water, one.stars_and_stripes,
                                one.has_point_colors ? index + 1 : 0},
                               lists.size());
        if (is_new) lists.emplace_back();
        lists[place->second].push_back(index);
    }
    return lists;
}

/// The edges of the faces as the user made them, without the diagonals of their triangles.
void add_wires(const Drawable& drawable, const SceneSphere& sphere, std::vector<Wire>& wires) {
    const Color& own = drawable.color;
    const Bytes color = pack({0.35 * own.red, 0.35 * own.green, 0.35 * own.blue}, 1);
    const auto place = [&](std::uint32_t point) {
        return vector_cast<float>(sphere.place(drawable.surface.point(point)));
    };
    const Faces& faces = *drawable.surface.mesh->faces;
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const auto corners = faces[face];
        for (std::size_t k = 0; k < corners.size(); ++k)
            wires.push_back({place(corners[k]), place(corners[(k + 1) % corners.size()]), color});
    }
    for_each_segment(faces.curves, [&](std::uint32_t a, std::uint32_t b) {
        wires.push_back({place(a), place(b), color});
    });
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

Bytes pack(const Color& color, double fourth) {
    return {to_byte(color.red), to_byte(color.green), to_byte(color.blue), to_byte(fourth)};
}

Batch::Shaded& Batch::shaded(const Scene& scene, std::size_t index) {
    const Drawable& drawable = scene.drawables[index];
    const Mesh& mesh = *drawable.surface.mesh;
    Shaded& kept = shaded_[index];
    if (kept.mesh.get() == &mesh && kept.surface->keeps_creases() != drawable.cloth) return kept;
    if (!kept.surface || !kept.surface->fits(mesh, !drawable.cloth)) {
        kept.surface.emplace(mesh, !drawable.cloth);
        kept.on_device.reset();
    }
    kept.mesh = drawable.surface.mesh;
    kept.normals.clear();
    return kept;
}

std::uint32_t Batch::add_vertices(const Drawable& drawable, Shaded& shaded,
                                  const Affine& to_stage) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    if (shaded.normals.empty()) shaded.normals = shaded.surface->normals(shaded.mesh->points);
    const Affine turn = normal_map(to_stage);
    const std::vector<std::array<float, 2>> prints = prints_of(drawable);
    const std::vector<Vec3> colors = drawable.has_point_colors
                                         ? point_colors(*shaded.mesh, ColorSpace::srgb)
                                         : std::vector<Vec3>();
    Vertex vertex = look_of(drawable);
    for (std::size_t k = 0; k < shaded.normals.size(); ++k) {
        const std::uint32_t point = shaded.surface->points()[k];
        vertex.position = vector_cast<float>(to_stage.point(shaded.mesh->points[point]));
        vertex.normal.xyz = vector_cast<float>(turn.direction(shaded.normals[k]));
        if (!colors.empty()) {
            const Color own{colors[point].x, colors[point].y, colors[point].z};
            vertex.front = pack(own, drawable.opacity);
            vertex.back = pack(drawable.back_color.value_or(own), drawable.roughness);
        }
        if (!prints.empty()) vertex.print = prints[point];
        if (drawable.strain) vertex.print = {-1, static_cast<float>((*drawable.strain)[point])};
        vertices.push_back(vertex);
    }
    return first;
}

// The mesh is listed about its first point, so that floats hold it wherever it is.
void Batch::add_copies(const Scene& scene, const SceneSphere& sphere,
                       std::span<const std::size_t> sharers) {
    Shaded& shared = shaded(scene, sharers[0]);
    if (shared.surface->points().empty()) return;
    const Vec3 anchor = shared.mesh->points[shared.surface->points()[0]];
    std::vector<std::uint32_t> triangles;
    add_triangles(
        *shared.surface,
        add_vertices(scene.drawables[sharers[0]], shared, SceneSphere{anchor, sphere.radius}.map()),
        triangles);
    IndexRange& range = opaque.emplace_back(append(triangles));
    range.first_copy = static_cast<std::uint32_t>(copies.size());
    range.copies = static_cast<std::uint32_t>(sharers.size());
    for (const std::size_t index : sharers) {
        const Affine& placing = scene.drawables[index].surface.placing;
        const Vertex look = look_of(scene.drawables[index]);
        copies.push_back({vector_cast<float>(placing.axes[0]), vector_cast<float>(placing.axes[1]),
                          vector_cast<float>(placing.axes[2]),
                          vector_cast<float>(sphere.place(placing.point(anchor))), look.front,
                          look.back});
    }
}

void Batch::fill(const Scene& scene, const SceneSphere& sphere, int height,
                 const gpu::Device* device) {
    vertices.clear();
    residents.clear();
    copies = {Copy{}};
    indices.clear();
    opaque.clear();
    wires.clear();
    shaded_.resize(scene.drawables.size());
    std::vector<std::uint32_t> solid, see_through;
    const auto add = [&](std::size_t index, std::vector<std::uint32_t>& list) {
        const Drawable& drawable = scene.drawables[index];
        Shaded& own = shaded(scene, index);
        add_triangles(*own.surface,
                      add_vertices(drawable, own, sphere.map() * drawable.surface.placing), list);
    };
    for (const std::vector<std::size_t>& sharers : sharers_in(scene)) {
        const Drawable& drawable = scene.drawables[sharers[0]];
        const DevicePoints& on_device = drawable.surface.mesh->on_device;
        if (sharers.size() > 1) {
            add_copies(scene, sphere, sharers);
        } else if (on_device.cloud && &on_device.cloud->gpu->device == device &&
                   !drawable.stars_and_stripes && !drawable.strain && !drawable.has_point_colors &&
                   residents.size() < most_residents) {
            residents.push_back({&shaded(scene, sharers[0]), on_device,
                                 sphere.map() * drawable.surface.placing, look_of(drawable)});
        } else {
            add(sharers[0], solid);
        }
    }
    const TubeView tube_view(scene, sphere, height);
    for (std::size_t index = 0; index < shaded_.size(); ++index) {
        const Drawable& drawable = scene.drawables[index];
        if (drawable.wireframe) add_wires(drawable, sphere, wires);
        const std::uint8_t opacity = to_byte(drawable.opacity);
        if (opacity == 0) continue;
        if (opacity < 255 && !is_only_curves(*drawable.surface.mesh)) add(index, see_through);
        add_tubes(drawable, tube_view, look_of(drawable), vertices,
                  opacity < 255 ? see_through : solid);
    }
    for (const Line& line : scene.lines) {
        wires.push_back({vector_cast<float>(sphere.place(line.from)),
                         vector_cast<float>(sphere.place(line.to)), pack(line.color, 1)});
    }
    vertex_count = vertices.size();
    for (Resident& resident : residents) {
        resident.first_vertex = static_cast<std::uint32_t>(vertex_count);
        add_triangles(*resident.shaded->surface, resident.first_vertex, solid);
        vertex_count += resident.shaded->surface->points().size();
    }
    const Vec3f eye = vector_cast<float>(sphere.place(scene.camera.eye));
    opaque.push_back(append(solid));
    translucent = append(farthest_first(see_through, vertices, eye));
}

IndexRange Batch::append(std::span<const std::uint32_t> more) {
    const IndexRange range{static_cast<std::uint32_t>(indices.size()),
                           static_cast<std::uint32_t>(more.size())};
    indices.insert(indices.end(), more.begin(), more.end());
    return range;
}

}  // namespace rumple::render
