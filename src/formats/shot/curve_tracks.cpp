#include "formats/shot/curve_tracks.h"

#include "geometry/curves.h"
#include "geometry/resampling.h"

namespace rumple {
namespace {

Resampling unrolled(const Curves& curves, bool closed) {
    Resampling plan;
    Faces faces;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const auto curve = curves[index];
        if (is_closed(curve) != closed) continue;
        std::vector<std::uint32_t> through;
        for (const std::uint32_t point : curve.first(curve.size() - (closed ? 1 : 0))) {
            through.push_back(static_cast<std::uint32_t>(plan.points.size()));
            plan.points.emplace_back(point);
        }
        if (closed) through.push_back(through.front());
        faces.curves.add(through);
    }
    plan.faces = std::make_shared<Faces>(std::move(faces));
    return plan;
}

}  // namespace

std::vector<Track> curve_tracks(const Track& track) {
    std::vector<Track> tracks;
    for (const bool closed : {false, true}) {
        const auto plan = std::make_shared<Resampling>(unrolled(track.mesh->faces->curves, closed));
        if (plan->points.empty()) continue;
        Track own = track;
        if (track.mesh->faces->size() > 0 || !tracks.empty())
            own.name += closed ? " loops" : " curves";
        own.mesh = std::make_shared<Mesh>(plan->apply(*track.mesh));
        own.mesh_at = nullptr;
        if (track.points_at) {
            own.points_at = [&track, plan](int frame) {
                return plan->apply({.points = track.points_at(frame)}).points;
            };
        }
        tracks.push_back(std::move(own));
    }
    return tracks;
}

}  // namespace rumple
