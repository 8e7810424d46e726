// Gmsh's .msh, in versions 2.2 and 4.1, as text or binary.
#include <algorithm>

#include "formats/input_file.h"
#include "formats/solid_draft.h"

namespace rumple {
namespace {

struct ElementType {
    std::size_t code = 0, points = 0;
};
/// Tetrahedra; and then points, lines, triangles and quadrangles, which only mark their boundary.
constexpr std::array<ElementType, 10> element_types{
    {{4, 4}, {11, 10}, {15, 1}, {1, 2}, {8, 3}, {2, 3}, {9, 6}, {3, 4}, {10, 9}, {16, 8}}};

class GmshReader {
public:
    GmshReader(FieldReader& file, SolidDraft& draft) : file_(file), draft_(draft) {}

    void read() {
        while (file_.next_line()) {
            const std::string section(file_.word());
            if (!section.starts_with('$')) continue;
            if (section == "$MeshFormat") {
                read_format();
            } else if (section == "$Nodes" || section == "$ParametricNodes" ||
                       section == "$Elements") {
                if (version_ == 0)
                    file_.refuse(
                        "$MeshFormat must come first. Export the file from Gmsh as version 4.1 or "
                        "2.2");
                if (section == "$Elements") {
                    version_ == 2 ? read_old_elements() : read_elements();
                } else {
                    version_ == 2 ? read_old_nodes(section != "$Nodes") : read_nodes();
                }
                if (!file_.next_line() || file_.word() != "$End" + section.substr(1))
                    file_.refuse("{} does not end where its count says. Export the file again",
                                 section);
                continue;
            }
            const std::string end = "$End" + section.substr(1);
            while (file_.next_line() && file_.word() != end) {
            }
        }
    }

private:
    void read_format() {
        const double version = file_.field(number_type<double>);
        if (version != 4.1 && std::floor(version) != 2)
            file_.refuse("version {:g} is not read. Export the file as version 4.1 or 2.2",
                         version);
        version_ = static_cast<int>(version);
        const bool binary = file_.count() == 1;
        if (file_.count() == 4) size_ = number_type<std::uint32_t>;
        if (binary)
            file_.binary =
                file_.take_bytes(4).starts_with('\1') ? std::endian::little : std::endian::big;
    }

    void read_element(std::size_t code, const NumberType& label) {
        const auto type = std::ranges::find(element_types, code, &ElementType::code);
        if (type == element_types.end()) refuse_other_solid(file_, code);
        labels_.resize(type->points);
        for (std::size_t& each : labels_) each = file_.whole(label);
        if (type - element_types.begin() < 2) draft_.add_tetrahedron(file_, labels_);
    }

    /// A parametric node goes on with its entity's dimension and tag, and then has u if that is a
    /// curve, or u and v if it is a surface.
    void read_old_nodes(bool parametric) {
        for (std::size_t left = file_.count(); left > 0; --left) {
            const std::size_t label = file_.whole();
            draft_.add_point(file_, label, file_.position());
            if (!parametric) continue;
            const std::size_t dimension = file_.whole();
            file_.field(number_type<std::int32_t>);
            for (std::size_t k = 0; dimension < 3 && k < dimension; ++k)
                file_.field(number_type<double>);
        }
    }

    /// As text each has its type and its count of tags. In binary, a run of them shares those.
    void read_old_elements() {
        std::size_t code = 0, run = 0, tags = 0;
        for (std::size_t left = file_.count(); left > 0; --left, --run) {
            while (file_.binary && run == 0) {
                code = file_.whole();
                run = file_.whole();
                tags = file_.whole();
            }
            file_.whole();
            if (!file_.binary) {
                code = file_.whole();
                tags = file_.whole();
            }
            for (std::size_t tag = 0; tag < tags; ++tag) file_.field(number_type<std::int32_t>);
            read_element(code, number_type<std::int32_t>);
        }
    }

    /// Calls read_block(dimension, kind, count) after each block's heading.
    template <class Read>
    void for_blocks(const Read& read_block) {
        const std::size_t blocks = file_.whole(size_);
        for (int skipped = 0; skipped < 3; ++skipped) file_.field(size_);
        for (std::size_t block = 0; block < blocks; ++block) {
            const std::size_t dimension = file_.whole();
            file_.field(number_type<std::int32_t>);
            const std::size_t kind = file_.whole();
            read_block(dimension, kind, file_.whole(size_));
        }
    }

    void read_nodes() {
        for_blocks([&](std::size_t dimension, std::size_t parametric, std::size_t count) {
            for (labels_.clear(); labels_.size() < count;) labels_.push_back(file_.whole(size_));
            for (const std::size_t label : labels_) {
                draft_.add_point(file_, label, file_.position());
                for (std::size_t k = 0; parametric != 0 && k < dimension; ++k)
                    file_.field(number_type<double>);
            }
        });
    }

    void read_elements() {
        for_blocks([&](std::size_t /*dimension*/, std::size_t code, std::size_t count) {
            for (; count > 0; --count) {
                file_.whole(size_);
                read_element(code, size_);
            }
        });
    }

    FieldReader& file_;
    SolidDraft& draft_;
    int version_ = 0;
    NumberType size_ = number_type<std::uint64_t>;
    std::vector<std::size_t> labels_;
};

bool is_binary_gmsh(std::string_view bytes) {
    TextReader text({}, bytes);
    if (!text.next_line() || text.word() != "$MeshFormat" || !text.next_line()) return false;
    text.word();
    return text.word() == "1";
}

}  // namespace

MeshSource read_gmsh(const std::filesystem::path& path) {
    const std::string name = path.string();
    std::string bytes = read_bytes(path);
    if (!is_binary_gmsh(bytes)) bytes = decode_text(std::move(bytes), name);
    FieldReader file(name, bytes);
    SolidDraft draft(path);
    GmshReader(file, draft).read();
    return std::move(draft).finish();
}

}  // namespace rumple
