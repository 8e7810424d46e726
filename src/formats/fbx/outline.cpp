#include "formats/fbx/outline.h"

#include <algorithm>

#include "formats/fbx/records.h"
#include "formats/gltf/affine.h"
#include "formats/input_file.h"
#include "formats/readers.h"
#include "formats/text.h"

namespace rumple::fbx {
namespace {

/// Assimp holds several copies of a file in memory.
constexpr std::uintmax_t most_fbx_bytes = 2'000'000'000;

/// Text has "Class::name", and a binary file has the name, the bytes 0 and 1, and the class.
std::string name_of(const Record& object) {
    const std::string_view full = object.text(1);
    if (const std::size_t end = full.find('\0'); end != std::string_view::npos)
        return std::string(full.substr(0, end));
    const std::size_t start = full.find("::");
    return std::string(start == std::string_view::npos ? full : full.substr(start + 2));
}

/// The objects of a file. Each has its number, its name and its kind as its properties.
class Objects {
public:
    Objects(const Record& objects, const Record& connections) {
        std::map<std::string_view, const Record*> by_number;
        for (const Record& object : objects.children) by_number[object.text(0)] = &object;
        for (const Record& link : connections.children) {
            const auto from = by_number.find(link.text(1)), to = by_number.find(link.text(2));
            if (link.text(0) != "OO" || from == by_number.end() || to == by_number.end()) continue;
            parts_[to->second].push_back(from->second);
            if (to->second->name == "Model") models_[from->second].push_back(to->second);
        }
    }

    const std::vector<const Record*>& parts_of(const Record* whole) { return parts_[whole]; }

    std::vector<const Record*> parts_of(const Record* whole, std::string_view kind) {
        std::vector<const Record*> parts = parts_of(whole);
        std::erase_if(parts, [&](const Record* part) { return part->text(2) != kind; });
        return parts;
    }

    const std::vector<const Record*>& models_of(const Record* geometry) {
        return models_[geometry];
    }

private:
    std::map<const Record*, std::vector<const Record*>> parts_, models_;
};

/// Returns how many shapes it has.
std::size_t read_shapes(Objects& objects, const Record& mesh, std::string_view file,
                        Geometry& geometry) {
    const std::vector<const Record*> deformers = objects.parts_of(&mesh, "BlendShape");
    geometry.has_plain_shapes = deformers.size() <= 1;
    std::size_t count = 0;
    for (const Record* deformer : deformers) {
        for (const Record* channel : objects.parts_of(deformer, "BlendShapeChannel")) {
            const std::size_t shapes = objects.parts_of(channel, "Shape").size();
            count += shapes;
            geometry.has_plain_shapes &= shapes == 1;
            const Record* percent = channel->child("DeformPercent");
            if (percent && percent->number_count() == 1)
                geometry.shape_weights[name_of(*channel)] = percent->numbers(file)[0] / 100;
        }
    }
    return count;
}

void read_bindings(Objects& objects, const Record& mesh, std::string_view file,
                   Geometry& geometry) {
    for (const Record* skin : objects.parts_of(&mesh, "Skin")) {
        for (const Record* cluster : objects.parts_of(skin, "Cluster")) {
            const Record* matrix = cluster->child("Transform");
            if (!matrix || matrix->number_count() != 16) continue;
            for (const Record* joint : objects.parts_of(cluster))
                geometry.to_joints[name_of(*joint)] = gltf::to_map(matrix->numbers(file));
        }
    }
}

void read_mesh_arrays(const Record& points, const Record& corners, const std::string& name,
                      std::string_view file, Geometry& geometry) {
    const std::vector<double> numbers = points.numbers(file);
    for (std::size_t k = 0; k + 2 < numbers.size(); k += 3)
        geometry.points.push_back({numbers[k], numbers[k + 1], numbers[k + 2]});
    for (const double corner : corners.numbers(file)) {
        const double point = corner < 0 ? -corner - 1 : corner;  // So a face's last is marked.
        if (!(point >= 0 && point < static_cast<double>(geometry.points.size()))) {
            fail("{}: a face of {} names point {}, but it has {}. Export the file again", file,
                 excerpt(name), point, geometry.points.size());
        }
        geometry.corners.push_back(static_cast<std::uint32_t>(point));
    }
}

std::vector<Geometry> read_geometries(const Record& root, std::string_view file) {
    const Record *header = root.child("FBXHeaderExtension"), *all = root.child("Objects");
    const Record* connections = root.child("Connections");
    if (!header || !all || !connections || connections->children.empty()) {
        fail("{}: has no section {}. Check that it is an FBX file, and is complete", file,
             !header ? "FBXHeaderExtension" : (all ? "Connections" : "Objects"));
    }
    Objects objects(*all, *connections);
    std::vector<Geometry> geometries;
    double meshes = 0, point_count = 0, corner_count = 0, values = 0;
    for (const Record& mesh : all->children) {
        const Record *points = mesh.child("Vertices"), *corners = mesh.child("PolygonVertexIndex");
        if (mesh.name != "Geometry" || !points || !corners || objects.models_of(&mesh).empty())
            continue;
        Geometry& geometry = geometries.emplace_back();
        for (const Record* model : objects.models_of(&mesh))
            geometry.models.push_back(name_of(*model));
        const auto shapes = static_cast<double>(read_shapes(objects, mesh, file, geometry));
        const auto copies = static_cast<double>(geometry.models.size());
        const auto own_points = static_cast<double>(points->number_count()) / 3;
        const auto own_corners = static_cast<double>(corners->number_count());
        meshes += copies;
        point_count += copies * own_points;
        corner_count += copies * own_corners;
        values += copies * max(own_points, own_corners) * shapes;
        if (meshes > most_primitives || point_count > most_points || corner_count > most_corners ||
            values > most_values) {
            fail(
                "{}: {} takes it past the limits of {:.0f} meshes, {:.0f} points, {:.0f} corners, "
                "or {:.0f} corners in all blend shapes. Export less of it",
                file, excerpt(geometry.models[0]), most_primitives, most_points, most_corners,
                most_values);
        }
        read_bindings(objects, mesh, file, geometry);
        read_mesh_arrays(*points, *corners, geometry.models[0], file, geometry);
    }
    return geometries;
}

}  // namespace

Outline read_outline(const std::filesystem::path& path) {
    const std::string file = path.string();
    std::error_code unknown;
    if (const std::uintmax_t size = file_size(path, unknown); !unknown && size > most_fbx_bytes)
        fail("{}: has {} bytes, and the limit is {}. Export less of it", file, size,
             most_fbx_bytes);
    Outline outline{read_bytes(path)};
    if (!is_binary(outline.bytes)) outline.bytes = decode_text(std::move(outline.bytes), file);
    outline.geometries = read_geometries(read_records(outline.bytes, file), file);
    return outline;
}

}  // namespace rumple::fbx
