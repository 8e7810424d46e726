#include "world/lips.h"

#include <algorithm>
#include <set>

#include "core/hash.h"
#include "geometry/crossings.h"

namespace rumple {
namespace {

/// A lip steps back by this part of the thickness, which is well within the room that contact keeps
/// to everything else...
constexpr double lip_of_thickness = 0.1;
/// ...and by between these parts of its least height above a far side.
constexpr double least_lip = 0.002, greatest_lip = 0.02;

/// In a sharp fold, straight back may be through the other lip. So many ways are tried, which lean
/// by up to this tangent along each axis.
constexpr std::uint32_t lip_attempts = 64;
constexpr double lip_lean = 2;

struct Lip {
    std::uint32_t point = 0;
    Vec3 inward;      ///< Of unit length.
    double step = 0;  ///< m.
};

Lip lip_of(const Deformable& cloth, const Cracks::Fan& fan) {
    const std::uint32_t point = cloth.clean.triangles[fan[0] / 3][fan[0] % 3];
    const double thickness =
        cloth.materials[cloth.materials.size() > 1 ? point : 0].fabric.thickness;
    Vec3 inward;
    double height = thickness / least_lip;
    for (const std::uint32_t corner : fan) {
        const Triangle& triangle = cloth.clean.triangles[corner / 3];
        const Vec3 a = cloth.positions[triangle[(corner + 1) % 3]] - cloth.positions[point];
        const Vec3 b = cloth.positions[triangle[(corner + 2) % 3]] - cloth.positions[point];
        // The integral of the direction over the corner's angle is along its bisector, and as long
        // as its chord.
        inward += normalized(normalized(a) + normalized(b)) * length(normalized(a) - normalized(b));
        if (a != b) height = min(height, length(cross(a, b)) / length(a - b));
    }
    return {point, normalized(inward),
            std::clamp(lip_of_thickness * thickness, least_lip * height, greatest_lip * height)};
}

/// The triangles that have a corner within one edge of the point.
std::set<std::uint32_t> patch_round(const Cracks& cracks, std::uint32_t point) {
    std::set<std::uint32_t> patch;
    for (const std::uint32_t edge : cracks.edges_at(point)) {
        for (const std::uint32_t corner : cracks.corners_at(cracks.far_end(edge, point)))
            patch.insert(corner / 3);
    }
    return patch;
}

/// Lips that have yet to part are at one place, and so count as one point.
std::size_t crossings_in(const Deformable& cloth, const std::set<std::uint32_t>& patch) {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    for (const std::uint32_t triangle : patch) {
        const auto first = static_cast<std::uint32_t>(points.size());
        triangles.push_back({first, first + 1, first + 2});
        for (const std::uint32_t corner : cloth.clean.triangles[triangle])
            points.push_back(cloth.positions[corner]);
    }
    return find_crossings(points, triangles).size();
}

}  // namespace

void part_lips(Deformable& cloth, const Cracks& cracks, std::uint32_t point) {
    std::vector<Lip> lips;
    for (const Cracks::Fan& fan : cracks.fans(point)) lips.push_back(lip_of(cloth, fan));
    const Vec3 place = cloth.positions[point];
    const auto step_back = [&](std::uint32_t attempt) {
        std::uint32_t drawn = 0;
        const auto lean = [&] {
            return attempt == 0 ? 0 : lip_lean * (2 * random_fraction(attempt, drawn++) - 1);
        };
        for (const Lip& lip : lips)
            cloth.positions[lip.point] =
                place + normalized(lip.inward + Vec3{lean(), lean(), lean()}) * lip.step;
    };
    const std::set<std::uint32_t> patch = patch_round(cracks, point);
    std::uint32_t best = 0;
    std::size_t fewest = SIZE_MAX;
    for (std::uint32_t attempt = 0; attempt < lip_attempts && fewest > 0; ++attempt) {
        step_back(attempt);
        if (const std::size_t count = crossings_in(cloth, patch); count < fewest) {
            best = attempt;
            fewest = count;
        }
    }
    step_back(best);
}

}  // namespace rumple
