#include "graph/import/simunet_scene.h"

#include <algorithm>
#include <map>

#include "formats/text.h"
#include "geometry/crossings.h"
#include "graph/graph.h"
#include "graph/import/nodes.h"
#include "graph/import/simunet_file.h"
#include "graph/import/simunet_proxy.h"
#include "graph/parts.h"
#include "graph/place.h"

namespace rumple::graph {
namespace {

constexpr int simulated_frames = 300;
constexpr double original_step = 0.016;  // s.
constexpr double helper_spacing = 70;    // On the canvas.

constexpr double cloth_density = 0.2;  // kg/m^2. Nothing else has a mass, so only ratios matter.
constexpr double most_strain = 0.05;   // Of cloth that hangs by its whole length.
constexpr double most_drag = 2;        // 1/s.

/// Cloth with more points is solved as a draft, to keep to real time.
constexpr std::size_t most_final_points = 2500;

/// Writes the nodes that stand for one of SimuNet's, as a chain. The last takes its name and place.
class Translation {
public:
    Translation(Scene& scene, const SimunetNode& node, std::string name,
                std::array<std::string, 2> inputs)
        : scene_(scene),
          node_(node),
          name_(std::move(name)),
          inputs_(std::move(inputs)),
          first_(scene.nodes.size()),
          last_(inputs_[0]) {}

    /// False if the node lacks an input, and so gives nothing.
    bool write() {
        if (!add_primitive()) {
            const bool needs_two = node_.label == "Merge" || node_.label == "CopyToPoints";
            if (inputs_[0].empty() || (needs_two && inputs_[1].empty())) return false;
            add_modifier();
        }
        scene_.nodes.back().name = name_;
        for (std::size_t k = first_; node_.layout && k < scene_.nodes.size(); ++k) {
            const auto [x, y] = *node_.layout;
            scene_.nodes[k].layout = {
                x, y - helper_spacing * static_cast<double>(scene_.nodes.size() - 1 - k)};
        }
        return true;
    }

private:
    /// Its input is the node before it, if there is one.
    template <class... Args>
    SceneNode& then(const char* role, fmt::format_string<Args...> members, Args&&... args) {
        SceneNode& added =
            add_node(scene_, name_ + "_" + role, members, std::forward<Args>(args)...);
        if (!last_.empty()) added.inputs = {last_};
        last_ = added.name;
        return added;
    }

    void place(const Vec3& scale, const char* translation = "position") {
        then("placed", R"("type": "transform", "scale": {}, "rotate": {}, "translate": {})",
             json_of(scale), json_of(node_.vector("rotation")), json_of(node_.vector(translation)));
    }

    [[nodiscard]] double count(std::string_view key, double least) const {
        return max(std::floor(node_.number(key)), least);
    }

    bool add_primitive() {
        if (node_.label == "Cube") {
            then("box", R"("type": "box", "size": [2, 2, 2])");
            then("split", R"("type": "split")");
            place(node_.vector("scale"));
        } else if (node_.label == "Icosphere") {
            then("ball", R"("type": "icosphere", "radius": 1, "subdivisions": {})",
                 count("subdivisions", 0));
            place(node_.vector("scale"));
        } else if (node_.label == "Plane") {
            then("grid", R"("type": "grid", "points": {}, "other_diagonal": true)",
                 count("subdivision", 1) + 1);
            place({node_.number("width"), 1, node_.number("height")});
        } else if (node_.label == "Torus") {
            const auto size = [&](const char* key) { return max(abs(node_.number(key)), 1e-9); };
            then(
                "ring",
                R"("type": "torus", "radius": {}, "tube": {}, "segments": [{}, {}], "seams": true)",
                size("majorRadius"), size("minorRadius"), count("tubularSegments", 3),
                count("radialSegments", 3));
            place({1, 1, 1});
        }
        return scene_.nodes.size() > first_;
    }

    void add_modifier() {
        const std::string& label = node_.label;
        if (label == "Transform") {
            place(node_.vector("scale"), "translation");
        } else if (label == "Noise") {
            then(
                "",
                R"("type": "noise", "kind": "{}", "direction": "{}", "strength": {}, "scale": {}, "offset": [{}, 0, 0])",
                std::array{"white", "worley", "perlin"}[node_.choice("noiseStyle", 3)],
                std::array{"radial", "y", "x", "z"}[node_.choice("modificationStyle", 4)],
                node_.number("strength"), node_.number("scale"), node_.number("seed"));
        } else if (label == "RecomputeNormals") {
            then("", R"("type": "normals", "weld": false)");
        } else if (label == "Material") {
            then("", R"("type": "material", "color": {})",
                 json_of(max(Vec3{}, min(node_.vector("color"), Vec3{1, 1, 1}))));
        } else if (label == "AttribRand") {
            // The same number twice, so a copy's size is its square.
            for (const char* name : {"pscale", "scale"})
                then(name, R"("type": "random_attribute", "name": "{}", "min": {}, "max": {})",
                     name, node_.number("scaleMin"), node_.number("scaleMax"));
            if (node_.choice("rotation", 2) == 1)
                then("orient", R"("type": "random_attribute", "kind": "rotation")");
        } else if (label == "Cloth") {
            add_cloth();
        } else if (label == "Rigidbody") {
            add_rigid_body();
        } else {
            then("", R"("type": "{}")", label == "Merge" ? "merge" : "copy_to_points")
                .inputs.push_back(inputs_[1]);
        }
    }

    /// Of the last node, with a floor and perhaps a collider, which are not shown.
    SceneNode& simulate(double drag, double friction, const std::string& collider = {}) {
        std::vector inputs{last_, add_node(scene_, name_ + "_floor",
                                           R"("type": "ground", "friction": {})", friction)
                                      .name};
        if (!collider.empty())
            inputs.push_back(add_node(scene_, name_ + "_collider",
                                      R"("type": "collider", "in": {}, "friction": {})",
                                      quote(collider), friction)
                                 .name);
        SceneNode& sim =
            then("sim", R"("type": "simulate", "gravity": [0, {}, 0], "air": 0, "drag": {})",
                 0 - node_.number("gravity"), drag);
        sim.inputs = std::move(inputs);
        scene_.frames = simulated_frames;
        return sim;
    }

    void pick_body() { then("", R"("type": "pick", "body": {})", quote(name_ + "_body")); }

    void add_rigid_body() {
        then("body", R"("type": "rigid", "compound": true, "restitution": {}, "velocity": {})",
             std::clamp(node_.number("bounciness"), 0.0, 1.0),
             json_of(node_.vector("initialVelocity")));
        simulate(std::log(1 / (1 - std::clamp(node_.number("damping"), 0.0, 0.99))) / original_step,
                 0.5);
        pick_body();
    }

    /// The points are read as a square grid, whatever the mesh is.
    [[nodiscard]] std::string pin_formula(std::size_t point_count) const {
        const auto width = static_cast<std::size_t>(std::sqrt(point_count)),
                   used = point_count / width * width;
        const std::string top = fmt::format("i < {}", width),
                          both = fmt::format("(i < {} || i >= {} && i < {})", width, used - width,
                                             used);
        const std::string ends = fmt::format("(mod(i, {}) == 0 || mod(i, {}) == {}) && i < {}",
                                             width, width, width - 1, used);
        return std::array{
            top,  top + " && " + ends,  both + " || " + ends,
            both, both + " && " + ends, std::string()}[node_.choice("pinningMode", 6)];
    }

    [[nodiscard]] Mesh mesh_of(const std::string& node) const {
        Scene so_far = scene_;
        so_far.output = {node};
        return joined_mesh(surface_parts(Graph(std::move(so_far), 1).cook(0).surfaces));
    }

    /// SimuNet lets cloth start inside its collider, and random sizes differ here anyway.
    void lift_clear(const Mesh& cloth, double margin) {
        const Mesh collider = mesh_of(inputs_[1]);
        const std::array<Surface, 2> both{
            {{cloth.points, cloth.faces->triangles}, {collider.points, collider.faces->triangles}}};
        if (std::ranges::all_of(find_crossings(both), [](const Crossing& one) {
                return one.edge_surface == one.triangle_surface;
            }))
            return;
        const double lift = std::ranges::max(collider.points, {}, &Vec3::y).y -
                            std::ranges::min(cloth.points, {}, &Vec3::y).y + margin;
        then("lifted", R"("type": "transform", "translate": [0, {:.4g}, 0])", lift);
        scene_.warnings.push_back(fmt::format(
            "{}: it starts inside its collider, so it is lifted by {:.3g} m", node_.place, lift));
    }

    /// Goes on from a proxy of the last node, if that has one. Returns its coarseness.
    int add_proxy() {
        const auto [nodes, coarseness] = proxy_of(scene_, last_);
        if (!nodes.empty()) last_.clear();
        for (std::size_t k = 0; k < nodes.size(); ++k) {
            const std::string role = k == 0 ? "proxy" : fmt::format("proxy{}", k);
            then(role.c_str(), R"("type": "{}")", nodes[k].type).parameters = nodes[k].parameters;
        }
        return coarseness;
    }

    void add_cloth() {
        const Mesh mesh = mesh_of(inputs_[0]);
        Bounds bounds;
        double area = 0;
        for (const auto& [a, b, c] : mesh.faces->triangles) {
            for (const std::uint32_t point : {a, b, c}) bounds.grow(mesh.points[point]);
            area +=
                length(cross(mesh.points[b] - mesh.points[a], mesh.points[c] - mesh.points[a])) / 2;
        }
        if (!(area > 0)) fail("its input has no area to make cloth of");
        const double size = length(bounds.size()),
                     spacing = sqrt(2 * area / static_cast<double>(mesh.faces->triangles.size()));
        const double mass = max(node_.number("mass"), 1e-6),
                     weight = cloth_density * max(abs(node_.number("gravity")), 0.1);
        const double meant = node_.number("stiffness") * spacing / mass * cloth_density;
        const double friction = std::clamp(node_.number("staticFriction"), 0.0, 1000.0);
        const bool is_free = pin_formula(mesh.points.size()).empty();
        if (is_free && !inputs_[1].empty()) lift_clear(mesh, spacing);
        const std::string sheet = last_;
        const int coarseness = add_proxy();
        const std::size_t solved = mesh_of(last_).points.size();
        const std::string pins = pin_formula(solved);
        SceneNode& cloth = then(
            "body",
            R"("type": "cloth", "density": {}, "stretch": {:.4g}, "shear": {:.4g}, "compression": {:.4g}, "bend": {:.4g}, "thickness": {:.4g}, "friction": {}, "kinetic_friction": {})",
            cloth_density, max(meant, weight * size / most_strain), weight * size,
            weight * size / 10, weight * std::pow(size / 150, 3),
            std::clamp(min(2 * node_.number("particleRadius"), coarseness * spacing / 2), 1e-4,
                       10.0),
            friction, std::clamp(node_.number("kineticFriction"), 0.0, friction));
        if (!pins.empty()) cloth.set("pin", {Value::Members{{"where", {pins}}}});
        SceneNode& sim = simulate(std::clamp(node_.number("damping") / mass, 0.0, most_drag),
                                  friction, inputs_[1]);
        if (solved > most_final_points) sim.set("quality", {std::string("draft")});
        if (coarseness == 1) return pick_body();
        SceneNode& wrap = then("", R"("type": "wrap", "smooth": false)");
        wrap.inputs.insert(wrap.inputs.begin(), sheet);
    }

    Scene& scene_;
    const SimunetNode& node_;
    std::string name_;
    std::array<std::string, 2> inputs_;
    std::size_t first_;
    std::string last_;
};

}  // namespace

Scene import_simunet(const Value& root, const std::string& source) {
    SimunetFile file = read_simunet(root, source);
    Scene scene{.source = source, .frames = 0, .warnings = std::move(file.warnings)};
    std::vector<std::string> names;
    std::map<std::string, int> counts;
    names.reserve(file.nodes.size());
    for (const SimunetNode& node : file.nodes)
        names.push_back(fmt::format("{}{}", lower_case(node.label), ++counts[node.label]));
    for (const std::size_t index : file.order) {
        const SimunetNode& node = file.nodes[index];
        const auto input = [&](std::size_t slot) {
            const auto& wired = node.inputs[slot];
            return wired ? names[*wired] : std::string();
        };
        if (!within([&] { return node.place; },
                    [&] {
                        return Translation(scene, node, names[index], {input(0), input(1)}).write();
                    }))
            names[index].clear();
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (file.nodes[index].is_leaf && !names[index].empty())
            scene.output.push_back(names[index]);
    }
    if (scene.output.empty())
        fail(
            "{}: the graph shows nothing: no chain of wires runs from a primitive to a node that "
            "no other uses",
            source);
    return scene;
}

}  // namespace rumple::graph
