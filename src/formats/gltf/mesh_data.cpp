#include "formats/gltf/mesh_data.h"

#include <set>

#include "core/error.h"
#include "formats/gltf/primitive.h"
#include "formats/gltf/texture_transform.h"
#include "formats/text.h"

namespace rumple::gltf {
namespace {

std::vector<Vec3> to_vectors(std::span<const double> values) {
    std::vector<Vec3> vectors(values.size() / 3);
    for (std::size_t i = 0; i < vectors.size(); ++i)
        vectors[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
    return vectors;
}

std::vector<Influence> read_influences(const Primitive& primitive, std::size_t joint_count) {
    const std::size_t count = primitive.point_count();
    std::size_t sets = 1;
    while (primitive.attribute(fmt::format("JOINTS_{}", sets))) ++sets;
    const std::size_t each = 4 * sets;
    std::vector<Influence> influences(count * each);
    for (std::size_t set = 0; set < sets; ++set) {
        const std::string name = fmt::format("JOINTS_{}", set);
        const std::vector<double> joints = primitive.read(name, 4);
        const std::vector<double> weights = primitive.read(fmt::format("WEIGHTS_{}", set), 4);
        for (std::size_t k = 0; k < joints.size(); ++k) {
            // A point's first joint is kept even with no weight, for when it has no other.
            if (weights[k] <= 0 && (set > 0 || k % 4 > 0)) continue;
            if (joints[k] < 0 || joints[k] >= static_cast<double>(joint_count)) {
                primitive.attribute(name).refuse(
                    fmt::format("point {} names joint {}, but the skin has {}. Export "
                                "the file again",
                                k / 4, joints[k], joint_count));
            }
            influences[k / 4 * each + 4 * set + k % 4] = {static_cast<std::uint32_t>(joints[k]),
                                                          max(weights[k], 0.0)};
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        const std::span<Influence> own = std::span(influences).subspan(i * each, each);
        double sum = 0;
        for (const Influence& influence : own) sum += influence.weight;
        if (sum == 0) own[0].weight = sum = 1;
        for (Influence& influence : own) influence.weight /= sum;
    }
    return influences;
}

MeshData::Run read_run(Document& document, const Field& field, const Primitive& primitive,
                       MeshDraft& draft) {
    MeshData::Run run{{.points = to_vectors(primitive.read("POSITION", 3))}};
    for (const Field& target : field["targets"].items()) {
        run.part.morphs.push_back(
            target["POSITION"]
                ? to_vectors(document.read(target["POSITION"], 3, primitive.point_count()))
                : std::vector<Vec3>{});
    }
    for (const std::string& name : field["attributes"].keys()) {
        if (name != "COLOR_0" && !name.starts_with('_')) continue;
        if (const std::size_t width = document.width(primitive.attribute(name));
            width >= 1 && width <= 4) {
            add_columns(name, primitive.read(name, width), width, run.attributes);
        } else {
            draft.warn(fmt::format("the attribute {} is a matrix, and is left out", excerpt(name)));
        }
    }
    return run;
}

/// Of a run, in its mesh.
struct Starts {
    std::uint32_t point = 0;
    std::vector<std::pair<TextureTransform, std::uint32_t>> uvs;  ///< As each material maps them.
};

/// Returns the first.
std::uint32_t add_uvs(const Primitive& primitive, const TextureTransform& transform, Starts& starts,
                      MeshData& data) {
    for (const auto& [known, first] : starts.uvs) {
        if (known == transform) return first;
    }
    const std::uint32_t first = starts.uvs.emplace_back(transform, data.uvs.size()).second;
    const std::vector<double> values = primitive.read("TEXCOORD_0", 2);
    for (std::size_t k = 0; k < values.size(); k += 2) {
        const Vec2 uv = transform({values[k], values[k + 1]});
        data.uvs.push_back({uv.x, 1 - uv.y});  // glTF's v goes down.
    }
    return first;
}

}  // namespace

void SceneSize::claim(const Document& document, const Field& mesh, std::size_t copies) {
    std::set<std::string> known;
    for (const Field& primitive : mesh["primitives"].items()) {
        if (!primitive["attributes"]["POSITION"]) continue;
        const std::size_t points = document.count(primitive["attributes"]["POSITION"]);
        add(document, primitive, known.insert(Primitive::points_key(primitive)).second ? points : 0,
            primitive["indices"] ? document.count(primitive["indices"]) : points, copies);
    }
}

void SceneSize::add(const Document& document, const Field& primitive, std::size_t points,
                    std::size_t corners, std::size_t copies) {
    const auto times = static_cast<double>(std::max<std::size_t>(copies, 1));
    const std::size_t lists =
        primitive["attributes"].keys().size() + primitive["targets"].items().size();
    primitives_ += times;
    points_ += times * static_cast<double>(points);
    corners_ += times * static_cast<double>(corners);
    values_ += times * static_cast<double>(points) * static_cast<double>(lists);
    if (primitives_ <= most_primitives && points_ <= most_points && corners_ <= most_corners &&
        values_ <= most_values)
        return;
    primitive["attributes"]["POSITION"]
        .pick_from(document["accessors"])
        .refuse(fmt::format(
            "claims {} points{}, and its mesh takes the scene past the limits of {:.0f} "
            "points, {:.0f} corners, {:.0f} primitives, or {:.0f} values in all attributes and "
            "morph targets. Export less of it",
            points, copies > 1 ? fmt::format(" in each of {} instances", copies) : "", most_points,
            most_corners, most_primitives, most_values));
}

void add_columns(const std::string& name, std::span<const double> values, std::size_t width,
                 Columns& columns) {
    for (std::size_t k = 0; k < width; ++k) {
        std::string own = lower_case(name.substr(1));
        if (width > 1) own += fmt::format("_{}", "xyzw"[k]);
        std::vector<double>& column = columns[name == "COLOR_0" ? color_names[k] : own];
        column.clear();
        for (std::size_t at = k; at < values.size(); at += width) column.push_back(values[at]);
    }
}

MeshData read_mesh_data(Document& document, const Field& node, const Rig& rig, std::size_t copies,
                        SceneSize& size, MeshDraft& draft) {
    MeshData data;
    std::map<std::string, Starts> known;
    std::uint32_t point_count = 0;
    for (const Field& field : node["mesh"].pick_from(document["meshes"])["primitives"].items()) {
        if (!field["attributes"]["POSITION"]) continue;
        const Primitive primitive(document, field);
        const auto [entry, is_new] = known.try_emplace(Primitive::points_key(field), point_count);
        Starts& starts = entry->second;
        size.add(document, field, is_new ? primitive.point_count() : 0, primitive.corner_count(),
                 copies);
        if (is_new) {
            Part& part = data.runs.emplace_back(read_run(document, field, primitive, draft)).part;
            point_count += static_cast<std::uint32_t>(part.points.size());
            if (node["skin"] && primitive.attribute("JOINTS_0")) {
                part.skin = node["skin"].index_in(document["skins"]);
                part.influences = read_influences(primitive, rig.skins[part.skin].size());
            }
        }
        const std::size_t uv_sets = starts.uvs.size();
        const std::uint32_t first_uv =
            primitive.attribute("TEXCOORD_0")
                ? add_uvs(primitive, texture_transform_of(document, field), starts, data)
                : no_index;
        // Each further set of UVs takes as much room as the points did.
        if (!is_new && starts.uvs.size() > uv_sets)
            size.add(document, field, primitive.point_count(), 0, copies);
        // Lines that are damaged cost a file only its curves.
        if (const auto segments = attempt([&] { return primitive.segments(); })) {
            for (const auto& [a, b] : segments.value())
                data.segments.push_back({starts.point + a, starts.point + b});
        } else {
            std::string_view cause = segments.error().message;
            if (cause.starts_with(draft.name + ": ")) cause.remove_prefix(draft.name.size() + 2);
            draft.warn(fmt::format("some lines are left out: {}", cause));
        }
        for (const Triangle& triangle : primitive.triangles()) {
            data.triangles.push_back(shifted(triangle, starts.point));
            data.triangle_uvs.push_back(first_uv == no_index
                                            ? Triangle{no_index, no_index, no_index}
                                            : shifted(triangle, first_uv));
        }
    }
    return data;
}

}  // namespace rumple::gltf
