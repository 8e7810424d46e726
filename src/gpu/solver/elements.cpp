#include "gpu/solver/elements.h"

#include <ranges>

namespace rumple::gpu {
namespace {

constexpr std::array<std::uint32_t, element_kinds> corner_counts{3, 4, 5, 8, quadratic_nodes, 1};

constexpr std::size_t index_of(Element kind) {
    return static_cast<std::size_t>(kind);
}

using VisitElement = FunctionRef<void(Element, std::size_t slot, std::span<const std::uint32_t>)>;

/// All but the rods.
void for_elements(const Model& model, VisitElement visit) {
    const Volumes& volumes = model.volumes;
    for (std::size_t slot = 0; slot < model.sheets.slot_count(); ++slot) {
        if (model.sheets.filled(slot)) visit(Element::triangle, slot, model.sheets.points(slot));
    }
    for (std::size_t slot = 0; slot < volumes.first_covered; ++slot) {
        if (volumes.tetrahedron_of_slot[slot] != no_index)
            visit(Element::tetrahedron, slot, volumes.points(slot));
    }
    for (std::size_t slot = 0; slot < volumes.riders.size(); ++slot) {
        const auto [a, b, c, d] = volumes.riders[slot].corners;
        visit(Element::rider, slot, std::array{a, b, c, d, volumes.riders[slot].point});
    }
    const auto visit_slots = [&](Element kind, const auto& all,
                                 std::span<const std::uint32_t> sources) {
        std::vector<std::uint32_t> points(corner_counts[index_of(kind)]);
        for (std::size_t slot = 0; slot < sources.size(); ++slot) {
            for (std::size_t k = 0; k < points.size(); ++k) points[k] = all.point(slot, k);
            if (sources[slot] != no_index) visit(kind, slot, points);
        }
    };
    visit_slots(Element::cell, volumes.cells, volumes.cells.first_tetrahedra);
    visit_slots(Element::quadratic, volumes.quadratics, volumes.quadratics.tetrahedra);
}

}  // namespace

struct Elements::Layout {
    const Model& model;
    const EdgeBlocks& edges;
    Starts pushes{}, energies{};

    Layout(const Model& all, const EdgeBlocks& blocks) : model(all), edges(blocks) {
        const Volumes& volumes = model.volumes;
        const std::array slots{
            model.sheets.slot_count(),       volumes.first_covered,
            volumes.riders.size(),           volumes.cells.slot_count(),
            volumes.quadratics.slot_count(), model.rods.bundles.size() * block_size};
        for (std::size_t kind = 0; kind < element_kinds; ++kind) {
            energies[kind + 1] = energies[kind] + slots[kind];
            pushes[kind + 1] = pushes[kind] + slots[kind] * corner_counts[kind];
        }
        pushes.back() = pushes[index_of(Element::rod)] + model.rods.points.size();
    }

    /// The rods are among them in any case.
    [[nodiscard]] Lists pushes_of(Element first, Element last) const {
        return {model.point_count, [&](const auto& add) {
                    for_elements(model, [&](Element kind, std::size_t slot, auto points) {
                        for (std::size_t k = 0; kind >= first && kind <= last && k < points.size();
                             ++k)
                            add(points[k], pushes[index_of(kind)] + slot * points.size() + k);
                    });
                    for (std::size_t k = 0; k < model.rods.points.size(); ++k)
                        add(model.rods.points.begin + k, pushes[index_of(Element::rod)] + k);
                }};
    }

    [[nodiscard]] Lists energy_lists() const {
        return {model.point_count, [&](const auto& add) {
                    for_elements(model, [&](Element kind, std::size_t slot, auto points) {
                        add(points[0], energies[index_of(kind)] + slot);
                    });
                    const Rods& rods = model.rods;
                    for (std::size_t slot = 0; slot < rods.bundles.size() * block_size; ++slot)
                        add(rods.first_point(rods.bundles[slot / block_size].rows.begin) +
                                slot % block_size,
                            energies[index_of(Element::rod)] + slot);
                }};
    }

    [[nodiscard]] std::size_t first_edge_block() const { return 3 * model.sheets.slot_count(); }

    [[nodiscard]] Lists block_lists() const {
        return {edges.records.size() / 3, [&](const auto& add) {
                    for_elements(model, [&](Element kind, std::size_t slot, auto /*points*/) {
                        const std::size_t block = slot / block_size, lane = slot % block_size;
                        const auto add_all = [&](std::size_t first, const auto& records,
                                                 const auto& directions) {
                            for (std::size_t k = 0; k < records.size(); ++k)
                                add(records[k][lane] / 3,
                                    2 * (first + k) + (directions[k][lane] < 0 ? 1 : 0));
                        };
                        if (kind == Element::triangle)
                            add_all(3 * slot, edges.sides[block].record,
                                    edges.sides[block].direction.fields);
                        if (kind == Element::tetrahedron)
                            add_all(first_edge_block() + 6 * slot,
                                    edges.of_tetrahedra[block].record,
                                    edges.of_tetrahedra[block].direction);
                    });
                }};
    }
};

Elements::Elements(Heap& heap, Stages& all_stages, const Points& all_points, const ModelView& view,
                   const StiffnessMatrix& matrix)
    : Elements(heap, all_stages, all_points, Layout(view.model, matrix.edges)) {}

Elements::Elements(Heap& heap, Stages& all_stages, const Points& all_points, const Layout& layout)
    : stages(all_stages),
      points(all_points),
      pushes(heap, layout.pushes.back()),
      first_pushes_(layout.pushes),
      first_energies_(layout.energies),
      first_edge_block_(layout.first_edge_block()),
      diagonals_(heap, layout.pushes.back() - layout.pushes[index_of(Element::cell)]),
      blocks_(heap, first_edge_block_ + 6 * layout.model.volumes.first_covered),
      energies_(heap, layout.energies.back()),
      pushes_at_(heap, layout.pushes_of(Element::triangle, Element::rod)),
      air_at_(heap, layout.pushes_of(Element::triangle, Element::triangle)),
      products_at_(heap, layout.pushes_of(Element::cell, Element::rod)),
      energies_at_(heap, layout.energy_lists()),
      blocks_at_(heap, layout.block_lists()),
      chosen_(heap, layout.energies.back() / block_size + layout.model.volumes.riders.size()) {}

void Elements::send(const Island& island) {
    const Tasks& tasks = island.tasks;
    const std::array<Phases, element_kinds> kinds{Phases{tasks.triangle_blocks},
                                                  tasks.tetrahedra,
                                                  Phases{tasks.riders},
                                                  tasks.cells,
                                                  tasks.quadratics,
                                                  Phases{tasks.rods}};
    std::vector<std::uint32_t> chosen;
    for (std::size_t kind = 0; kind < element_kinds; ++kind) {
        for (const Task& task : kinds[kind] | std::views::join) {
            for (std::size_t k = task.range.begin; k < task.range.end; ++k)
                chosen.push_back(static_cast<std::uint32_t>(k));
        }
        first_chosen_[kind + 1] = chosen.size();
    }
    chosen_.write(chosen);
}

void Elements::for_each(Element kind, std::string_view name, FunctionRef<void(Word)> body) const {
    const std::uint32_t width = kind == Element::rider ? 1 : block_size;
    const std::size_t begin = first_chosen_[index_of(kind)],
                      end = first_chosen_[index_of(kind) + 1];
    stages.run(
        name, (end - begin) * width,
        [&](Word index, Word first) {
            body(chosen_[first + index / width] * width + index % width);
        },
        static_cast<std::uint32_t>(begin));
}

Word Elements::place(Element kind, Word slot, Word corner) const {
    const std::size_t& first = first_pushes_[index_of(kind)];
    return constant(first) + slot * corner_counts[index_of(kind)] + corner;
}

Word Elements::first_free() const {
    return constant(first_pushes_[index_of(Element::cell)]);
}

void Elements::set_block(Element kind, Word slot, Word edge,
                         const HessianBlock<Real>& block) const {
    blocks_.set(
        (kind == Element::triangle ? slot * 3U : constant(first_edge_block_) + slot * 6U) + edge,
        block);
}

void Elements::set_energy(Element kind, Word slot, const EnergySums& energy) const {
    energies_.set(constant(first_energies_[index_of(kind)]) + slot, energy);
}

Real4 Elements::gather(const DeviceLists& lists, Word point) const {
    return lists.sum(point, [&](Word push) { return pushes[push]; }, 8);
}

Symmetric<Real> Elements::diagonal_at(Word point) const {
    return products_at_.sum(point, [&](Word push) { return diagonals_[push - first_free()]; });
}

EnergySums Elements::energy_at(Word point) const {
    return energies_at_.sum(point, [&](Word slot) { return energies_[slot]; });
}

HessianBlock<Real> Elements::edge_block(Word edge) const {
    const auto block_of = [&](Word source) {
        const HessianBlock<Real> block = blocks_[source >> 1U];
        return HessianBlock<Real>{block.symmetric,
                                  block.skew * (1.0F - 2.0F * real_of(source & 1U))};
    };
    return blocks_at_.sum(edge, block_of, 2);
}

}  // namespace rumple::gpu
