// Backward Euler, by steps against the gradient with a constant matrix in place of the Hessian.
// With the springs' Laplacian that is the local-global method of Liu, Bargteil, O'Brien and Kavan
// (2013). With a diagonal it is Jacobi's, which Chebyshev's weights speed up (Wang, 2015).
#pragma once

#include "classic/factored.h"
#include "classic/network.h"
#include "deformable/projections.h"

namespace rumple {

class Minimiser {
public:
    Minimiser(const ClassicModel& model, Method method)
        : model_(model), prefactored_(method == Method::fast_mass_spring) {}

    void invalidate(bool /*pins_changed*/) { substep_ = 0; }

    /// Hz. The iterations converge slowly once a substep spans many swings of the fastest mode.
    [[nodiscard]] double usual_rate(const Sheets& sheets) const;

    PassResult advance(const SheetView& view, const Pass& pass);

    void transfer(Archive& archive, const SheetView& view);

private:
    void prepare(const SheetView& view, float substep);
    /// Leaves in `moves_` what one iteration would do, and returns the error (J).
    double find_moves(const SheetView& view);
    void press(Particles& particles, const Pass& pass, int done, bool relist);
    double minimise(const SheetView& view, const Pass& pass, int done, int iterations);

    const ClassicModel& model_;
    bool prefactored_;
    float substep_ = 0;  ///< s: what the constants were worked out for.
    std::array<std::vector<SpringBlock>, 3> springs_;
    Factored factored_;
    std::vector<float> inertias_, inverse_diagonal_;  ///< N/m and m/N.
    /// m: the shifts as the substep began; its motion so far; and that one iteration ago.
    std::vector<Record> starts_, motion_, last_motion_;
    std::vector<Record> forces_, moves_;
    Projections projections_;
};

}  // namespace rumple
