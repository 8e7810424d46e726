#include "graph/simulation/torn_cloth.h"

#include <algorithm>

#include "geometry/torn_mesh.h"
#include "graph/parts.h"

namespace rumple::graph {

std::vector<std::uint32_t> polygons_of(std::span<const Part> parts) {
    std::vector<std::uint32_t> polygons;
    std::uint32_t number = 0;
    for (const Part& part : parts) {
        const Faces& faces = *part.mesh->faces;
        for (std::size_t face = 0; face < faces.size(); ++face)
            polygons.insert(polygons.end(), faces[face].size() - 2, number++);
    }
    return polygons;
}

TornCloth::TornCloth(std::span<const Part> parts)
    : is_merged_(parts.size() > 1 && std::ranges::all_of(parts, [&](const Part& part) {
                     return part.look == parts[0].look;
                 })) {
    std::uint32_t next = 0;
    const Object shown = whole({.parts = {parts.begin(), parts.end()}});
    for (const Part& part : shown.parts) {
        Piece& piece = pieces_.emplace_back(
            Piece{part.mesh->faces, part.mesh->faces, part.mesh->points.size()});
        while (piece.points.size() < piece.given_points) piece.points.push_back(next++);
    }
}

Object TornCloth::whole(Object cloth) const {
    if (is_merged_)
        cloth.parts = {{instance_of(joined_mesh(cloth.parts)), {}, cloth.parts[0].look}};
    for (Part& part : cloth.parts) part.look.tears = true;
    return cloth;
}

void TornCloth::follow(ClothTopology topology) {
    if (topology.triangles == topology_.triangles && topology.welded == topology_.welded) return;
    topology_ = std::move(topology);
    std::span<const Triangle> left = topology_.triangles;
    for (Piece& piece : pieces_) {
        follow(piece, left.first(piece.whole->triangles.size()));
        left = left.subspan(piece.whole->triangles.size());
    }
}

// The world also has copies for the seams of a pattern. Those show only once they have parted.
void TornCloth::follow(Piece& piece, std::span<const Triangle> triangles) const {
    const std::vector<std::uint32_t>& welded = topology_.welded;
    std::vector<std::uint32_t> corners = piece.whole->corners;
    std::vector<std::pair<std::uint32_t, std::uint32_t>>
        parted;  // The world's point, and a corner.
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t corner = piece.whole->triangle_corners[t][k];
            if (welded[triangles[t][k]] != welded[piece.points[corners[corner]]])
                parted.emplace_back(triangles[t][k], corner);
        }
    }
    std::ranges::sort(parted);
    piece.points.resize(piece.given_points);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> copies;
    for (const auto& [point, corner] : parted) {
        const auto [copy, is_new] =
            copies.try_emplace({piece.whole->corners[corner], welded[point]}, piece.points.size());
        if (is_new) piece.points.push_back(point);
        corners[corner] = copy->second;
    }
    piece.faces = with_corners(*piece.whole, std::move(corners));
}

std::vector<std::uint32_t> TornCloth::shown_points() const {
    std::vector<std::uint32_t> points;
    for (const Piece& piece : pieces_)
        points.insert(points.end(), piece.points.begin(), piece.points.end());
    return points;
}

Object TornCloth::torn(Object cloth, std::span<const Vec3> points) const {
    for (std::size_t k = 0; k < pieces_.size(); ++k) {
        std::vector<Vec3> own;
        own.reserve(pieces_[k].points.size());
        for (const std::uint32_t point : pieces_[k].points) own.push_back(points[point]);
        std::shared_ptr<const Mesh>& mesh = cloth.parts[k].mesh;
        mesh = std::make_shared<Mesh>(torn_mesh(*mesh, pieces_[k].faces, std::move(own)));
    }
    return cloth;
}

}  // namespace rumple::graph
