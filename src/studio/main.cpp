// The rumple program with a window. The plain one becomes this when it is asked for one.
#include <iostream>

#include "cli/platform.h"
#include "studio/window/studio.h"

int main(int count, char** words) {
    using namespace rumple::cli;
    Console console{std::cout, std::cerr, messages_go_to_terminal()};
    console.open_window = [&](const WindowRequest& request) {
        rumple::studio::run_studio(request, console);
    };
    return run_program({words + 1, words + count}, console);
}
