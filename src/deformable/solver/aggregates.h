// The coarse part of the multilevel preconditioner z = sum over levels of P D^-1 P' r, where P
// moves an aggregate of points as one and D is the diagonal 3x3 blocks of P' A P.
//
// An aggregate of level k is an aligned run of 4^k points of one piece; the points' order makes it
// compact. Each piece's aggregates form a tree, whose leaves are quads of points.
#pragma once

#include "collision/contact.h"
#include "deformable/model.h"

namespace rumple {

/// A symmetric matrix as two records.
struct PackedSymmetric {
    Float4 diagonal, off;

    void add(const Symmetric<float>& matrix) {
        diagonal += to_float4(matrix.diagonal);
        off += to_float4(matrix.off);
    }
    [[nodiscard]] Symmetric<float> matrix() const { return {diagonal.xyz(), off.xyz()}; }
};

/// A symmetric matrix by columns, which multiplies a record in three steps.
struct Columns {
    Float4 x, y, z;

    Columns() = default;
    explicit Columns(const Symmetric<float>& m)
        : x{m.diagonal.x, m.off.z, m.off.y},
          y{m.off.z, m.diagonal.y, m.off.x},
          z{m.off.y, m.off.x, m.diagonal.z} {}
    Float4 operator*(const Float4& v) const { return x * v.x + y * v.y + z * v.z; }
};

class Aggregates {
public:
    static constexpr std::size_t quad = 4;

    explicit Aggregates(const Model& model);

    /// The first level at which two points of a piece share an aggregate.
    static int meeting_level(Range piece, std::size_t a, std::size_t b);
    static int level_count(Range piece) { return meeting_level(piece, piece.begin, piece.end - 1); }

    /// Matrix-free elements have no entries to cut. So an aggregate takes a share of the sum of its
    /// points' diagonal blocks: that which it has at rest. This finds the shares.
    void set_shares(const Model& model, const Particles& particles);

    /// For each quad: those of its aggregates of so many levels, from the first.
    [[nodiscard]] std::vector<float> shares(std::size_t quad_count, std::size_t levels) const;

    // Building a piece's D: call clear, add_*, and invert, in that order.
    void clear(std::size_t piece);
    /// Stiffness between a quad and what lies outside its aggregates, for each of `levels` levels
    /// from the first, `stride` apart.
    void add_cuts(std::size_t quad_index, const Float4* diagonals, const Float4* offs, int levels,
                  std::size_t stride);
    /// The sums of the matrix-free elements' diagonal blocks, for each quad. It comes first.
    void add_elements(std::size_t piece, std::span<const Float4> diagonals,
                      std::span<const Float4> offs);
    void add_spring(const Jacobian& jacobian, const Symmetric<float>& stiffness,
                    const Particles& particles);
    /// Also adds each quad's own stiffness, such as its mass, to all of its aggregates.
    void invert(std::size_t piece, std::span<const Float4> diagonals, std::span<const Float4> offs);

    // Applying it: write each quad's residual to quads(), call solve, and read z from there.
    [[nodiscard]] Float4* quads() { return values_.data(); }
    /// Returns the piece's part of r . z.
    double solve(std::size_t piece);

    /// N/m: a piece's own stiffness, which is all that resists a translation that it shares with
    /// whatever it is joined to.
    [[nodiscard]] Symmetric<float> own(std::size_t piece) const {
        return own_[trees_[piece].root].matrix();
    }
    /// N/m: all that resists a translation of the piece alone.
    [[nodiscard]] Symmetric<float> stiffness(std::size_t piece) const {
        return own(piece) + stiffness_[trees_[piece].root].matrix();
    }
    /// N: the sum of its residual, after `solve`.
    [[nodiscard]] Vec3f net_force(std::size_t piece) const { return trees_[piece].net_force; }

private:
    /// Every piece has at least two quads, so its root is no leaf. That follows its inner nodes.
    struct Tree {
        Range quads, inner;
        std::size_t root = 0;
        Vec3f net_force;

        /// All but the root, each before its parent.
        template <class Visit>
        void for_each_child(const Visit& visit) const {
            for (const Range nodes : {quads, inner}) {
                for (std::size_t node = nodes.begin; node < nodes.end; ++node) visit(node);
            }
        }
    };

    /// Calls visit(node, weight) for each aggregate that has any of these free points, with the sum
    /// of their weights.
    template <std::size_t size, class Visit>
    void for_aggregates(std::span<const std::uint32_t> points, std::array<float, size> weights,
                        const Particles& particles, const Visit& visit) const;

    Range rod_points_;  ///< Their trees are not used.
    std::vector<Tree> trees_;
    std::vector<std::uint32_t> parent_;  ///< no_index for a root.
    std::vector<PackedSymmetric> stiffness_, own_;
    std::vector<float> shares_;
    std::vector<Columns> inverse_;
    std::vector<Float4> values_;
};

}  // namespace rumple
