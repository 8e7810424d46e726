#include "studio/editing/document.h"

#include "core/error.h"
#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "graph/names.h"
#include "graph/output_guard.h"
#include "graph/scene_files.h"
#include "studio/editing/layout.h"
#include "studio/editing/nodes.h"

namespace rumple::studio {
namespace {

namespace fs = std::filesystem;

/// Outside its strings, JSON has no other use for a slash.
bool has_comment(std::string_view json) {
    bool in_string = false;
    for (std::size_t k = 0; k < json.size(); ++k) {
        if (json[k] == '/' && !in_string) return true;
        if (json[k] == '"') in_string = !in_string;
        if (json[k] == '\\') ++k;
    }
    return false;
}

}  // namespace

Document::Document(graph::Scene scene, fs::path path) : path_(std::move(path)) {
    place_new_nodes(scene);
    saved_ = history_.emplace_back(std::make_shared<graph::Scene>(std::move(scene)));
}

Document Document::open(const std::string& path_or_example) {
    const fs::path path(path_or_example);
    if (is_mesh_file(path)) {
        graph::Scene scene{.source = path.stem().string()};
        add_file_node(scene, fs::absolute(path).generic_string());
        return Document(std::move(scene));
    }
    graph::Scene scene = graph::load_scene(path_or_example);
    std::error_code ignored;
    const bool is_own = scene.imported.empty() && is_regular_file(path, ignored);
    return Document(std::move(scene), is_own ? path : fs::path());
}

std::string Document::name() const {
    return (path_.empty() ? fs::path(scene()->source) : path_).stem().string();
}

void Document::edit(FunctionRef<void(graph::Scene&)> change, std::string_view gesture) {
    auto edited = std::make_shared<graph::Scene>(*scene());
    change(*edited);
    if (*edited == *scene()) return;
    if (gesture.empty() || gesture != gesture_) ++present_;
    gesture_ = gesture;
    history_.resize(present_);
    history_.push_back(std::move(edited));
    if (present_ <= most_undo_steps) return;
    history_.erase(history_.begin());
    --present_;
}

void Document::undo() {
    end_gesture();
    if (can_undo()) --present_;
}

void Document::redo() {
    end_gesture();
    if (can_redo()) ++present_;
}

fs::path Document::save(const fs::path& path) {
    const std::string shown = graph::printable(path.string());
    if (extension_of(path) != ".json")
        fail("{}: a scene is a JSON file; end the name in .json", shown);
    if (scene()->nodes.empty()) fail("{}: the scene is empty; add a node first", shown);
    graph::OutputGuard guard;
    guard.protect_inputs(*scene());
    guard.claim(path);
    auto moved = std::make_shared<graph::Scene>(*scene());
    graph::move_scene(*moved, path.parent_path());
    moved->source = shown;

    fs::path kept;
    if (std::error_code ignored; is_regular_file(path, ignored) && has_comment(read_text(path))) {
        kept = unused_path(path.string() + ".bak");
        write_file(kept, read_bytes(path));
    }
    write_file(path, graph::scene_text(*moved));
    end_gesture();
    path_ = path;
    saved_ = history_[present_] = std::move(moved);
    return kept;
}

std::string path_in_scene(const Document& document, const fs::path& file) {
    if (document.path().empty()) return fs::absolute(file).generic_string();
    return fs::proximate(fs::absolute(file), fs::absolute(fs::path(document.scene()->folder) / "."))
        .generic_string();
}

fs::path unused_path(const fs::path& path) {
    fs::path found = path;
    std::error_code ignored;
    for (int number = 2; exists(found, ignored); ++number)
        found.replace_filename(
            fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
    return found;
}

}  // namespace rumple::studio
