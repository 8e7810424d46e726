#include <algorithm>
#include <atomic>
#include <future>
#include <ostream>
#include <thread>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/error.h"
#include "formats/input_file.h"
#include "formats/output_file.h"
#include "graph/names.h"
#include "verify/reports.h"

namespace rumple::cli {
namespace {

using verify::Check;
using verify::Outcome;

constexpr render::ImageSize film_size{420, 280};
constexpr double film_rate = 12;  // Hz. Drawing costs far more than simulating.

/// Side by side, one to a core. Each is printed once those before it have been.
std::vector<Outcome> run_checks(const std::vector<Check>& checks, graph::Device device,
                                Progress& progress, std::ostream& out) {
    std::vector<std::packaged_task<verify::Findings()>> tasks;
    std::vector<std::future<verify::Findings>> findings;
    findings.reserve(checks.size());
    for (const Check& check : checks)
        findings.push_back(
            tasks.emplace_back([&check, device] { return run_check(check, {.device = device}); })
                .get_future());
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> workers(thread_count(World::create().value()));
    for (std::jthread& worker : workers) {
        worker = std::jthread([&](const std::stop_token& stop) {
            for (std::size_t index = 0; !stop.stop_requested() && (index = next++) < tasks.size();)
                tasks[index]();
        });
    }
    std::vector<Outcome> outcomes;
    out << verify::table_heading();
    for (std::size_t index = 0; index < checks.size(); ++index) {
        out << table_rows(outcomes.emplace_back(Outcome{checks[index], findings[index].get()}))
            << std::flush;
        progress.check_interrupt();
    }
    return outcomes;
}

std::string gif_of(const verify::Film& film, const std::filesystem::path& folder,
                   graph::Device device, Progress& progress) {
    const auto stride = static_cast<int>(max(std::round(film.scene.fps / film_rate), 1.0));
    const graph::Scene shown{.fps = film.scene.fps / stride,
                             .frames = film.scene.frames / stride,
                             .z_up = film.scene.z_up};
    const OutputFile scratch(folder / "film.gif");
    const auto pictures =
        open_pictures({&scratch.temporary_path(), 1}, film_size, shown, device,
                      [&](const std::string& warning) { progress.say("warning: " + warning); });
    graph::Graph graph(film.scene);
    for (int number = 0; number <= shown.frames; ++number) {
        graph::Frame frame = graph.cook(number * stride);
        frame.number = number;
        pictures->add(frame);
    }
    pictures->finish(progress);
    return read_bytes(scratch.temporary_path());
}

}  // namespace

bool verify_physics(const std::optional<std::string>& folder, const std::vector<std::string>& only,
                    graph::Device device, const Console& console) {
    const std::vector<Check> checks = verify::chosen_checks(only, device);
    const std::filesystem::path place = folder.value_or("");
    std::optional<OutputFile> page, results;  // Opened first, so that a bad folder wastes no time.
    if (folder) {
        page.emplace(place / "index.html");
        results.emplace(place / "results.json");
    }
    Progress progress(console, false);
    const std::vector<Outcome> outcomes = run_checks(checks, device, progress, console.out);
    console.out << verify::summary_of(outcomes) << '\n' << std::flush;
    if (page && results) {
        results->write(verify::results_json(outcomes));
        results->commit();
        page->write(verify::results_page(outcomes, [&](const verify::Film& film) {
            const Result<std::string> gif =
                attempt([&] { return gif_of(film, place, device, progress); });
            if (!gif) progress.say("warning: a film is left out: " + gif.error().message);
            return gif ? gif.value() : std::string();
        }));
        page->commit();
        progress.say("wrote " + graph::printable(page->target().string()));
    }
    return std::ranges::all_of(outcomes,
                               [](const Outcome& outcome) { return outcome.findings.passed(); });
}

}  // namespace rumple::cli
