// glTF 2.0 as one mesh: the primitives of the scene's visible nodes, depth first.
#include <algorithm>
#include <utility>

#include "formats/gltf/mesh_data.h"
#include "formats/gltf/rig_source.h"
#include "formats/gltf/scene.h"
#include "formats/text.h"

namespace rumple::gltf {
namespace {

double missing_value(std::string_view attribute) {
    return std::ranges::count(color_names, attribute) > 0 ? 1 : 0;
}

class MeshReader {
public:
    MeshReader(Document& document, Rig& rig, MeshDraft& draft)
        : document_(document), rig_(rig), draft_(draft) {}

    void add_node(const Field& node, std::uint32_t index) {
        const Field mesh = node["mesh"].pick_from(document_["meshes"]);
        const std::size_t copies = count_instances(document_, node);
        const MeshData data = read_mesh_data(document_, node, rig_, copies, size_, draft_);
        if (data.runs.empty()) return;

        const std::vector<Affine> instances = read_instances(document_, node);
        const Columns of_copies = read_columns_of_copies(node, copies);
        const std::uint32_t first = point_count_;
        for (std::size_t copy = 0; copy < copies; ++copy) {
            const std::uint32_t start = point_count_;
            add_faces(data);
            for (const MeshData::Run& run : data.runs) add_points(run, index, instances[copy]);
            for (const auto& [name, values] : of_copies)
                column_up_to(name, start).resize(point_count_, values[copy]);
        }
        const std::string group = node["name"].text(mesh["name"].text());
        for (std::uint32_t point = first; !group.empty() && point < point_count_; ++point)
            draft_.groups[group].push_back(point);

        std::vector<double>& weights = rig_.nodes[index].given.morph_weights;
        for (const MeshData::Run& run : data.runs)
            weights.resize(std::max(weights.size(), run.part.morphs.size()));
        if (const Field given = node["weights"] ? node["weights"] : mesh["weights"];
            given && !weights.empty()) {
            weights = given.numbers(weights.size());
        }
    }

    void finish() {
        for (auto& [name, values] : draft_.attributes)
            values.resize(point_count_, missing_value(name));
    }

private:
    Columns read_columns_of_copies(const Field& node, std::size_t copies) {
        Columns columns;
        const Field attributes = instance_attributes(node);
        for (const std::string& name : attributes.keys()) {
            const std::size_t width = document_.width(attributes[name]);
            if (name.starts_with('_') && width >= 1 && width <= 4)
                add_columns(name, document_.read(attributes[name], width, copies), width, columns);
        }
        return columns;
    }

    std::vector<double>& column_up_to(const std::string& name, std::size_t count) {
        std::vector<double>& column = draft_.attributes[name];
        column.resize(count, missing_value(name));
        return column;
    }

    void add_points(const MeshData::Run& run, std::uint32_t node, const Affine& instance) {
        Part& part = rig_.parts.emplace_back(run.part);
        part.node = node;
        part.instance = instance;
        for (const auto& [name, values] : run.attributes) {
            std::vector<double>& column = column_up_to(name, point_count_);
            column.insert(column.end(), values.begin(), values.end());
        }
        point_count_ += static_cast<std::uint32_t>(part.points.size());
    }

    /// Before their points.
    void add_faces(const MeshData& data) {
        for (const auto& [a, b] : data.segments)
            draft_.segments.push_back({point_count_ + a, point_count_ + b});
        std::vector<Vec2>& uvs = draft_.faces.uvs;
        const auto first_uv = static_cast<std::uint32_t>(uvs.size());
        uvs.insert(uvs.end(), data.uvs.begin(), data.uvs.end());
        for (std::size_t k = 0; k < data.triangles.size(); ++k) {
            draft_.faces.add(shifted(data.triangles[k], point_count_));
            if (data.triangle_uvs[k][0] != no_index)
                draft_.set_last_uvs(shifted(data.triangle_uvs[k], first_uv));
        }
    }

    Document& document_;
    Rig& rig_;
    MeshDraft& draft_;
    SceneSize size_;
    std::uint32_t point_count_ = 0;
};

void read_meshes(Document& document, const NodeOrder& order, Rig& rig, MeshDraft& draft) {
    SceneSize claimed;
    for (const auto& [node, index] : order.shown) {
        if (!node["mesh"]) continue;
        claimed.claim(document, node["mesh"].pick_from(document["meshes"]),
                      count_instances(document, node));
    }
    MeshReader meshes(document, rig, draft);
    for (const auto& [node, index] : order.shown) {
        if (node["mesh"]) meshes.add_node(node, index);
    }
    meshes.finish();
    if (rig.parts.empty() && order.has_hidden)
        fail("{}: has no points that are visible. Show an object, and export it again", draft.name);
}

}  // namespace
}  // namespace rumple::gltf

namespace rumple {

MeshSource read_gltf(const std::filesystem::path& path) {
    gltf::Document document(path);
    MeshDraft draft{.name = path.string()};
    const auto rig = std::make_shared<gltf::Rig>();
    const gltf::NodeOrder order = read_skeleton(document, *rig);
    gltf::read_meshes(document, order, *rig, draft);
    std::vector<Clip> clips = read_animations(document, order, *rig, draft);
    return gltf::source_of(rig, std::move(clips), std::move(draft));
}

std::vector<std::filesystem::path> gltf_files(const std::filesystem::path& path) {
    return gltf::Document(path).files("buffers");
}

std::vector<std::filesystem::path> gltf_images(const std::filesystem::path& path) {
    return gltf::Document(path).files("images");
}

}  // namespace rumple
