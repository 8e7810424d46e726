// Cloth that is pulled apart.
#include <algorithm>

#include "geometry/topology.h"
#include "graph/parts.h"
#include "verify/check.h"

namespace rumple::verify {
namespace {

/// A sheet 0.5 m wide, whose two sides go apart steadily for a second, with nothing else acting.
graph::Scene pulled_sheet(double widths, const std::string& material) {
    return scene_with(with(R"j(
        "sheet": {"type": "grid", "size": 0.5, "points": 21},
        "pulled": {"type": "expression", "in": "sheet", "x": "x * (1 + $ * min(t, 1))", "y": "0.001 * sin(40 * x + 23 * z)"},
        "body": {"type": "cloth", "in": "pulled", $ "pin": {"where": "abs(x) > 0.249"}},
        "sim": {"type": "simulate", "in": "body", "gravity": [0, 0, 0]})j",
                           widths - 1, material));
}

/// J: what the same sheet stores if it cannot tear. It is the work that the pins do until it parts.
double stored_at(const Findings& found, double widths, const char* quality) {
    Play shot = found.play(pulled_sheet(widths, ""), quality);
    shot.until(1);
    return shot.energy();
}

void sheet_pulled_apart(Findings& found) {
    for (const char* quality : qualities) {
        const auto named = [&](const char* what) { return with("$: $", quality, what); };
        Play shot = found.play(pulled_sheet(1.8, R"("tear": 0.2,)"), quality);
        const Mesh first = shot.mesh("body");
        const double mass = shot["body"].mass;
        int crossed = 0;
        double parted_at = 0, most = 0, last = 0, gain = 0;
        shot.until(1.5, [&] {
            crossed += shot.crossings() > 0 ? 1 : 0;
            if (parted_at == 0 && shot.points("body").size() > first.points.size())
                parted_at = 0.8 * shot.time();
            most = max(most, shot.energy());
            if (shot.time() < 1.02) last = shot.energy();
            gain = max(gain, shot.energy() - last);
        });

        const Mesh torn = shot.mesh("body");
        const Pieces pieces = find_pieces(torn.points.size(), torn.faces->triangles);
        std::vector<double> sizes(pieces.count);
        std::vector<Bounds> spans(pieces.count);
        for (const Triangle& triangle : torn.faces->triangles) {
            ++sizes[pieces.of_point[triangle[0]]];
            spans[pieces.of_point[triangle[0]]].grow(torn.points[triangle[0]]);
        }
        const auto is_bridge = [](const Bounds& span) {
            return span.low.x < -0.4 && span.high.x > 0.4;
        };
        found.near(named("pieces that still reach both sides"),
                   static_cast<double>(std::ranges::count_if(spans, is_bridge)), 0, 0);
        found.at_most(named("pieces"), pieces.count, 6);
        found.at_least(named("triangles in the least piece"), std::ranges::min(sizes), 6);
        found.near(named("triangles"), static_cast<double>(torn.faces->triangles.size()),
                   static_cast<double>(first.faces->triangles.size()), 0);
        found.close(named("mass, kg"), shot["body"].mass, mass, 1e-5);
        found.near(named("frames with a crossing"), crossed, 0, 0);
        // It is seen up to a frame late. The corners of the clamps may part a little early.
        found.near(named("strain of the whole when it first parts"), parted_at, 0.2,
                   1.5 * 0.8 / 60);
        found.at_most(named("most energy, over that of a sound sheet at a strain of 0.2"),
                      most / stored_at(found, 1.2, quality), 1);
        found.at_most(named("energy gained once the pins stand still, J"), gain, 1e-4);
    }
    found.film("Pulled to 1.8 times its width", pulled_sheet(1.8, R"("tear": 0.2,)"), 1.5);
}

}  // namespace

std::vector<Check> tearing_checks() {
    return {{"cloth.tear",
             "A sheet that is pulled past its tear comes apart, with all its triangles, no "
             "crossing, and no more energy than it was given.",
             sheet_pulled_apart, true}};
}

}  // namespace rumple::verify
