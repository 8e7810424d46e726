// The meshes, welded back to the points that the file has, with their skins and blend shapes.
#include <algorithm>
#include <numeric>

#include "formats/fbx/assimp/conversion.h"
#include "formats/text.h"

namespace rumple::fbx {
namespace {

/// Assimp's vertex k is the geometry's corner k, in single precision.
bool is_same_mesh(const aiMesh& mesh, const Geometry& geometry) {
    return std::ranges::equal(std::span(mesh.mVertices, mesh.mNumVertices), geometry.corners,
                              [&](const aiVector3D& vertex, std::uint32_t point) {
                                  const Vec3& own = geometry.points[point];
                                  return length(from_assimp(vertex) - own) <=
                                         1e-5 * length(own) + 1e-9;
                              });
}

class MeshWelder {
public:
    MeshWelder(Conversion& conversion, std::uint32_t node, const aiMesh& mesh,
               const Geometry& geometry, std::uint32_t first_point)
        : conversion_(conversion),
          draft_(conversion.out.draft),
          mesh_(mesh),
          geometry_(geometry),
          first_point_(first_point),
          name_(conversion.nodes[node]->mName.C_Str()),
          part_{.node = node, .points = geometry.points} {}

    void add() && {
        add_faces();
        if (mesh_.HasVertexColors(0)) add_colors();
        if (mesh_.mNumAnimMeshes > 0) add_shapes();
        if (mesh_.HasBones()) add_skin();
        for (std::uint32_t point = 0; !name_.empty() && point < part_.points.size(); ++point)
            draft_.groups[name_].push_back(first_point_ + point);
        conversion_.out.rig->parts.push_back(std::move(part_));
    }

private:
    void add_faces() {
        // Corners of one point share a UV where they agree, so that only true seams are seams.
        std::map<std::tuple<std::uint32_t, float, float>, std::uint32_t> known_uvs;
        for (const aiFace& face : std::span(mesh_.mFaces, mesh_.mNumFaces)) {
            if (face.mNumIndices < 3) continue;
            std::vector<std::uint32_t> points, uvs;
            for (const unsigned corner : std::span(face.mIndices, face.mNumIndices)) {
                points.push_back(first_point_ + geometry_.corners.at(corner));
                if (!mesh_.HasTextureCoords(0)) continue;
                const aiVector3D uv = mesh_.mTextureCoords[0][corner];
                if (!is_finite(from_assimp(uv))) refuse("a UV");
                const auto [entry, is_new] =
                    known_uvs.try_emplace({points.back(), uv.x, uv.y}, draft_.faces.uvs.size());
                if (is_new) draft_.faces.uvs.push_back({uv.x, uv.y});
                uvs.push_back(entry->second);
            }
            draft_.faces.add(points);
            if (!uvs.empty()) draft_.set_last_uvs(uvs);
        }
    }

    /// A point has the mean of its corners'.
    void add_colors() {
        for (unsigned channel = 0; channel < color_names.size(); ++channel) {
            std::vector<double>& column = draft_.attributes[color_names[channel]];
            column.resize(first_point_ + part_.points.size(), 1);
            std::vector<double> counts(part_.points.size());
            for (unsigned corner = 0; corner < mesh_.mNumVertices; ++corner) {
                const std::uint32_t point = geometry_.corners[corner];
                const double value = mesh_.mColors[0][corner][channel];
                if (!std::isfinite(value)) refuse("a colour");
                double& mean = column[first_point_ + point];
                mean += (value - mean) / ++counts[point];
            }
        }
    }

    /// Assimp calls a shape CHANNEL or CHANNEL.SHAPE.
    [[nodiscard]] double saved_weight(std::string name) const {
        while (!geometry_.shape_weights.contains(name) && name.find('.') != std::string::npos)
            name.erase(name.rfind('.'));
        const auto found = geometry_.shape_weights.find(name);
        return found == geometry_.shape_weights.end() ? 0 : found->second;
    }

    void add_shapes() {
        std::vector<double>& weights = conversion_.out.rig->nodes[part_.node].given.morph_weights;
        if (!geometry_.has_plain_shapes || !weights.empty()) {
            return draft_.warn(fmt::format(
                "the blend shapes of {} are left out, as they have in-betweens or several "
                "deformers. Export it as USD, or with a point cache",
                excerpt(name_)));
        }
        // Assimp's order of them turns on addresses in memory, and a sum's last bits on its order.
        const auto shape_name = [&](std::size_t shape) {
            return std::string(mesh_.mAnimMeshes[shape]->mName.C_Str());
        };
        std::vector<std::size_t> order(mesh_.mNumAnimMeshes);
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::stable_sort(order, {}, shape_name);
        std::vector<std::size_t>& targets = conversion_.morph_targets[part_.node];
        targets.resize(order.size());
        for (const std::size_t shape : order) {
            targets[shape] = weights.size();
            weights.push_back(saved_weight(shape_name(shape)));
            std::vector<Vec3>& shifts = part_.morphs.emplace_back(part_.points.size());
            for (unsigned corner = 0; corner < mesh_.mNumVertices; ++corner) {
                shifts[geometry_.corners[corner]] =
                    from_assimp(mesh_.mAnimMeshes[shape]->mVertices[corner]) -
                    from_assimp(mesh_.mVertices[corner]);
            }
        }
    }

    /// FBX's "geometric" transform, which Assimp makes into nodes just above the model's own.
    [[nodiscard]] Affine geometry_to_model() const {
        const std::string prefix = name_ + "_$AssimpFbx$_Geometric";
        Affine map;
        for (const aiNode* node = conversion_.nodes[part_.node]->mParent;
             node != nullptr && std::string_view(node->mName.C_Str()).starts_with(prefix);
             node = node->mParent)
            map = from_assimp(node->mTransformation) * map;
        return map;
    }

    void add_skin() {
        std::vector<gltf::Joint> joints;
        std::vector<std::map<std::uint32_t, double>> weights(part_.points.size());
        for (const aiBone* bone : std::span(mesh_.mBones, mesh_.mNumBones)) {
            const std::uint32_t node = conversion_.node_called(bone->mName.C_Str());
            if (node == no_index) continue;
            for (const aiVertexWeight& given : std::span(bone->mWeights, bone->mNumWeights)) {
                if (given.mWeight > 0)
                    weights[geometry_.corners.at(given.mVertexId)][joints.size()] = given.mWeight;
            }
            const auto saved = geometry_.to_joints.find(bone->mName.C_Str());
            joints.push_back({node, saved == geometry_.to_joints.end()
                                        ? from_assimp(bone->mOffsetMatrix)
                                        : saved->second * geometry_to_model()});
        }
        std::size_t each = 1;
        for (auto& own : weights) {
            if (own.empty()) own[joints.size()] = 1;  // It stays with its mesh's own node.
            each = std::max(each, own.size());
        }
        joints.push_back({part_.node});
        if (static_cast<double>(each * weights.size()) > most_values)
            fail("{}: a point of {} has {} joints, which is too many for a mesh of its size",
                 draft_.name, excerpt(name_), each);
        for (const auto& own : weights) {
            double sum = 0;
            for (const auto& [joint, weight] : own) sum += weight;
            for (const auto& [joint, weight] : own)
                part_.influences.push_back({joint, weight / sum});
            part_.influences.resize(part_.influences.size() + each - own.size());
        }
        part_.skin = static_cast<std::uint32_t>(conversion_.out.rig->skins.size());
        conversion_.out.rig->skins.push_back(std::move(joints));
    }

    [[noreturn]] void refuse(std::string_view what) const {
        fail("{}: {} of {} is not finite. Export the file again", draft_.name, what,
             excerpt(name_));
    }

    Conversion& conversion_;
    MeshDraft& draft_;
    const aiMesh& mesh_;
    const Geometry& geometry_;
    std::uint32_t first_point_;
    std::string name_;
    gltf::Part part_;
};

}  // namespace

void add_meshes(Conversion& conversion, const Outline& outline) {
    std::multimap<std::string, const Geometry*> by_model;
    for (const Geometry& geometry : outline.geometries) {
        for (const std::string& model : geometry.models) by_model.emplace(model, &geometry);
    }
    // By the object's name if that will do, as two geometries may differ only in their welds.
    const auto geometry_of = [&](const aiMesh& mesh, const std::string& name) {
        const auto fits = [&](const auto& entry) { return is_same_mesh(mesh, *entry.second); };
        const auto [first, last] = by_model.equal_range(name);
        auto found = std::find_if(first, last, fits);
        if (found == last) found = std::ranges::find_if(by_model, fits);
        if (found == by_model.end()) {
            fail("{}: the corners that Assimp gives for {} are not the file's. Export it again",
                 conversion.out.draft.name, excerpt(name));
        }
        return found->second;
    };

    std::uint32_t point_count = 0;
    for (std::uint32_t index = 0; index < conversion.nodes.size(); ++index) {
        const aiNode& node = *conversion.nodes[index];
        for (const unsigned which : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *conversion.scene.mMeshes[which];
            if (mesh.mPrimitiveTypes == aiPrimitiveType_LINE) continue;  // A curve.
            const Geometry& geometry = *geometry_of(mesh, node.mName.C_Str());
            MeshWelder(conversion, index, mesh, geometry, point_count).add();
            point_count += static_cast<std::uint32_t>(geometry.points.size());
        }
    }
    for (auto& [color, column] : conversion.out.draft.attributes) column.resize(point_count, 1);
}

}  // namespace rumple::fbx
