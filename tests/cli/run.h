// Runs the program in this process.
#pragma once

#include <sstream>

#include "cli/program.h"

namespace rumple::cli {

struct Outcome {
    int status = 0;
    std::string out, messages;
};

inline Outcome run(std::vector<std::string> arguments, bool is_terminal = false) {
    std::ostringstream out, messages;
    const int status = run_program(std::move(arguments), {out, messages, is_terminal});
    return {status, out.str(), messages.str()};
}

}  // namespace rumple::cli
