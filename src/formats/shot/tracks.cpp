#include "formats/shot/tracks.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/rotation.h"
#include "formats/temporary_file.h"
#include "geometry/divide.h"
#include "geometry/merge.h"

namespace rumple {
namespace {

/// Of a piece's size: how far its points may be from where its pose has them.
constexpr double tolerance = 1e-7;

/// With x along the first, and y in the plane of both. Not finite if they span none.
Basis basis_along(const Vec3& first, const Vec3& second) {
    const Vec3 x = first / length(first), normal = cross(x, second), z = normal / length(normal);
    return {x, cross(z, x), z};
}

/// What is left of a map once its turn and its shift are taken out.
Affine shape_of(const Affine& placing) {
    const Basis turn = basis_along(placing.axes[0], placing.axes[1]);
    return {
        {along(turn, placing.axes[0]), along(turn, placing.axes[1]), along(turn, placing.axes[2])},
        {}};
}

double size_of(const Affine& shape) {
    return std::max({length(shape.axes[0]), length(shape.axes[1]), length(shape.axes[2])});
}

Bounds bounds_of(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3& point : points) bounds.grow(point);
    return bounds;
}

/// Three points that are far apart, and tell how a piece has turned.
Triangle landmarks_of(std::span<const Vec3> all, std::span<const std::uint32_t> piece) {
    const std::uint32_t a = piece[0];
    const std::uint32_t b = std::ranges::max(
        piece, {}, [&](std::uint32_t k) { return length_squared(all[k] - all[a]); });
    return {a, b, std::ranges::max(piece, {}, [&](std::uint32_t k) {
                return length_squared(cross(all[k] - all[a], all[b] - all[a]));
            })};
}

class Tracker {
public:
    explicit Tracker(const Shot& shot) : shot_(shot) {}

    /// Returns false, and adds nothing, unless the part keeps its mesh and is only turned and
    /// moved.
    bool add_whole(const ShotPart& part, std::vector<Track>& tracks) {
        const Instance first = part.at(0);
        const Vec3 middle = bounds_of(first.mesh->points).center();
        const Affine shape = shape_of(first.placing);
        const double size = size_of(shape);
        Track track{.paint = part.paint, .pose_at = reader(1)};
        for (int frame = 0; frame <= shot_.last_frame; ++frame) {
            const Instance now = part.at(frame);
            if (now.mesh != first.mesh || !is_rigid_move(first.placing, now.placing)) return false;
            track.moves |= now.placing != first.placing;
            keep({now.placing.point(middle),
                  orientation_of(basis_along(now.placing.axes[0], now.placing.axes[1]))});
        }
        // Copies that differ only by rounding share their mesh.
        const double grain = std::exp2(std::round(std::log2(size * tolerance)));
        std::vector key{grain};
        for (const Vec3& axis : shape.axes)
            key.insert(key.end(), {std::round(axis.x / grain), std::round(axis.y / grain),
                                   std::round(axis.z / grain)});
        auto& mesh = shaped_[{first.mesh.get(), key}];
        if (!mesh)
            mesh = std::make_shared<Mesh>(
                Instance{first.mesh, shape * Affine{.origin = -middle}}.placed());
        track.mesh = mesh;
        tracks.push_back(std::move(track));
        return true;
    }

    /// The same, unless each of its connected pieces is only turned and moved.
    bool add_pieces(const ShotPart& part, std::vector<Track>& tracks) {
        const Mesh first = part.at(0).placed();
        Pieces connected = pieces_of(first, true);
        if (connected.count < 2) connected = {std::vector<std::uint32_t>(first.points.size()), 1};
        const Lists pieces = points_by_piece(connected);
        std::vector<Track> found;
        std::vector<Triangle> landmarks;
        std::vector<Vec3> middles;
        std::vector<double> sizes;
        for (Mesh& mesh : divide_mesh(first, connected)) {
            const Bounds bounds = bounds_of(mesh.points);
            middles.push_back(bounds.center());
            sizes.push_back(length(bounds.size()));
            for (Vec3& point : mesh.points) point -= bounds.center();
            landmarks.push_back(landmarks_of(first.points, pieces[found.size()]));
            found.push_back({.paint = part.paint,
                             .mesh = std::make_shared<Mesh>(std::move(mesh)),
                             .moves = true,
                             .pose_at = reader(pieces.size(), found.size())});
        }
        for (int frame = 0; frame <= shot_.last_frame; ++frame) {
            shot_.keep_alive();
            const Instance now = part.at(frame);
            for (std::size_t k = 0; k < pieces.size(); ++k) {
                const auto [a, b, c] = landmarks[k];
                const std::vector<Vec3>& start = first.points;
                const Quat turn =
                    orientation_of(
                        basis_along(now.point(b) - now.point(a), now.point(c) - now.point(a))) *
                    inverse(orientation_of(basis_along(start[b] - start[a], start[c] - start[a])));
                const Pose pose{now.point(a) + rotate(turn, middles[k] - start[a]), turn};
                for (const std::uint32_t point : pieces[k]) {
                    if (!(length(to_world(pose, start[point] - middles[k]) - now.point(point)) <=
                          tolerance * sizes[k]))
                        return false;
                }
                keep(pose);
            }
        }
        tracks.insert(tracks.end(), found.begin(), found.end());
        return true;
    }

private:
    void keep(const Pose& pose) { poses_->append(std::span(&pose, 1)); }

    /// Of the poses that are kept from now on, `count` for each frame.
    [[nodiscard]] std::function<Pose(int)> reader(std::size_t count, std::size_t index = 0) const {
        return [poses = poses_, count, first = poses_->size() / sizeof(Pose) + index](int frame) {
            return poses->item<Pose>(first + count * frame);
        };
    }

    const Shot& shot_;
    std::shared_ptr<TemporaryFile> poses_ = std::make_shared<TemporaryFile>();
    std::map<std::pair<const Mesh*, std::vector<double>>, std::shared_ptr<const Mesh>> shaped_;
};

Track deforming_track(std::span<const ShotPart> parts) {
    const auto mesh_at = [parts](int frame) {
        std::vector<Mesh> meshes;
        for (const ShotPart& part : parts) meshes.push_back(part.at(frame).placed());
        return merge_meshes(meshes);
    };
    const auto points_at = [parts](int frame) {
        std::vector<Vec3> points;
        for (const ShotPart& part : parts) {
            const Instance now = part.at(frame);
            for (std::size_t k = 0; k < now.mesh->points.size(); ++k)
                points.push_back(now.point(k));
        }
        return points;
    };
    return {
        .paint = parts[0].paint,
        .mesh = std::make_shared<Mesh>(mesh_at(0)),
        .moves = true,
        .is_deformable = parts[0].nature == ShotPart::Nature::deformable,
        .points_at = points_at,
        .mesh_at = std::ranges::any_of(parts, &ShotPart::tears) ? std::function(mesh_at) : nullptr};
}

}  // namespace

bool is_rigid_move(const Affine& from, const Affine& to) {
    const Affine shape = shape_of(from), other = shape_of(to);
    return std::ranges::equal(shape.axes, other.axes, [&](const Vec3& a, const Vec3& b) {
        return length(a - b) <= tolerance * size_of(shape);
    });
}

std::vector<Track> tracks_of(const ShotBody& body, const Shot& shot) {
    using enum ShotPart::Nature;
    Tracker tracker(shot);
    std::vector<Track> tracks;
    for (std::span<const ShotPart> rest = body.parts; !rest.empty();) {
        shot.keep_alive();
        const ShotPart& part = rest[0];
        std::size_t taken = 1;  // The panels of a garment stay one mesh.
        while (part.nature == deformable && taken < rest.size() &&
               rest[taken].nature == deformable && rest[taken].paint == part.paint)
            ++taken;
        const bool has_poses = part.nature != deformable && !part.tears &&
                               (tracker.add_whole(part, tracks) ||
                                (part.nature == rigid && tracker.add_pieces(part, tracks)));
        if (!has_poses) tracks.push_back(deforming_track(rest.first(taken)));
        rest = rest.subspan(taken);
    }
    std::erase_if(tracks, [](const Track& track) { return track.mesh->points.empty(); });
    for (std::size_t k = 0; k < tracks.size(); ++k) {
        tracks[k].name = tracks.size() == 1 ? body.name : fmt::format("{}.{}", body.name, k);
        tracks[k].moves &= shot.last_frame > 0;
    }
    return tracks;
}

}  // namespace rumple
