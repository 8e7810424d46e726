#include "graph/device_chain.h"

#include <algorithm>

#include "geometry/topology.h"
#include "gpu/cloud.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

using CloudPointer = std::shared_ptr<const gpu::Cloud>;

/// With fewer, the way there and back takes about as long as the CPU does.
constexpr std::size_t least_points = 200'000;
/// Cells of noise: farther from its origin, a float resolves less than 1/8000 of one.
constexpr double farthest_cell = 1024;
/// With more meshes than this in several buffers, one upload is quicker than a pass for each.
constexpr std::size_t most_gathered = 64;

bool has_real_gpu() {
    static const bool found = [] {
        const std::vector<Adapter> adapters = list_adapters();
        return !adapters.empty() && !adapters[0].is_software;
    }();
    return found;
}

const std::shared_ptr<gpu::Compute>& compute_of(Cook& cook) {
    if (!cook.chain.compute)
        cook.chain.compute =
            std::make_shared<gpu::Compute>(gpu::Device::shared(cook.device.adapter));
    return cook.chain.compute;
}

/// Gives nothing if the device fails in `work`, or has failed before.
template <class Work>
auto unless_failed(ChainDevice& chain, const Work& work) -> std::optional<decltype(work())> {
    if (chain.failure) return {};
    try {
        return work();
    } catch (const gpu::DeviceFailure& failure) {
        chain = {.failure = failure.incident};
        return {};
    }
}

std::vector<Object> fetch(ChainDevice& chain, const Stream::Resident& resident) {
    const auto read = unless_failed(chain, [&] { return resident.cloud->read(); });
    if (!read) throw ResidentsLost();
    const std::vector<Vec3>& points = *read;
    check_points(points, 0);
    std::vector<Object> objects = resident.outline;
    std::size_t first = 0;
    for (Object& object : objects) {
        object = with_points(std::move(object), std::span(points).subspan(first),
                             {resident.cloud, first});
        first += count_points(object.parts);
    }
    return objects;
}

Stream resident_stream(ChainDevice& chain, std::vector<Object> outline, gpu::Cloud cloud) {
    for (Object& object : outline) {
        if (!object.has_surface()) continue;
        for (Part& part : object.parts) part.exact.reset();
    }
    cloud.gpu->flush();
    return Stream(Stream::Resident{std::move(outline),
                                   std::make_shared<gpu::Cloud>(std::move(cloud)),
                                   std::bind_front(fetch, std::ref(chain))});
}

Vec3 first_point_of(std::span<const Part> parts) {
    for (const Part& part : parts) {
        if (!part.mesh->points.empty()) return part.point(0);
    }
    return {};
}

/// What a simulation or an earlier chain left on the device is taken from there.
CloudPointer cloud_of(Cook& cook, const Stream& stream, std::span<const Part> parts) {
    if (stream.resident()) return stream.resident()->cloud;
    auto cloud =
        std::make_shared<gpu::Cloud>(compute_of(cook), count_points(parts), first_point_of(parts));
    const auto is_there = [](const Part& part) { return part.mesh->on_device.cloud != nullptr; };
    if (parts.size() > most_gathered || !std::ranges::all_of(parts, is_there)) {
        cloud->write(joined_points(parts));
        return cloud;
    }
    std::size_t place = 0;
    for (const Part& part : parts) {
        const Mesh& mesh = *part.mesh;
        gpu::transform(*mesh.on_device.cloud, mesh.on_device.first, mesh.points.size(),
                       part.placing, *cloud, place);
        place += mesh.points.size();
    }
    return cloud;
}

/// Which points share a normal, and the triangles about them.
struct Neighbours {
    gpu::Array<gpu::Word> owners;
    gpu::Fans fans;
};

Neighbours neighbours_of(gpu::Compute& compute, std::span<const Part> parts) {
    std::vector<std::uint32_t> owners;
    for (const Part& part : parts) {
        const auto first = static_cast<std::uint32_t>(owners.size());
        for (const std::uint32_t owner :
             weld_points(part.mesh->points, part.mesh->faces->triangles))
            owners.push_back(first + owner);
    }
    const std::vector<Triangle> triangles = joined_triangles(parts).triangles;
    return {{compute, owners}, {compute, owners.size(), [&](gpu::Fans::Add add) {
                                    for (const auto& [a, b, c] : triangles) {
                                        add(owners[a], b, c);
                                        add(owners[b], c, a);
                                        add(owners[c], a, b);
                                    }
                                }}};
}

}  // namespace

std::optional<Stream> displace_on_device(Cook& cook, const Displacement& displacement) {
    const Stream& input = cook.input;
    const bool gains = cook.device == Device::automatic && input.point_count() >= least_points;
    if (!input.resident() && cook.device != Device::gpu && !(gains && has_real_gpu())) return {};
    std::vector<Object> outline = input.outline();
    const std::vector<Part> parts = surface_parts(outline);
    const Vec3 origin = input.resident() ? input.resident()->cloud->origin : first_point_of(parts);
    if (input.point_count() == 0 || !(length(displacement.place_of(origin)) < farthest_cell))
        return {};
    // A last bit of difference would put some points of white noise into other cells.
    if (displacement.kind == NoiseKind::white) return {};

    return unless_failed(cook.chain, [&] {
        const CloudPointer cloud = cloud_of(cook, input, parts);
        std::optional<gpu::Cloud> normals;
        if (displacement.direction == Displacement::Direction::normal) {
            const auto& near = cook.remember([&] { return neighbours_of(*cloud->gpu, parts); });
            normals.emplace(gpu::normals(*cloud, near.fans, near.owners));
        }
        return resident_stream(cook.chain, std::move(outline),
                               gpu::displace(*cloud, displacement, normals ? &*normals : nullptr));
    });
}

std::optional<Stream> map_on_device(Cook& cook, const Mapping& mapping) {
    const Stream::Resident* input = cook.input.resident();
    if (!input) return {};
    std::vector<Object> outline = input->outline;
    map_outlines(outline, mapping);
    const gpu::Cloud& cloud = *input->cloud;
    return unless_failed(cook.chain, [&] {
        gpu::Cloud mapped(cloud.gpu, cloud.points.size(), mapping(cloud.origin));
        gpu::transform(cloud, 0, cloud.points.size(), mapping.affine(), mapped, 0);
        return resident_stream(cook.chain, std::move(outline), std::move(mapped));
    });
}

std::optional<Stream> copy_on_device(Cook& cook, const Stream& originals, const Stream& targets,
                                     std::span<const Mapping> mappings) {
    // Still targets leave copies that share one mesh, and an exact shape needs its place known.
    if (!targets.resident()) return {};
    std::vector<Object> outline, surfaces;
    for (const Object& object : originals.outline())
        (object.has_surface() ? surfaces : outline).push_back(object);
    const std::vector<Part> parts = surface_parts(surfaces);
    const auto is_plain = [](const Object& object) { return object.name.empty(); };
    if (originals.point_count() == 0 || !std::ranges::all_of(surfaces, is_plain) ||
        std::ranges::any_of(parts, [](const Part& part) { return part.exact.has_value(); }))
        return {};

    std::vector<Affine> shapes;
    for (const Mapping& mapping : mappings) {
        outline.insert(outline.end(), surfaces.begin(), surfaces.end());
        shapes.push_back({mapping.affine().axes, {}});
    }
    return unless_failed(cook.chain, [&] {
        return resident_stream(cook.chain, std::move(outline),
                               gpu::copy_to_points(*cloud_of(cook, originals, parts),
                                                   *targets.resident()->cloud, shapes));
    });
}

}  // namespace rumple::graph
