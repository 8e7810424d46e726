// The edges along which a mesh is about to part, and what would still hang together if it did.
#pragma once

#include "geometry/topology.h"

namespace rumple {

/// Corner 3t + k is corner k of triangle t, and side 3t + k is opposite it.
class Cracks {
public:
    /// The corners at a point whose triangles are joined by edges that are whole.
    using Fan = std::vector<std::uint32_t>;

    /// `polygons` has a number for each triangle. Those that share one are never parted.
    Cracks(std::size_t point_count, std::vector<Triangle> triangles,
           std::vector<std::uint32_t> polygons);

    [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }
    [[nodiscard]] std::span<const Edge> edges() const { return edges_; }
    [[nodiscard]] std::span<const std::uint32_t> corners_at(std::uint32_t point) const {
        return corners_at_[point];
    }
    [[nodiscard]] std::vector<std::uint32_t> edges_at(std::uint32_t point) const;
    [[nodiscard]] std::uint32_t far_end(std::uint32_t edge, std::uint32_t point) const {
        return edges_[edge].points[0] ^ edges_[edge].points[1] ^ point;
    }

    /// Whether it is on the border, or has been cut.
    [[nodiscard]] bool is_open(std::uint32_t edge) const {
        return is_cut_[edge] || edges_[edge].side_count == 1;
    }
    [[nodiscard]] bool can_cut(std::uint32_t edge) const;
    void set_cut(std::span<const std::uint32_t> edges, bool is_cut);

    [[nodiscard]] std::vector<Fan> fans(std::uint32_t point) const;
    /// Whether a triangle at this edge is in a piece of fewer than `least` triangles.
    [[nodiscard]] bool borders_scrap(std::uint32_t edge, std::size_t least) const;

private:
    /// The two that meet there.
    [[nodiscard]] std::array<std::uint32_t, 2> edges_of_corner(std::uint32_t corner) const;

    std::vector<Triangle> triangles_;
    std::vector<std::uint32_t> polygons_;
    std::vector<Edge> edges_;
    std::vector<std::uint32_t> edge_of_side_;
    Lists corners_at_, sides_at_;  ///< For each point, and for each edge.
    std::vector<bool> is_cut_;
};

}  // namespace rumple
