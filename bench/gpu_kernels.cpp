// Each kernel's time by the device's own clock, beside its floor: the time that its bytes take at
// the speed of a plain copy.
//
//     gpu_kernels water COLUMNS_A_SIDE | noise POINTS_A_SIDE | SCENE FRAMES
#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "choppy_pool.h"
#include "gpu/kernel_clock.h"
#include "gpu/waves.h"
#include "graph/graph.h"
#include "graph/scene_files.h"

namespace {

using namespace rumple;
using Total = gpu::KernelClock::Total;

constexpr int repeats = 10;

/// Bytes a second, on arrays that no cache holds.
double copy_speed(gpu::Compute& compute, gpu::KernelClock& clock) {
    constexpr std::size_t count = 8'000'000;
    const gpu::Array<gpu::Real4> from(compute, count), to(compute, count);
    for (int round = 0; round <= repeats; ++round) {
        if (round == 1) clock.totals.clear();
        compute.run_once("copy", count, [&](gpu::Word k) { to.set(k, from[k]); });
        compute.flush();
    }
    const Total copied = std::exchange(clock.totals, {}).at("copy");
    return copied.bytes / copied.seconds;
}

// Each of these leaves out a first round, in which the driver compiles and clears.

void run_water(gpu::Compute& compute, gpu::KernelClock& clock, std::size_t side) {
    Pool pool;
    pool.grid = choppy_pool(side);
    gpu::DeviceWaves waves(compute, pool.grid);
    for (const int count : {2, repeats}) {
        clock.totals.clear();
        waves.advance(pool, 9.81, pool.grid.longest_substep(9.81), count);
        compute.flush();
    }
}

void run_scene(graph::Scene scene, gpu::KernelClock& clock, int frames) {
    graph::Graph graph(std::move(scene), 0, graph::Device::gpu);
    for (int frame = 0; frame <= frames + 1; ++frame) {
        if (frame == 2) clock.totals.clear();
        graph.cook(frame);
    }
}

graph::Scene noisy_sheet(int side) {
    return graph::parse_scene(fmt::format(R"({{"rumple": 1, "output": "bumps", "nodes": {{
        "sheet": {{"type": "grid", "points": {}}},
        "bumps": {{"type": "noise", "in": "sheet", "offset": {{"formula": ["t", 0, 0]}}}}}}}})",
                                          side),
                              "noise");
}

void print(const gpu::KernelClock& clock, double speed, int rounds) {
    std::map<std::string, Total> merged;  // What follows a # only tells kernels of one kind apart.
    for (const auto& [name, total] : clock.totals) {
        for (Total* sum : {&merged[name.substr(0, name.find(" #"))], &merged["all"]})
            *sum = {sum->dispatches + total.dispatches, sum->seconds + total.seconds,
                    sum->bytes + total.bytes};
    }
    std::vector<std::pair<std::string, Total>> rows(merged.begin(), merged.end());
    std::ranges::stable_sort(rows, std::greater(),
                             [](const auto& row) { return row.second.seconds; });
    fmt::print(
        "| Kernel | Dispatches | MB | ms | Floor ms | Times its floor "
        "|\n|---|---|---|---|---|---|\n");
    for (const auto& [name, total] : rows) {
        const double floor = total.bytes / speed;
        fmt::print("| {} | {:.0f} | {:.1f} | {:.3f} | {:.3f} | {:.1f} |\n", name,
                   static_cast<double>(total.dispatches) / rounds, total.bytes / rounds / 1e6,
                   1e3 * total.seconds / rounds, 1e3 * floor / rounds, total.seconds / floor);
    }
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 3) throw std::runtime_error("expected water, noise or a scene, and a count");
    const std::string what = arguments[1];
    const int size = std::max(std::stoi(arguments[2]), 1);
    gpu::Compute compute;
    gpu::KernelClock clock(compute.device);
    const double speed = copy_speed(compute, clock);
    int rounds = repeats;
    if (what == "water") {
        run_water(compute, clock, size);
    } else if (what == "noise") {
        run_scene(noisy_sheet(size), clock, repeats);
    } else {
        run_scene(graph::load_scene(what), clock, rounds = size);
    }
    fmt::print("{} copies {:.1f} GB a second. For one {}:\n\n", compute.device.name(), speed / 1e9,
               what == "water" ? "substep" : "frame");
    print(clock, speed, rounds);
    return 0;
} catch (const std::exception& error) {
    std::cerr << arguments[0] << ": " << error.what() << '\n';
    return 1;
}
