#include "staging/looks.h"

namespace rumple::staging {
namespace {

using graph::Substance;

constexpr std::array<Vec3, 8> body_colors{{
    {0.80, 0.24, 0.18},  // Madder
    {0.93, 0.66, 0.18},  // Saffron
    {0.13, 0.50, 0.54},  // Teal
    {0.52, 0.22, 0.44},  // Plum
    {0.92, 0.48, 0.24},  // Apricot
    {0.24, 0.34, 0.64},  // Indigo
    {0.46, 0.58, 0.26},  // Moss
    {0.88, 0.50, 0.56},  // Rose
}};
constexpr std::array<Vec3, 3> prop_colors{
    {{0.74, 0.75, 0.77}, {0.62, 0.64, 0.68}, {0.80, 0.77, 0.72}}};
constexpr std::array roughnesses{0.45, 0.8, 0.45, 0.25, 0.1};  // For each substance.
constexpr Vec3 water_color{0.05, 0.50, 0.68};
constexpr double water_opacity = 0.45;

}  // namespace

std::vector<Vec3> default_colors(const graph::Frame& frame) {
    std::vector<Vec3> colors;
    std::size_t bodies = 0, props = 0;
    for (const graph::Object& surface : frame.surfaces) {
        const Substance substance = surface.parts[0].look.substance;
        if (substance == Substance::prop)
            colors.push_back(prop_colors[props++ % prop_colors.size()]);
        else
            colors.push_back(substance == Substance::water
                                 ? water_color
                                 : body_colors[bodies++ % body_colors.size()]);
    }
    return colors;
}

Paint paint_of(const graph::Look& look, const Vec3& default_color) {
    return {look.color.value_or(default_color),
            look.opacity.value_or(look.substance == Substance::water ? water_opacity : 1),
            look.roughness.value_or(roughnesses[static_cast<std::size_t>(look.substance)])};
}

}  // namespace rumple::staging
