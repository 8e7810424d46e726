#include <fmt/format.h>

#include <ostream>

#include "cli/commands.h"
#include "formats/mesh_source.h"
#include "geometry/survey.h"
#include "graph/names.h"
#include "graph/value.h"

namespace rumple::cli {
namespace {

using graph::Value;

Value survey_value(const MeshSource& source, const Survey& survey) {
    const auto count = [](std::size_t number) { return Value{static_cast<double>(number)}; };
    const auto texts = [](const std::vector<std::string>& lines) {
        Value::List list;
        list.reserve(lines.size());
        for (const std::string& line : lines) list.push_back({line});
        return Value{list};
    };
    Value::List clips;
    for (const Clip& clip : source.clips) {
        clips.push_back({Value::Members{{"name", {clip.name}}, {"duration", {clip.duration}}}});
    }
    std::vector<std::string> attributes;
    attributes.reserve(source.mesh.attributes.size());
    for (const auto& attribute : source.mesh.attributes) attributes.push_back(attribute.first);
    const Bounds& bounds = survey.bounds;
    return {Value::Members{
        {"file", {source.name}},
        {"points", count(survey.points)},
        {"faces", count(survey.faces)},
        {"triangles", count(survey.triangles)},
        {"tetrahedra", count(source.mesh.tetrahedra ? source.mesh.tetrahedra->size() : 0)},
        {"curves", count(survey.curves)},
        {"closed_curves", count(survey.closed_curves)},
        {"segments", count(survey.segments)},
        {"curves_length", {survey.curves_length}},
        {"uvs", count(survey.uvs)},
        {"size", graph::value_of(bounds.size())},
        {"bounds", {Value::List{graph::value_of(bounds.low), graph::value_of(bounds.high)}}},
        {"area", {survey.area}},
        {"volume", survey.volume ? Value{*survey.volume} : Value{}},
        {"pieces", count(survey.pieces)},
        {"welded_pieces", count(survey.welded_pieces)},
        {"welded_points", count(survey.welded_points)},
        {"split_points", count(survey.split_points)},
        {"uv_seam_points", count(survey.uv_seam_points)},
        {"unused_points", count(survey.unused_points)},
        {"edges", count(survey.edges)},
        {"shortest_edge", {survey.shortest_edge}},
        {"mean_edge", {survey.mean_edge}},
        {"longest_edge", {survey.longest_edge}},
        {"open_edges", count(survey.open_edges)},
        {"holes", count(survey.holes)},
        {"non_manifold_edges", count(survey.non_manifold_edges)},
        {"orientable", {survey.orientable}},
        {"inward_faces", count(survey.inward_faces)},
        {"degenerate_faces", count(survey.degenerate_faces)},
        {"repeated_faces", count(survey.repeated_faces)},
        {"crossings", count(survey.crossings.size())},
        {"attributes", texts(attributes)},
        {"clips", {clips}},
        {"hints", texts(survey.hints)},
        {"warnings", texts(source.warnings)},
    }};
}

std::string survey_text(const MeshSource& source, const Survey& survey) {
    std::string text = graph::printable(source.name) + "\n";
    const auto row = [&]<class... Args>(std::string_view label, fmt::format_string<Args...> format,
                                        Args&&... args) {
        text +=
            fmt::format("  {:<12}{}\n", label, fmt::format(format, std::forward<Args>(args)...));
    };
    const Vec3 size = survey.bounds.size();
    const Vec3 center = survey.bounds.center();
    row("size", "{:.4g} x {:.4g} x {:.4g}, about ({:.4g}, {:.4g}, {:.4g})", size.x, size.y, size.z,
        center.x, center.y, center.z);
    row("points", "{}; {} once welded, {} unused", survey.points, survey.welded_points,
        survey.unused_points);
    row("faces", "{}, as {} triangles; {} degenerate, {} repeated, {} facing inward", survey.faces,
        survey.triangles, survey.degenerate_faces, survey.repeated_faces, survey.inward_faces);
    if (source.mesh.tetrahedra) row("tetrahedra", "{}", source.mesh.tetrahedra->size());
    if (survey.curves > 0)
        row("curves", "{}, with {} segments, {:.4g} long in all; {} closed", survey.curves,
            survey.segments, survey.curves_length, survey.closed_curves);
    row("edges", "{}, from {:.3g} to {:.3g} long, {:.3g} on average; {} with over two faces",
        survey.edges, survey.shortest_edge, survey.longest_edge, survey.mean_edge,
        survey.non_manifold_edges);
    row("pieces", "{}; {} once welded", survey.pieces, survey.welded_pieces);
    row("seams", "{} split points; {} UVs, with {} points on their seams", survey.split_points,
        survey.uvs, survey.uv_seam_points);
    row("holes", "{}, with {} open edges", survey.holes, survey.open_edges);
    row("area", "{:.4g}", survey.area);
    if (survey.volume) row("volume", "{:.4g}", *survey.volume);
    if (survey.crossings.empty()) {
        row("crossings", "0");
    } else {
        const Vec3& at = survey.crossings.front().place;
        row("crossings", "{}, the first at ({:.4g}, {:.4g}, {:.4g})", survey.crossings.size(), at.x,
            at.y, at.z);
    }
    for (const auto& attribute : source.mesh.attributes)
        row("attribute", "{}", graph::quote(attribute.first));
    if (source.clips.empty()) row("clips", "none");
    for (std::size_t k = 0; k < source.clips.size(); ++k) {
        row(fmt::format("clip {}", k), "{}, {:.4g} s", graph::quote(source.clips[k].name),
            source.clips[k].duration);
    }
    for (const std::string& hint : survey.hints) row("hint", "{}", hint);
    for (const std::string& warning : source.warnings) row("warning", "{}", warning);
    return text;
}

}  // namespace

void inspect_mesh(const std::string& path, bool as_json, const Console& console) {
    MeshSource source = read_mesh(path);
    for (Vec3& point : source.mesh.points) point = source.space.to_world(point);
    const Survey survey = survey_mesh(source.mesh);
    console.out << (as_json ? to_json(survey_value(source, survey)) + "\n"
                            : survey_text(source, survey));
}

}  // namespace rumple::cli
