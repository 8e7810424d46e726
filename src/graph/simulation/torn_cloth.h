// A cloth that can tear, as the rest of the graph sees it.
#pragma once

#include <rumple/cloth.h>

#include "graph/stream.h"

namespace rumple::graph {

/// For each triangle of the parts, the number of its face.
std::vector<std::uint32_t> polygons_of(std::span<const Part> parts);

class TornCloth {
public:
    /// From the cloth's input at frame 0.
    explicit TornCloth(std::span<const Part> parts);

    /// Marks it as one that tears. Parts that look alike become one mesh, so that the copies can
    /// follow all of their points.
    [[nodiscard]] Object whole(Object cloth) const;

    /// Takes in how the world's cloth hangs together now.
    void follow(ClothTopology topology);

    /// For each point that is shown, the world's own index.
    [[nodiscard]] std::vector<std::uint32_t> shown_points() const;

    /// From what `whole` gave, and the places of all the world's points.
    [[nodiscard]] Object torn(Object cloth, std::span<const Vec3> points) const;

private:
    struct Piece {
        std::shared_ptr<const Faces> whole, faces;
        std::size_t given_points = 0;
        std::vector<std::uint32_t> points;  ///< The world's index of each.
    };

    void follow(Piece& piece, std::span<const Triangle> triangles) const;

    bool is_merged_ = false;
    std::vector<Piece> pieces_;  ///< For each part that is shown.
    ClothTopology topology_;
};

}  // namespace rumple::graph
