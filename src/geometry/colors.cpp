#include "geometry/colors.h"

#include <algorithm>

namespace rumple {
namespace {

constexpr int channel_count = 3;

double to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double to_srgb(double value) {
    if (value == 1) return 1;  // The formula misses it by a rounding.
    return value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

}  // namespace

Vec3 convert_color(const Vec3& color, ColorSpace from, ColorSpace to) {
    if (from == to) return color;
    const Vec3 within = max(Vec3{}, min(color, Vec3{1, 1, 1}));
    const auto convert = to == ColorSpace::linear ? to_linear : to_srgb;
    return {convert(within.x), convert(within.y), convert(within.z)};
}

bool has_colors(const Mesh& mesh) {
    return std::ranges::all_of(std::span(color_names).first(channel_count),
                               [&](const char* name) { return mesh.attributes.contains(name); });
}

std::vector<Vec3> point_colors(const Mesh& mesh, ColorSpace space) {
    if (!has_colors(mesh)) return {};
    const std::vector<double>&red = *mesh.attributes.at(color_names[0]),
          &green = *mesh.attributes.at(color_names[1]), &blue = *mesh.attributes.at(color_names[2]);
    std::vector<Vec3> colors(mesh.points.size());
    for (std::size_t k = 0; k < colors.size(); ++k)
        colors[k] = convert_color({red[k], green[k], blue[k]}, mesh.color_space, space);
    return colors;
}

void set_color_space(Mesh& mesh, ColorSpace space) {
    const std::vector<Vec3> colors = point_colors(mesh, space);
    mesh.color_space = space;
    for (int channel = 0; !colors.empty() && channel < channel_count; ++channel) {
        std::vector<double> values(colors.size());
        for (std::size_t k = 0; k < colors.size(); ++k) values[k] = component(colors[k], channel);
        mesh.attributes[color_names[channel]] =
            std::make_shared<std::vector<double>>(std::move(values));
    }
}

}  // namespace rumple
