#include "verify/play.h"

#include <algorithm>
#include <deque>

#include "geometry/crossings.h"
#include "graph/names.h"
#include "graph/parts.h"
#include "graph/scene_files.h"
#include "graph/simulation/simulation.h"

namespace rumple::verify {
namespace {

using namespace graph;

Scene edited(Scene scene, const std::vector<std::string>& edits) {
    for (const std::string& edit : edits) scene.assign(edit);
    return scene;
}

const std::vector<Part>& parts_named(const Frame& frame, std::string_view name) {
    const auto found = std::ranges::find(frame.surfaces, name, &Object::name);
    if (found == frame.surfaces.end()) fail_unknown("surface", name, names_of(frame.surfaces));
    return found->parts;
}

}  // namespace

Scene scene_with(const std::string& nodes, const std::vector<std::string>& edits) {
    return edited(parse_scene(R"({"nodes": {)" + nodes + "}}", "check"), edits);
}

Scene example(std::string_view name, const std::vector<std::string>& edits) {
    return edited(parse_scene(find_example(name).text, std::string(name)), edits);
}

Play::Play(Scene scene, const std::string& quality, Device device)
    : graph_(edited(std::move(scene), {"sim.quality=" + quality}), 1, device),
      first_(graph_.cook(0)),
      frame_(first_) {}

void Play::next() {
    frame_ = graph_.cook(frame_.number + 1);
    const FrameFigures& figures = graph_.simulations().at(0)->figures();
    // What the CPU then does would say nothing about the GPU.
    for (const Incident& incident : figures.solver.incidents) {
        if (incident.kind == Incident::Kind::device_failed)
            fail(ErrorKind::system, "the GPU {} failed: {}", quote(incident.body),
                 incident.other_body);
    }
    solve_ms_ += figures.solve_ms;
    gpu_frames_ += figures.solver.gpu.steps > 0 ? 1 : 0;
}

void Play::until(double seconds, const std::function<void()>& watch) {
    while (time() < seconds - 1e-9) {
        next();
        if (watch) watch();
    }
}

bool Play::survives(double seconds, const std::function<void()>& watch) {
    const Result<void> result = attempt([&] { until(seconds, watch); });
    if (!result && result.error().kind != ErrorKind::simulation) throw Failure(result.error());
    return static_cast<bool>(result);
}

int Play::judge_until(double seconds) {
    int crossed = 0;
    until(seconds, [&] { crossed += crossings() > 0 ? 1 : 0; });
    return crossed;
}

RigidMeasures Play::operator[](std::string_view name) const {
    RigidMeasures found;
    graph_.simulations().at(0)->measure_bodies([&](const MeasuredBody& body) {
        if (body.name == name) found = body.rigid ? *body.rigid : RigidMeasures{body.measures};
    });
    if (found.mass == 0) fail("no moving body is called {}", quote(name));
    return found;
}

Vec3 Play::momentum() const {
    Vec3 sum;
    graph_.simulations().at(0)->measure_bodies(
        [&](const MeasuredBody& body) { sum += body.measures.velocity * body.measures.mass; });
    return sum;
}

double Play::energy() const {
    double sum = 0;
    graph_.simulations().at(0)->measure_bodies([&](const MeasuredBody& body) {
        sum += body.measures.kinetic + body.measures.potential + body.measures.elastic;
    });
    return sum;
}

std::vector<Vec3> Play::points(std::string_view name) const {
    return joined_points(parts_named(frame_, name));
}

Mesh Play::mesh(std::string_view name) const {
    return joined_mesh(parts_named(frame_, name));
}

Bounds Play::bounds(std::string_view name) const {
    Bounds box;
    for (const Vec3& point : points(name)) box.grow(point);
    return box;
}

double Play::stretch(std::string_view name) const {
    const std::vector<Part>& parts = parts_named(first_, name);
    const std::vector<Vec3> first = joined_points(parts), now = points(name);
    const std::vector<Triangle> triangles = joined_triangles(parts).triangles;
    double sum = 0;
    for (const Triangle& triangle : triangles) {
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t a = triangle[k], b = triangle[(k + 1) % 3];
            sum += abs(length(now[a] - now[b]) / length(first[a] - first[b]) - 1);
        }
    }
    return sum / static_cast<double>(3 * triangles.size());
}

std::size_t Play::crossings() const {
    std::vector<Surface> surfaces;
    std::vector<bool> deforms;
    std::deque<Mesh> meshes;
    std::deque<std::vector<Triangle>> triangles;
    for (const Part& part : surface_parts(frame_.surfaces)) {
        const Substance substance = part.look.substance;
        if (substance == Substance::water) continue;
        // A segment of a curve is a triangle with no area, whose edge can pass through a face.
        const Faces& faces = *part.mesh->faces;
        std::vector<Triangle>& own = triangles.emplace_back(faces.triangles);
        for (std::size_t index = 0; index < faces.curves.size(); ++index) {
            const std::span<const std::uint32_t> curve = faces.curves[index];
            for (std::size_t k = 1; k < curve.size(); ++k)
                own.push_back({curve[k - 1], curve[k], curve[k]});
        }
        surfaces.push_back({meshes.emplace_back(part.placed()).points, own});
        deforms.push_back(substance == Substance::cloth || substance == Substance::soft);
    }
    return std::ranges::count_if(find_crossings(surfaces), [&](const Crossing& crossing) {
        return deforms[crossing.edge_surface] || deforms[crossing.triangle_surface];
    });
}

std::vector<std::string> Play::warnings() {
    return texts_of(graph_.simulations().at(0)->take_warnings());
}

}  // namespace rumple::verify
