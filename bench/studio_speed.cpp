// Times the studio in its real window, which needs a display: `xvfb-run` will do.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "studio/window/studio.h"

namespace {

using namespace rumple;
using Clock = std::chrono::steady_clock;

double ms_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

/// Forty branches of five, all in view.
graph::Scene many_nodes() {
    graph::Scene scene{.source = "many"};
    for (int branch = 0; branch < 40; ++branch) {
        std::string last;
        for (const char* type : {"box", "transform", "noise", "transform", "material"}) {
            const std::size_t k = scene.nodes.size();
            const std::string name =
                studio::add_node(scene, type, {170.0 * (k % 10), 56.0 * std::floor(k / 10.0)});
            if (!last.empty()) studio::connect(scene, last, name);
            last = name;
        }
    }
    return scene;
}

graph::Scene long_chain() {
    return graph::parse_scene(R"({"nodes": {
        "sheet": {"type": "grid", "points": 317}, "bumps": {"type": "noise", "in": "sheet"},
        "tilted": {"type": "transform", "in": "bumps", "rotate": [20, 0, 0]},
        "smooth": {"type": "normals", "in": "tilted"}, "dyed": {"type": "material", "in": "smooth"}}})",
                              "chain");
}

class Trial {
public:
    Trial(studio::Window& window, graph::Scene scene)
        : window_(window), studio_(window, studio::Document(std::move(scene)), {}, console_) {
        for (int k = 0; k < 30 || studio_.bench().state().is_busy; ++k) draw();
    }

    /// Returns the ms of all but the device's drawing.
    double draw() {
        window_.wait(0);
        const auto start = Clock::now();
        window_.begin_frame();
        studio_.draw();
        const double own = ms_since(start);
        window_.end_frame();
        return own;
    }

    /// The ms until it is cooked, and until it is on the screen.
    std::array<double, 2> edit(const std::string& assignment) {
        studio::Workbench& bench = studio_.bench();
        const auto start = Clock::now();
        bench.edit([&](graph::Scene& scene) { scene.assign(assignment); });
        while (bench.cooker().state().is_busy) window_.wait(0.1);
        const double cooked = ms_since(start);
        draw();
        return {cooked, ms_since(start)};
    }

    studio::Workbench& bench() { return studio_.bench(); }

private:
    cli::Console console_{std::cout, std::cerr};
    studio::Window& window_;
    studio::Studio studio_;
};

}  // namespace

int main(int /*count*/, char** arguments) try {
    studio::Window window;
    fmt::print("On {}; medians, in ms.\n", gpu::Device::shared()->name());
    {
        Trial trial(window, many_nodes());
        trial.bench().selected = {"noise"};
        std::vector<double> times(101);
        std::ranges::generate(times, [&] { return trial.draw(); });
        fmt::print("200 nodes: {:.2f} of the studio's own work in a frame (target 4)\n",
                   median(times));
    }
    Trial trial(window, long_chain());
    for (const char* edited :
         {"sheet.size=[1.{}, 1]", "bumps.strength=0.1{}", "tilted.rotate=[{}, 0, 0]"}) {
        std::vector<double> cooked, shown;
        for (int k = 1; k <= 15; ++k) {
            const auto times = trial.edit(fmt::format(fmt::runtime(edited), k));
            cooked.push_back(times[0]);
            shown.push_back(times[1]);
        }
        const std::string_view name(edited);
        fmt::print("100,489 points, {}: cooked in {:.0f}, shown in {:.0f} (target 100)\n",
                   name.substr(0, name.find('=')), median(cooked), median(shown));
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << arguments[0] << ": " << error.what() << '\n';
    return 1;
}
