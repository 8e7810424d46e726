#include "classic/exact_springs.h"

#include "geometry/mesh.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "classic/exact_springs.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace rumple::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<double, ExactSprings::run_size> tag;

/// As Wide is for floats.
struct Exact {
    hn::Vec<decltype(tag)> raw;
};
Exact operator+(Exact a, Exact b) {
    return {hn::Add(a.raw, b.raw)};
}
Exact operator-(Exact a, Exact b) {
    return {hn::Sub(a.raw, b.raw)};
}
Exact operator*(Exact a, Exact b) {
    return {hn::Mul(a.raw, b.raw)};
}
Exact exact_at(const double* place) {
    return {hn::LoadU(tag, place)};
}

HWY_FLATTEN void pull_runs(std::span<const ExactSprings::Run> runs,
                           const ExactSprings::Columns& places,
                           const ExactSprings::Columns& velocities, ExactSprings::Columns& forces) {
    const Vector3<const double*> x{places.x.data(), places.y.data(), places.z.data()},
        v{velocities.x.data(), velocities.y.data(), velocities.z.data()};
    const Vector3<double*> f{forces.x.data(), forces.y.data(), forces.z.data()};
    for (const auto& [first, second, laws] : runs) {
        for (std::size_t lane = 0; lane < ExactSprings::run_size; lane += hn::Lanes(tag)) {
            const std::size_t a = first + lane, b = second + lane;
            const auto across = [&](const double* column) HWY_ATTR {
                return exact_at(column + b) - exact_at(column + a);
            };
            const Vector3<Exact> edge{across(x.x), across(x.y), across(x.z)};
            const auto size =
                hn::Sqrt(hn::Add(dot(edge, edge).raw, hn::Set(tag, least_squared_length)));
            const Exact tension = spring_tension<Exact>(
                {exact_at(&laws.length[lane]), exact_at(&laws.stiffness[lane]),
                 exact_at(&laws.damping[lane])},
                {hn::Div(hn::Set(tag, 1), size)},
                dot(edge, Vector3<Exact>{across(v.x), across(v.y), across(v.z)}));
            const auto add = [&](double* column, Exact force) HWY_ATTR {
                hn::StoreU((exact_at(column + a) + force).raw, tag, column + a);
                hn::StoreU((exact_at(column + b) - force).raw, tag, column + b);
            };
            add(f.x, edge.x * tension);
            add(f.y, edge.y * tension);
            add(f.z, edge.z * tension);
        }
    }
}

}  // namespace
}  // namespace rumple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rumple {
namespace {

HWY_EXPORT(pull_runs);

}  // namespace

ExactSprings::ExactSprings(std::span<const Spring> springs, std::size_t point_count) {
    std::vector<std::uint32_t> rows(point_count, no_index);
    const auto row_of = [&](std::uint32_t point) {
        if (rows[point] == no_index) {
            rows[point] = static_cast<std::uint32_t>(point_of_row_.size());
            point_of_row_.push_back(point);
        }
        return rows[point];
    };
    std::vector<Run> runs;
    std::size_t lane = run_size;
    for (const Spring& spring : springs) {
        const std::uint32_t a = row_of(spring.points[0]), b = row_of(spring.points[1]);
        if (lane == run_size || a != runs.back().first + lane || b != runs.back().second + lane) {
            runs.push_back({a, b});
            lane = 0;
        }
        SpringLaw<Doubles>& laws = runs.back().laws;
        laws.length[lane] = spring.length;
        laws.stiffness[lane] = spring.stiffness;
        laws.damping[lane++] = spring.damping;
    }
    // Neighbours in the list overlap, and would wait for each other's sums.
    constexpr std::size_t stride = 7;
    for (std::size_t first = 0; first < stride; ++first) {
        for (std::size_t k = first; k < runs.size(); k += stride) runs_.push_back(runs[k]);
    }
    const std::vector<double> zeros(point_of_row_.size() + run_size);
    places_ = velocities_ = forces_ = {zeros, zeros, zeros};
}

void ExactSprings::add_forces(const Vec3* places, const Vec3* velocities, Vec3* forces) {
    const auto put = [&](const Vec3* vectors, Columns& columns) {
        for (std::size_t row = 0; row < point_of_row_.size(); ++row) {
            const Vec3& vector = vectors[point_of_row_[row]];
            columns.x[row] = vector.x;
            columns.y[row] = vector.y;
            columns.z[row] = vector.z;
        }
    };
    put(places, places_);
    put(velocities, velocities_);
    put(forces, forces_);
    HWY_DYNAMIC_DISPATCH(pull_runs)(runs_, places_, velocities_, forces_);
    for (std::size_t row = 0; row < point_of_row_.size(); ++row)
        forces[point_of_row_[row]] = {forces_.x[row], forces_.y[row], forces_.z[row]};
}

}  // namespace rumple
#endif
