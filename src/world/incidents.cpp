#include <algorithm>

#include "world/world_data.h"

namespace rumple {
namespace {

/// A surface's triangle, as an index into its body's input.
std::uint32_t input_triangle(const World::Data& world, std::size_t body, std::uint32_t triangle) {
    if (triangle == no_index) return no_index;
    const MeshBody& mesh = world.body(body);
    return mesh.clean.sources[triangle - mesh.first_triangle];
}

}  // namespace

void add_incidents(const World::Data& world, std::vector<Incident>& incidents) {
    Engine& engine = *world.engine;
    if (!engine.collisions) return;
    for (const Trouble& trouble : engine.collisions->troubles()) {
        const Incident::Kind kind =
            trouble.tangle ? Incident::Kind::tangled : Incident::Kind::pinched;
        const std::uint32_t body = engine.collisions->surfaces().skins[trouble.point].body;
        const std::string& name = world.body(body).name;
        const std::string& other_name = world.body(trouble.other_body).name;
        auto incident = std::ranges::find_if(incidents, [&](const Incident& known) {
            return known.kind == kind && known.body == name && known.other_body == other_name;
        });
        if (incident == incidents.end()) {
            const Vec3 place = engine.particles.origin + engine.particles.start(trouble.point);
            incident = incidents.insert(incident, {kind, name, other_name, place});
        }
        if (!trouble.tangle) continue;
        incident->triangles.push_back(
            {input_triangle(world, body, trouble.triangles[0]),
             input_triangle(world, trouble.other_body, trouble.triangles[1])});
    }
    for (Incident& incident : incidents) {
        std::ranges::sort(incident.triangles);
        const auto repeats = std::ranges::unique(incident.triangles);
        incident.triangles.erase(repeats.begin(), repeats.end());
    }
}

}  // namespace rumple
