// Splits the cluster of colours with the largest squared error at its mean, until there are enough.
// All eight bits count, or the floor's slow gradients would show bands.
#include "render/palette.h"

#include <algorithm>
#include <unordered_map>

#include "core/vector.h"

namespace rumple::render {
namespace {

struct Shade {
    Vec3 color;
    double weight = 0;
};

struct Cluster {
    std::span<Shade> shades;
    Vec3 mean;
    Vec3 error;  ///< The weighted sum of squared distances from the mean, along each axis.

    explicit Cluster(std::span<Shade> members) : shades(members) {
        double weight = 0;
        for (const Shade& shade : shades) {
            weight += shade.weight;
            mean += shade.color * shade.weight;
        }
        mean = mean / weight;
        if (shades.size() == 1) return;
        for (const Shade& shade : shades) {
            const Vec3 offset = shade.color - mean;
            error += Vec3{square(offset.x), square(offset.y), square(offset.z)} * shade.weight;
        }
    }

    [[nodiscard]] double total_error() const { return error.x + error.y + error.z; }

    /// Keeps the lower half, and returns the upper.
    Cluster split() {
        int axis = error.x > error.y ? 0 : 1;
        if (error.z > component(error, axis)) axis = 2;
        const auto upper = std::ranges::partition(shades, [&](const Shade& shade) {
            return component(shade.color, axis) < component(mean, axis);
        });
        *this = Cluster(shades.first(shades.size() - upper.size()));
        return Cluster(upper);
    }
};

std::vector<Pixel> choose_palette(std::vector<Shade> shades, std::size_t max_colors) {
    std::vector<Cluster> clusters{Cluster(shades)};
    while (clusters.size() < std::min(max_colors, shades.size())) {
        clusters.push_back(std::ranges::max_element(clusters, {}, &Cluster::total_error)->split());
    }
    std::vector<Pixel> palette;
    for (const Cluster& cluster : clusters) {
        const auto color = vector_cast<std::uint8_t>(cluster.mean + Vec3{0.5, 0.5, 0.5});
        palette.push_back({color.x, color.y, color.z});
    }
    return palette;
}

}  // namespace

PalettedPixels reduce_colors(std::span<const Pixel> pixels, std::size_t max_colors) {
    if (pixels.empty()) return {};
    std::unordered_map<int, std::uint32_t> shade_of_color;
    std::vector<Shade> shades;
    std::vector<std::uint32_t> shade_of_pixel;
    shade_of_pixel.reserve(pixels.size());
    for (const Pixel pixel : pixels) {
        const int key = (pixel.red << 16) | (pixel.green << 8) | pixel.blue;
        const auto [entry, is_new] =
            shade_of_color.try_emplace(key, static_cast<std::uint32_t>(shades.size()));
        if (is_new) shades.push_back({{1.0 * pixel.red, 1.0 * pixel.green, 1.0 * pixel.blue}});
        shades[entry->second].weight += 1;
        shade_of_pixel.push_back(entry->second);
    }

    PalettedPixels result{.palette = choose_palette(shades, max_colors)};
    std::vector<std::uint8_t> index_of_shade;
    for (const Shade& shade : shades) {
        const auto color = vector_cast<std::uint8_t>(shade.color);
        const auto nearest = std::ranges::min_element(result.palette, {}, [&](Pixel entry) {
            return distance_squared(entry, {color.x, color.y, color.z});
        });
        index_of_shade.push_back(static_cast<std::uint8_t>(nearest - result.palette.begin()));
    }
    result.indices.reserve(pixels.size());
    for (const std::uint32_t shade : shade_of_pixel)
        result.indices.push_back(index_of_shade[shade]);
    return result;
}

}  // namespace rumple::render
