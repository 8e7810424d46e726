#include "deformable/unfolding.h"

#include <algorithm>

namespace rumple {

Unfolding::Unfolding(const Sheets& sheets)
    : sheets_(sheets),
      slot_marks_(sheets.slot_count()),
      point_marks_(sheets.point_count),
      places_(sheets.point_count) {}

FlatTriangle Unfolding::in_own_plane(std::uint32_t slot) const {
    const TriangleEdges<double> edges = sheets_.rest_edges(slot);
    return {slot, {Vec3{}, edges.first, edges.second}, {1, 0, 0}, sheets_.material(slot).area};
}

/// Side k is the one that lies opposite corner k.
FlatTriangle Unfolding::beside(const FlatTriangle& laid, std::size_t side,
                               std::uint32_t slot) const {
    FlatTriangle next = in_own_plane(slot);
    const Triangle points = sheets_.points(slot);
    const auto same_corner = [&](std::size_t corner) -> std::size_t {
        return std::ranges::find(points, sheets_.points(laid.slot)[corner]) - points.begin();
    };
    const std::size_t from = (side + 1) % 3, to = (side + 2) % 3;
    const std::size_t own_from = same_corner(from), own_to = same_corner(to);

    // Each frame runs along the shared side, and across it into the new triangle.
    const auto frame = [](const std::array<Vec3, 3>& corners, std::size_t a, std::size_t b,
                          double inward) {
        const Vec3 along = normalized(corners[b] - corners[a]), across{-along.y, along.x, 0};
        return std::pair{
            along, dot(across, corners[3 - a - b] - corners[a]) * inward > 0 ? across : -across};
    };
    const auto own = frame(next.corners, own_from, own_to, 1),
               plane = frame(laid.corners, from, to, -1);
    const auto turned = [&](const Vec3& v) {
        return plane.first * dot(v, own.first) + plane.second * dot(v, own.second);
    };
    const Vec3 start = next.corners[own_from];
    for (Vec3& corner : next.corners) corner = laid.corners[from] + turned(corner - start);
    next.warp = turned(next.warp);
    return next;
}

void Unfolding::lay(const FlatTriangle& triangle) {
    slot_marks_[triangle.slot] = mark_;
    for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t point = sheets_.points(triangle.slot)[k];
        if (std::exchange(point_marks_[point], mark_) != mark_)
            places_[point] = triangle.corners[k];
        mismatch_squared_ =
            max(mismatch_squared_, length_squared(places_[point] - triangle.corners[k]));
    }
    triangles_.push_back(triangle);
}

void Unfolding::unfold(std::uint32_t first_slot, FunctionRef<bool(std::uint32_t)> wanted) {
    ++mark_;
    mismatch_squared_ = 0;
    triangles_.clear();
    lay(in_own_plane(first_slot));
    for (std::size_t next = 0; next < triangles_.size();) {
        const FlatTriangle laid = triangles_[next++];
        for (std::size_t side = 0; side < 3; ++side) {
            const std::uint32_t slot =
                sheets_.hinges[laid.slot / block_size].slot[side][laid.slot % block_size];
            if (slot_marks_[slot] != mark_ && std::ranges::any_of(sheets_.points(slot), wanted))
                lay(beside(laid, side, slot));
        }
    }
}

}  // namespace rumple
