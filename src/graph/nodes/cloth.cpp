#include "geometry/sewing.h"
#include "graph/bare_curves.h"
#include "graph/common_parameters.h"
#include "graph/cook.h"
#include "graph/names.h"
#include "graph/parts.h"
#include "graph/simulation/cloth_role.h"
#include "graph/simulation/pins.h"

namespace rumple::graph {
namespace {

std::vector<Stitch> sew(const Seams& seams, std::span<const Part> parts) {
    const Mesh pattern = joined_mesh(parts);
    const std::vector<std::uint32_t> panels = joined_triangles(parts).weld_groups;
    std::vector<Stitch> stitches;
    for (std::size_t index = 0; index < seams.size(); ++index) {
        const Seam& seam = seams[index];
        const auto added = attempt([&] {
            return make_stitches(pattern, seam.first.pick(parts), seam.second.pick(parts), panels,
                                 seam.reverse);
        });
        if (!added) fail("seam {} of {}: {}", index + 1, seams.size(), added.error().message);
        stitches.insert(stitches.end(), added.value().begin(), added.value().end());
    }
    return stitches;
}

std::shared_ptr<const ClothPlan> plan_cloth(const Cook& cook, std::span<const Part> parts) {
    const Arguments& arguments = cook.arguments;
    ClothPlan plan{.point_count = count_points(parts), .pins = pick_pins(cook, parts)};
    if (const auto* seams = arguments.find<Seams>("seams")) {
        plan.stitches = arguments.about("seams", [&] { return sew(*seams, parts); });
    }
    if (arguments.is_given("rest") && arguments.flag("rest_from_uvs")) {
        fail("{}: \"rest_from_uvs\" gives a rest shape too; remove one", arguments.place("rest"));
    }
    plan.rest = rest_points(cook, plan.point_count);
    return std::make_shared<ClothPlan>(std::move(plan));
}

Stream cook_cloth(Cook& cook) {
    std::vector<Object> objects = cook.input.objects();
    gather_surfaces(objects, cook.arguments.node_name());
    refuse_bare_curves(cook.arguments, objects[0].parts);
    Object& cloth = objects[0];
    for (Part& part : cloth.parts) {
        part.look.substance = Substance::cloth;
        part.exact.reset();
    }
    const auto& plan = cook.remember([&] { return plan_cloth(cook, cloth.parts); });
    cloth.role = cloth_role(cook, plan);
    return Stream(std::move(objects));
}

}  // namespace

NodeType cloth_node() {
    return {
        .name = "cloth",
        .family = Family::body,
        .help =
            "Makes its input one body of cloth. Its warp runs along the UVs' u, or without UVs as "
            "near to X as it can.",
        .timing = Timing::from_start,
        .parameters = with_surface_parameters(with_pin_parameters({
            {.name = "fabric",
             .kind = Kind::choice,
             .choices = names_of(fabric_presets()),
             .initial = R"("cotton")",
             .help = "A preset, which gives the defaults of the next eight."},
            material_parameter("density", "kg/m^2", {1e-6, 1e6}, "Mass per area."),
            material_parameter("stretch", "N/m", {1e-6, 1e12},
                               "Young's modulus times thickness: one number, or [warp, weft].", {},
                               2),
            material_parameter("shear", "N/m", {0, 1e12},
                               "Shear modulus times thickness. 0 is that of a sheet with no "
                               "weave (isotropic), and is the default if `stretch` is given."),
            material_parameter("compression", "N/m", {0, 1e12},
                               "What is left of the stiffness once a triangle has buckled, in "
                               "wrinkles too fine for the mesh. 0 never buckles, and is the "
                               "default if `stretch` is given."),
            material_parameter("poisson", "", {0, 0.9}, "How much it narrows as it stretches."),
            material_parameter("bend", "N*m", {0, 1e6},
                               "Bending stiffness: one number, or [warp, weft].", {}, 2),
            material_parameter(
                "max_stretch", "", {0, never_taut},
                "The strain along the yarns at which they are taut: one number, or [warp, weft]. "
                "100 is never, and is the default if `stretch` is given.",
                {}, 2),
            material_parameter("thickness", "m", {1e-6, 10},
                               "The surface stays half of it from anything else."),
            damping_parameter(),
            material_parameter("pressure", "Pa", {-1e15, 1e15},
                               "Outward on a closed piece, and otherwise toward the faces' front.",
                               "0"),
            material_parameter("rest_scale", "", {0.01, 100},
                               "Shrinks or grows the rest shape: one number, or [warp, weft]. The "
                               "cloth keeps its mass.",
                               "1", 2),
            material_parameter(
                "crease", "1/m", {1e-6, never_creases},
                "The curvature past which a fold stays: paper has about 100. By default, never."),
            material_parameter("tear", "", {1e-3, never_tears},
                               "The strain at which it parts, along the edges of its faces. Paint "
                               "guides the rip. By default, never."),
            material_parameter("max_distance", "m", {0, any_distance},
                               "No point strays further than this from its place in the moving "
                               "input, unless a collider is in the way. By default, no limit."),
            friction_parameter(/*painted=*/true),
            {.name = "kinetic_friction",
             .range = friction_range,
             .keyed = true,
             .help = "Takes the place of `friction`, if it is less, where the cloth slides faster "
                     "than 0.1 m/s. The whole pair's friction falls in that ratio."},
            {.name = "layer",
             .kind = Kind::integer,
             .range = {-1000, 1000},
             .initial = "0",
             .help = "Of two cloths that start crossed, the higher goes outside."},
            self_collision_parameter(),
            weld_parameter(),
            velocity_parameter(),
            flag_parameter("rest_from_uvs", false,
                           "Takes the UVs as the flat pattern, and so as the rest shape."),
            {.name = "uv_scale",
             .unit = "m",
             .range = positive,
             .help = "The size of one UV unit in that pattern. By default, the one that keeps "
                     "the input's area."},
            {.name = "seams",
             .kind = Kind::seams,
             .help =
                 R"(Pairs of selections, each a run of edges along a border or inside a piece, which are sewn together: [[selection, selection], ...]. A third item, "reverse", lays one the other way along the other.)"},
            {.name = "sewing_time",
             .unit = "s",
             .range = {0, 1e6},
             .initial = "0.5",
             .help = "How long the seams take to close. Until then, the cloth is held up against "
                     "gravity."},
        })),
        .cook = cook_cloth,
    };
}

}  // namespace rumple::graph
