// Binary glTF 2.0. A mesh that deforms has a morph target for each frame after the first.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/error.h"
#include "core/rotation.h"
#include "formats/binary.h"
#include "formats/shot/glb_size.h"
#include "formats/shot/tracks.h"
#include "formats/shot/vertices.h"
#include "formats/temporary_file.h"
#include "geometry/colors.h"

namespace rumple {
namespace {

constexpr int float_type = 5126, index_type = 5125;
constexpr int vertex_buffer = 34962, index_buffer = 34963;

std::string in_quotes(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string numbers(std::initializer_list<double> values) {
    std::string text;
    for (const double value : values) text += fmt::format("{}{}", text.empty() ? '[' : ',', value);
    return text + ']';
}

std::string numbers(const Vec3& v) {
    return numbers({v.x, v.y, v.z});
}

/// One of the document's arrays.
class List {
public:
    std::size_t add(const std::string& item) {
        text_.write(count_ == 0 ? "" : ",");
        text_.write(item);
        return count_++;
    }
    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] TemporaryFile& text() { return text_; }

private:
    TemporaryFile text_;
    std::size_t count_ = 0;
};

class GlbWriter {
public:
    GlbWriter(OutputFile& file, const Shot& shot) : file_(file), shot_(shot) {}

    int write() {
        std::vector<std::size_t> roots;
        for (const ShotBody& body : shot_.bodies) {
            std::vector<std::size_t> nodes;
            for (const Track& track : tracks_of(body, shot_)) nodes.push_back(add_track(track));
            if (!nodes.empty())
                roots.push_back(nodes.size() == 1 ? nodes[0] : add_group(body.name, nodes));
            meshes_of_.clear();
        }
        if (shot_.z_up && !roots.empty()) {
            constexpr double half = std::numbers::sqrt2 / 2;
            roots = {add_group("z up", roots, R"(,"rotation":)" + numbers({-half, 0, 0, half}))};
        }
        TemporaryFile json;
        write_document(json, roots);
        write_chunks(json);
        return weights_ ? shot_.last_frame : 0;
    }

private:
    static std::string joined(std::span<const std::size_t> indices) {
        std::string text;
        for (const std::size_t index : indices)
            text += fmt::format("{}{}", text.empty() ? "" : ",", index);
        return text;
    }

    std::size_t add_group(const std::string& name, std::span<const std::size_t> children,
                          std::string_view more = {}) {
        return nodes_.add(fmt::format(R"({{"name":{},"children":[{}]{}}})", in_quotes(name),
                                      joined(children), more));
    }

    /// Of what has been appended since `start`.
    std::size_t add_view(std::uint64_t start, int target = 0) {
        shot_.keep_alive();
        if (static_cast<double>(binary_.size()) > most_glb_bytes) refuse_glb_size(file_.target());
        return views_.add(fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", start,
                                      binary_.size() - start,
                                      target == 0 ? "" : fmt::format(R"(,"target":{})", target)));
    }

    std::size_t add_accessor(std::size_t view, int component, std::string_view type,
                             std::size_t count, std::string_view more = {}) {
        return accessors_.add(
            fmt::format(R"({{"bufferView":{},"componentType":{},"type":"{}","count":{}{}}})", view,
                        component, type, count, more));
    }

    /// Of item(0) to item(count - 1).
    std::size_t add_series(std::size_t count, const auto& item) {
        const std::uint64_t start = binary_.size();
        for (std::size_t k = 0; k < count; ++k) {
            const auto value = item(static_cast<int>(k));
            binary_.append(std::span(&value, 1));
        }
        return add_view(start);
    }

    template <class Item>
    std::size_t add_array(const std::vector<Item>& items, int target) {
        const std::uint64_t start = binary_.size();
        binary_.append(std::span(items));
        return add_view(start, target);
    }

    std::size_t add_vectors(const std::vector<Vec3f>& vectors, bool with_bounds = false) {
        Bounds bounds;
        for (const Vec3f& v : vectors) bounds.grow(vector_cast<double>(v));
        return add_accessor(add_array(vectors, vertex_buffer), float_type, "VEC3", vectors.size(),
                            with_bounds ? fmt::format(R"(,"min":{},"max":{})", numbers(bounds.low),
                                                      numbers(bounds.high))
                                        : "");
    }

    std::size_t add_material(const Track& track, bool has_colors) {
        const Vec3 color =
            has_colors ? Vec3{1, 1, 1}
                       : convert_color(track.paint.color, ColorSpace::srgb, ColorSpace::linear);
        const std::string look = fmt::format(
            R"("doubleSided":true,"alphaMode":"{}","pbrMetallicRoughness":{{"baseColorFactor":{},"metallicFactor":0,"roughnessFactor":{}}})",
            track.paint.opacity < 1 ? "BLEND" : "OPAQUE",
            numbers({color.x, color.y, color.z, track.paint.opacity}), track.paint.roughness);
        if (!materials_of_.contains(look))
            materials_of_[look] =
                materials_.add(fmt::format(R"({{"name":{},{}}})", in_quotes(track.name), look));
        return materials_of_[look];
    }

    /// Each is what a frame adds to the first, as floats have that.
    std::string add_targets(const Track& track, const Vertices& vertices,
                            const PointNormals& shading, std::span<const Vec3> normals) {
        const auto added = [&](std::vector<Vec3> values, std::span<const Vec3> first) {
            for (std::size_t k = 0; k < values.size(); ++k)
                values[k] -= vector_cast<double>(vector_cast<float>(first[k]));
            return vertices.spread(values);
        };
        if (shot_.last_frame > most_morphed_frames) refuse_glb_size(file_.target());
        std::string targets;
        for (int frame = 1; frame <= shot_.last_frame; ++frame) {
            const std::vector<Vec3> now = track.points_at(frame);
            targets += fmt::format(R"({}{{"POSITION":{})", frame == 1 ? "" : ",",
                                   add_vectors(added(now, track.mesh->points), true));
            if (!normals.empty())
                targets +=
                    fmt::format(R"(,"NORMAL":{})", add_vectors(added(shading.of(now), normals)));
            targets += '}';
        }
        return fmt::format(R"(,"targets":[{}])", targets);
    }

    std::size_t add_mesh(const Track& track) {
        const Mesh& mesh = *track.mesh;
        const Vertices vertices(mesh);
        const std::vector<Vec3> colors = point_colors(mesh, ColorSpace::linear);
        // Without normals a mesh is shaded flat, which keeps its creases and its count of points.
        const PointNormals shading(mesh, track.is_deformable);
        const std::vector<Vec3> normals =
            shading.are_fit() ? shading.of(mesh.points) : std::vector<Vec3>();

        std::string text = fmt::format(R"("attributes":{{"POSITION":{})",
                                       add_vectors(vertices.spread(mesh.points), true));
        if (!normals.empty())
            text += fmt::format(R"(,"NORMAL":{})", add_vectors(vertices.spread(normals)));
        if (!colors.empty())
            text += fmt::format(R"(,"COLOR_0":{})", add_vectors(vertices.spread(colors)));
        if (!vertices.uvs.empty())
            text += fmt::format(R"(,"TEXCOORD_0":{})",
                                add_accessor(add_array(vertices.uvs, vertex_buffer), float_type,
                                             "VEC2", vertices.uvs.size()));
        if (!vertices.radii.empty())
            text += fmt::format(R"(,"_RADIUS":{})",
                                add_accessor(add_array(vertices.radii, vertex_buffer), float_type,
                                             "SCALAR", vertices.radii.size()));
        text += '}';
        const std::vector<std::string> kinds = add_indices(vertices);
        if (track.points_at && track.moves) text += add_targets(track, vertices, shading, normals);
        text += fmt::format(R"(,"material":{})", add_material(track, !colors.empty()));
        std::string primitives;
        for (const std::string& kind : kinds)
            primitives += fmt::format("{}{{{},{}}}", primitives.empty() ? "" : ",", text, kind);
        return meshes_.add(
            fmt::format(R"({{"name":{},"primitives":[{}]}})", in_quotes(track.name), primitives));
    }

    /// What tells a mesh's primitives apart: its triangles and its lines, or else its points.
    std::vector<std::string> add_indices(const Vertices& vertices) {
        const auto listed = [&](const std::vector<std::uint32_t>& indices) {
            return fmt::format(R"("indices":{})",
                               add_accessor(add_array(indices, index_buffer), index_type, "SCALAR",
                                            indices.size()));
        };
        std::vector<std::string> kinds;
        if (!vertices.indices.empty()) kinds.push_back(listed(vertices.indices));
        if (!vertices.line_ends.empty())
            kinds.push_back(listed(vertices.line_ends) + R"(,"mode":1)");
        if (kinds.empty()) kinds.emplace_back(R"("mode":0)");
        return kinds;
    }

    [[nodiscard]] std::size_t key_count() const { return shot_.last_frame + 1; }

    void add_channel(std::size_t node, std::string_view path, std::size_t values) {
        const auto time_of = [&](int frame) { return static_cast<float>(frame / shot_.fps); };
        if (!times_)
            times_ =
                add_accessor(add_series(key_count(), time_of), float_type, "SCALAR", key_count(),
                             R"(,"min":[0],"max":)" + numbers({time_of(shot_.last_frame)}));
        channels_.add(fmt::format(
            R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})",
            samplers_.add(fmt::format(R"({{"input":{},"output":{}}})", *times_, values)), node,
            path));
    }

    /// At frame k, target k - 1 has all the weight. Only those ones are stored.
    std::size_t weights() {
        if (weights_) return *weights_;
        const std::size_t count = shot_.last_frame;
        const std::size_t places = add_series(
            count, [&](int k) { return static_cast<std::uint32_t>((k + 1) * count + k); });
        const std::size_t ones = add_series(count, [](int) { return 1.0F; });
        return weights_.emplace(accessors_.add(fmt::format(
            R"({{"componentType":{},"type":"SCALAR","count":{},"sparse":{{"count":{},"indices":{{"bufferView":{},"componentType":{}}},"values":{{"bufferView":{}}}}}}})",
            float_type, key_count() * count, count, places, index_type, ones)));
    }

    void add_poses(const Track& track, std::size_t node) {
        const auto position = [&](int frame) {
            return vector_cast<float>(track.pose_at(frame).position);
        };
        add_channel(
            node, "translation",
            add_accessor(add_series(key_count(), position), float_type, "VEC3", key_count()));
        Quat last = track.pose_at(0).orientation;
        const auto orientation = [&](int frame) {
            last = nearer_sign(track.pose_at(frame).orientation, last);
            return std::array{static_cast<float>(last.x), static_cast<float>(last.y),
                              static_cast<float>(last.z), static_cast<float>(last.w)};
        };
        add_channel(
            node, "rotation",
            add_accessor(add_series(key_count(), orientation), float_type, "VEC4", key_count()));
    }

    std::size_t add_track(const Track& track) {
        auto& [paint, mesh] = meshes_of_[track.mesh.get()];
        if (std::exchange(paint, track.paint) != track.paint) mesh = add_mesh(track);
        std::string text = fmt::format(R"({{"name":{},"mesh":{})", in_quotes(track.name), mesh);
        if (track.pose_at) {
            const auto [position, turn] = track.pose_at(0);
            text += fmt::format(R"(,"translation":{},"rotation":{})", numbers(position),
                                numbers({turn.x, turn.y, turn.z, turn.w}));
        }
        const std::size_t node = nodes_.add(text + '}');
        if (track.moves && track.pose_at) add_poses(track, node);
        if (track.moves && track.points_at) add_channel(node, "weights", weights());
        return node;
    }

    void write_document(TemporaryFile& json, std::span<const std::size_t> roots) {
        const auto add = [&](std::string_view start, List& list, std::string_view end = "]") {
            if (list.empty()) return;
            json.write(start);
            list.text().copy_to(json);
            json.write(end);
        };
        json.write(R"({"asset":{"version":"2.0","generator":"Rumple"},"scene":0,"scenes":[{)");
        json.write(roots.empty() ? "}]"
                                 : fmt::format(R"("nodes":[{}]}}],"buffers":[{{"byteLength":{}}}])",
                                               joined(roots), binary_.size()));
        add(R"(,"nodes":[)", nodes_);
        add(R"(,"meshes":[)", meshes_);
        add(R"(,"materials":[)", materials_);
        add(R"(,"accessors":[)", accessors_);
        add(R"(,"bufferViews":[)", views_);
        add(R"(,"animations":[{"name":"shot","channels":[)", channels_);
        add(R"(,"samplers":[)", samplers_, "]}]");
        json.write("}");
        json.write(std::string((4 - json.size() % 4) % 4, ' '));
    }

    void write_chunks(TemporaryFile& json) {
        const auto words = [&](std::uint64_t first, std::string_view tag) {
            std::string bytes;
            append_little_endian(bytes, static_cast<std::uint32_t>(first));
            file_.write(bytes.append(tag));
        };
        const std::uint64_t size = 20 + json.size() + (binary_.size() > 0 ? 8 + binary_.size() : 0);
        if (static_cast<double>(size) > most_glb_bytes) refuse_glb_size(file_.target());
        file_.write("glTF");
        words(2, {});
        words(size, {});
        words(json.size(), "JSON");
        json.copy_to(file_);
        if (binary_.size() > 0) words(binary_.size(), std::string("BIN") + '\0');
        binary_.copy_to(file_);
    }

    OutputFile& file_;
    const Shot& shot_;
    TemporaryFile binary_;
    List nodes_, meshes_, materials_, accessors_, views_, channels_, samplers_;
    std::map<const Mesh*, std::pair<std::optional<Paint>, std::size_t>>
        meshes_of_;  ///< The last of each, in one body.
    std::map<std::string, std::size_t> materials_of_;
    std::optional<std::size_t> times_, weights_;
};

}  // namespace

int write_glb(OutputFile& file, const Shot& shot) {
    static_assert(std::endian::native == std::endian::little);
    return GlbWriter(file, shot).write();
}

}  // namespace rumple
