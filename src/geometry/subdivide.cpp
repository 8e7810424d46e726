#include "geometry/subdivide.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "geometry/curve_subdivision.h"
#include "geometry/curves.h"
#include "geometry/topology.h"

namespace rumple {
namespace {

using Stencils = Subdivision::Stencils;

constexpr double most_faces = 2e7;
/// A border that turns by more than 53 degrees has a corner there.
constexpr double corner_cosine = 0.6;

/// Numbers pairs in the order in which they first come, whichever way round they are given.
struct PairNumbers {
    std::vector<std::array<std::uint32_t, 2>> pairs;
    std::unordered_map<std::uint64_t, std::uint32_t> numbers;

    std::uint32_t operator()(std::uint32_t a, std::uint32_t b) {
        if (b < a) std::swap(a, b);
        const auto [entry, is_new] = numbers.try_emplace((std::uint64_t{a} << 32U) | b,
                                                         static_cast<std::uint32_t>(pairs.size()));
        if (is_new) pairs.push_back({a, b});
        return entry->second;
    }
};

/// Calls visit(face, corner, the next corner) for each side of each face.
template <class Visit>
void for_each_side(const Faces& faces, const Visit& visit) {
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
        const std::uint32_t first = faces.starts[face], end = faces.starts[face + 1];
        for (std::uint32_t corner = first; corner < end; ++corner) {
            visit(face, corner, corner + 1 == end ? first : corner + 1);
        }
    }
}

/// One level of cutting, for values that the corners index: points or UVs. The new values are the
/// old ones, then one for each edge, and then, for quads, one for each face.
struct Cut {
    std::vector<std::uint32_t> corners;
    std::vector<std::array<std::uint32_t, 2>> edges;
    Stencils stencils;
};

void add_mean(Stencils& stencils, std::span<const std::uint32_t> points, double weight) {
    for (const std::uint32_t point : points) {
        stencils.terms.push_back({point, weight / static_cast<double>(points.size())});
    }
}

void end_stencil(Stencils& stencils) {
    stencils.starts.push_back(stencils.terms.size());
}

Cut cut_faces(const Faces& faces, std::span<const std::uint32_t> indices, std::uint32_t count,
              bool quads) {
    PairNumbers edges;
    std::vector<std::uint32_t> middles(indices.size(), no_index);
    for_each_side(faces, [&](std::uint32_t, std::uint32_t from, std::uint32_t to) {
        if (indices[from] == no_index || indices[to] == no_index) return;
        middles[from] = count + edges(indices[from], indices[to]);
    });

    Cut cut{.edges = std::move(edges.pairs)};
    const auto add_value = [&](std::span<const std::uint32_t> sources) {
        if (std::ranges::find(sources, no_index) != sources.end()) return no_index;
        add_mean(cut.stencils, sources, 1);
        end_stencil(cut.stencils);
        return static_cast<std::uint32_t>(cut.stencils.starts.size() - 2);
    };
    for (std::uint32_t index = 0; index < count; ++index) add_value({&index, 1});
    for (const auto& edge : cut.edges) add_value(edge);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const std::size_t size = faces[face].size();
        const auto old = indices.subspan(faces.starts[face], size);
        const auto middle = std::span(middles).subspan(faces.starts[face], size);
        const std::uint32_t center = quads ? add_value(old) : no_index;
        for (std::size_t k = 0; k < size; ++k) {
            cut.corners.insert(cut.corners.end(), {old[k], middle[k]});
            if (quads) cut.corners.push_back(center);
            cut.corners.push_back(middle[(k + size - 1) % size]);
        }
        if (!quads) cut.corners.insert(cut.corners.end(), middle.begin(), middle.end());
    }
    return cut;
}

/// The rules of Loop (1987, with Warren's weights) and of Catmull and Clark (1978), over places:
/// the points of a split seam all get the stencil of their place. Borders are cubic B-splines.
class SmoothRules {
public:
    /// `places` gives the first point at the same place as each.
    SmoothRules(const Faces& faces, std::span<const std::uint32_t> places, bool quads)
        : faces_(faces), places_(places), quads_(quads), edges_at_(places.size()) {
        for_each_side(faces, [&](std::uint32_t face, std::uint32_t from, std::uint32_t to) {
            const std::uint32_t a = places[faces.corners[from]], b = places[faces.corners[to]];
            if (a == b) return;
            const std::uint32_t edge = edges_(a, b);
            if (edge == wings_.size()) {
                wings_.emplace_back();
                edges_at_[a].push_back(edge);
                edges_at_[b].push_back(edge);
            }
            if (wings_[edge].count < 2) wings_[edge].faces[wings_[edge].count] = face;
            ++wings_[edge].count;
        });
    }

    [[nodiscard]] std::vector<bool> find_corners(std::span<const Vec3> points) const {
        std::vector<bool> corners(points.size());
        for (std::uint32_t place = 0; place < points.size(); ++place) {
            const std::vector<std::uint32_t> ends = crease_neighbours(place);
            corners[place] = ends.size() == 2 &&
                             dot(normalized(points[place] - points[ends[0]]),
                                 normalized(points[ends[1]] - points[place])) < corner_cosine;
        }
        return corners;
    }

    /// Returns the stencils of the cut's points, and gives their places.
    Stencils refine(const Cut& cut, const std::vector<bool>& corners,
                    std::vector<std::uint32_t>& new_places) {
        Stencils stencils;
        const auto finish = [&](std::uint32_t place) {
            new_places.push_back(place);
            end_stencil(stencils);
        };
        const auto add_old = [&](std::uint32_t place) {
            add_point_rule(stencils, place, place < corners.size() && corners[place]);
            finish(place);
        };
        const auto next_point = [&] { return static_cast<std::uint32_t>(new_places.size()); };

        for (const std::uint32_t place : places_) add_old(place);
        std::vector<std::uint32_t> first_on(wings_.size(), no_index);
        for (const auto& [a, b] : cut.edges) {
            if (places_[a] == places_[b]) {
                add_old(places_[a]);
                continue;
            }
            const std::uint32_t edge = edges_(places_[a], places_[b]);
            first_on[edge] = std::min(first_on[edge], next_point());
            add_edge_rule(stencils, edge);
            finish(first_on[edge]);
        }
        for (std::size_t face = 0; quads_ && face < faces_.size(); ++face) {
            add_mean(stencils, faces_[face], 1);
            finish(next_point());
        }
        return stencils;
    }

private:
    struct Wings {
        std::array<std::uint32_t, 2> faces{};
        std::uint32_t count = 0;  ///< An edge without exactly two faces is a crease.
    };

    [[nodiscard]] std::uint32_t other_end(std::uint32_t edge, std::uint32_t place) const {
        return edges_.pairs[edge][edges_.pairs[edge][0] == place ? 1 : 0];
    }

    [[nodiscard]] std::vector<std::uint32_t> crease_neighbours(std::uint32_t place) const {
        std::vector<std::uint32_t> ends;
        for (const std::uint32_t edge : edges_at_[place]) {
            if (wings_[edge].count != 2) ends.push_back(other_end(edge, place));
        }
        return ends;
    }

    /// Loop's 3/8 for each end and 1/8 for each far corner is 1/4 for the edge's middle and 3/8 for
    /// each face's centre, so the two schemes differ only in that share.
    void add_edge_rule(Stencils& stencils, std::uint32_t edge) const {
        double rest = 1;
        if (wings_[edge].count == 2) {
            const double share = quads_ ? 0.25 : 0.375;
            for (const std::uint32_t face : wings_[edge].faces) {
                add_mean(stencils, faces_[face], share);
                rest -= share;
            }
        }
        add_mean(stencils, edges_.pairs[edge], rest);
    }

    void add_point_rule(Stencils& stencils, std::uint32_t place, bool is_corner) const {
        const std::vector<std::uint32_t> creases = crease_neighbours(place);
        const auto valence = static_cast<double>(edges_at_[place].size());
        double own = 1;
        if (creases.size() == 2 && !is_corner) {
            add_mean(stencils, creases, 0.25);
            own = 0.75;
        } else if (creases.empty() && valence > 0) {
            const double loop_weight = valence == 3 ? 3.0 / 16 : 3 / (8 * valence);
            const double weight = quads_ ? 1 / square(valence) : loop_weight;
            for (const std::uint32_t edge : edges_at_[place]) {
                stencils.terms.push_back({other_end(edge, place), weight});
                own -= weight;
                if (!quads_) continue;
                // Each face is met from two edges.
                for (const std::uint32_t face : wings_[edge].faces) {
                    add_mean(stencils, faces_[face], weight / 2);
                }
                own -= weight;
            }
        }
        stencils.terms.push_back({place, own});
    }

    const Faces& faces_;
    std::span<const std::uint32_t> places_;
    bool quads_;
    PairNumbers edges_;
    std::vector<Wings> wings_;
    std::vector<std::vector<std::uint32_t>> edges_at_;
};

template <class Value>
std::vector<Value> refine(std::span<const Stencils> levels, std::vector<Value> values) {
    for (const Stencils& stencils : levels) {
        std::vector<Value> next(stencils.starts.size() - 1);
        for (std::size_t i = 0; i < next.size(); ++i) {
            const auto terms =
                std::span(stencils.terms)
                    .subspan(stencils.starts[i], stencils.starts[i + 1] - stencils.starts[i]);
            const Value& base = values[terms[0].point];
            if (terms.size() == 2 && terms[0].weight == 0.5) {
                // An edge's middle gets the same bits from either end, so on both sides of a seam.
                next[i] = (base + values[terms[1].point]) * 0.5;
                continue;
            }
            // The weights sum to 1, so summing differences keeps a constant exactly constant.
            Value sum{};
            for (const auto& [point, weight] : terms) sum += (values[point] - base) * weight;
            next[i] = base + sum;
        }
        values = std::move(next);
    }
    return values;
}

Faces finer_faces(const Faces& faces, std::vector<std::uint32_t> corners, bool quads) {
    Faces finer{.corners = std::move(corners)};
    while (finer.starts.back() < finer.corners.size()) {
        finer.starts.push_back(finer.starts.back() + (quads ? 4 : 3));
    }
    if (faces.corner_uvs.empty()) return finer;
    Cut cut =
        cut_faces(faces, faces.corner_uvs, static_cast<std::uint32_t>(faces.uvs.size()), quads);
    finer.corner_uvs = std::move(cut.corners);
    std::vector<Vec3> uvs;
    uvs.reserve(faces.uvs.size());
    for (const Vec2& uv : faces.uvs) uvs.push_back({uv.x, uv.y, 0});
    for (const Vec3& uv : refine({&cut.stencils, 1}, uvs)) finer.uvs.push_back({uv.x, uv.y});
    return finer;
}

}  // namespace

Subdivision::Subdivision(const Mesh& mesh, std::uint32_t levels, bool smooth,
                         std::span<const std::uint32_t> weld_groups)
    : faces_(mesh.faces), parents_(mesh.points.size()) {
    std::iota(parents_.begin(), parents_.end(), 0U);
    if (levels == 0 || (faces_->size() == 0 && faces_->curves.empty())) return;
    const bool quads = faces_->corners.size() != 3 * faces_->size();
    const double face_count =
        std::pow(4.0, levels - 1) *
        static_cast<double>(quads ? faces_->corners.size() : 4 * faces_->size());
    const double segment_count =
        std::pow(2.0, levels) * static_cast<double>(count_segments(faces_->curves));
    if (max(face_count, segment_count) > most_faces) {
        fail("{} levels of subdivision would make {:.0f} {}, and the limit is {:.0f}. Use fewer",
             levels, max(face_count, segment_count), face_count > most_faces ? "faces" : "segments",
             most_faces);
    }

    Faces faces = *faces_;
    std::vector<std::uint32_t> places;
    if (smooth && faces.size() > 0) places = weld_points(mesh.points, faces.triangles, weld_groups);
    std::vector<bool> corners;
    const auto add_level = [&](Stencils linear) {
        for (std::size_t point = parents_.size(); point + 1 < linear.starts.size(); ++point)
            parents_.push_back(parents_[linear.terms[linear.starts[point]].point]);
        linear_.push_back(std::move(linear));
    };
    for (std::uint32_t level = 0; level < levels && faces.size() > 0; ++level) {
        const auto count = static_cast<std::uint32_t>(parents_.size());
        Cut cut = cut_faces(faces, faces.corners, count, quads);
        if (smooth) {
            SmoothRules rules(faces, places, quads);
            if (level == 0) corners = rules.find_corners(mesh.points);
            std::vector<std::uint32_t> new_places;
            smooth_.push_back(rules.refine(cut, corners, new_places));
            places = std::move(new_places);
        }
        faces = finer_faces(faces, std::move(cut.corners), quads);
        add_level(std::move(cut.stencils));
    }
    faces.curves = faces_->curves;
    for (std::uint32_t level = 0; level < levels && !faces.curves.empty(); ++level) {
        HalvedCurves halved = halve_curves(faces, static_cast<std::uint32_t>(parents_.size()));
        faces.curves = std::move(halved.curves);
        if (smooth) smooth_.push_back(std::move(halved.smooth));
        add_level(std::move(halved.linear));
    }
    faces_ = make_mesh(refine(smooth ? smooth_ : linear_, mesh.points), std::move(faces)).faces;
    origins_ = std::make_shared<std::vector<Vec3>>(refine(linear_, mesh.original_points()));
}

Mesh Subdivision::apply(const Mesh& mesh) const {
    Mesh finer{refine(smooth_.empty() ? linear_ : smooth_, mesh.points), faces_};
    finer.normals = mesh.normals;
    finer.origins = origins_;
    finer.color_space = mesh.color_space;
    for (const auto& [name, values] : mesh.attributes) {
        finer.attributes[name] = std::make_shared<std::vector<double>>(refine(linear_, *values));
    }
    return finer;
}

}  // namespace rumple
