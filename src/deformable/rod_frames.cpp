// The frames that a rod starts with.
#include "core/rotation.h"
#include "deformable/rods.h"

namespace rumple {
namespace {

Vec3 angles_between(const Quat& a, const Quat& b) {
    return joint_strain(versor_of(a), versor_of(b)).angles;
}

Quat roll_by(const Quat& frame, double angle) {
    return frame * rotation_about({0, 0, 1}, angle);
}

}  // namespace

std::vector<Quat> parallel_frames(std::span<const Vec3> points, bool closed) {
    const auto carried = [&](const Quat& frame, std::size_t edge) {
        return quat_of(transported(versor_of(frame),
                                   normalized(points[(edge + 1) % points.size()] - points[edge])));
    };
    // The first is carried twice, as the way to nearly the opposite direction is not exact.
    std::vector<Quat> frames{carried(carried({}, 0), 0)};
    for (std::size_t edge = 1; edge < points.size() - (closed ? 0 : 1); ++edge)
        frames.push_back(carried(carried(frames.back(), edge), edge));
    if (!closed) return frames;
    const double left = angles_between(carried(frames.back(), 0), frames[0]).z;
    for (std::size_t edge = 0; edge < frames.size(); ++edge)
        frames[edge] = roll_by(frames[edge], left * edge / frames.size());
    return frames;
}

std::vector<Quat> matching_frames(std::span<const Vec3> points, std::span<const Vec3> rest,
                                  bool closed) {
    std::vector<Quat> frames = parallel_frames(points, closed);
    const std::vector<Quat> rest_frames = parallel_frames(rest, closed);
    double sine = 0, cosine = 1e-9;
    for (std::size_t edge = 1; edge < frames.size(); ++edge) {
        const Vec3 now = angles_between(frames[edge - 1], frames[edge]);
        const Vec3 then = angles_between(rest_frames[edge - 1], rest_frames[edge]);
        sine += cross(then, now).z;
        cosine += then.x * now.x + then.y * now.y;
    }
    for (Quat& frame : frames) frame = roll_by(frame, std::atan2(sine, cosine));
    return frames;
}

Quat frame_at(std::span<const Quat> frames, std::size_t k, bool closed) {
    if (k == frames.size()) return frames.back();
    if (k == 0) return closed ? slerp(frames.back(), frames[0], 0.5) : frames[0];
    return slerp(frames[k - 1], frames[k], 0.5);
}

}  // namespace rumple
