// The coarse part of the multilevel preconditioner z = sum over levels of P D^-1 P' r, where P
// moves an aggregate of points as one and D is the diagonal 3x3 blocks of P' A P.
//
// An aggregate of level k is an aligned run of 4^k points of one piece; the points' order makes it
// compact. The aggregates form a forest, stored with children before parents: first every quad of
// points, and last the roots, each of which is a whole piece.
#pragma once

#include "collision/contact.h"
#include "deformable/sheets.h"

namespace rumple {

/// A symmetric matrix as two records.
struct PackedSymmetric {
    Record diagonal, off;

    void add(const Symmetric<float>& matrix) {
        diagonal += to_record(matrix.diagonal);
        off += to_record(matrix.off);
    }
    [[nodiscard]] Symmetric<float> matrix() const { return {diagonal.xyz(), off.xyz()}; }
};

/// A symmetric matrix by columns, which multiplies a record in three steps.
struct Columns {
    Record x, y, z;

    Columns() = default;
    explicit Columns(const Symmetric<float>& m)
        : x{m.diagonal.x, m.off.z, m.off.y},
          y{m.off.z, m.diagonal.y, m.off.x},
          z{m.off.y, m.off.x, m.diagonal.z} {}
    Record operator*(const Record& v) const { return x * v.x + y * v.y + z * v.z; }
};

class Aggregates {
public:
    static constexpr std::size_t quad = 4;

    explicit Aggregates(const Sheets& sheets);

    /// The first level at which two points of a piece share an aggregate.
    static int meeting_level(Range piece, std::size_t a, std::size_t b);
    static int level_count(Range piece) { return meeting_level(piece, piece.begin, piece.end - 1); }

    // Building D: call clear, add_*, and invert, in that order.
    void clear();
    /// Stiffness between a quad and what lies outside its aggregates, one record for each of
    /// `levels` levels from the first, `stride` apart.
    void add_cuts(std::size_t quad_index, const Record* diagonals, const Record* offs, int levels,
                  std::size_t stride);
    void add_link(const Link& link, const Symmetric<float>& stiffness, const Particles& particles);
    /// Also adds each quad's own stiffness, such as its mass, to all of its aggregates.
    void invert(std::span<const Record> diagonals, std::span<const Record> offs);

    // Applying it: write each quad's residual to quads(), call solve, and read z from there.
    [[nodiscard]] Record* quads() { return values_.data(); }
    void solve();
    /// A piece's part of r . z, after that.
    [[nodiscard]] double product(std::size_t piece) const { return products_[piece]; }

    /// N/m: a piece's own stiffness, which is all that resists a translation that it shares with
    /// whatever it is linked to.
    [[nodiscard]] Symmetric<float> own(std::size_t piece) const {
        return own_[roots_[piece]].matrix();
    }
    /// N: the sum of its residual, after `solve`.
    [[nodiscard]] Vec3f net_force(std::size_t piece) const { return net_forces_[piece]; }

private:
    std::vector<std::uint32_t> parent_;  ///< A root's is a spare node at the end.
    std::vector<std::uint32_t> roots_, piece_of_;
    std::vector<double> products_;
    std::vector<PackedSymmetric> stiffness_, own_;
    std::vector<Columns> inverse_;
    std::vector<Record> values_;
    std::vector<Vec3f> net_forces_;
    std::size_t quad_count_;
};

}  // namespace rumple
