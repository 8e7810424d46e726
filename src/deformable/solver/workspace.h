// What the solver keeps of a model on the host, whichever device takes an island's steps.
#pragma once

#include "deformable/solver/step_control.h"
#include "deformable/terms/inertia.h"

namespace rumple {

/// What a piece hands on from one step to the next.
struct PieceHistory {
    StepPace<double> pace;
    float last_step = 0;     ///< s; 0 before the first.
    std::uint32_t held = 0;  ///< How many of its points were pinned fast.
    float resting = 0;       ///< s: for how long it has been at rest.
    bool asleep = false;
    bool is_woken = false;  ///< As Pass::stirred, for its island alone.
    PieceEnergy<double> energy;
};

/// What all the islands work in. Each reads and writes only its own part.
struct Workspace {
    Workspace(const Model& model, StiffnessMatrix matrix);

    // The state.
    std::vector<PieceHistory> histories;
    std::vector<Float4> trails;          ///< m/s, for each point: see Inertia.
    std::vector<Float4> resting_places;  ///< m, for each point: its anchor as it came to rest.
    std::vector<Vec3f> tie_forces;       ///< N, for each of the pass's ties: after the last step.
    std::vector<std::unique_ptr<Term>> terms;
    bool has_own_terms = false;  ///< Whether any was added. Its forces could change at any time.

    // For each piece, as in PieceState.
    std::vector<MotionSums<double>> sums;
    std::vector<double> stored, borne;

    SharedRows rows;
    Inertia inertia;
    std::vector<Float4> forces;                 ///< N.
    std::vector<Float4> direction;              ///< m.
    std::vector<Float4> line_start, kept_line;  ///< m: the unknowns, and the direction from there.
};

/// One island in one pass.
struct IslandPass {
    const ModelView& view;
    const Pass& pass;
    const Island& island;
    Workspace& space;
    Quality quality;

    template <std::floating_point T>
    [[nodiscard]] IslandFacts<T> facts() const;
    /// Of the island's k-th.
    template <std::floating_point T>
    [[nodiscard]] PieceFacts<T> piece_facts(std::size_t k) const;

    /// Whether it is one piece that nothing holds, and whose rest shape changes. That leaves a
    /// stress in every step, and the errors in its angular momentum would add up.
    [[nodiscard]] bool cancels_torque() const {
        return pass.reshapes && island.pieces.size() == 1 &&
               space.rows.pieces[island.pieces[0]].spin && island.contacts.empty() &&
               island.ties.empty() && island.tethers.empty() && !space.has_own_terms;
    }

    /// The point that the workspace's forces leave furthest from balance.
    [[nodiscard]] std::uint32_t worst_point() const;
};

template <std::floating_point T>
IslandFacts<T> IslandPass::facts() const {
    IslandFacts<T> all{.substep = pass.substep,
                       .is_lengthened = pass.is_lengthened,
                       .of_whole_step = tolerance_for<T>(quality, pass.exact_substep, false),
                       .of_cut_step = tolerance_for<T>(quality, pass.exact_substep, true)};
    for (std::size_t k = 0; k < island.pieces.size(); ++k) {
        const PieceFacts<T> piece = piece_facts<T>(k);
        all.mass += piece.mass;
        all.deformable_mass += piece.is_rigid ? 0 : piece.mass;
        all.rod_mass += piece.is_bundle ? piece.mass : 0;
        all.size = max(all.size, piece.size);
    }
    return all;
}

template <std::floating_point T>
PieceFacts<T> IslandPass::piece_facts(std::size_t k) const {
    const Model& model = view.model;
    const auto body_of = [&](std::size_t index) {
        return index < island.pieces.size() && model.is_bundle(island.pieces[index])
                   ? model.rods.bundles[island.pieces[index] - model.rods.first_piece].body
                   : no_index;
    };
    const std::uint32_t piece = island.pieces[k], body = body_of(k);
    const bool is_rigid = model.is_rigid(piece);
    return {T(is_rigid ? model.mass[model.pieces[piece].begin] : space.rows.pieces[piece].mass),
            model.sizes[piece],
            space.rows.pieces[piece].pinned,
            is_rigid,
            body != no_index,
            body == no_index || body != body_of(k + 1)};
}

}  // namespace rumple
