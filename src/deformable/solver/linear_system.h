// The system of a Newton step on the CPU, with its multilevel preconditioner.
#pragma once

#include "deformable/solver/aggregates.h"
#include "deformable/solver/compliance.h"
#include "deformable/solver/island.h"
#include "deformable/solver/rod_bands.h"

namespace rumple {

/// The rows of all the islands, each of which reads and writes only its own.
struct SharedRows {
    explicit SharedRows(const Model& model) : SharedRows(model, StiffnessMatrix(model)) {}
    SharedRows(const Model& model, StiffnessMatrix matrix);

    /// To be called when the materials or the pins have changed.
    void set_constants(const ModelView& view);

    LinearKernels kernels = linear_kernels();
    LinearData data;
    Aggregates aggregates;
    RodBands bands;  ///< For rods, these take the place of all the levels.

    struct Piece {
        double mass = 0;  ///< kg: of its free points.
        bool pinned = false;
        std::optional<SpinMode<double>> spin;
        SpinMotion<float> spin_motion;  ///< What that makes of the residual.
        Symmetric<double> spread{};     ///< m^2: the mean of r r' about its centre.
        Vec3 torque;                    ///< N*m: of the residual.
        double error = 0;               ///< J: its part of r . z.
        Symmetric<float> own{};         ///< N/m: as Aggregates::own.
        Vec3f force;                    ///< N: the sum of its residual.
    };
    std::vector<Piece> pieces;
};

/// One island's rows, and the springs between them.
class LinearSystem {
public:
    /// Both must outlast its use.
    void attach(const ModelView& view, const Island& island, SharedRows& rows);

    /// Takes the pose that the preconditioner turns the pieces in.
    void begin_step();

    // Building it: first the elements' blocks, then the rows, and last the springs.
    EdgeBlocks& clear_edges();
    /// Each point's own stiffness (N/m) is the w of `inertia`. That from tension is the w of
    /// `forces`. `frequency` is 1 over the step (s).
    void assemble(const Float4* inertia, const Float4* forces, float frequency);
    /// No spring may have been added. The points' inertia counts `inertia_scale` times.
    [[nodiscard]] Compliance<float> compliance(const Jacobian& jacobian, const Vec3f& direction,
                                               float inertia_scale = 1) const;
    /// Adds a spring (N/m) on a Jacobian's motion. One with a rigid body must outlast the solve.
    void add_spring(const Jacobian& jacobian, const Symmetric<float>& stiffness);

    // As in PcgDevice.
    void begin_pcg(const Float4* forces);
    double update_residual(double alpha);
    void update_direction(double alpha, double beta);
    double multiply();
    /// `motion` (m) is how far each point has moved in the step so far. It is replaced by the
    /// solution.
    void end_pcg(Float4* motion);

    /// Leaves in each piece's `error` what the last preconditioner makes of these forces.
    void measure(const Float4* forces);

private:
    struct Coupling {
        std::array<std::uint32_t, 4> points{};
        std::array<float, 4> weights{};
        Columns stiffness;
    };

    template <class Part>
    double sum_over_points(const Part& part) const;
    void find_arms(std::uint32_t piece);
    void add_to_spin(const Jacobian& jacobian, const Symmetric<float>& stiffness);
    [[nodiscard]] Float4 translation() const;

    const ModelView* view_ = nullptr;
    const Island* island_ = nullptr;
    SharedRows* rows_ = nullptr;
    const Float4* forces_ = nullptr;
    float frequency_ = 0;  ///< 1/s.
    std::vector<Coupling> couplings_;
    std::vector<std::pair<const Jacobian*, Columns>> rigid_couplings_;
    Symmetric<float> held_;  ///< N/m: how those resist a translation of the whole island.
};

}  // namespace rumple
