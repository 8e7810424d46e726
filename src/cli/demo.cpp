// The command line of the seven cloth demos. Each is a bundled scene, and its options set controls.
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.h"
#include "formats/text.h"
#include "graph/names.h"
#include "graph/parameter.h"
#include "graph/scene_files.h"

namespace rumple::cli {
namespace {

constexpr std::array<std::string_view, 7> demos{
    "ms-hang",  "ms-drop",        "pbd-hang",           "pbd-hang-wind",
    "pbd-drop", "pbd-drop-floor", "pbd-drop-floor-dual"};

std::string demo_named(const std::vector<std::string>& words) {
    if (words.empty()) return std::string(demos[0]);
    std::string name = fmt::format("{}", fmt::join(words, "-"));
    if (constexpr std::string_view long_form = "mass-spring"; name.starts_with(long_form))
        name.replace(0, long_form.size(), "ms");
    if (name == "pbd-hang_wind") name = "pbd-hang-wind";
    const bool is_pair =
        words.size() == 2 && (words[0] == "ms" || words[0] == "mass-spring" || words[0] == "pbd");
    if (words.size() > 1 && !is_pair) name = fmt::format("{}", fmt::join(words, " "));
    if (std::ranges::count(demos, name) == 0) graph::fail_unknown("demo", name, demos);
    return name;
}

struct Option {
    std::string_view flag;
    const std::vector<std::string>& given;
    std::vector<std::string_view> demos;  ///< Those that take it; if empty, all.
    graph::Range range;
    std::size_t most = SIZE_MAX;  ///< Values, in all.
    bool whole = false;

    [[nodiscard]] std::vector<double> values(const std::string& demo) const {
        if (!given.empty() && !demos.empty() && std::ranges::count(demos, demo) == 0)
            fail("{}: {} does not take this option; it is for {}", flag, demo,
                 fmt::join(demos, ", "));
        if (given.size() > most) fail("{}: it is given twice; remove one", flag);
        std::vector<double> numbers;
        for (const std::string& text : given) {
            const std::optional<double> number = parse_number(text);
            if (!number || !range.holds(*number) || (whole && !parse_integer(text))) {
                fail("{}: expected a {}number, {}, not {}", flag, whole ? "whole " : "",
                     graph::describe_range(range), graph::quote(text));
            }
            numbers.push_back(*number);
        }
        return numbers;
    }
};

void apply_options(const DemoOptions& options, const std::string& demo, graph::Scene& scene) {
    const auto set = [&](const std::string& control, const Option& option) {
        for (const double value : option.values(demo)) scene.set("controls." + control, {value});
    };
    set("iterations", {"--iters",
                       options.iterations,
                       {"pbd-hang", "pbd-drop", "pbd-drop-floor", "pbd-drop-floor-dual"},
                       {1, 80},
                       1,
                       true});
    set("radius", {"--radius", options.radius, {"pbd-drop"}, {0.1, 1.5}});
    set("dt", {"--dt", options.time_step, {"pbd-drop-floor"}, {0.001, 0.01}});
    set("speed", {"--wind-speed", options.wind_speed, {"pbd-hang-wind"}, {0, 15}, 1});
    for (const double thickness :
         Option{"--self-thickness", options.thickness, {}, graph::positive}.values(demo)) {
        if (demo.starts_with("pbd")) scene.set("controls.thickness", {max(thickness, 1e-4)});
    }
    const std::vector<double> along =
        Option{"--wind-dir", options.wind_direction, {"pbd-hang-wind"}, graph::any_amount, 3}
            .values(demo);
    if (along.empty()) return;
    const Vec3 direction{along.at(0), along.at(1), along.at(2)};
    if (length(direction) < 1e-4)
        fail("--wind-dir: its length is under 0.0001; give a direction, such as 1 0 0");
    // The keys move each part between -1 and 1.
    const double largest = std::max({1.0, abs(direction.x), abs(direction.y), abs(direction.z)});
    for (int axis = 0; axis < 3; ++axis)
        scene.set(fmt::format("controls.wind_{}", "xyz"[axis]), {along[axis] / largest});
}

}  // namespace

void run_demo(const DemoOptions& demo, const RunOptions& options, const Console& console) {
    const std::string name = demo_named(demo.words);
    graph::Scene scene = graph::parse_scene(graph::find_example(name).text, name);
    apply_options(demo, name, scene);
    scene = edited_scene(std::move(scene), options);
    const std::vector<std::string> lines = scene.controls.lines_of(scene.overlay, scene.controls);
    if (!demo.headless && options.outputs.empty() && !options.report && options.cache.empty())
        return open_studio({options, demo.page, std::move(scene)}, console);
    if (!lines.empty() && !options.quiet)
        console.messages << fmt::format("{}: {}\n", name, fmt::join(lines, "; "));
    run_scene(std::move(scene), options, console);
}

}  // namespace rumple::cli
