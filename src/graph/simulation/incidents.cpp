#include "graph/simulation/incidents.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "graph/value.h"

namespace rumple::graph {
namespace {

constexpr std::size_t most_runs = 8;
constexpr std::size_t most_faces = 12;

/// The engine has the triangles of those parts that are not exact shapes, one after another.
std::size_t face_of_triangle(std::span<const Part> parts, std::size_t triangle) {
    std::size_t faces_before = 0;
    for (const Part& part : parts) {
        const Faces& faces = *part.mesh->faces;
        if (!part.exact && triangle < faces.triangles.size()) {
            const auto next =
                std::ranges::upper_bound(faces.starts, faces.triangle_corners[triangle][0]);
            return faces_before + (next - faces.starts.begin() - 1);
        }
        if (!part.exact) triangle -= faces.triangles.size();
        faces_before += faces.size();
    }
    return no_index;
}

std::string bodies_of(const Incident& incident) {
    if (incident.other_body.empty() || incident.other_body == incident.body) {
        return incident.kind == Incident::Kind::tangled ? "itself" : "";
    }
    return quote(incident.other_body);
}

std::string what_happened(const Incident& incident) {
    const std::string body = quote(incident.body);
    const std::string other = bodies_of(incident);
    const Vec3& at = incident.place;
    const std::string place = fmt::format("near ({:.3f}, {:.3f}, {:.3f})", at.x, at.y, at.z);
    switch (incident.kind) {
        case Incident::Kind::tangled:
            return fmt::format("{} crosses {} {}", body, other, place);
        case Incident::Kind::pinched:
            return fmt::format("{} is pinched{}{} {}, so contact gave way; leave it more room",
                               body, other.empty() ? "" : " by ", other, place);
        case Incident::Kind::unconverged:
            return fmt::format(
                "the solver stopped short of its tolerance on {} {}, even in its shortest step; "
                "check that nothing crushes it there",
                body, place);
        case Incident::Kind::cut:
            return fmt::format(
                "{} jumps to {}, which is taken for a cut: it hits nothing on its way", body,
                place);
        case Incident::Kind::device_failed:
            return fmt::format("the GPU {} failed, so the CPU took over from this frame: {}", body,
                               incident.other_body);
    }
    return {};
}

}  // namespace

std::string describe_starting_tangle(const Incident& incident, const Stage& stage) {
    const Player* first = stage.find(incident.body);
    const Player* second = incident.other_body.empty() ? first : stage.find(incident.other_body);
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    if (first && second) {
        for (const auto& [one, other] : incident.triangles) {
            if (one == no_index) continue;  // A rod.
            pairs.emplace(face_of_triangle(first->input.parts, one),
                          face_of_triangle(second->input.parts, other));
        }
    }
    std::vector<std::string> shown;
    for (const auto& [one, other] : pairs) {
        if (shown.size() == most_faces) {
            shown.push_back(fmt::format("and {} more", pairs.size() - most_faces));
            break;
        }
        shown.push_back(other == no_index ? std::to_string(one)
                                          : fmt::format("{} with {}", one, other));
    }
    std::string text = what_happened(incident) + " at the start";
    if (!shown.empty())
        text += fmt::format(" (crossing faces, counted from 0: {})", fmt::join(shown, ", "));
    return text;
}

void IncidentLog::add(int frame, const Incident& incident) {
    const auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
        return known.first.kind == incident.kind && known.first.body == incident.body &&
               known.first.other_body == incident.other_body;
    });
    if (entry == entries_.end()) {
        entries_.push_back({{incident.kind, incident.body, incident.other_body, incident.place},
                            {{frame, frame}}});
        return;
    }
    const bool is_gap = frame > entry->runs.back().last + 1;
    if (is_gap && entry->runs.size() < most_runs) {
        entry->runs.push_back({frame, frame});
    } else {
        entry->runs.back().last = frame;
        entry->has_hidden_gaps |= is_gap;
    }
}

Warnings IncidentLog::warnings() const {
    Warnings warnings;
    for (const Entry& entry : entries_) {
        std::vector<std::string> runs;
        runs.reserve(entry.runs.size());
        for (const auto& [first, last] : entry.runs) {
            runs.push_back(first == last ? std::to_string(first)
                                         : fmt::format("{}-{}", first, last));
        }
        const bool is_one = entry.runs.front().first == entry.runs.back().last;
        const Incident& incident = entry.first;
        const bool has_place = incident.kind != Incident::Kind::device_failed;
        warnings.push_back(
            {fmt::format("{} {}{}: {}", is_one ? "frame" : "frames", fmt::join(runs, ", "),
                         entry.has_hidden_gaps ? " (on and off)" : "", what_happened(incident)),
             entry.runs.front().first, has_place ? std::optional(incident.place) : std::nullopt,
             fmt::format("{} {:?} {:?}", fmt::underlying(incident.kind), incident.body,
                         incident.other_body)});
    }
    return warnings;
}

}  // namespace rumple::graph
