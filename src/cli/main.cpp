#include <iostream>

#include "cli/platform.h"
#include "cli/program.h"

int main(int count, char** words) {
    using namespace rumple::cli;
    Console console{std::cout, std::cerr, messages_go_to_terminal()};
#ifdef RUMPLE_STUDIO
    // It is a program of its own, so that a run need not wait for its page to be built.
    console.open_studio = [&](const StudioRequest&) { become_sibling("rumple-studio", words); };
#endif
    return run_program({words + 1, words + count}, console);
}
