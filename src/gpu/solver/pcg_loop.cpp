#include "gpu/solver/pcg_loop.h"

#include "gpu/routine.h"

namespace rumple::gpu {
namespace {

/// J: of all the island, in the latest `solve`.
struct PcgProducts {
    Real r_z, z_s, z_w;
};

class GpuPcg final : public PcgDevice<Real> {
public:
    GpuPcg(const PcgProducts& products, Var<Orders>& orders)
        : products_(products), orders_(orders) {}

    // The stage `linearise` has done this.
    void begin_pcg() override {}

    // The routine starts after the `solve` that finds the first residual.
    Real update_residual(Real alpha) override {
        if (std::exchange(has_begun_, true)) {
            orders_.set(&Orders::alpha, alpha);
            orders_.set(&Orders::carried, beta_);
            pause();
        }
        return products_.r_z;
    }

    // The next iteration's first kernel does this.
    void update_direction(Real /*alpha*/, Real beta) override { beta_ = beta; }

    // With p = z + beta p', this is z . A z + 2 beta z . A p' + beta^2 p' . A p'.
    Real multiply() override {
        const Real beta = beta_;
        curvature_ =
            products_.z_w + only_if(beta > 0.0F, beta * (2.0F * products_.z_s + beta * curvature_));
        return curvature_;
    }

    void end_pcg() override { orders_.set(&Orders::stages, bit_of(Stage::follow)); }

private:
    const PcgProducts& products_;
    Var<Orders>& orders_;
    Var<Real> beta_;
    Var<Real> curvature_;  ///< J: p . A p.
    bool has_begun_ = false;
};

}  // namespace

PcgLoop::PcgLoop(Heap& heap, const Stages& stages, const Groups& groups)
    : stages_(stages),
      groups_(groups),
      memory_(heap, routine_memory),
      tolerance_(heap, 1),
      iterations_(heap, 1) {}

void PcgLoop::begin(const PcgTolerance<Real>& tolerance) const {
    memory_.set(0U, 0U);
    tolerance_.set(0U, tolerance);
}

void PcgLoop::resume(Word thread, FunctionRef<void(const Orders&)> give) const {
    Var<Orders> orders(stages_.orders.before());
    const PcgTolerance<Real> tolerance = tolerance_[0U];
    Var<Real4> own, all;
    const auto add_piece = [&](Word k) {
        const PcgSums sums = groups_.sum(groups_.pieces[k].root, pcg_slot);
        own += {{sums.r.w, sums.s.w, sums.w.w}};
    };
    repeat(thread, (*stages_.facts).piece_count, add_piece, group_size);
    GroupSums(thread).add(std::array{*own}, group_levels,
                          [&](Word, std::uint32_t, const Real4& sum) { all = sum; });
    stop_if(thread > 0U);
    const auto products = from_quads<PcgProducts>({*all});
    const auto body = [&] {
        GpuPcg device(products, orders);
        iterations_.set(0U, solve_pcg<Real>(device, tolerance));
    };
    run_routine(memory_, body, [&] { give(orders); });
}

}  // namespace rumple::gpu
