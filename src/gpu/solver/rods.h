// Rods on the device, with their preconditioner. Formulas: rod_terms.h and rod_band.h.
#pragma once

#include "gpu/solver/links.h"
#include "gpu/solver/rod_rows.h"

namespace rumple::gpu {

class DeviceRods {
public:
    DeviceRods(Heap& heap, const Elements& elements, const Rods& rods, const RodState& state);

    void set_constants(const Rods& rods) const;
    void send(RodState& state, Exchange& exchange) const;

    // Each queues its kernels.
    void evaluate() const;
    void multiply(const Vectors& direction) const;
    void add_air(const Vectors& velocities) const;
    void accept() const;
    void factor(const Links& links) const;
    void precondition(const Lanes<Real3>& residual, const Vectors& solution) const;

private:
    struct Layout;
    template <unsigned reach>
    struct Entries;
    DeviceRods(Heap& heap, const Elements& elements, const Rods& rods, const RodState& state,
               const Layout& layout);

    /// It ends the thread of a lane that has no rod.
    [[nodiscard]] RodThread thread_of(Word slot) const;
    void for_rods(std::string_view name, FunctionRef<void(const RodThread&)> body) const;
    void clear_pushes(const RodThread& rod) const;
    /// Calls visit(std::bool_constant<whether it is closed>).
    void by_shape(const RodThread& rod, const auto& visit) const;

    const Elements& elements_;
    bool any_closed_;
    Records<BundleOf<Word>> bundles_;
    RodModelRows model_;
    RodStateRows state_;
    Rows<Symmetric<Real>> own_, links_;  ///< N/m: what inertia and springs add to the band.
    Rows<Real> factors_, values_;
};

}  // namespace rumple::gpu
