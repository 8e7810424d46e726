// The forces of springs in double precision. Along the rows of a grid or a lattice, springs come in
// runs whose ends lie side by side, and so fill SIMD lanes with no gathering.
#pragma once

#include "classic/model.h"
#include "classic/spring.h"

namespace rumple {

class ExactSprings {
public:
    ExactSprings() = default;
    ExactSprings(std::span<const Spring> springs, std::size_t point_count);

    void add_forces(const Vec3* places, const Vec3* velocities, Vec3* forces);

    static constexpr std::size_t run_size = 4;
    using Doubles = std::array<double, run_size>;
    /// Lane k joins rows first + k and second + k. One that is not needed has no stiffness.
    struct Run {
        std::uint32_t first = 0, second = 0;
        SpringLaw<Doubles> laws{};
    };
    using Columns = Vector3<std::vector<double>>;

private:
    std::vector<Run> runs_;
    std::vector<std::uint32_t> point_of_row_;  ///< In the order that the springs first name them.
    Columns places_, velocities_, forces_;
};

}  // namespace rumple
