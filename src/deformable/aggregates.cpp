#include "deformable/aggregates.h"

#include <algorithm>
#include <bit>

namespace rumple {

Aggregates::Aggregates(const Sheets& sheets)
    : parent_(sheets.point_count / quad, no_index), quad_count_(parent_.size()) {
    for (const Range piece : sheets.pieces) {
        Range level{piece.begin / quad, piece.end / quad};
        while (level.size() > 1) {
            const Range above{parent_.size(), parent_.size() + blocks_for(level.size(), quad)};
            parent_.resize(above.end, no_index);
            for (std::size_t k = 0; k < level.size(); ++k) {
                parent_[level.begin + k] = static_cast<std::uint32_t>(above.begin + k / quad);
            }
            level = above;
        }
        roots_.push_back(static_cast<std::uint32_t>(level.begin));
    }
    const auto spare = static_cast<std::uint32_t>(parent_.size());
    for (const std::uint32_t root : roots_) parent_[root] = spare;
    stiffness_.resize(spare + 1);
    own_.resize(spare + 1);
    inverse_.resize(spare);
    values_.resize(spare + 1);
    net_forces_.resize(roots_.size());
    products_.resize(roots_.size());
    piece_of_.resize(spare);
    for (std::uint32_t piece = 0; piece < roots_.size(); ++piece) piece_of_[roots_[piece]] = piece;
    for (std::size_t node = spare; node-- > 0;) {
        if (parent_[node] != spare) piece_of_[node] = piece_of_[parent_[node]];
    }
}

int Aggregates::meeting_level(Range piece, std::size_t a, std::size_t b) {
    return (std::bit_width((a - piece.begin) ^ (b - piece.begin)) + 1) / 2;
}

void Aggregates::clear() {
    std::ranges::fill(stiffness_, PackedSymmetric{});
    std::ranges::fill(own_, PackedSymmetric{});
}

void Aggregates::add_cuts(std::size_t quad_index, const Record* diagonals, const Record* offs,
                          int levels, std::size_t stride) {
    std::size_t node = quad_index;
    for (int level = 0; level < levels; ++level, node = parent_[node]) {
        stiffness_[node].diagonal += diagonals[level * stride];
        stiffness_[node].off += offs[level * stride];
    }
}

void Aggregates::add_link(const Link& link, const Symmetric<float>& stiffness,
                          const Particles& particles) {
    const auto spare = static_cast<std::uint32_t>(parent_.size());
    std::array<std::uint32_t, 4> nodes{spare, spare, spare, spare};
    std::array<float, 4> weights = link.weights;
    for (std::uint32_t k = 0; k < link.count; ++k) {
        if (particles.inverse_mass(link.points[k]) > 0) nodes[k] = link.points[k] / quad;
    }
    for (bool any = true; any;) {
        any = false;
        for (std::uint32_t k = 0; k < link.count; ++k) {
            if (nodes[k] == spare) continue;
            for (std::uint32_t other = k + 1; other < link.count; ++other) {
                if (nodes[other] != nodes[k]) continue;
                weights[k] += weights[other];
                nodes[other] = spare;
            }
            stiffness_[nodes[k]].add(stiffness * square(weights[k]));
        }
        for (std::uint32_t& node : nodes) {
            if (node != spare) node = parent_[node];
            any |= node != spare;
        }
    }
}

void Aggregates::invert(std::span<const Record> diagonals, std::span<const Record> offs) {
    for (std::size_t node = 0; node < parent_.size(); ++node) {
        const PackedSymmetric own =
            node < quad_count_ ? PackedSymmetric{diagonals[node], offs[node]} : own_[node];
        own_[parent_[node]].add(own.matrix());
        const bool moves = own.diagonal.x > 0;
        inverse_[node] =
            moves ? Columns(inverse(own.matrix() + stiffness_[node].matrix(), 1e-7F)) : Columns();
    }
}

void Aggregates::solve() {
    std::ranges::fill(std::span(values_).subspan(quad_count_), Record{});
    std::ranges::fill(products_, 0);
    std::size_t piece = 0;
    for (std::size_t node = 0; node < parent_.size(); ++node) {
        const Record residual = values_[node];
        if (node == roots_[piece]) net_forces_[piece++] = residual.xyz();
        values_[parent_[node]] += residual;
        values_[node] = inverse_[node] * residual;
        products_[piece_of_[node]] += dot(residual.xyz(), values_[node].xyz());
    }
    values_.back() = {};
    for (std::size_t node = parent_.size(); node-- > 0;) values_[node] += values_[parent_[node]];
}

}  // namespace rumple
