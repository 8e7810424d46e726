// The rumple program, apart from main(). Its manual: docs/command-line.md.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace rumple::cli {

struct Console {
    std::ostream& out;         ///< What a command was asked for.
    std::ostream& messages;    ///< Progress, warnings, errors and summaries.
    bool is_terminal = false;  ///< Of `messages`.
};

/// Returns the exit status. `arguments` does not hold the program's name.
int run_program(std::vector<std::string> arguments, const Console& console);

}  // namespace rumple::cli
