// A collider that a program moves, in place of keys.
#pragma once

#include "core/archive.h"
#include "graph/stream.h"

namespace rumple::graph {

/// It goes evenly through each frame to where it was last sent.
class Drive {
public:
    /// `now` is the collider as it stands. The middle of its bounds, as they were when it was first
    /// sent, goes to the pose's position (m), and it turns about that.
    void send(const Object& now, const Pose& pose);
    /// m: for each of its points.
    void send(const Object& now, std::span<const Vec3> points);

    /// Changes its input, for this part of the frame. At 1, it has arrived.
    void apply(Object& input, double gone);

    void transfer(Archive& archive) { archive(pivot_, from_, to_, from_points_, to_points_); }

private:
    std::optional<Vec3> pivot_;  ///< Nothing unless it has been sent to a pose.
    Pose from_, to_;
    std::vector<Vec3> from_points_, to_points_;
};

}  // namespace rumple::graph
