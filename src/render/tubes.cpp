#include "render/tubes.h"

#include <algorithm>
#include <numbers>

#include "core/rotation.h"
#include "geometry/colors.h"
#include "geometry/curves.h"
#include "render/camera.h"

namespace rumple::render {
namespace {

constexpr std::uint32_t fewest_sides = 3, finest_sides = 24;
/// Pixels. Three sides are 1.5 radii wide at the least, so a tube never falls between samples.
constexpr double least_radius = 0.65;
/// Pixels. From here down to the least radius, a tube comes to be shaded as a ribbon that faces the
/// eye, as its few samples would each catch another of its normals, and sparkle.
constexpr double least_round_radius = 2;
/// The rings that round off each end of a tube that has over `fewest_sides`.
constexpr int cap_rings = 3;
constexpr std::size_t curves_always_drawn = 16;  ///< Of each drawable.

/// A point of a curve, in the scene's sphere.
struct Station {
    std::uint32_t point = 0;
    Vec3 center, tangent, normal;
    /// A ring at a corner grows by (m . direction) m, so that both arms keep their width.
    Vec3 mitre;
    double radius = 0, pixels = 0;
};

/// Sets the tangents and mitres, and normals that turn no more than the tangents do. A closed curve
/// is twisted evenly, so that its ends meet.
void frame_stations(std::span<Station> stations, bool closed, const Vec3& forward) {
    const std::size_t last = stations.size() - 1;
    const auto arm = [&](std::size_t k) {
        return normalized(stations[k + 1].center - stations[k].center);
    };
    Vec3 normal = forward;
    for (std::size_t k = 0; k <= last; ++k) {
        const Vec3 before = arm(k > 0 ? k - 1 : (closed ? last - 1 : 0));
        const Vec3 after = arm(k < last ? k : (closed ? 0 : last - 1));
        const double cosine = length(before + after) / 2;  // Of half the turn.
        Station& station = stations[k];
        const Axes axes = view_axes(cosine > 1e-6 ? before + after : before, normal);
        station.tangent = axes.back;
        station.normal = normal = axes.up;
        station.mitre = normalized(after - before) * sqrt(1 / std::clamp(cosine, 0.5, 1.0) - 1);
    }
    if (!closed) return;
    const Station& first = stations[0];
    const double gap =
        std::atan2(dot(cross(normal, first.normal), first.tangent), dot(normal, first.normal));
    for (std::size_t k = 1; k <= last; ++k) {
        const double turn = gap * static_cast<double>(k) / static_cast<double>(last);
        stations[k].normal = rotate(rotation_about(stations[k].tangent, turn), stations[k].normal);
    }
}

class TubeMaker {
public:
    TubeMaker(const Drawable& drawable, const TubeView& view, const Vertex& look, double widening,
              std::vector<Vertex>& vertices, std::vector<std::uint32_t>& indices)
        : drawable_(drawable),
          view_(view),
          radii_(*drawable.surface.mesh),
          scale_(widening / view.sphere.radius),
          look_(look),
          vertices_(vertices),
          indices_(indices) {
        if (drawable.has_point_colors)
            colors_ = point_colors(*drawable.surface.mesh, ColorSpace::srgb);
    }

    void add(std::span<const std::uint32_t> curve) {
        const double widest = place_stations(curve);
        if (stations_.size() < 2) return;
        const bool closed = is_closed(curve);
        frame_stations(stations_, closed, view_.forward);
        // The outline of n sides is r pi^2 / (2 n^2) short of the circle: here a fifth of a pixel.
        const double wanted = widest < least_round_radius ? 0 : min(5 * sqrt(widest), 1e3);
        set_sides(std::clamp(static_cast<std::uint32_t>(wanted), fewest_sides, view_.most_sides));

        last_ring_ = no_index;
        const int rings = sides() > fewest_sides ? cap_rings : 0;
        const double step = std::numbers::pi / 2 / (rings + 1);
        for (int k = closed ? 0 : rings + 1; k > 0; --k)
            add_ring(stations_.front(), -std::sin(k * step), k > rings);
        for (const Station& station : stations_) add_ring(station, 0, false);
        for (int k = 1; k <= rings + 1 && !closed; ++k)
            add_ring(stations_.back(), std::sin(k * step), k > rings);
    }

private:
    /// Returns the greatest radius, in pixels.
    double place_stations(std::span<const std::uint32_t> curve) {
        stations_.clear();
        double widest = 0;
        for (const std::uint32_t point : curve) {
            const Vec3 center = view_.sphere.place(drawable_.surface.point(point));
            if (!stations_.empty() && length_squared(center - stations_.back().center) < 1e-24)
                continue;
            const double pixel =
                view_.pixel_slope * max(abs(dot(center - view_.eye, view_.forward)), 1e-9);
            const double radius = max(radii_[point] * scale_, least_radius * pixel);
            stations_.push_back(
                {.point = point, .center = center, .radius = radius, .pixels = radius / pixel});
            widest = max(widest, radius / pixel);
        }
        return widest;
    }

    [[nodiscard]] std::uint32_t sides() const { return static_cast<std::uint32_t>(circle_.size()); }

    void set_sides(std::uint32_t count) {
        if (count == sides()) return;
        circle_.clear();
        for (std::uint32_t k = 0; k < count; ++k) {
            const double angle = 2 * std::numbers::pi * k / count;
            circle_.push_back({std::cos(angle), std::sin(angle)});
        }
    }

    [[nodiscard]] Vertex look_at(std::uint32_t point) const {
        Vertex vertex = look_;
        if (!colors_.empty()) {
            const auto [red, green, blue] = colors_[point];
            vertex.front = pack({red, green, blue}, drawable_.opacity);
        }
        if (drawable_.strain) vertex.print[1] = static_cast<float>((*drawable_.strain)[point]);
        return vertex;
    }

    /// `lean` is the sine of its latitude on the ball about the station. A pole is one vertex.
    void add_ring(const Station& station, double lean, bool is_pole) {
        const auto first = static_cast<std::uint32_t>(vertices_.size());
        const Vec3 across = cross(station.tangent, station.normal);
        const Vec3 towards_eye =
            normalized(cross(cross(station.tangent, view_.eye - station.center), station.tangent));
        const double roundness =
            min((station.pixels - least_radius) / (least_round_radius - least_radius), 1.0);
        const double girth = is_pole ? 0 : sqrt(1 - square(lean));
        Vertex vertex = look_at(station.point);
        for (const auto& [x, y] : std::span(circle_).first(is_pole ? 1 : sides())) {
            const Vec3 out = (station.normal * x + across * y) * girth + station.tangent * lean;
            const Vec3 offset = out + station.mitre * dot(station.mitre, out);
            vertex.position = vector_cast<float>(station.center + offset * station.radius);
            vertex.normal.xyz = vector_cast<float>(normalized(lerp(towards_eye, out, roundness)));
            vertices_.push_back(vertex);
        }
        for (std::uint32_t k = 0; k < sides() && last_ring_ != no_index; ++k) {
            const std::uint32_t next = (k + 1) % sides();
            const std::uint32_t behind = last_ring_ + (was_pole_ ? 0 : k);
            const std::uint32_t ahead = first + (is_pole ? 0 : next);
            if (!was_pole_) indices_.insert(indices_.end(), {behind, last_ring_ + next, ahead});
            if (!is_pole) indices_.insert(indices_.end(), {behind, ahead, first + k});
        }
        last_ring_ = first;
        was_pole_ = is_pole;
    }

    const Drawable& drawable_;
    const TubeView& view_;
    CurveRadii radii_;
    /// 1/m. Where only some curves are drawn, they are widened to cover what all would (Cook,
    /// Halstead, Planck and Ryu, 2007).
    double scale_;
    Vertex look_;
    std::vector<Vec3> colors_;
    std::vector<Vertex>& vertices_;
    std::vector<std::uint32_t>& indices_;
    std::vector<Station> stations_;
    std::vector<Vec2> circle_;
    std::uint32_t last_ring_ = no_index;  ///< Its first vertex.
    bool was_pole_ = false;
};

}  // namespace

TubeView::TubeView(const Scene& scene, const SceneSphere& around, int height)
    : sphere(around),
      eye(around.place(scene.camera.eye)),
      forward(normalized(scene.camera.target - scene.camera.eye)),
      pixel_slope(2 * view_slope(scene.camera.field_of_view) / height) {
    double points = 1, ends = 0;
    for (const Drawable& drawable : scene.drawables) {
        const Curves& curves = drawable.surface.mesh->faces->curves;
        points += static_cast<double>(curves.points.size());
        ends += 2 * static_cast<double>(curves.size());
    }
    const auto budget = static_cast<double>(scene.most_tube_vertices);
    share = min(budget / (fewest_sides * points + ends), 1.0);
    most_sides = static_cast<std::uint32_t>(
        std::clamp<double>(budget / (points + cap_rings * ends), fewest_sides, finest_sides));
}

void add_tubes(const Drawable& drawable, const TubeView& view, const Vertex& look,
               std::vector<Vertex>& vertices, std::vector<std::uint32_t>& indices) {
    const Curves& curves = drawable.surface.mesh->faces->curves;
    const std::size_t count = curves.size();
    // A rope beside a head of hair stays as it is.
    const std::size_t drawn =
        std::max(static_cast<std::size_t>(view.share * static_cast<double>(count)),
                 std::min(count, curves_always_drawn));
    if (drawn == 0) return;
    TubeMaker maker(drawable, view, look, static_cast<double>(count) / static_cast<double>(drawn),
                    vertices, indices);
    for (std::size_t k = 0; k < drawn; ++k) maker.add(curves[k * count / drawn]);
}

}  // namespace rumple::render
