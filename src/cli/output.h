// What `rumple run` writes. Each output checks that it can be written when it is opened, and
// leaves no partial file if it is destroyed before finish().
#pragma once

#include <filesystem>

#include "cli/picking.h"
#include "cli/progress.h"
#include "core/function_ref.h"
#include "graph/graph.h"
#include "render/image.h"

namespace rumple::cli {

class Output {
public:
    virtual ~Output() = default;

    /// Every frame comes, in order, while the graph is still at it.
    virtual void add(const graph::Frame& frame) = 0;
    virtual void finish(Progress&) {}
};

/// By its extension.
bool holds_one_frame(const std::filesystem::path& path);

/// A file that holds one frame: with a run of # in its name, each frame; without, the last.
class FramePath {
public:
    /// Creates the folders. Fails if the file cannot be written.
    FramePath(std::filesystem::path pattern, int last_frame);

    /// Nothing for a frame that is not written.
    [[nodiscard]] std::optional<std::filesystem::path> of(int frame) const;

private:
    std::filesystem::path pattern_;
    int last_frame_;
};

/// OBJ or PLY.
std::unique_ptr<Output> open_meshes(const std::filesystem::path& path, int last_frame);

/// What is known of a shot before it is simulated.
struct ShotStart {
    const graph::Scene& scene;
    const graph::Frame& first;
    const std::optional<SourceSpace>& space;  ///< That in which frames come, if there is one.
};

using Warn = std::function<void(const std::string&)>;

/// Those, GLB, USD, PC2 and MDD.
std::unique_ptr<Output> open_geometry(const std::filesystem::path& path, const ShotStart& start,
                                      Warn warn);

/// PNG, GIF and MP4, all from one renderer.
std::unique_ptr<Output> open_pictures(std::span<const std::filesystem::path> paths,
                                      render::ImageSize size, const graph::Scene& scene,
                                      graph::Device device, Warn warn);

/// Its JSON, in pieces. The graph is still at that frame.
void report_frame(const graph::Graph& graph, const graph::Frame& frame,
                  FunctionRef<void(std::string_view)> write);

/// `warnings` is read at the end.
std::unique_ptr<Output> open_report(const std::filesystem::path& path, const graph::Graph& graph,
                                    const std::string& device, int threads,
                                    const std::vector<std::string>& warnings);

}  // namespace rumple::cli
