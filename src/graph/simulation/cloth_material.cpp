#include "graph/simulation/cloth_material.h"

#include <algorithm>

namespace rumple::graph {
namespace {

struct ClothField {
    std::string_view parameter;
    int component = 0;
    double* value = nullptr;
};

auto fields_of(ClothMaterial& material) {
    Fabric& fabric = material.fabric;
    fabric.weft_bend = fabric.weft_bend.value_or(fabric.bend);
    return std::array{
        ClothField{"density", 0, &fabric.density},
        ClothField{"stretch", 0, &fabric.warp},
        ClothField{"stretch", 1, &fabric.weft},
        ClothField{"shear", 0, &fabric.shear},
        ClothField{"compression", 0, &fabric.compression},
        ClothField{"poisson", 0, &fabric.poisson},
        ClothField{"bend", 0, &fabric.bend},
        ClothField{"bend", 1, &*fabric.weft_bend},
        ClothField{"max_stretch", 0, &fabric.max_stretch.front()},
        ClothField{"max_stretch", 1, &fabric.max_stretch.back()},
        ClothField{"thickness", 0, &fabric.thickness},
        ClothField{"damping", 0, &material.damping},
        ClothField{"friction", 0, &material.friction},
        ClothField{"pressure", 0, &material.pressure},
        ClothField{"crease", 0, &material.crease},
        ClothField{"tear", 0, &material.tear},
        ClothField{"rest_scale", 0, &material.rest_scale.front()},
        ClothField{"rest_scale", 1, &material.rest_scale.back()},
    };
}

ClothMaterial preset_of(const Arguments& arguments) {
    const auto presets = fabric_presets();
    ClothMaterial whole{
        std::ranges::find(presets, arguments.text("fabric"), &FabricPreset::name)->fabric};
    // These go with a preset's own weave, not with a stiffness that replaces it.
    if (arguments.is_given("stretch")) {
        whole.fabric.shear = whole.fabric.compression = 0;
        whole.fabric.max_stretch = Fabric().max_stretch;
    }
    return whole;
}

}  // namespace

std::optional<Vec3> preset_value(const Arguments& arguments, std::string_view parameter) {
    if (arguments.type().name != "cloth" || parameter == "crease" || parameter == "tear") return {};
    ClothMaterial whole = preset_of(arguments);
    std::optional<std::array<double, 2>> found;
    for (const ClothField& field : fields_of(whole)) {
        if (field.parameter == parameter)
            found = {found ? (*found)[0] : *field.value, *field.value};
    }
    return found ? std::optional(Vec3{(*found)[0], (*found)[1], 0}) : std::nullopt;
}

std::vector<ClothMaterial> cloth_materials(const Arguments& arguments, std::span<const Part> parts,
                                           double time) {
    ClothMaterial whole = preset_of(arguments);
    const auto fields = fields_of(whole);
    for (const ClothField& field : fields) {
        if (arguments.find<Curve>(field.parameter)) {
            *field.value = component(arguments.vector(field.parameter, time), field.component);
        }
    }
    std::vector<ClothMaterial> materials{whole};
    for (std::size_t k = 0; k < fields.size(); ++k) {
        const auto values = arguments.painted(fields[k].parameter, parts, *fields[k].value, time,
                                              fields[k].component);
        if (!values.empty()) materials.resize(values.size(), whole);
        for (std::size_t point = 0; point < values.size(); ++point) {
            *fields_of(materials[point])[k].value = values[point];
        }
    }
    if (const auto kinetic = arguments.number_if_given("kinetic_friction", time)) {
        for (ClothMaterial& material : materials)
            material.sliding_friction =
                *kinetic < material.friction ? *kinetic / material.friction : 1;
    }
    for (ClothMaterial& material : materials) {
        if (material.fabric.weft_bend == material.fabric.bend) material.fabric.weft_bend.reset();
    }
    return materials;
}

}  // namespace rumple::graph
