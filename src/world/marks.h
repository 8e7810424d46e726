// What a viewer may draw over a world, to show how it is being solved.
#pragma once

#include <rumple/springs.h>

namespace rumple {

struct Marks {
    struct Arrow {
        Vec3 place;       ///< m.
        Vec3 direction;   ///< A unit vector.
        double size = 0;  ///< m: of a grain, the length that leaves room for its neighbours.
    };
    /// Of each kind. Where there are more, they are thinned evenly.
    static constexpr std::size_t most = 4000;

    std::vector<Vec3> pins;  ///< m.
    std::vector<Arrow>
        contacts;  ///< Those that carried a load in the last pass, and their normals.
    std::vector<Arrow> grains;
};

void add_marks(const World& world, Marks& marks);

struct NamedSprings {
    std::string body;
    std::vector<Spring> springs;
};

std::vector<NamedSprings> springs_of(const World& world);

// Of a body that the world has.
std::size_t point_count(const World& world, ClothId id);
std::vector<std::uint32_t> pinned_points(const World& world, ClothId id);

}  // namespace rumple
