#include "cli/spool.h"

#include "geometry/torn_mesh.h"
#include "graph/parts.h"

namespace rumple::cli {
namespace {

constexpr std::uint64_t as_at_first = UINT64_MAX;

struct FrameHeader {
    int number = 0;
    std::optional<graph::View> view;
};

}  // namespace

void Spool::write(const graph::Frame& frame) {
    const std::vector<graph::Part> parts = graph::surface_parts(frame.surfaces);
    if (size_++ == 0) {
        first_ = frame;
        first_parts_ = parts;
        for (const graph::Part& part : parts) latest_.push_back({part.mesh, as_at_first});
    }
    const FrameHeader header{frame.number, frame.view};
    headers_.append(std::span(&header, 1));
    headers_.append(std::span(frame.grounds));
    for (std::size_t k = 0; k < parts.size(); ++k) {
        const graph::Part& part = parts[k];
        const auto* depths = graph::water_depths(part);
        Latest& latest = latest_[k];
        if (part.mesh != latest.mesh && (depths || part.mesh->points != latest.mesh->points)) {
            latest = {part.mesh, points_.size()};
            points_.append(std::span(part.mesh->points));
            if (part.look.tears) points_.append(std::span(part.mesh->faces->corners));
            if (depths) points_.append(std::span(*depths));
        }
        const Entry entry{part.look, part.placing, latest.points, part.mesh->points.size()};
        entries_.append(std::span(&entry, 1));
    }
}

graph::Part Spool::read_part(int index, std::size_t part) {
    const auto entry = entries_.item<Entry>(index * first_parts_.size() + part);
    graph::Part found{{first_parts_[part].mesh, entry.placing}, {}, entry.look};
    if (entry.points == as_at_first) return found;
    Latest& latest = latest_[part];
    if (latest.points != entry.points) {
        Mesh mesh = *found.mesh;
        mesh.points.resize(entry.point_count);
        points_.read(entry.points, std::span(mesh.points));
        const std::uint64_t after_points = entry.points + sizeof(Vec3) * entry.point_count;
        if (entry.look.tears) {
            std::vector<std::uint32_t> corners(mesh.faces->corners.size());
            points_.read(after_points, std::span(corners));
            const std::shared_ptr<const Faces>& last = latest.mesh->faces;
            mesh = torn_mesh(*found.mesh,
                             corners == last->corners ? last : with_corners(*mesh.faces, corners),
                             std::move(mesh.points));
        }
        if (graph::water_depths(found)) {
            std::vector<double> depths(mesh.points.size());
            points_.read(after_points, std::span(depths));
            mesh.attributes[graph::water_depth] =
                std::make_shared<std::vector<double>>(std::move(depths));
        }
        latest = {std::make_shared<Mesh>(std::move(mesh)), entry.points};
    }
    found.mesh = latest.mesh;
    return found;
}

graph::Frame Spool::read(int index) {
    graph::Frame frame = first_;
    const std::uint64_t start = index * (sizeof(FrameHeader) + sizeof(Pose) * frame.grounds.size());
    FrameHeader header;
    headers_.read(start, std::span(&header, 1));
    headers_.read(start + sizeof(FrameHeader), std::span(frame.grounds));
    std::tie(frame.number, frame.view) = std::tie(header.number, header.view);
    std::size_t next = 0;
    for (graph::Object& surface : frame.surfaces) {
        for (graph::Part& part : surface.parts) part = read_part(index, next++);
    }
    return frame;
}

}  // namespace rumple::cli
