// OpenUSD's text format. A time code is a frame. OpenUSD's own writer would hold the whole shot in
// memory; docs/exports.md has the figures.
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/rotation.h"
#include "formats/shot/curve_tracks.h"
#include "formats/shot/vertices.h"
#include "geometry/colors.h"
#include "geometry/curves.h"
#include "geometry/smooth_surface.h"

namespace rumple {
namespace {

std::string in_quotes(std::string_view name) {
    std::string text = "\"";
    for (const char letter : name) {
        const auto code = static_cast<unsigned char>(letter);
        if (letter == '"' || letter == '\\') text += '\\';
        text += code < ' ' || code == 0x7F ? fmt::format("\\{:03o}", code) : std::string(1, letter);
    }
    return text + '"';
}

/// The names of one prim's children, which older readers allow only as identifiers of ASCII.
class Siblings {
public:
    /// With the true name as metadata, and `more` of that.
    std::string declare(std::string_view name, std::string_view more = {}) {
        std::string plain;
        for (const char letter : name) {
            const bool is_kept = (letter >= '0' && letter <= '9') ||
                                 (letter >= 'a' && letter <= 'z') ||
                                 (letter >= 'A' && letter <= 'Z');
            if ((letter & 0xC0) != 0x80) plain += is_kept ? letter : '_';
        }
        if (plain.empty() || plain[0] <= '9') plain.insert(0, "_");
        std::string unique = plain;
        while (!taken_.insert(unique).second) unique = fmt::format("{}_{}", plain, ++repeats_);
        return fmt::format("\"{}\" (\n    displayName = {}\n{})", unique, in_quotes(name), more);
    }

private:
    std::set<std::string> taken_;
    int repeats_ = 1;
};

std::string tuple_of(const Vec3f& v) {
    return fmt::format("({}, {}, {})", v.x, v.y, v.z);
}

std::string array_of(std::span<const Vec3> vectors) {
    std::string text = "[";
    for (const Vec3& v : vectors)
        text.append(text.size() > 1 ? ", " : "").append(tuple_of(vector_cast<float>(v)));
    return text + ']';
}

std::string extent_of(std::span<const Vec3> points, double margin) {
    Bounds bounds;
    for (const Vec3& point : points) bounds.grow(point);
    const Vec3 room{margin, margin, margin};
    return array_of(std::array{bounds.low - room, bounds.high + room});
}

/// m: how far each point goes between two other frames. A face's corner is the same bit of cloth in
/// all of them, whichever point it has.
std::vector<Vec3> torn_motion(const Mesh& now, const Mesh& before, const Mesh& after) {
    std::vector<Vec3> motion(now.points.size());
    for (std::size_t corner = 0; corner < now.faces->corners.size(); ++corner)
        motion[now.faces->corners[corner]] = after.points[after.faces->corners[corner]] -
                                             before.points[before.faces->corners[corner]];
    return motion;
}

class UsdaWriter {
public:
    UsdaWriter(OutputFile& file, const Shot& shot) : file_(file), shot_(shot) {}

    void write() {
        say("#usda 1.0\n(\n    defaultPrim = \"shot\"\n    upAxis = \"{}\"\n    metersPerUnit = "
            "{}\n",
            shot_.z_up ? 'Z' : 'Y', shot_.unit);
        say("    timeCodesPerSecond = {0}\n    framesPerSecond = {0}\n    startTimeCode = 0\n    "
            "endTimeCode = {1}\n)\n",
            shot_.fps, shot_.last_frame);
        say("\ndef Xform \"shot\"\n{{\n");
        Siblings bodies;
        for (const ShotBody& body : shot_.bodies) {
            const std::vector<Track> tracks = tracks_of(body, shot_);
            if (tracks.size() == 1) write_track(tracks[0], bodies, {});
            if (tracks.size() > 1) write_group(bodies.declare(body.name), tracks);
        }
        say("}}\n");
    }

private:
    template <class... Args>
    void say(fmt::format_string<Args...> format, Args&&... args) {
        file_.write(fmt::format(format, std::forward<Args>(args)...));
    }

    /// A mesh that several have is written once, as a class that they refer to.
    void write_group(const std::string& declaration, std::span<const Track> tracks) {
        std::map<const Mesh*, std::size_t> users;
        for (const Track& track : tracks) ++users[track.mesh.get()];
        const std::string path = "/shot/" + declaration.substr(1, declaration.find('"', 1) - 1);
        say("\ndef Xform {}\n{{\n", declaration);
        Siblings siblings;
        std::map<const Mesh*, std::string> references;
        for (const Track& track : tracks) {
            std::string& reference = references[track.mesh.get()];
            if (reference.empty() && users[track.mesh.get()] > 1 && !is_only_curves(*track.mesh)) {
                const std::string name = fmt::format("shape{}", references.size());
                say("\nclass Mesh {}\n{{\n", siblings.declare(name));
                write_mesh(track, false);
                say("}}\n");
                reference = fmt::format("    references = <{}/{}>\n", path, name);
            }
            write_track(track, siblings, reference);
        }
        say("}}\n");
    }

    /// One for each point where that will do. A solid with creases has one for each corner.
    void write_normals(const Track& track, bool moves) {
        const Mesh& mesh = *track.mesh;
        if (mesh.faces->triangles.empty()) return;
        if (moves && track.mesh_at) {
            const auto torn_normals = [&](int frame) {
                const Mesh now = track.mesh_at(frame);
                return array_of(PointNormals(now, true).of(now.points));
            };
            return write_samples("normal3f[] normals", true, torn_normals, "vertex");
        }
        const auto points_at = [&](int frame) {
            return moves ? track.points_at(frame) : mesh.points;
        };
        if (const PointNormals shading(mesh, track.is_deformable); shading.are_fit()) {
            return write_samples(
                "normal3f[] normals", moves,
                [&](int frame) { return array_of(shading.of(points_at(frame))); }, "vertex");
        }
        const SmoothSurface surface(mesh, true);
        const auto normals_at = [&](int frame) {
            std::vector<Vec3> normals = surface.normals(points_at(frame));
            std::ranges::replace(normals, Vec3{}, Vec3{0, 1, 0});
            return array_of(normals);
        };
        write_samples("normal3f[] primvars:normals", moves, normals_at, "faceVarying");
        say("    int[] primvars:normals:indices = [{}]\n",
            fmt::join(surface.corner_vertices(), ", "));
    }

    /// The extent of curves takes in their width.
    [[nodiscard]] double margin_of(const Mesh& mesh) const {
        double margin = 0;
        if (!is_only_curves(mesh)) return margin;
        const CurveRadii radii(mesh, default_curve_radius / shot_.unit);
        for (const std::uint32_t point : mesh.faces->curves.points)
            margin = max(margin, radii[point]);
        return margin;
    }

    void write_still_points(const Mesh& mesh) {
        say("    float3[] extent = {}\n    point3f[] points = {}\n",
            extent_of(mesh.points, margin_of(mesh)), array_of(mesh.points));
    }

    /// Of one of curve_tracks. Without widths, readers would take each curve for a unit wide.
    void write_curves(const Mesh& mesh, bool moves) {
        if (!moves) write_still_points(mesh);
        const Curves& curves = mesh.faces->curves;
        const bool closed = is_closed(curves[0]);
        std::vector<std::size_t> counts(curves.size());
        for (std::size_t k = 0; k < counts.size(); ++k)
            counts[k] = curves[k].size() - (closed ? 1 : 0);
        say("    int[] curveVertexCounts = [{}]\n", fmt::join(counts, ", "));
        say("    uniform token type = \"linear\"\n    uniform token wrap = \"{}\"\n",
            closed ? "periodic" : "nonperiodic");
        const CurveRadii radii(mesh, default_curve_radius / shot_.unit);
        std::vector<float> widths(mesh.points.size());
        for (std::uint32_t k = 0; k < widths.size(); ++k)
            widths[k] = static_cast<float>(2 * radii[k]);
        write_samples(
            "float[] widths", false,
            [&](int) { return fmt::format("[{}]", fmt::join(widths, ", ")); }, "vertex");
    }

    void write_mesh(const Track& track, bool moves) {
        const Mesh& mesh = *track.mesh;
        const Faces& faces = *mesh.faces;
        if (!moves) write_still_points(mesh);
        std::vector<std::size_t> counts(faces.size());
        for (std::size_t face = 0; face < counts.size(); ++face) counts[face] = faces[face].size();
        say("    int[] faceVertexCounts = [{}]\n", fmt::join(counts, ", "));
        write_samples("int[] faceVertexIndices", moves && track.mesh_at, [&](int frame) {
            const auto now = track.mesh_at ? track.mesh_at(frame).faces : mesh.faces;
            return fmt::format("[{}]", fmt::join(now->corners, ", "));
        });
        say("    uniform token subdivisionScheme = \"none\"\n    uniform bool doubleSided = 1\n");
        write_normals(track, moves);
        if (faces.corner_uvs.empty()) return;
        std::vector<std::string> uvs;
        uvs.reserve(faces.uvs.size() + 1);
        for (const Vec2& uv : faces.uvs)
            uvs.push_back(
                fmt::format("({}, {})", static_cast<float>(uv.x), static_cast<float>(uv.y)));
        std::vector<std::uint32_t> indices = faces.corner_uvs;
        if (std::ranges::count(indices, no_index) > 0) uvs.emplace_back("(0, 0)");
        std::ranges::replace(indices, no_index, static_cast<std::uint32_t>(faces.uvs.size()));
        say("    texCoord2f[] primvars:st = [{}] (\n        interpolation = \"faceVarying\"\n    "
            ")\n",
            fmt::join(uvs, ", "));
        say("    int[] primvars:st:indices = [{}]\n", fmt::join(indices, ", "));
    }

    /// value(frame) is called for each frame in turn.
    void write_samples(std::string_view attribute, bool moves, const auto& value,
                       std::string_view interpolation = {}) {
        const std::string metadata =
            interpolation.empty()
                ? ""
                : fmt::format(" (\n        interpolation = \"{}\"\n    )", interpolation);
        if (!moves) return say("    {} = {}{}\n", attribute, value(0), metadata);
        if (!metadata.empty()) say("    {}{}\n", attribute, metadata);
        say("    {}.timeSamples = {{\n", attribute);
        for (int frame = 0; frame <= shot_.last_frame; ++frame) {
            shot_.keep_alive();
            say("        {}: {},\n", frame, value(frame));
        }
        say("    }}\n");
    }

    void write_poses(const Track& track) {
        write_samples("double3 xformOp:translate", track.moves, [&](int frame) {
            const Vec3 place = track.pose_at(frame).position;
            return fmt::format("({}, {}, {})", place.x, place.y, place.z);
        });
        Quat last;
        write_samples("quatd xformOp:orient", track.moves, [&](int frame) {
            last = nearer_sign(track.pose_at(frame).orientation, last);
            return fmt::format("({}, {}, {}, {})", last.w, last.x, last.y, last.z);
        });
        say("    uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\"]\n");
    }

    /// Velocities are central differences, and so agree with the points that they blur.
    void write_points(const Track& track) {
        const double margin = margin_of(*track.mesh);
        write_samples("float3[] extent", true,
                      [&](int frame) { return extent_of(track.points_at(frame), margin); });
        write_samples("point3f[] points", true,
                      [&](int frame) { return array_of(track.points_at(frame)); });
        write_samples("vector3f[] velocities", true, [&](int frame) {
            const int from = std::max(frame - 1, 0), to = std::min(frame + 1, shot_.last_frame);
            std::vector<Vec3> velocities;
            if (track.mesh_at) {
                velocities =
                    torn_motion(track.mesh_at(frame), track.mesh_at(from), track.mesh_at(to));
            } else {
                velocities = track.points_at(to);
                const std::vector<Vec3> before = track.points_at(from);
                for (std::size_t k = 0; k < before.size(); ++k) velocities[k] -= before[k];
            }
            for (Vec3& velocity : velocities) velocity = velocity * (shot_.fps / (to - from));
            return array_of(velocities);
        });
    }

    void write_track(const Track& track, Siblings& siblings, const std::string& reference) {
        if (!is_only_curves(*track.mesh)) write_prim(track, siblings, reference);
        for (const Track& curves : curve_tracks(track)) write_prim(curves, siblings, {});
    }

    void write_prim(const Track& track, Siblings& siblings, const std::string& reference) {
        const bool deforms = track.points_at && track.moves, is_mesh = !is_only_curves(*track.mesh);
        say("\ndef {} {}\n{{\n", is_mesh ? "Mesh" : "BasisCurves",
            siblings.declare(track.name, reference));
        if (!is_mesh) write_curves(*track.mesh, deforms);
        if (is_mesh && reference.empty()) write_mesh(track, deforms);
        if (const std::vector<Vec3> colors = point_colors(*track.mesh, ColorSpace::linear);
            colors.empty())
            say("    color3f[] primvars:displayColor = {}\n",
                array_of(std::array{
                    convert_color(track.paint.color, ColorSpace::srgb, ColorSpace::linear)}));
        else
            write_samples(
                "color3f[] primvars:displayColor", deforms && track.mesh_at,
                [&](int frame) {
                    return array_of(track.mesh_at
                                        ? point_colors(track.mesh_at(frame), ColorSpace::linear)
                                        : colors);
                },
                "vertex");
        if (track.paint.opacity < 1)
            say("    float[] primvars:displayOpacity = [{}]\n", track.paint.opacity);
        if (track.pose_at) write_poses(track);
        if (deforms) write_points(track);
        say("}}\n");
    }

    OutputFile& file_;
    const Shot& shot_;
};

}  // namespace

void write_usda(OutputFile& file, const Shot& shot) {
    UsdaWriter(file, shot).write();
}

}  // namespace rumple
