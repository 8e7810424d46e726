#include <iostream>

#include "cli/platform.h"
#include "cli/program.h"

int main(int count, char** words) {
    using namespace rumple::cli;
    return run_program({words + 1, words + count},
                       {std::cout, std::cerr, messages_go_to_terminal()});
}
