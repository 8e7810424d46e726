// TetGen's pair of files: points in NAME.node, and tetrahedra in NAME.ele.
#include "formats/input_file.h"
#include "formats/paths.h"
#include "formats/solid_draft.h"

namespace rumple {
namespace {

std::filesystem::path one_of_pair(std::filesystem::path path, const char* lower,
                                  const char* upper) {
    std::error_code ignored;
    if (extension_of(path) == lower || exists(path.replace_extension(upper), ignored)) return path;
    return path.replace_extension(lower);
}

/// The first line has the count of the others, and then `width`, which may be left out.
template <class Read>
void read_table(const std::filesystem::path& path, std::size_t width, const Read& read_row) {
    const std::string name = path.string(), text = read_text(path);
    FieldReader file(name, text, true);
    const std::size_t rows = file.count();
    if (!file.line_is_done()) width = file.count();
    for (std::size_t row = 0; row < rows; ++row) {
        if (!file.next_line())
            file.refuse("the file ends after {} of its {} rows. Export it again", row, rows);
        read_row(file, file.count(), width);
    }
    if (file.next_line())
        file.refuse("there are more rows than the {} that the first line gives. Correct that count",
                    rows);
}

}  // namespace

MeshSource read_tetgen(const std::filesystem::path& path) {
    SolidDraft draft(path);
    read_table(one_of_pair(path, ".node", ".NODE"), 3,
               [&](FieldReader& file, std::size_t label, std::size_t dimensions) {
                   if (dimensions != 3)
                       file.refuse("its points have {} dimensions. Give a mesh in three",
                                   dimensions);
                   draft.add_point(file, label, file.point());
               });
    std::vector<std::size_t> labels;
    read_table(one_of_pair(path, ".ele", ".ELE"), 4,
               [&](FieldReader& file, std::size_t /*label*/, std::size_t corners) {
                   for (labels.clear(); labels.size() < corners; labels.push_back(file.count())) {
                       if (file.line_is_done()) file.refuse_number({});
                   }
                   draft.add_tetrahedron(file, labels);
               });
    return std::move(draft).finish();
}

std::vector<std::filesystem::path> tetgen_files(const std::filesystem::path& path) {
    return {one_of_pair(path, ".node", ".NODE"), one_of_pair(path, ".ele", ".ELE")};
}

}  // namespace rumple
