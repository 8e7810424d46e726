#include "geometry/divide.h"

#include <algorithm>

#include "geometry/binding.h"

namespace rumple {

Pieces pieces_of(const Mesh& mesh, bool weld) {
    const std::vector<Triangle>& triangles = mesh.faces->triangles;
    const auto welded = weld ? weld_points(mesh.points, triangles) : unwelded(mesh.points.size());
    const std::vector<Triangle> clean = clean_triangles(mesh.points, triangles, welded).triangles;
    Pieces pieces = find_pieces(mesh.points.size(), clean);
    if (pieces.count < 2) return {{}, pieces.count};
    std::vector<Vec3> strays;
    for (std::size_t point = 0; point < welded.size(); ++point) {
        pieces.of_point[point] = pieces.of_point[welded[point]];
        if (pieces.of_point[point] == no_index) strays.push_back(mesh.points[point]);
    }
    if (strays.empty()) return pieces;
    const std::vector<SurfaceBinding> bindings = bind_to_surface(strays, mesh.points, clean);
    auto binding = bindings.begin();
    for (std::uint32_t& piece : pieces.of_point) {
        if (piece == no_index) piece = pieces.of_point[clean[(binding++)->triangle][0]];
    }
    return pieces;
}

Lists points_by_piece(const Pieces& pieces) {
    return {pieces.count, [&](const auto& add) {
                for (std::uint32_t point = 0; point < pieces.of_point.size(); ++point)
                    add(pieces.of_point[point], point);
            }};
}

std::vector<Mesh> divide_mesh(const Mesh& mesh, const Pieces& given) {
    const Lists pieces = points_by_piece(given);
    std::vector<std::uint32_t> places(mesh.points.size());  // Each in its own piece.
    for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
        for (std::uint32_t k = 0; k < pieces[piece].size(); ++k) places[pieces[piece][k]] = k;
    }
    const Faces& all = *mesh.faces;
    std::vector<Faces> faces(pieces.size());
    for (std::size_t face = 0; face < all.size(); ++face) {
        const std::uint32_t piece = given.of_point[all[face][0]];
        if (std::ranges::any_of(
                all[face], [&](std::uint32_t point) { return given.of_point[point] != piece; }))
            continue;
        Faces& own = faces[piece];
        for (std::uint32_t corner = all.starts[face]; corner < all.starts[face + 1]; ++corner) {
            own.corners.push_back(places[all.corners[corner]]);
            if (all.corner_uvs.empty()) continue;
            const std::uint32_t uv = all.corner_uvs[corner];
            own.corner_uvs.push_back(static_cast<std::uint32_t>(own.uvs.size()));
            own.uvs.push_back(uv == no_index ? Vec2{} : all.uvs[uv]);
        }
        own.add({});
    }
    for (std::size_t index = 0; index < all.curves.size(); ++index) {
        const auto curve = all.curves[index];
        Curves* last = nullptr;
        for (std::size_t k = 1; k < curve.size(); ++k) {
            const std::uint32_t piece = given.of_point[curve[k]];
            Curves* own = piece == given.of_point[curve[k - 1]] ? &faces[piece].curves : nullptr;
            if (own && own != last) own->add(std::array{places[curve[k - 1]]});
            if (own) {
                own->points.push_back(places[curve[k]]);
                ++own->starts.back();
            }
            last = own;
        }
    }
    std::vector<Mesh> meshes;
    while (meshes.size() < pieces.size()) {
        const auto piece = pieces[meshes.size()];
        const auto picked = [&](const auto& values) {
            std::remove_cvref_t<decltype(values)> own;
            own.reserve(piece.size());
            for (const std::uint32_t point : piece) own.push_back(values[point]);
            return own;
        };
        meshes.push_back(make_mesh(picked(mesh.points), std::move(faces[meshes.size()])));
        meshes.back().color_space = mesh.color_space;
        for (const auto& [name, values] : mesh.attributes)
            meshes.back().attributes[name] = std::make_shared<std::vector<double>>(picked(*values));
    }
    return meshes;
}

}  // namespace rumple
