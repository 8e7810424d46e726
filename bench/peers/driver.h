// What the programs that drive the peers share.
#pragma once

#include <chrono>
#include <fstream>
#include <iostream>
#include <stdexcept>

template <class Work>
double ms_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

/// The arguments are a file to read and one to write. What `simulate` gives, the mean ms of a
/// frame, goes to standard output.
inline int run_driver(int count, char** arguments,
                      double (*simulate)(std::istream&, std::ostream&)) try {
    if (count != 3) throw std::runtime_error("expected a file to read and one to write");
    std::ifstream in(arguments[1]);
    std::ofstream out(arguments[2], std::ios::binary);
    std::cout << simulate(in, out) << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << arguments[0] << ": " << error.what() << '\n';
    return 1;
}
