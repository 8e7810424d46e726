// Lays part of a sheet's rest shape out in the plane z = 0, one triangle after another across its
// hinges. Pleats, rolls and seams come out exactly. A dome or a tube does not, and says by how
// much.
#pragma once

#include "deformable/sheets.h"

namespace rumple {

struct FlatTriangle {
    std::uint32_t slot = 0;
    std::array<Vec3, 3> corners;  ///< m.
    Vec3 warp;
    double area = 0;  ///< m^2.
};

class Unfolding {
public:
    explicit Unfolding(const Sheets& sheets);

    /// Spreads from one triangle over all that have a point that is wanted.
    void unfold(std::uint32_t first_slot, FunctionRef<bool(std::uint32_t)> wanted);

    [[nodiscard]] std::span<const FlatTriangle> triangles() const { return triangles_; }
    /// m: the furthest apart that two triangles put one point.
    [[nodiscard]] double mismatch() const { return sqrt(mismatch_squared_); }

private:
    [[nodiscard]] FlatTriangle in_own_plane(std::uint32_t slot) const;
    [[nodiscard]] FlatTriangle beside(const FlatTriangle& laid, std::size_t side,
                                      std::uint32_t slot) const;
    void lay(const FlatTriangle& triangle);

    const Sheets& sheets_;
    std::vector<FlatTriangle> triangles_;
    std::vector<std::uint32_t> slot_marks_, point_marks_;
    std::vector<Vec3> places_;
    std::uint32_t mark_ = 0;
    double mismatch_squared_ = 0;
};

}  // namespace rumple
