// One body of water, with whatever is in it. Theory: docs/water.md.
//
// A column's pressure head is its level plus D, the depth of the bodies that are under that head.
// The head's slope drives the flow, and its pressure pushes on the bodies.
#pragma once

#include <optional>

#include "core/symmetric.h"
#include "water/footprint.h"

namespace rumple {

/// What the water remembers of a body from one pass to the next.
struct Wetting {
    Vec3 force, torque;  ///< N, N*m: the latest push, which the body's next motion allows for.
    std::optional<double> waterline;  ///< m: the head round about it, while it is wet.
};

/// A closed body, for one pass. Places are from the grid's origin.
struct Swimmer {
    Wetting* wetting = nullptr;
    Footprint footprint;  ///< As the pass ends.
    Vec3 center, velocity, spin;
    double inverse_mass = 0;  ///< 0 for what nothing pushes.
    Symmetric<double> inverse_inertia;
    double width = 1;  ///< m: 6 * volume / area.

    // What the water adds to its motion.
    Vec3 added_velocity, added_spin, added_travel, added_turn;
};

class Pool {
public:
    WaterGrid grid;
    double density = 1000;  ///< kg/m^3.
    double damping = 0;     ///< 1/s.

    /// Takes out the water that the bodies are in the place of, and leaves the surface as it is.
    void make_room(std::span<const Swimmer> swimmers);

    /// `gravity` (m/s^2) is downward. Returns the number of substeps.
    int advance(std::span<Swimmer> swimmers, double gravity, double duration,
                const Workers& workers);

    /// m: the pressure head.
    [[nodiscard]] float head(std::size_t cell) const {
        return grid.level[cell] + (depths_.empty() ? 0 : depths_[cell]);
    }
    /// m/s, at a column's middle.
    [[nodiscard]] Vec3 flow(std::size_t cell) const {
        return {(grid.flow_x[cell] + grid.flow_x[cell - 1]) / 2, 0,
                (grid.flow_z[cell] + grid.flow_z[cell - grid.stride]) / 2};
    }

    /// Whether no body was in it in the last `advance`, and nothing presses on it in the next.
    [[nodiscard]] bool is_free() const { return covered_.empty() && presses_.empty(); }

    /// Has something thin press on a column through the next `advance`, with this force (N).
    void press(std::size_t cell, const Vec3& force) { presses_.emplace_back(cell, force); }

    void transfer(Archive& archive);

private:
    /// One body in one column.
    struct Share {
        std::uint32_t cell = 0, swimmer = 0;
        std::span<const Footprint::Piece> pieces;
        double rise = 0;  ///< m: how far the body now is above those.
        Immersion buried, wet;
    };
    /// What the water does to one body in a substep.
    struct Load {
        Vec3 expected_force, expected_torque;
        Vec3 force, torque;
        double volume = 0;    ///< m^3: wet.
        Vec3 flow;            ///< m^4/s: of the water, times that.
        double mobility = 0;  ///< m^2/kg: how readily its waterplane yields to pressure.
        Vec3 drag;            ///< N*s/m^3: what it gives the water.
    };

    void list_shares(std::span<const Swimmer> swimmers);
    void follow_waterline(const Swimmer& body, double duration) const;
    [[nodiscard]] static Immersion wet_part(const Share& share, double head);
    void solve_head(std::span<Share> column, std::span<const Swimmer> swimmers);
    void solve_heads(std::span<const Swimmer> swimmers, double time_left);
    void kick(std::size_t cell, double depth, double gravity, double substep);
    void add_momentum(std::size_t cell, const Vec3& impulse);
    void smooth_flow(double gravity, double substep);
    void gather_loads(std::span<const Swimmer> swimmers, double gravity);
    void push_body(Swimmer& body, Load& load, double gravity, double substep) const;

    Waves waves_;
    std::vector<float> depths_;           ///< m: D, for each cell, once there has been a body.
    std::vector<std::uint32_t> covered_;  ///< The cells where it is not zero.
    std::vector<Share> shares_;           ///< By cell.
    std::vector<Load> loads_;
    std::vector<std::pair<std::size_t, Vec3>> presses_;
    std::vector<double> inflows_;
};

}  // namespace rumple
