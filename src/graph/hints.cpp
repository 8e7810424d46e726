#include "graph/hints.h"

#include "geometry/survey.h"
#include "graph/parts.h"

namespace rumple::graph {
namespace {

std::optional<std::string> inward_hint_of(const Stream& file) {
    const Survey survey =
        survey_mesh(joined_mesh(surface_parts(file.objects())), Crossings::ignored);
    if (!survey.volume || survey.inward_faces == 0) return {};
    return inward_hint(survey);
}

/// Of its largest part, as copies may be spread far and wide.
std::optional<std::string> size_hint_of(const Stream& body) {
    for (const Part& part : surface_parts(body.objects())) {
        Bounds bounds;
        for (std::size_t k = 0; k < part.mesh->points.size(); ++k) bounds.grow(part.point(k));
        if (auto hint = size_hint(bounds)) return hint;
    }
    return {};
}

}  // namespace

std::vector<std::string> hints_about_files(const Wiring& wiring,
                                           std::span<const Stream* const> outputs) {
    std::vector<std::string> hints;
    std::vector<std::optional<std::size_t>> files(
        outputs.size());  // The one that each node is made from alone.
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        const WiredNode& node = wiring.nodes[index];
        const NodeType& type = node.arguments->type();
        if (type.name == "file") files[index] = index;
        const std::size_t inputs = node.sources.size() - node.references.size();
        if (inputs == 1 || type.name == "copy_to_points") files[index] = files[node.sources[0]];
        if (type.family != Family::body || !files[index] || !outputs[index]) continue;

        const std::size_t source = *std::exchange(files[index], {});
        const Arguments& file = *wiring.nodes[source].arguments;
        const auto add = [&](const std::optional<std::string>& hint) {
            if (hint) hints.push_back(file.place("path") + ": " + *hint);
        };
        if (!file.is_given("scale")) add(size_hint_of(*outputs[index]));
        if (outputs[source] && type.name != "collider") add(inward_hint_of(*outputs[source]));
    }
    return hints;
}

}  // namespace rumple::graph
