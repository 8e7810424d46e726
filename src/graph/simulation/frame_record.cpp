#include "graph/simulation/frame_record.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "geometry/torn_mesh.h"

namespace rumple::graph {
namespace {

#ifndef __wasm__  // A browser keeps no cache.
static_assert(std::endian::native == std::endian::little && sizeof(int) == 4 &&
              sizeof(std::size_t) == 8 && sizeof(Affine) == 96 && sizeof(Pose) == 56);
#endif

void transfer_report(StepReport& report, Archive& archive) {
    RigidReport& rigid = report.rigid;
    SelfContactReport& self = report.self_contacts;
    archive(report.substeps, report.iterations, report.residual, report.contacts,
            report.violated_before, report.violated_after, report.deepest_violation,
            report.water_substeps);
    archive(self.made, self.violated_before, self.violated_after, self.deepest_before,
            self.deepest_after);
    archive(report.gpu.steps, report.gpu.dispatches, report.gpu.bytes);
    archive(rigid.substeps, rigid.contacts, rigid.awake, rigid.deepest_overlap);
    archive.list(rigid.sweeps,
                 [&](ProxSweep& sweep) { archive(sweep.change, sweep.r_scale, sweep.discarded); });
    archive.list(report.incidents, [&](Incident& incident) {
        archive(incident.kind, incident.body, incident.other_body, incident.place);
        if (incident.kind > Incident::Kind::device_failed) fail("it has an unknown warning");
    });
}

}  // namespace

void FrameRecord::transfer(Archive& archive) {
    transfer_report(solver, archive);
    archive.list(bodies, [&](Body& body) {
        RigidMeasures& its = body.measures;
        archive(body.name, its.mass, its.center, its.velocity, its.kinetic, its.potential,
                its.elastic, its.volume, its.simulated_points, body.is_rigid);
        if (body.is_rigid) archive(its.orientation, its.spin, its.angular_momentum, its.asleep);
    });
    archive.list(places, [&](Place& place) {
        archive(place.placing, place.exact, place.points, place.values);
    });
}

FrameRecord::Place place_of(const Part& part, const Part& again) {
    FrameRecord::Place place{part.placing, part.exact ? part.exact->pose : Pose{}};
    if (part.mesh != again.mesh) place.points = part.mesh->points;
    if (const auto* depths = water_depths(part)) place.values = *depths;
    const std::vector<std::uint32_t>& corners = part.mesh->faces->corners;
    if (part.look.tears) place.values.assign(corners.begin(), corners.end());
    return place;
}

bool place_fits(const Part& part, const FrameRecord::Place& place) {
    const std::size_t count = part.mesh->points.size();
    if (part.look.tears) {
        return place.points.size() >= count &&
               place.values.size() == part.mesh->faces->corners.size() &&
               std::ranges::all_of(place.values, [&](double point) {
                   return point >= 0 && point < static_cast<double>(place.points.size());
               });
    }
    return place.points.empty() || (place.points.size() == count &&
                                    place.values.size() == (water_depths(part) ? count : 0));
}

void put_in_place(Part& part, const FrameRecord::Place& place) {
    part.placing = place.placing;
    if (part.exact) part.exact->pose = place.exact;
    if (place.points.empty()) return;
    if (part.look.tears) {
        auto faces = with_corners(*part.mesh->faces, {place.values.begin(), place.values.end()});
        part.mesh = std::make_shared<Mesh>(torn_mesh(*part.mesh, std::move(faces), place.points));
        return;
    }
    Mesh mesh = *part.mesh;
    mesh.points = place.points;
    if (!place.values.empty())
        mesh.attributes[water_depth] = std::make_shared<std::vector<double>>(place.values);
    part.mesh = std::make_shared<Mesh>(std::move(mesh));
}

void FrameFigures::add(const FrameFigures& other) {
    solve_ms += other.solve_ms;
    is_cached |= other.is_cached;
    solver.incidents.insert(solver.incidents.end(), other.solver.incidents.begin(),
                            other.solver.incidents.end());
    solver.substeps += other.solver.substeps;
    solver.gpu = {solver.gpu.steps + other.solver.gpu.steps,
                  solver.gpu.dispatches + other.solver.gpu.dispatches,
                  solver.gpu.bytes + other.solver.gpu.bytes,
                  solver.gpu.waits + other.solver.gpu.waits};
    solver.water_substeps += other.solver.water_substeps;
    solver.iterations += other.solver.iterations;
    solver.contacts += other.solver.contacts;
    solver.violated_before += other.solver.violated_before;
    solver.violated_after += other.solver.violated_after;
    if (other.solver.substeps > 0) solver.self_contacts = other.solver.self_contacts;
    solver.residual = max(solver.residual, other.solver.residual);
    solver.deepest_violation = max(solver.deepest_violation, other.solver.deepest_violation);
    RigidReport& rigid = solver.rigid;
    rigid.substeps += other.solver.rigid.substeps;
    rigid.contacts += other.solver.rigid.contacts;
    rigid.awake += other.solver.rigid.awake;
    rigid.deepest_overlap = max(rigid.deepest_overlap, other.solver.rigid.deepest_overlap);
    if (!other.solver.rigid.sweeps.empty()) rigid.sweeps = other.solver.rigid.sweeps;
}

}  // namespace rumple::graph
