// Wavefront OBJ. Every `v` is one point, in the file's order, whether or not a face uses it.
#include <algorithm>
#include <utility>

#include "formats/input_file.h"
#include "formats/readers.h"
#include "formats/text.h"

namespace rumple {
namespace {

/// Normals, materials and display settings, which a simulation has no use for.
constexpr std::array<std::string_view, 13> ignored_statements{
    "vn",  "s",     "usemtl",   "mtllib",   "usemap",     "maplib",   "mg",
    "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"};

/// Indices into one of the file's lists. They may point at entries further down the file, so the
/// largest is checked at the end.
class Indices {
public:
    explicit Indices(const char* noun) : noun_(noun) {}

    std::uint32_t resolve(const TextReader& text, std::string_view word, std::size_t so_far) {
        const std::optional<std::int64_t> given = parse_integer(word);
        if (!given) {
            text.refuse("{} is not the number of a {}. Write corners as 1, 1/2, 1//3 or 1/2/3",
                        excerpt(word), noun_);
        }
        const std::int64_t number =
            *given < 0 ? *given + static_cast<std::int64_t>(so_far) + 1 : *given;
        if (number < 1) {
            text.refuse(
                "there is no {} {}. They count from 1, or back from -1 through the {} so far",
                noun_, *given, so_far);
        }
        if (number > largest_) {
            largest_ = number;
            largest_line_ = text.line_number();
        }
        return static_cast<std::uint32_t>(number - 1);
    }

    void check(std::string_view file, std::size_t count) const {
        if (std::cmp_less_equal(largest_, count)) return;
        fail("{}:{}: there is no {} {}: the file has {}. Correct it, or export the file again",
             file, largest_line_, noun_, largest_, count);
    }

private:
    const char* noun_;
    std::int64_t largest_ = 0;
    std::size_t largest_line_ = 0;
};

class ObjReader {
public:
    ObjReader(std::string_view file, std::string_view text)
        : text_(file, text, true), draft_{.name = std::string(file)} {}

    MeshSource read() && {
        while (text_.next_line()) read_statement(text_.word());
        point_indices_.check(draft_.name, draft_.points.size());
        if (!draft_.faces.uvs.empty()) {
            uv_indices_.check(draft_.name, draft_.faces.uvs.size());
        } else if (!draft_.faces.corner_uvs.empty()) {
            draft_.warn("its faces name UVs, but it has none");
        }
        add_colors();
        return std::move(draft_).finish();
    }

private:
    void read_statement(std::string_view word) {
        const std::string keyword = lower_case(word);
        if (keyword == "v") {
            read_point();
        } else if (keyword == "vt") {
            draft_.faces.uvs.push_back({text_.number(), text_.line_is_done() ? 0 : text_.number()});
        } else if (keyword == "f" || keyword == "fo") {
            read_face();
        } else if (keyword == "l") {
            read_corners();
            for (std::size_t k = 1; k < points_.size(); ++k)
                draft_.segments.push_back({points_[k - 1], points_[k]});
        } else if (keyword == "p") {
            read_corners();  // No face, but its points join the groups.
        } else if (keyword == "o") {
            const std::string name(text_.rest_of_line());
            object_ = name.empty() ? nullptr : &draft_.groups[name];
            groups_.clear();
        } else if (keyword == "g") {
            groups_.clear();
            while (!text_.line_is_done())
                groups_.push_back(&draft_.groups[std::string(text_.name())]);
        } else if (std::ranges::count(ignored_statements, keyword) == 0) {
            // Skipping a damaged `v` would shift every later point.
            if (keyword != "curv2" &&
                keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != std::string::npos) {
                text_.refuse(
                    "{} is not an OBJ statement. Lines start with a word such as v or f "
                    "and a space, and comments with #",
                    excerpt(word));
            }
            draft_.warn(fmt::format("lines that start with {} are left out", excerpt(word)));
        }
    }

    /// x y z, and then nothing, a weight, or a colour with or without alpha.
    void read_point() {
        draft_.points.push_back(text_.point());
        std::array<double, color_names.size()> extra{};
        std::size_t count = 0;
        while (count < extra.size() && !text_.line_is_done()) extra[count++] = text_.number();
        if (count == 2 || !text_.line_is_done()) {
            text_.refuse("a point has three numbers, and may then have a weight or a colour");
        }
        for (std::size_t k = 0; count >= 3 && k < count; ++k) {
            colors_[k].resize(draft_.points.size(), NAN);
            colors_[k].back() = extra[k];
        }
    }

    /// Some programs write colours as whole numbers up to 255. A point with none is white.
    void add_colors() {
        bool whole = true, over_one = false;
        for (const std::vector<double>& channel : colors_) {
            for (const double value : channel) {
                whole = whole && (std::isnan(value) || value == std::floor(value));
                over_one = over_one || value > 1;
            }
        }
        for (std::size_t k = 0; k < colors_.size() && !colors_[k].empty(); ++k) {
            for (double& value : colors_[k])
                value = std::isnan(value) ? 1 : value / (whole && over_one ? 255 : 1);
            colors_[k].resize(draft_.points.size(), 1);
            draft_.attributes[color_names[k]] = std::move(colors_[k]);
        }
    }

    void read_corners() {
        points_.clear();
        uvs_.clear();
        for (std::string_view rest = text_.word(); !rest.empty(); rest = text_.word()) {
            const auto take_part = [&] {
                const std::string_view part = rest.substr(0, rest.find('/'));
                rest.remove_prefix(std::min(part.size() + 1, rest.size()));
                return part;
            };
            points_.push_back(point_indices_.resolve(text_, take_part(), draft_.points.size()));
            const std::string_view uv = take_part();
            uvs_.push_back(uv.empty() ? no_index
                                      : uv_indices_.resolve(text_, uv, draft_.faces.uvs.size()));
            if (!rest.empty() && !parse_integer(rest)) {
                text_.refuse("{} is not the number of a normal", excerpt(rest));
            }
        }
        if (object_ != nullptr) object_->insert(object_->end(), points_.begin(), points_.end());
        for (auto* group : groups_) group->insert(group->end(), points_.begin(), points_.end());
    }

    void read_face() {
        read_corners();
        if (points_.size() < 3) {
            text_.refuse("a face needs at least 3 corners, and this has {}. Complete or remove it",
                         points_.size());
        }
        draft_.faces.add(points_);
        if (std::ranges::min(uvs_) != no_index) draft_.set_last_uvs(uvs_);
    }

    TextReader text_;
    MeshDraft draft_;
    Indices point_indices_{"point"}, uv_indices_{"UV"};
    std::array<std::vector<double>, color_names.size()> colors_;
    std::vector<std::uint32_t>* object_ = nullptr;
    std::vector<std::vector<std::uint32_t>*> groups_;
    std::vector<std::uint32_t> points_, uvs_;  ///< Of the statement being read.
};

}  // namespace

MeshSource read_obj(const std::filesystem::path& path) {
    return ObjReader(path.string(), read_text(path)).read();
}

}  // namespace rumple
