// Times a substep of water, or a copy of its arrays, on one thread, for bench/volumes.py.
//
//     water_substep step|copy COLUMNS_A_SIDE
//
// It prints the median ms.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>

#include "choppy_pool.h"

int main(int count, char** arguments) try {
    if (count != 3) throw std::runtime_error("expected step or copy, and the columns a side");
    const bool steps = std::string(arguments[1]) == "step";
    rumple::WaterGrid grid = choppy_pool(std::stoul(arguments[2]));
    rumple::WaterGrid spare = steps ? rumple::WaterGrid() : grid;
    const rumple::Workers workers(1);
    rumple::Waves waves;
    std::vector<double> times(101);
    workers.run([&] {
        for (double& time : times) {
            const auto start = std::chrono::steady_clock::now();
            if (steps) {
                waves.advance(grid, 9.81F, 0.999F, static_cast<float>(grid.longest_substep(9.81)),
                              workers);
            } else {
                spare = grid;
            }
            time =
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                    .count();
        }
    });
    std::ranges::sort(times);
    std::cout << times[times.size() / 2] << '\n';
    return std::isfinite((steps ? grid : spare).level[grid.cell(0, 0)]) ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << arguments[0] << ": " << error.what() << '\n';
    return 1;
}
