// Places on a mesh that stay where they are when its resolution changes, and go with it when it is
// moved or deformed. Indices do only the second, and positions in metres only the first.
#pragma once

#include "graph/stream.h"

namespace rumple::graph {

inline constexpr std::size_t max_places = 100'000;

struct MeshPlace {
    std::size_t part = 0;
    /// A point or a box, in shares of the box round the part's points as they were made or
    /// read: 0 is the low side along each axis, and 1 the high.
    Bounds shares;
};

/// Fails if there is no such part.
const Mesh& mesh_at(std::span<const Part> parts, std::size_t part);

/// The box that a mesh's places are shares of.
class MeshBox {
public:
    explicit MeshBox(const Mesh& mesh);

    /// Among its original points.
    [[nodiscard]] Vec3 point_at(const Vec3& shares) const;
    /// With the decimals that a scene keeps.
    [[nodiscard]] Vec3 shares_of(const Vec3& point) const;
    [[nodiscard]] double diagonal() const { return length(bounds_.size()); }

private:
    Bounds bounds_;
};

/// For each place in turn, the points in it; or if it has none, those that are nearest to it. They
/// are numbered through all the parts, and listed once.
std::vector<std::uint32_t> points_at_places(std::span<const Part> parts,
                                            std::span<const MeshPlace> places);

/// A few places that give just these points, and any that coincide with them.
std::vector<MeshPlace> places_of_points(std::span<const Part> parts,
                                        std::span<const std::uint32_t> points);

}  // namespace rumple::graph
