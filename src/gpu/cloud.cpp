#include "gpu/cloud.h"

#include "core/blocks.h"

namespace rumple::gpu {
namespace {

struct HostQuad {
    Vec3f xyz;
    float w = 0;
};

std::uint32_t narrow(std::size_t count) {
    return static_cast<std::uint32_t>(count);
}

std::vector<std::uint32_t> starts_of(const Lists& pairs) {
    std::vector<std::uint32_t> starts{0};
    for (std::size_t k = 0; k < pairs.size(); ++k)
        starts.push_back(starts.back() + narrow(pairs[k].size() / 2));
    return starts;
}

std::vector<std::array<std::uint32_t, 2>> rims_of(const Lists& pairs) {
    std::vector<std::array<std::uint32_t, 2>> rims(pairs.items().size() / 2);
    for (std::size_t k = 0; k < rims.size(); ++k)
        rims[k] = {pairs.items()[2 * k], pairs.items()[2 * k + 1]};
    return rims;
}

/// Zero stays zero, and a vector whose square would underflow does not become it.
Real3 direction_of(const Real3& v) {
    return normalized(v / max(max(abs(v.x), abs(v.y)), max(abs(v.z), Real(1e-37F))));
}

}  // namespace

void Cloud::write(std::span<const Vec3> places) const {
    std::vector<HostQuad> items(places.size());
    for (std::size_t k = 0; k < items.size(); ++k)
        items[k].xyz = vector_cast<float>(places[k] - origin);
    points.write(items);
}

std::vector<Vec3> Cloud::read() const {
    std::vector<HostQuad> items(points.size());
    points.read(items);
    std::vector<Vec3> places(items.size());
    for (std::size_t k = 0; k < items.size(); ++k)
        places[k] = origin + vector_cast<double>(items[k].xyz);
    return places;
}

Fans::Fans(Compute& gpu, std::size_t count, FunctionRef<void(Add)> fill)
    : Fans(gpu, Lists(count, [&](const auto& add) {
               fill([&](std::uint32_t fan, std::uint32_t next, std::uint32_t previous) {
                   add(fan, next);
                   add(fan, previous);
               });
           })) {}

Fans::Fans(Compute& gpu, const Lists& pairs)
    : starts_(gpu, starts_of(pairs)), rims_(gpu, rims_of(pairs)) {}

Real3 Fans::normal(Word fan, Word center, FunctionRef<Real3(Word)> point, Weight weight) const {
    const Real3 middle = point(center);
    const auto of_corner = [&](Word k) {
        const Words<2> rim = rims_[k];
        const Real3 a = point(rim[0]) - middle, b = point(rim[1]) - middle;
        if (weight == Weight::area) return cross(a, b);
        const Real3 u = direction_of(a), v = direction_of(b), across = cross(u, v);
        return normalized(across) * atan2(length(across), dot(u, v));
    };
    return direction_of(sum_over(starts_[fan], starts_[fan + 1U], of_corner, 3));
}

Placing<float> placing_of(const Affine& map, const Vec3& from, const Vec3& to) {
    return {vector_cast<float>(map.axes[0]), vector_cast<float>(map.axes[1]),
            vector_cast<float>(map.axes[2]), vector_cast<float>(map.point(from) - to)};
}

void transform(const Cloud& from, std::size_t first, std::size_t count, const Affine& map,
               const Cloud& to, std::size_t place) {
    to.gpu->run_once(
        "transform", count,
        [&](Word k, Word source, Word target, const Placing<Real>& placing) {
            to.points.set(target + k, {placing.point(from.points[source + k].xyz)});
        },
        narrow(first), narrow(place), placing_of(map, from.origin, to.origin));
}

Cloud copy_to_points(const Cloud& original, const Cloud& targets, std::span<const Affine> shapes) {
    Cloud copies(targets.gpu, original.points.size() * shapes.size(), targets.origin);
    std::vector<Placing<float>> placings;
    placings.reserve(shapes.size());
    for (const Affine& shape : shapes) placings.push_back(placing_of(shape, original.origin, {}));
    const Array<Placing<Real>> on_device(*copies.gpu, placings);
    copies.gpu->run_once(
        "copy to points", copies.points.size(),
        [&](Word k, Word each) {
            const Word copy = k / each;
            copies.points.set(k, {on_device[copy].point(original.points[k % each].xyz) +
                                  targets.points[copy].xyz});
        },
        narrow(original.points.size()));
    return copies;
}

Cloud normals(const Cloud& cloud, const Fans& fans, const Array<Word>& owners) {
    Cloud found(cloud.gpu, cloud.points.size(), {});
    cloud.gpu->run_once("point normals", cloud.points.size(), [&](Word k) {
        const Word owner = owners[k];
        const auto point = [&](Word index) { return cloud.points[index].xyz; };
        found.points.set(k, {fans.normal(owner, owner, point, Fans::Weight::area)});
    });
    return found;
}

Cloud displace(const Cloud& cloud, const Displacement& displacement, const Cloud* normals) {
    using Direction = Displacement::Direction;
    Cloud moved(cloud.gpu, cloud.points.size(), cloud.origin);
    cloud.gpu->run_once(
        "noise", cloud.points.size(),
        [&](Word k, Real strength, Real scale, const Real3& offset, const Real3& origin,
            Word seed) {
            const Real3 point = cloud.points[k].xyz;
            Real3 direction;
            if (displacement.direction == Direction::normal) {
                direction = normals->points[k].xyz;
            } else if (displacement.direction == Direction::radial) {
                direction = direction_of(point + origin);
            } else {
                direction = vector_cast<Real>(vector_cast<float>(displacement.axis()));
            }
            const Real noise =
                noise_at(displacement.kind, point * scale + offset, seed, displacement.octaves);
            moved.points.set(k, {point + direction * (strength * noise)});
        },
        static_cast<float>(displacement.strength), static_cast<float>(displacement.scale),
        vector_cast<float>(displacement.place_of(cloud.origin)), vector_cast<float>(cloud.origin),
        displacement.seed);
    return moved;
}

}  // namespace rumple::gpu
