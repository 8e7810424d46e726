#include "geometry/tetrahedra.h"

#include <algorithm>

namespace rumple {

std::vector<Triangle> outer_faces(std::span<const Vec3> points,
                                  std::span<const Tetrahedron> tetrahedra) {
    std::vector<std::pair<Triangle, Triangle>> faces;  // With its corners sorted, and as it is.
    faces.reserve(4 * tetrahedra.size());
    for (const Tetrahedron& corners : tetrahedra) {
        auto [a, b, c, d] = corners;
        if (signed_volume(points, corners) < 0) std::swap(a, b);
        for (const Triangle& face :
             {Triangle{a, c, b}, Triangle{a, b, d}, Triangle{b, c, d}, Triangle{c, a, d}}) {
            std::ranges::sort(faces.emplace_back(face, face).first);
        }
    }
    std::ranges::sort(faces);
    std::vector<Triangle> outer;
    for (std::size_t k = 0; k < faces.size(); ++k) {
        const bool shared = (k > 0 && faces[k - 1].first == faces[k].first) ||
                            (k + 1 < faces.size() && faces[k + 1].first == faces[k].first);
        if (!shared) outer.push_back(faces[k].second);
    }
    return outer;
}

}  // namespace rumple
