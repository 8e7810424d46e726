// STL, as text or binary. Each triangle has points of its own, as in the file.
#include <numeric>
#include <utility>

#include "formats/binary.h"
#include "formats/input_file.h"
#include "formats/readers.h"
#include "formats/text.h"

namespace rumple {
namespace {

// A binary file is a title and a count, and then a normal, three points and two spare bytes for
// each triangle.
constexpr std::size_t title_size = 80, header_size = 84, triangle_size = 50, vector_size = 12;

/// Makes a face of the points that none has yet.
void close_face(MeshDraft& draft) {
    std::vector<std::uint32_t> face(draft.points.size() - draft.faces.corners.size());
    std::iota(face.begin(), face.end(), draft.faces.starts.back());
    draft.faces.add(face);
}

void read_binary(std::string_view bytes, MeshDraft& draft) {
    if (bytes.size() < header_size) {
        fail(
            "{}: does not start with \"solid\", and at {} bytes is too short for a binary STL. "
            "Export it again",
            draft.name, bytes.size());
    }
    const std::size_t count = load<std::uint32_t>(bytes, title_size);
    const std::size_t room = (bytes.size() - header_size) / triangle_size;
    if (count > room) {
        fail(
            "{}: byte {}: the file claims {} triangles, but has room for {}. It is cut short or is "
            "not an STL: export it again, or if it is text, save it as UTF-8",
            draft.name, title_size, count, room);
    }
    if (count < room) draft.warn(fmt::format("the data after its {} triangles is left out", count));
    for (std::size_t triangle = 0; triangle < count; ++triangle) {
        for (std::size_t corner = 1; corner <= 3; ++corner) {
            const std::size_t at = header_size + triangle * triangle_size + corner * vector_size;
            draft.points.push_back(
                {load<float>(bytes, at), load<float>(bytes, at + 4), load<float>(bytes, at + 8)});
            if (!is_finite(draft.points.back())) {
                fail("{}: byte {}: a point is not finite. Export the file again", draft.name, at);
            }
        }
        close_face(draft);
    }
}

void read_ascii(TextReader& text, MeshDraft& draft) {
    std::string solid;
    bool ended = false;
    const auto open_points = [&] { return draft.points.size() - draft.faces.corners.size(); };
    while (!text.line_is_done() || text.next_line()) {
        const std::string word = lower_case(text.word());
        ended = word == "endsolid";
        if (word == "solid" || ended) {
            solid = text.rest_of_line();
        } else if (word == "vertex") {
            const auto point = static_cast<std::uint32_t>(draft.points.size());
            if (!solid.empty()) draft.groups[solid].push_back(point);
            draft.points.push_back(text.point());
        } else if (word == "endloop") {
            if (open_points() < 3)
                text.refuse("a facet needs 3 points, and this has {}", open_points());
            close_face(draft);
        } else if (word == "normal") {
            for (int k = 0; k < 3; ++k) text.word();  // Often "nan" on a degenerate facet.
        } else if (word == "color") {
            text.rest_of_line();
        } else if (word != "facet" && word != "outer" && word != "loop" && word != "endfacet") {
            text.refuse("{} is not a word of STL. Correct it, or export the file again",
                        excerpt(word));
        } else if (open_points() > 0) {
            text.refuse("\"endloop\" is missing before {}", excerpt(word));
        }
    }
    if (open_points() > 0) text.refuse("the file ends inside a facet. Export it again");
    if (!ended) draft.warn("it does not end with \"endsolid\", so it may be cut short");
}

}  // namespace

MeshSource read_stl(const std::filesystem::path& path) {
    const std::string name = path.string();
    const std::string bytes = read_bytes(path);
    MeshDraft draft{.name = name};

    // The title of a binary file may start with "solid" too, but its count has a zero byte.
    constexpr std::size_t sample_size = 512;
    const auto start = attempt([&] { return decode_text(bytes.substr(0, sample_size), name); });
    const bool is_text = start && start.value().find('\0') == std::string::npos &&
                         lower_case(start.value()).find("solid") != std::string::npos;
    const bool fits_binary =
        bytes.size() >= header_size &&
        bytes.size() ==
            header_size + std::uint64_t{triangle_size} * load<std::uint32_t>(bytes, title_size);
    if (is_text && !fits_binary) {
        const std::string decoded = decode_text(bytes, name);
        TextReader text(name, decoded);
        read_ascii(text, draft);
    } else {
        read_binary(bytes, draft);
    }
    return std::move(draft).finish();
}

}  // namespace rumple
