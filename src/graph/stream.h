// What flows along a wire: a list of objects, each made of meshes that are never welded together.
#pragma once

#include <rumple/shape.h>
#include <rumple/springs.h>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geometry/instance.h"

namespace rumple::graph {

/// The most points, and the most meshes, that one node may give.
inline constexpr std::size_t max_points = 20'000'000;
inline constexpr std::size_t max_parts = 1'000'000;

/// The farthest that a point may be from the origin along an axis, m.
inline constexpr double max_distance = 1e9;

/// Fails if a node would give this many points. Call it before taking the memory.
void check_point_count(double count);
void check_part_count(double count);

enum class Substance : std::uint8_t { prop, cloth, rigid, soft, water };

/// The attribute in which simulated water has its height above the bed, m.
inline constexpr const char* water_depth = "depth";

/// What is left unset, whoever draws the surface chooses.
struct Look {
    std::optional<Vec3> color, back_color;  ///< sRGB, each from 0 to 1.
    std::optional<double> opacity, roughness;
    bool wireframe = false;
    bool stars_and_stripes = false;
    Substance substance = Substance::prop;
    /// Whether it may gain points from frame to frame. Its faces then keep all but their corners.
    bool tears = false;
    bool operator==(const Look&) const = default;
};

/// One input of a merge. Copies share the mesh.
struct Part : Instance {
    std::optional<PlacedShape> exact;  ///< The solid that the mesh stands for, while it does.
    Look look;
    bool operator==(const Part&) const = default;
};

/// Null unless the part is water that has been simulated.
const std::vector<double>* water_depths(const Part& part);

struct View {
    Vec3 eye, target, up;
    double field_of_view = 0;  ///< Vertical, in degrees.
    bool operator==(const View&) const = default;
};

class Role;

/// A body, plain geometry, or something without a surface: the ground, a wind or a camera.
/// Its points are numbered through its parts, in order.
struct Object {
    std::string name;  ///< Of the body's node. Plain geometry has none.
    std::vector<Part> parts;
    std::shared_ptr<const Role> role;  ///< What it does in a simulation, if anything.
    std::optional<View> view;          ///< A camera's.
    Affine carried;  ///< How a body has been moved since its node, which its grain follows.
    std::shared_ptr<const Penalty> penalty;  ///< Walls or a plane of penalty springs.

    /// The ground is one part, with an exact shape and no points.
    [[nodiscard]] bool is_ground() const;
    [[nodiscard]] bool has_surface() const { return !parts.empty() && !is_ground(); }
    bool operator==(const Object&) const = default;
};

/// It is no Failure, as it ends nothing: the graph catches it, and cooks those points on the host.
struct ResidentsLost : std::exception {};

/// A list of objects that never changes. Copying one costs nothing, and joining several does not
/// depend on their lengths, so a long chain of merges is not quadratic.
class Stream {
public:
    /// Objects whose points are on a GPU, and have not been read back.
    struct Resident {
        std::vector<Object> outline;  ///< Right in all but where its points are.
        std::shared_ptr<const gpu::Cloud> cloud;
        std::function<std::vector<Object>(const Resident&)> fetch;
    };

    Stream() = default;
    explicit Stream(Resident resident);
    explicit Stream(std::vector<Object> objects);
    explicit Stream(std::span<const Stream> joined);

    /// Reads resident points back, once. Throws ResidentsLost if their device has failed.
    [[nodiscard]] std::vector<Object> objects() const;
    /// The same, for a use that does not look at where points are.
    [[nodiscard]] std::vector<Object> outline() const;
    /// Other objects, with the same points.
    [[nodiscard]] Stream with_outline(std::vector<Object> outline) const;
    /// Null unless the whole stream is.
    [[nodiscard]] const Resident* resident() const;
    /// Whether any part of it is.
    [[nodiscard]] bool has_residents() const;
    [[nodiscard]] std::size_t point_count() const;

private:
    struct Rope;
    std::shared_ptr<Rope> rope_;
};

Stream stream_of(Object object);

/// Plain geometry of one part.
Stream stream_of(Mesh mesh);
Stream stream_of(Instance instance, std::optional<PlacedShape> exact = {});

/// Moves the surfaces of `objects` into one object called `name`, which ends up first.
void gather_surfaces(std::vector<Object>& objects, const std::string& name);

/// Turns names that occur several times into NAME.0, NAME.1...
void number_repeats(std::span<std::string*> names);

}  // namespace rumple::graph
