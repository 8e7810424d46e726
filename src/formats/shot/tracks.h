// A body of a shot as other programs animate things: meshes that move as a whole, or point by
// point.
#pragma once

#include "formats/shot/shot.h"

namespace rumple {

struct Track {
    std::string name;
    Paint paint;
    /// At frame 0: about its own middle if it has a pose, and otherwise in place. Copies share it.
    std::shared_ptr<const Mesh> mesh;
    bool moves = false;
    bool is_deformable = false;
    // It has one of these two.
    std::function<Pose(int frame)> pose_at;
    std::function<std::vector<Vec3>(int frame)> points_at;
    std::function<Mesh(int frame)> mesh_at;  ///< Beside the second, if it tears.
};

/// Whether a mesh is only turned and moved, on its way from one placing to the other.
bool is_rigid_move(const Affine& from, const Affine& to);

/// One that stands alone has the body's name, and several are NAME.0, NAME.1... They refer to
/// `body`.
std::vector<Track> tracks_of(const ShotBody& body, const Shot& shot);

}  // namespace rumple
