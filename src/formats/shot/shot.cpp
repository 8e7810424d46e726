#include "formats/shot/shot.h"

#include <algorithm>

#include "formats/readers.h"

namespace rumple {

Vec3 linear_color(const Vec3& color) {
    const auto linear = [](double value) {
        return value <= 0.04045 ? max(value, 0.0) / 12.92
                                : std::pow((min(value, 1.0) + 0.055) / 1.055, 2.4);
    };
    return {linear(color.x), linear(color.y), linear(color.z)};
}

std::vector<Vec3> point_colors(const Mesh& mesh) {
    std::array<Attribute, 3> channels;
    for (std::size_t k = 0; k < channels.size(); ++k) {
        if (!mesh.attributes.contains(color_names[k])) return {};
        channels[k] = mesh.attributes.at(color_names[k]);
    }
    std::vector<Vec3> colors(mesh.points.size());
    for (std::size_t k = 0; k < colors.size(); ++k)
        colors[k] = linear_color({(*channels[0])[k], (*channels[1])[k], (*channels[2])[k]});
    return colors;
}

}  // namespace rumple
