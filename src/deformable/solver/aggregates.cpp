#include "deformable/solver/aggregates.h"

#include <algorithm>
#include <bit>

namespace rumple {

Aggregates::Aggregates(const Model& model)
    : rod_points_(model.rods.points), parent_(model.point_count / quad, no_index) {
    for (const Range points : model.pieces) {
        Range level{points.begin / quad, points.end / quad};
        Tree& tree = trees_.emplace_back(Tree{level, {parent_.size(), 0}});
        while (level.size() > 1) {
            const Range above{parent_.size(), parent_.size() + blocks_for(level.size(), quad)};
            parent_.resize(above.end, no_index);
            for (std::size_t k = 0; k < level.size(); ++k)
                parent_[level.begin + k] = static_cast<std::uint32_t>(above.begin + k / quad);
            level = above;
        }
        tree.inner.end = tree.root = level.begin;
    }
    stiffness_.resize(parent_.size());
    own_.resize(parent_.size());
    inverse_.resize(parent_.size());
    values_.resize(parent_.size());
}

int Aggregates::meeting_level(Range piece, std::size_t a, std::size_t b) {
    return (std::bit_width((a - piece.begin) ^ (b - piece.begin)) + 1) / 2;
}

void Aggregates::clear(std::size_t piece) {
    const Tree& tree = trees_[piece];
    tree.for_each_child([&](std::size_t node) { stiffness_[node] = own_[node] = {}; });
    stiffness_[tree.root] = own_[tree.root] = {};
}

void Aggregates::add_cuts(std::size_t quad_index, const Float4* diagonals, const Float4* offs,
                          int levels, std::size_t stride) {
    std::size_t node = quad_index;
    for (int level = 0; level < levels; ++level, node = parent_[node]) {
        stiffness_[node].diagonal += diagonals[level * stride];
        stiffness_[node].off += offs[level * stride];
    }
}

template <std::size_t size, class Visit>
void Aggregates::for_aggregates(std::span<const std::uint32_t> points,
                                std::array<float, size> weights, const Particles& particles,
                                const Visit& visit) const {
    std::array<std::uint32_t, size> nodes{};
    for (std::size_t k = 0; k < points.size(); ++k) {
        const bool is_of_rod = points[k] >= rod_points_.begin && points[k] < rod_points_.end;
        nodes[k] =
            particles.inverse_mass(points[k]) > 0 && !is_of_rod ? points[k] / quad : no_index;
    }
    for (bool any = true; any;) {
        any = false;
        for (std::size_t k = 0; k < points.size(); ++k) {
            if (nodes[k] == no_index) continue;
            for (std::size_t other = k + 1; other < points.size(); ++other) {
                if (nodes[other] != nodes[k]) continue;
                weights[k] += weights[other];
                nodes[other] = no_index;
            }
            visit(nodes[k], weights[k]);
            nodes[k] = parent_[nodes[k]];
            any |= nodes[k] != no_index;
        }
    }
}

void Aggregates::set_shares(const Model& model, const Particles& particles) {
    std::vector<double> cuts(parent_.size()), sums(parent_.size());
    for_each_element_stencil(model.volumes, [&](const Stencil& stencil) {
        std::array<float, quadratic_nodes> weights{};
        for (std::size_t k = 0; k < stencil.points.size(); ++k) {
            weights[k] = static_cast<float>(stencil.gradient[k]);
            if (particles.inverse_mass(stencil.points[k]) > 0)
                sums[stencil.points[k] / quad] += stencil.stiffness * square(weights[k]);
        }
        for_aggregates(stencil.points, weights, particles, [&](std::uint32_t node, float weight) {
            cuts[node] += stencil.stiffness * square(weight);
        });
    });
    shares_.assign(parent_.size(), 0);
    for (std::size_t node = 0; node < parent_.size(); ++node) {
        if (sums[node] > 0) shares_[node] = static_cast<float>(cuts[node] / sums[node]);
        if (parent_[node] != no_index) sums[parent_[node]] += sums[node];
    }
}

std::vector<float> Aggregates::shares(std::size_t quad_count, std::size_t levels) const {
    std::vector<float> all(quad_count * levels);
    for (std::size_t index = 0; index < quad_count; ++index) {
        for (std::size_t level = 0, node = index; level < levels && node != no_index;
             ++level, node = parent_[node])
            all[index * levels + level] = shares_[node];
    }
    return all;
}

void Aggregates::add_elements(std::size_t piece, std::span<const Float4> diagonals,
                              std::span<const Float4> offs) {
    const Tree& tree = trees_[piece];
    for (std::size_t node = tree.quads.begin; node < tree.quads.end; ++node)
        stiffness_[node] = {diagonals[node], offs[node]};
    const auto take_share = [&](std::size_t node) {
        stiffness_[node] = {stiffness_[node].diagonal * shares_[node],
                            stiffness_[node].off * shares_[node]};
    };
    tree.for_each_child([&](std::size_t node) {
        stiffness_[parent_[node]].add(stiffness_[node].matrix());
        take_share(node);
    });
    take_share(tree.root);
}

void Aggregates::add_spring(const Jacobian& jacobian, const Symmetric<float>& stiffness,
                            const Particles& particles) {
    for_aggregates(jacobian.used(), jacobian.weights, particles,
                   [&](std::uint32_t node, float weight) {
                       stiffness_[node].add(stiffness * square(weight));
                   });
}

void Aggregates::invert(std::size_t piece, std::span<const Float4> diagonals,
                        std::span<const Float4> offs) {
    const Tree& tree = trees_[piece];
    for (std::size_t node = tree.quads.begin; node < tree.quads.end; ++node)
        own_[node] = {diagonals[node], offs[node]};
    const auto invert_node = [&](std::size_t node) {
        const bool moves = own_[node].diagonal.x > 0;
        inverse_[node] =
            moves ? Columns(inverse(own_[node].matrix() + stiffness_[node].matrix(), 1e-7F))
                  : Columns();
    };
    tree.for_each_child([&](std::size_t node) {
        own_[parent_[node]].add(own_[node].matrix());
        invert_node(node);
    });
    invert_node(tree.root);
}

double Aggregates::solve(std::size_t piece) {
    Tree& tree = trees_[piece];
    std::ranges::fill(std::span(values_).subspan(tree.inner.begin, tree.inner.size() + 1),
                      Float4{});
    double product = 0;
    const auto solve_node = [&](std::size_t node) {
        const Float4 residual = values_[node];
        values_[node] = inverse_[node] * residual;
        product += dot(residual.xyz(), values_[node].xyz());
    };
    tree.for_each_child([&](std::size_t node) {
        values_[parent_[node]] += values_[node];
        solve_node(node);
    });
    tree.net_force = values_[tree.root].xyz();
    solve_node(tree.root);
    for (const Range nodes : {tree.inner, tree.quads}) {
        for (std::size_t node = nodes.end; node-- > nodes.begin;)
            values_[node] += values_[parent_[node]];
    }
    return product;
}

}  // namespace rumple
