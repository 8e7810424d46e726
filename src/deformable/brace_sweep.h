// Pulls on the braces in a substep: gathers the clusters' centres, moves those, and hands the pulls
// back to the points.
#pragma once

#include "deformable/braces.h"

namespace rumple {

class BraceSweep {
public:
    void begin_pass(const Braces& braces, const Particles& particles, const Workers& workers);

    /// For whole blocks of points, once they have been predicted.
    void gather(const Braces& braces, const Particles& particles, Range points);
    void solve(const Braces& braces, const Workers& workers);
    void apply(const Braces& braces, Particles& particles, Range points) const;

private:
    Lists ends_;
    std::vector<Record> offsets_;  ///< m: each centre from its first point, as the pass began.
    std::vector<Record> spans_;    ///< m: each brace from its second end to its first, likewise.
    std::vector<Record>
        blocks_;  ///< For each block of points: its weighted shift, and then its pull.
    std::vector<Record> shifts_;  ///< m: of each centre.
    std::vector<Record> pulls_;   ///< kg*m: on each brace's second end, in this sweep.
    std::vector<Record> totals_;  ///< kg*m: on each cluster, in this substep.
};

}  // namespace rumple
