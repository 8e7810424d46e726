// The scene that is being edited, its history, and its file.
#pragma once

#include <filesystem>
#include <memory>

#include "core/function_ref.h"
#include "graph/scene.h"

namespace rumple::studio {

/// Scenes are never changed in place, so any thread may keep one.
using ScenePointer = std::shared_ptr<const graph::Scene>;

class Document {
public:
    static constexpr std::size_t most_undo_steps = 200;

    /// Without a `path`, it has yet to be saved.
    explicit Document(graph::Scene scene = {.source = "untitled"}, std::filesystem::path path = {});

    /// Whatever `run` takes, or a mesh. Only a scene file is saved back to where it came from.
    static Document open(const std::string& path_or_example);

    [[nodiscard]] const ScenePointer& scene() const { return history_[present_]; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::string name() const;

    /// If `change` fails, nothing has happened. Edits in a row with the same `gesture`, such as
    /// those of one drag, are undone as one.
    void edit(FunctionRef<void(graph::Scene&)> change, std::string_view gesture = {});
    void end_gesture() { gesture_.clear(); }

    [[nodiscard]] bool can_undo() const { return present_ > 0; }
    [[nodiscard]] bool can_redo() const { return present_ + 1 < history_.size(); }
    void undo();
    void redo();

    [[nodiscard]] bool is_modified() const { return scene() != saved_; }
    /// For a scene that is in no file as it stands.
    void mark_modified() { saved_.reset(); }

    /// Atomically. Returns the copy that it kept of a file whose comments it would have lost.
    std::filesystem::path save(const std::filesystem::path& path);

private:
    std::vector<ScenePointer> history_;
    std::size_t present_ = 0;
    ScenePointer saved_;
    std::filesystem::path path_;
    std::string gesture_;
};

/// A file as a scene names it: from the scene's folder once that is saved, and until then in full.
std::string path_in_scene(const Document& document, const std::filesystem::path& file);

/// The path, or if that is taken, the first with a number after its stem that is not.
std::filesystem::path unused_path(const std::filesystem::path& path);

}  // namespace rumple::studio
