// glTF 2.0 as one mesh: the primitives of the scene's nodes, depth first.
#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "formats/gltf/scene.h"
#include "formats/text.h"

namespace rumple::gltf {
namespace {

// Instances multiply a file's data, so its size is no limit.
constexpr double most_points = 2e7, most_corners = 2e8;
constexpr double most_values = 2e8;  ///< Points, times their attributes and morph targets.

enum class Mode : std::uint8_t { triangles = 4, strip = 5, fan = 6 };

class MeshReader {
public:
    MeshReader(Document& document, Rig& rig, MeshDraft& draft)
        : document_(document), rig_(rig), draft_(draft) {}

    /// For every node, before any is added.
    void check_size(const Field& node) {
        const auto count_of = [&](const Field& index) {
            return static_cast<double>(index.pick_from(document_["accessors"])["count"].whole());
        };
        std::set<std::string> known;
        for (const Field& primitive :
             node["mesh"].pick_from(document_["meshes"])["primitives"].items()) {
            const Field attributes = primitive["attributes"];
            if (!attributes["POSITION"]) continue;
            const double points = count_of(attributes["POSITION"]);
            claimed_corners_ += primitive["indices"] ? count_of(primitive["indices"]) : points;
            if (known.insert(points_key(primitive)).second) {
                claimed_points_ += points;
                claimed_values_ +=
                    points * static_cast<double>(attributes.keys().size() +
                                                 primitive["targets"].items().size());
            }
            if (claimed_points_ > most_points || claimed_corners_ > most_corners ||
                claimed_values_ > most_values)
                attributes["POSITION"]
                    .pick_from(document_["accessors"])
                    .refuse(
                        fmt::format("claims {:.0f} points, and its mesh takes the scene past the "
                                    "limits of {:.0f} points, {:.0f} corners, or {:.0f} "
                                    "values in all attributes and morph targets. Export less of it",
                                    points, most_points, most_corners, most_values));
        }
    }

    void add_node(const Field& node, std::uint32_t index, bool mirrored) {
        const Field mesh = node["mesh"].pick_from(document_["meshes"]);
        const std::string name = node["name"].text(mesh["name"].text());
        if (node["extensions"]["EXT_mesh_gpu_instancing"]) {
            draft_.warn("the instances of EXT_mesh_gpu_instancing are left out");
        }
        // Primitives that differ only in material may use the same points.
        std::map<std::string, Points> known;
        for (const Field& primitive : mesh["primitives"].items()) {
            if (!primitive["attributes"]["POSITION"]) continue;
            const auto [entry, is_new] = known.try_emplace(points_key(primitive));
            if (is_new) entry->second = add_points(primitive, node, index, name);
            add_faces(primitive, entry->second, mirrored && !node["skin"]);
        }
        std::vector<double>& weights = rig_.nodes[index].given.morph_weights;
        if (const Field given = node["weights"] ? node["weights"] : mesh["weights"];
            given && !weights.empty()) {
            weights = given.numbers(weights.size());
        }
    }

private:
    struct Points {
        std::uint32_t first = 0, count = 0;
        std::uint32_t first_uv = no_index;
    };

    static std::string points_key(const Field& primitive) {
        std::vector<Field> sets = primitive["targets"].items();
        sets.push_back(primitive["attributes"]);
        std::string key;
        for (const Field& set : sets) {
            for (const std::string& name : set.keys())
                key += fmt::format("{} {} ", name, set[name].whole());
            key += '\n';
        }
        return key;
    }

    std::vector<Vec3> read_vectors(const Field& index, std::optional<std::size_t> count) {
        const std::vector<double> values = document_.read(index, 3, count);
        std::vector<Vec3> vectors(values.size() / 3);
        for (std::size_t i = 0; i < vectors.size(); ++i) {
            vectors[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
        }
        return vectors;
    }

    Points add_points(const Field& primitive, const Field& node, std::uint32_t index,
                      const std::string& group) {
        const Field attributes = primitive["attributes"];
        Part part{index, read_vectors(attributes["POSITION"], std::nullopt)};
        Points points{point_count_, static_cast<std::uint32_t>(part.points.size())};

        point_count_ += points.count;
        for (const Field& target : primitive["targets"].items()) {
            part.morphs.push_back(target["POSITION"]
                                      ? read_vectors(target["POSITION"], points.count)
                                      : std::vector<Vec3>{});
        }
        std::vector<double>& weights = rig_.nodes[index].given.morph_weights;
        weights.resize(std::max(weights.size(), part.morphs.size()));
        if (node["skin"] && attributes["JOINTS_0"]) read_influences(attributes, node["skin"], part);
        rig_.parts.push_back(std::move(part));

        if (const Field field = attributes["TEXCOORD_0"]) {
            points.first_uv = static_cast<std::uint32_t>(draft_.faces.uvs.size());
            const std::vector<double> values = document_.read(field, 2, points.count);
            for (std::size_t i = 0; i < points.count; ++i) {
                draft_.faces.uvs.push_back({values[2 * i], 1 - values[2 * i + 1]});  // v goes down.
            }
        }
        for (const std::string& name : attributes.keys()) {
            if (name == "COLOR_0" || name.starts_with('_')) add_attribute(attributes, name, points);
        }
        for (std::uint32_t i = 0; !group.empty() && i < points.count; ++i) {
            draft_.groups[group].push_back(points.first + i);
        }
        return points;
    }

    /// COLOR_0 becomes the colours, and _NAME becomes name, or name_x, name_y and so on.
    void add_attribute(const Field& attributes, const std::string& name, const Points& points) {
        const std::size_t width = document_.width(attributes[name]);
        if (width < 1 || width > 4) {
            draft_.warn(
                fmt::format("the attribute {} is a matrix, and is left out", excerpt(name)));
            return;
        }
        const std::vector<double> values = document_.read(attributes[name], width, points.count);
        for (std::size_t k = 0; k < width; ++k) {
            std::string own = lower_case(name.substr(1));
            if (width > 1) own += fmt::format("_{}", "xyzw"[k]);
            std::vector<double>& column =
                draft_.attributes[name == "COLOR_0" ? color_names[k] : own];
            column.resize(points.first);
            for (std::size_t i = 0; i < points.count; ++i) column.push_back(values[i * width + k]);
        }
    }

    void read_influences(const Field& attributes, const Field& skin, Part& part) {
        part.skin = skin.index_in(document_["skins"]);
        const auto joint_count = static_cast<double>(rig_.skins[part.skin].size());
        const std::size_t count = part.points.size();
        std::size_t sets = 1;
        while (attributes[fmt::format("JOINTS_{}", sets)]) ++sets;
        const std::size_t each = 4 * sets;
        part.influences.resize(count * each);
        for (std::size_t set = 0; set < sets; ++set) {
            const Field field = attributes[fmt::format("JOINTS_{}", set)];
            const auto joints = document_.read(field, 4, count);
            const auto weights =
                document_.read(attributes[fmt::format("WEIGHTS_{}", set)], 4, count);
            for (std::size_t k = 0; k < joints.size(); ++k) {
                // A point's first joint is kept even with no weight, for when it has no other.
                if (weights[k] <= 0 && (set > 0 || k % 4 > 0)) continue;
                if (joints[k] < 0 || joints[k] >= joint_count) {
                    field.refuse(
                        fmt::format("point {} names joint {}, but the skin has {}. Export "
                                    "the file again",
                                    k / 4, joints[k], joint_count));
                }
                part.influences[k / 4 * each + 4 * set + k % 4] = {
                    static_cast<std::uint32_t>(joints[k]), max(weights[k], 0.0)};
            }
        }
        for (std::size_t i = 0; i < count; ++i) {
            const std::span<Influence> own = std::span(part.influences).subspan(i * each, each);
            double sum = 0;
            for (const Influence& influence : own) sum += influence.weight;
            if (sum == 0) own[0].weight = sum = 1;
            for (Influence& influence : own) influence.weight /= sum;
        }
    }

    std::vector<std::uint32_t> read_indices(const Field& field, std::uint32_t count) {
        std::vector<std::uint32_t> indices(field ? 0 : count);
        std::iota(indices.begin(), indices.end(), 0U);
        if (!field) return indices;
        for (const double index : document_.read(field, 1)) {
            if (index < 0 || index >= count || index != std::floor(index)) {
                field.refuse(
                    fmt::format("names point {}, but there are {}, counted from 0. Export "
                                "the file again",
                                index, count));
            }
            indices.push_back(static_cast<std::uint32_t>(index));
        }
        return indices;
    }

    void add_faces(const Field& primitive, const Points& points, bool mirrored) {
        const std::size_t number =
            primitive["mode"].whole(static_cast<std::size_t>(Mode::triangles));
        if (number > static_cast<std::size_t>(Mode::fan))
            primitive["mode"].refuse("should be 0 to 6");
        const auto mode = static_cast<Mode>(number);
        if (mode < Mode::triangles) return;  // Points and lines have no faces.
        const std::vector<std::uint32_t> list = read_indices(primitive["indices"], points.count);
        if (mode == Mode::triangles && list.size() % 3 != 0) {
            primitive.refuse(
                fmt::format("has {} corners, which is not three for each triangle", list.size()));
        }

        for (std::size_t k = 0; k + 2 < list.size(); k += mode == Mode::triangles ? 3 : 1) {
            Triangle own{list[k], list[k + 1], list[k + 2]};
            if (mode == Mode::fan) own = {list[k + 1], list[k + 2], list[0]};
            // Strips alternate, and glTF has a mirroring node turn its faces over.
            if ((mode == Mode::strip && k % 2 == 1) != mirrored) std::swap(own[1], own[2]);
            const auto shifted = [&](std::uint32_t by) {
                return Triangle{own[0] + by, own[1] + by, own[2] + by};
            };
            draft_.faces.add(shifted(points.first));
            if (points.first_uv != no_index) draft_.set_last_uvs(shifted(points.first_uv));
        }
    }

    Document& document_;
    Rig& rig_;
    MeshDraft& draft_;
    std::uint32_t point_count_ = 0;
    double claimed_points_ = 0, claimed_values_ = 0, claimed_corners_ = 0;
};

}  // namespace
}  // namespace rumple::gltf

namespace rumple {

MeshSource read_gltf(const std::filesystem::path& path) {
    gltf::Document document(path);
    MeshDraft draft{.name = path.string()};
    const auto rig = std::make_shared<gltf::Rig>();
    const gltf::NodeOrder order = read_skeleton(document, *rig);

    const std::vector<Affine> to_scene = rig->to_scene(rig->given_states());
    gltf::MeshReader meshes(document, *rig, draft);
    for (const gltf::Field& node : order.shown) {
        if (node["mesh"]) meshes.check_size(node);
    }
    for (std::uint32_t node = 0; node < order.shown.size(); ++node) {
        if (!order.shown[node]["mesh"]) continue;
        meshes.add_node(order.shown[node], node, to_scene[node].determinant() < 0);
    }
    std::vector<Clip> clips = read_animations(document, order, *rig, draft);

    find_bind_pose(*rig);
    draft.points = rig->points_in(rig->bind_states());
    if (!std::ranges::all_of(draft.points, is_finite<double>)) {
        fail("{}: its nodes move a point out of range. Check their scales", draft.name);
    }
    MeshSource source = std::move(draft).finish();
    source.clips = std::move(clips);
    if (!source.clips.empty()) source.motion = rig;
    return source;
}

std::vector<std::filesystem::path> gltf_files(const std::filesystem::path& path) {
    return gltf::Document(path).files();
}

}  // namespace rumple
