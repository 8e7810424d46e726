// What a user wants to know about a mesh before simulating it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/crossings.h"
#include "geometry/mesh.h"

namespace rumple {

struct Survey {
    Bounds bounds;  ///< m.

    // As given.
    std::size_t points = 0, faces = 0, triangles = 0, uvs = 0;
    std::size_t curves = 0, closed_curves = 0, segments = 0;
    double curves_length = 0;       ///< m.
    std::size_t unused_points = 0;  ///< In no face and no curve.
    std::size_t pieces = 0;

    std::size_t welded_points = 0;  ///< Places; unused points count too.
    std::size_t welded_pieces = 0;
    std::size_t split_points = 0;        ///< Places where the faces use several points.
    std::size_t uv_seam_points = 0;      ///< Places with several UVs.
    std::size_t degenerate_faces = 0;    ///< Triangles too thin to have a plane.
    std::size_t repeated_faces = 0;      ///< Triangles with the same points as an earlier one.
    std::size_t non_manifold_edges = 0;  ///< With over two triangles, repeats included.

    // After welding, without the triangles that are repeated or welded shut.
    std::size_t edges = 0;
    std::size_t open_edges = 0;
    std::size_t holes = 0;  ///< Loops of open edges. A sheet has one, and a tube two.
    bool orientable = true;
    /// Triangles that face into their closed piece, or against the most of their open piece.
    std::size_t inward_faces = 0;
    double shortest_edge = 0, mean_edge = 0, longest_edge = 0;  ///< m.
    double area = 0;                                            ///< m^2.
    std::optional<double> volume;  ///< m^3, if every piece is closed and orientable.

    std::vector<Crossing> crossings;
    std::vector<std::string> hints;  ///< Whole sentences: what looks wrong, and what to do.
};

enum class Crossings : std::uint8_t { sought, ignored };

Survey survey_mesh(const Mesh& mesh, Crossings crossings = Crossings::sought);

// Two of its hints.
std::optional<std::string> size_hint(const Bounds& bounds);
std::string inward_hint(const Survey& survey);

}  // namespace rumple
