// The default method: implicit steps that minimise a sum of terms, and adapt, island by island, to
// a tolerance. Theory: docs/solver.md.
#pragma once

#include <rumple/world.h>

#include <memory>

#include "deformable/pass.h"

namespace rumple {

class Accelerator;
class Archive;
class Term;

class Newton {
public:
    Newton(const ModelView& view, Quality quality);
    Newton(Newton&& other) noexcept;
    Newton& operator=(Newton&& other) noexcept;
    ~Newton();

    /// Adds one more to the sum.
    void add_term(std::unique_ptr<Term> term);

    /// Has another device take the islands that it wants, unless one already does.
    void use(FunctionRef<std::unique_ptr<Accelerator>()> make);

    /// To be called when masses, stiffnesses or the set of pinned points have changed.
    void invalidate();

    /// Takes over the history of another model's points. `sources` has the old point that each new
    /// one comes from, or no_index.
    void inherit(const Newton& old, const Model& old_model, const Model& model,
                 std::span<const std::uint32_t> sources);

    /// After `inherit`, where bodies have only come and gone: the rest also keep their sleep, their
    /// accounts of energy and the forces of their ties.
    void resume(const Newton& old, const Model& old_model, const Model& model,
                std::span<const std::uint32_t> sources);

    /// To be called when the model's rigid slots have changed, and nothing else has.
    void reseat(const Model& model, std::span<const std::uint32_t> sources);

    /// To be called when what holds one piece has changed.
    void wake(std::size_t piece);

    PassResult advance(const ModelView& view, const Pass& pass);

    /// Whether every body is asleep, and would stay so in this pass if its contacts and pins did
    /// not move.
    [[nodiscard]] bool is_asleep(const Pass& pass) const;

    /// Something has moved the points since the last `advance`, and did no work on them. Any energy
    /// that they gained by it is taken from their motion.
    void take_back_gains(const ModelView& view, const Pass& pass);

    /// A repair has moved the points from the shifts that were `solved` for. Each island that it
    /// has wrenched, and that nothing drives, goes only a `part` of that way instead, and keeps the
    /// velocities that it had. Returns whether any did. One with a rigid body, which has gone its
    /// whole way, takes a part of 0. The pieces that take that are added to `whole`.
    bool cut_short(const ModelView& view, const Pass& pass, std::span<const Float4> solved,
                   float part, std::vector<Range>& whole);

    /// Undoes the last `advance`, so that its pass can be taken again.
    void rewind(const ModelView& view);

    void transfer(Archive& archive, const ModelView& view);

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace rumple
