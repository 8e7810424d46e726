#include "formats/shot/glb_size.h"

#include <set>

#include "core/error.h"
#include "formats/shot/vertices.h"
#include "geometry/colors.h"

namespace rumple {
namespace {

constexpr double vector_bytes = sizeof(Vec3f), uv_bytes = 8, index_bytes = 4;
constexpr double pose_bytes = 28;  ///< A translation and a quaternion.
/// The JSON of a morph target, with its accessor, its bounds and its buffer view, is no shorter.
constexpr double target_json_bytes = 170;

}  // namespace

void refuse_glb_size(const std::filesystem::path& path) {
    fail(
        "{}: a .glb holds at most 4 GB and {} frames of what deforms, and this shot needs more; "
        "write .usda or .pc2, or use --only",
        path.string(), most_morphed_frames);
}

double least_glb_size(std::span<const PartForecast> parts, int last_frame) {
    using enum PartForecast::Change;
    double bytes = 0;
    std::set<const Mesh*> counted;  // Copies that keep their shape may share one mesh.
    for (const auto& [first, change, is_deformable, joins_last] : parts) {
        if (change == pose) bytes += pose_bytes * (last_frame + 1);
        if (change != shape && !counted.insert(first.mesh.get()).second) continue;
        const Mesh mesh = first.placed();
        const Vertices vertices(mesh);
        const auto count = static_cast<double>(vertices.points.size());
        const double arrays = PointNormals(mesh, is_deformable).are_fit() ? 2 : 1;
        bytes +=
            count * vector_bytes * (arrays + (has_colors(mesh) ? 1 : 0)) +
            uv_bytes * static_cast<double>(vertices.uvs.size()) +
            index_bytes * static_cast<double>(vertices.indices.size() + vertices.line_ends.size());
        if (change == shape)
            bytes +=
                (arrays * count * vector_bytes + (joins_last ? 0 : target_json_bytes)) * last_frame;
    }
    return bytes;
}

}  // namespace rumple
