#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "cli/output.h"
#include "formats/paths.h"
#include "formats/shot/point_cache.h"
#include "formats/text.h"
#include "geometry/topology.h"
#include "graph/names.h"
#include "graph/output_guard.h"
#include "graph/parts.h"
#include "graph/scene_files.h"
#include "graph/simulation/simulation.h"

namespace rumple::cli {
namespace {

namespace fs = std::filesystem;
using graph::printable;

render::ImageSize read_size(const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    const auto width = parse_integer(std::string_view(text).substr(0, cross));
    const auto height =
        cross == std::string::npos ? std::nullopt : parse_integer(text.substr(cross + 1));
    if (!width || !height || std::min(*width, *height) < 1 ||
        std::max(*width, *height) > render::max_image_side) {
        fail("--size {}: expected WIDTHxHEIGHT, such as 1280x720, with each from 1 to {}",
             printable(text), render::max_image_side);
    }
    return {static_cast<int>(*width), static_cast<int>(*height)};
}

struct Targets {
    std::vector<fs::path> meshes, pictures;
};

Targets sort_outputs(std::span<const std::string> outputs) {
    Targets targets;
    for (const std::string& output : outputs) {
        const std::string extension = extension_of(output);
        constexpr std::array geometric{".obj",  ".ply",  ".glb", ".usd",
                                       ".usda", ".usdc", ".pc2", ".mdd"};
        if (std::ranges::count(geometric, extension) > 0) {
            targets.meshes.emplace_back(output);
        } else if (extension == ".png" || extension == ".gif" || extension == ".mp4") {
            targets.pictures.emplace_back(output);
        } else {
            fail(
                "-o {}: cannot write this kind of file; end the name in .obj, .ply, .glb, .usd, "
                ".usda, .usdc, .pc2, .mdd, .png, .gif or .mp4{}",
                printable(output), extension == ".json" ? ", or use --report" : "");
        }
    }
    return targets;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Run {
public:
    Run(graph::Scene scene, const RunOptions& options, const Console& console)
        : options_(options),
          out_(console.out),
          targets_(sort_outputs(options.outputs)),
          size_(options.size ? read_size(*options.size) : render::ImageSize{}),
          progress_(console, options.quiet),
          graph_(std::move(scene), options.threads, options.device) {
        graph_.use_cache(options.cache);
        const World probe = World::create({.threads = options.threads}).value();
        device_ = device_name(probe);
        threads_ = thread_count(probe);
    }

    void perform() {
        try {
            guard_outputs(graph_.scene(), options_);
            simulate();
            warn_of_incidents();
            for (const auto& output : geometry_) output->finish(progress_);
            finish_pictures_and_report();
        } catch (...) {
            warn_of_incidents();          // They may explain the failure.
            progress_.check_interrupt();  // Work that was cancelled fails, but that is no fault.
            throw;
        }
        summarize();
    }

private:
    void simulate() {
        const int last_frame = graph_.scene().frames;
        progress_.begin("Simulating", last_frame);
        for (int number = 0; number <= last_frame; ++number) {
            graph::Frame frame = with_only(graph_.cook(number), options_.only);
            bool on_cpu = false, is_cached = false;
            warn(texts_of(graph_.take_warnings()));
            if (number == 0) open_outputs(frame);
            for (const graph::Simulation* simulation : graph_.simulations()) {
                solve_ms_ += simulation->figures().solve_ms;
                is_cached = simulation->figures().is_cached;
                on_cpu |= number > 0 && simulation->figures().solver.gpu.steps == 0;
                if (options_.debug && number > 0 && number % debug_interval == 0)
                    out_ << describe_self_contacts(number,
                                                   simulation->figures().solver.self_contacts);
            }
            cpu_frames_ += on_cpu ? 1 : 0;
            cached_frames_ += is_cached ? 1 : 0;
            if (report_) report_->add(frame);
            if (pictures_) draw(frame);
            if (space_) frame = in_space(std::move(frame), *space_);
            for (const auto& output : geometry_) output->add(frame);
            progress_.reach(number);
        }
    }

    /// If pictures can no longer be made, the run fails only once its other outputs are whole.
    void draw(const graph::Frame& frame) {
        try {
            pictures_->add(frame);
        } catch (const Failure& failure) {
            const bool keeps_frames = report_ || !geometry_.empty() || !options_.cache.empty();
            if (failure.kind() != ErrorKind::system || !keeps_frames) throw;
            undrawn_ = std::current_exception();
            pictures_.reset();
            warn({fmt::format("frame {}: the pictures end here, and the other outputs go on: {}",
                              frame.number, failure.what())});
        }
    }

    /// The report comes last, to have the pictures' warnings, and is kept whatever stops them.
    void finish_pictures_and_report() {
        try {
            if (pictures_) pictures_->finish(progress_);
        } catch (...) {
            undrawn_ = std::current_exception();
        }
        if (report_) report_->finish(progress_);
        if (undrawn_) std::rethrow_exception(undrawn_);
    }

    /// After frame 0, so that a faulty scene makes no folders, and before anything is simulated.
    void open_outputs(const graph::Frame& first) {
        const graph::Scene& scene = graph_.scene();
        if (options_.source_space) space_ = source_space_of(first, scene);
        for (graph::Simulation* simulation : graph_.simulations()) {
            if (const std::string name = device_name(simulation->world()); name.starts_with("gpu"))
                device_ = name;
        }
        point_count_ = graph::count_points(graph::surface_parts(first.surfaces));
        if (point_count_ == 0) warn({scene.source + ": the output has no geometry"});
        warn_of_stray_points(first);
        if (options_.report) {
            report_ = open_report(*options_.report, graph_, device_, threads_, warnings_);
        }
        const auto say = [this](const std::string& warning) { warn({warning}); };
        for (const fs::path& path : targets_.meshes)
            geometry_.push_back(open_geometry(path, {scene, first, space_}, say));
        if (!targets_.pictures.empty())
            pictures_ = open_pictures(targets_.pictures, size_, scene, options_.device, say);
    }

    void warn_of_stray_points(const graph::Frame& frame) {
        if (std::ranges::none_of(targets_.meshes, is_point_cache)) return;
        for (const graph::Object& surface : frame.surfaces) {
            const std::size_t count = graph::count_points(surface.parts);
            const Mesh mesh = graph::joined_mesh(surface.parts);
            Pieces pieces = find_pieces(count, mesh.faces->triangles);
            for (const std::uint32_t point : mesh.faces->curves.points) pieces.of_point[point] = 0;
            if (const auto strays = std::ranges::count(pieces.of_point, no_index);
                strays > 0 && pieces.count > 0)
                warn({fmt::format(
                    "{}: no face uses {} of its {} points. Blender drops such points from an OBJ, "
                    "and then refuses its point cache; delete them from the mesh",
                    printable(surface.name), strays, count)});
        }
    }

    void warn(const std::vector<std::string>& warnings) {
        for (const std::string& warning : warnings) {
            progress_.say("warning: " + warning);
            warnings_.push_back(warning);
        }
    }

    void warn_of_incidents() {
        warn(texts_of(graph_.take_warnings()));
        for (graph::Simulation* simulation : graph_.simulations())
            warn(texts_of(simulation->take_warnings()));
    }

    void summarize() {
        const graph::Scene& scene = graph_.scene();
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started_;
        std::string summary =
            fmt::format("{}: {} of {} in {}", scene.source, counted(scene.frames, "frame"),
                        counted(point_count_, "point"), describe_duration(spent.count()));
        if (cached_frames_ > 0)
            summary += fmt::format("; {} from the cache", counted(cached_frames_, "frame"));
        if (scene.frames > cached_frames_ && !graph_.simulations().empty()) {
            summary += fmt::format("; solver {:.1f} ms a frame on {}, {}",
                                   solve_ms_ / (scene.frames - cached_frames_), device_,
                                   counted(threads_, "thread"));
        }
        if (device_.starts_with("gpu") && cpu_frames_ > 0)
            summary += "; " + counted(cpu_frames_, "frame") + " on the CPU";
        if (!warnings_.empty()) summary += "; " + counted(warnings_.size(), "warning");
        progress_.say(summary);
        for (const std::string& output : options_.outputs)
            progress_.say("wrote " + printable(output));
        if (options_.report) progress_.say("wrote " + printable(*options_.report));
    }

    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    const RunOptions& options_;
    std::ostream& out_;
    Targets targets_;
    render::ImageSize size_;
    Progress progress_;  ///< Before the graph, so that its deadline covers the freeing of that.
    graph::Graph graph_;
    std::string device_;
    int threads_ = 0;
    std::vector<std::string> warnings_;
    std::unique_ptr<Output> report_, pictures_;
    std::exception_ptr undrawn_;  ///< What stopped the pictures.
    std::vector<std::unique_ptr<Output>> geometry_;
    std::optional<SourceSpace> space_;  ///< Of the geometry.
    int cached_frames_ = 0;
    std::size_t point_count_ = 0, cpu_frames_ = 0;
    double solve_ms_ = 0;
};

}  // namespace

std::string describe_self_contacts(int frame, const SelfContactReport& counts) {
    return fmt::format(
        "frame {}: self-contacts made {}, violated before {}, violated after {}, deepest "
        "before {:.6f} m, deepest after {:.6f} m\n",
        frame, counts.made, counts.violated_before, counts.violated_after, counts.deepest_before,
        counts.deepest_after);
}

void guard_outputs(const graph::Scene& scene, const RunOptions& options) {
    graph::OutputGuard guard;
    guard.protect(scene);
    guard.protect_file(options.scene);
    for (const std::string& output : options.outputs)
        guard.claim(output, holds_one_frame(output) ? std::optional(scene.frames) : std::nullopt);
    if (options.report) guard.claim(*options.report);
}

graph::Scene edited_scene(graph::Scene scene, const RunOptions& options) {
    for (const std::string& assignment : options.assignments) {
        graph::within([&] { return "--set " + printable(assignment); },
                      [&] { scene.assign(assignment); });
    }
    if (options.frames) scene.frames = *options.frames;
    return scene;
}

void run_scene(const RunOptions& options, const Console& console) {
    run_scene(edited_scene(graph::load_scene(options.scene), options), options, console);
}

void run_scene(graph::Scene scene, const RunOptions& options, const Console& console) {
    Run(std::move(scene), options, console).perform();
}

}  // namespace rumple::cli
