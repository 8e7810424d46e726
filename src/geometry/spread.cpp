#include "geometry/spread.h"

#include <algorithm>

#include "core/cancel.h"
#include "core/hash.h"

namespace rumple {
namespace {

/// With more, the places would line up in rows; with fewer, some would come close together.
constexpr std::size_t candidates_per_place = 16;

/// The k-th of `count` candidates is drawn from the k-th equal share of the density's integral.
class CandidateSource {
public:
    CandidateSource(std::span<const Vec3> points, std::span<const Triangle> triangles,
                    std::span<const double> densities, std::size_t count, std::uint32_t seed)
        : count_(static_cast<double>(count)), seed_(seed) {
        running_.reserve(densities.size());
        for (const auto& [a, b, c] : triangles) {
            const double area = length(cross(points[b] - points[a], points[c] - points[a]));
            for (int corner = 0; corner < 3; ++corner)
                running_.push_back(total_ += area * densities[running_.size()]);
        }
    }

    [[nodiscard]] bool empty() const { return !(total_ > 0); }

    /// A linear density is a sum of three, each 0 at two corners. Each of those is the Dirichlet
    /// distribution (2, 1, 1), whose two lesser weights are gaps among three sorted uniform
    /// numbers.
    [[nodiscard]] SpreadPlace operator[](std::uint32_t index) const {
        const auto random = [&](std::uint32_t k) { return random_fraction(seed_, 4 * index + k); };
        const double share = min((index + random(0)) / count_ * total_, std::nextafter(total_, 0));
        const auto corner =
            static_cast<std::size_t>(std::ranges::upper_bound(running_, share) - running_.begin());
        std::array cuts{random(1), random(2), random(3)};
        std::ranges::sort(cuts);
        SpreadPlace place{static_cast<std::uint32_t>(corner / 3)};
        place.weights[corner % 3] = cuts[1];
        place.weights[(corner + 1) % 3] = cuts[2] - cuts[1];
        place.weights[(corner + 2) % 3] = 1 - cuts[2];
        return place;
    }

private:
    std::vector<double> running_;  ///< The integral so far, after each corner.
    double total_ = 0, count_;
    std::uint32_t seed_;
};

struct SpreadCandidate {
    std::array<float, 3> at{};  ///< m, from the first candidate.
    std::uint32_t index = 0;

    [[nodiscard]] Vec3 point() const { return {at[0], at[1], at[2]}; }
};

/// Ties go by the index, and the mean is summed in the indices' order, so that the result does not
/// depend on how the library's nth_element arranges either half.
std::uint32_t middle_candidate(std::span<SpreadCandidate> cell) {
    std::ranges::sort(cell, {}, &SpreadCandidate::index);
    Vec3 mean;
    for (const SpreadCandidate& each : cell)
        mean += each.point() / static_cast<double>(cell.size());
    return std::ranges::min(
               cell, {},
               [&](const SpreadCandidate& each) { return length_squared(each.point() - mean); })
        .index;
}

/// Reorders the candidates, and returns how many are in the first half.
std::size_t halve_cell(std::span<SpreadCandidate> cell) {
    Bounds bounds;
    for (const SpreadCandidate& each : cell) bounds.grow(each.point());
    const std::array sides{bounds.size().x, bounds.size().y, bounds.size().z};
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
    const std::size_t half = cell.size() / candidates_per_place / 2 * candidates_per_place;
    std::ranges::nth_element(cell, cell.begin() + static_cast<std::ptrdiff_t>(half),
                             [&](const SpreadCandidate& a, const SpreadCandidate& b) {
                                 return a.at[axis] < b.at[axis] ||
                                        (a.at[axis] == b.at[axis] && a.index < b.index);
                             });
    return half;
}

}  // namespace

std::vector<SpreadPlace> spread_evenly(std::span<const Vec3> points,
                                       std::span<const Triangle> triangles,
                                       std::span<const double> densities, std::uint32_t count,
                                       std::uint32_t seed) {
    const CandidateSource source(points, triangles, densities, count * candidates_per_place, seed);
    if (source.empty() || count == 0) return {};
    const auto point_of = [&](std::uint32_t index) {
        const SpreadPlace place = source[index];
        const auto [a, b, c] = triangles[place.triangle];
        return point_at(place.weights, points[a], points[b], points[c]);
    };
    const Vec3 origin = point_of(0);
    std::vector<SpreadCandidate> candidates(count * candidates_per_place);
    for (std::uint32_t index = 0; index < candidates.size(); ++index) {
        const Vec3f at = vector_cast<float>(point_of(index) - origin);
        candidates[index] = {{at.x, at.y, at.z}, index};
    }

    std::vector<SpreadPlace> places;
    places.reserve(count);
    std::vector<std::span<SpreadCandidate>> waiting{candidates};
    while (!waiting.empty()) {
        check_cancelled();
        const std::span<SpreadCandidate> cell = waiting.back();
        waiting.pop_back();
        if (cell.size() == candidates_per_place) {
            places.push_back(source[middle_candidate(cell)]);
            continue;
        }
        const std::size_t half = halve_cell(cell);
        waiting.push_back(cell.subspan(half));
        waiting.push_back(cell.first(half));
    }
    return places;
}

}  // namespace rumple
