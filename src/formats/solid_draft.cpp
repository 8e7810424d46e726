#include "formats/solid_draft.h"

#include <algorithm>

#include "geometry/tetrahedra.h"

namespace rumple {
namespace {

std::size_t to_whole(const TextReader& place, double value) {
    if (value < 0 || value > 1e15 || value != std::floor(value))
        place.refuse(
            "expected a whole number, and found {:g}. Correct it, or export the file again", value);
    return static_cast<std::size_t>(value);
}

/// Keeps the first of those with the same corners. Gmsh 2.2 writes an element again for each
/// physical group that holds it, and so do files converted from one.
void drop_repeats(std::vector<Tetrahedron>& tetrahedra) {
    std::vector<std::pair<Tetrahedron, std::size_t>> keys;
    keys.reserve(tetrahedra.size());
    for (const Tetrahedron& corners : tetrahedra)
        std::ranges::sort(keys.emplace_back(corners, keys.size()).first);
    std::ranges::sort(keys);
    std::vector<bool> is_repeat(keys.size());
    for (std::size_t k = 1; k < keys.size(); ++k)
        is_repeat[keys[k].second] = keys[k].first == keys[k - 1].first;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < keys.size(); ++k) {
        if (!is_repeat[k]) tetrahedra[kept++] = tetrahedra[k];
    }
    tetrahedra.resize(kept);
}

}  // namespace

double FieldReader::field(const NumberType& type) {
    if (!binary) {
        if (line_is_done()) next_line();
        return number();
    }
    const std::string_view bytes = take_bytes(type.size);
    if (bytes.size() < type.size)
        refuse("the binary data that starts here is cut short. Export the file again");
    const double value = type.load(bytes, 0, *binary);
    if (!std::isfinite(value))
        refuse("a number in the binary data that starts here is not finite. Export the file again");
    return value;
}

std::size_t FieldReader::whole(const NumberType& type) {
    return to_whole(*this, field(type));
}

std::size_t FieldReader::count() {
    if (line_is_done()) next_line();
    return to_whole(*this, number());
}

void SolidDraft::add_point(const TextReader& place, std::size_t label, const Vec3& position) {
    if (!labelled_.emplace(label, draft_.points.size()).second)
        place.refuse("point {} is given twice. Give each a number of its own", label);
    draft_.points.push_back(position);
}

void SolidDraft::add_tetrahedron(const TextReader& place, std::span<const std::size_t> labels) {
    if (labels.size() != 4 && labels.size() != 10)
        place.refuse(
            "a tetrahedron has 4 or 10 points, not {}. Export the mesh at first or second order",
            labels.size());
    std::array<std::uint32_t, 10> points{};
    for (std::size_t k = 0; k < labels.size(); ++k) {
        const auto found = labelled_.find(labels[k]);
        if (found == labelled_.end())
            place.refuse(
                "a tetrahedron names point {}, which is not among the {} points. Export the file "
                "again",
                labels[k], labelled_.size());
        points[k] = found->second;
    }
    const std::uint32_t a = points[0], b = points[1], c = points[2], d = points[3];
    if (labels.size() == 4) return tetrahedra_.push_back({a, b, c, d});
    const auto middle = [&](std::uint32_t from, std::uint32_t to) {
        const Vec3 half_way = (draft_.points[from] + draft_.points[to]) / 2;
        return std::ranges::min(std::span(points).subspan(4), {}, [&](std::uint32_t point) {
            return length_squared(draft_.points[point] - half_way);
        });
    };
    const std::uint32_t ab = middle(a, b), ac = middle(a, c), ad = middle(a, d), bc = middle(b, c),
                        bd = middle(b, d), cd = middle(c, d);
    tetrahedra_.insert(tetrahedra_.end(), {{a, ab, ac, ad},
                                           {ab, b, bc, bd},
                                           {ac, bc, c, cd},
                                           {ad, bd, cd, d},
                                           {ab, cd, ac, ad},
                                           {ab, cd, ad, bd},
                                           {ab, cd, bd, bc},
                                           {ab, cd, bc, ac}});
}

MeshSource SolidDraft::finish() && {
    if (tetrahedra_.empty())
        fail("{}: has no tetrahedra. Mesh its volume, or export its surface as OBJ, PLY or STL",
             draft_.name);
    drop_repeats(tetrahedra_);
    for (const Triangle& face : outer_faces(draft_.points, tetrahedra_)) draft_.faces.add(face);
    MeshSource source = std::move(draft_).finish();
    source.mesh.tetrahedra = std::make_shared<std::vector<Tetrahedron>>(std::move(tetrahedra_));
    return source;
}

void refuse_other_solid(const TextReader& place, std::size_t type) {
    place.refuse("cells of type {} are not read. Export tetrahedra of first or second order", type);
}

}  // namespace rumple
