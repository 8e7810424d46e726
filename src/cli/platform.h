// What the program needs of the operating system.
#pragma once

#include <filesystem>
#include <vector>

namespace rumple::cli {

bool messages_go_to_terminal();
bool has_display();

int process_number();
bool process_is_running(int number);

/// Where the user's programs keep what is to outlast them.
std::filesystem::path state_folder();

/// Becomes the program of this name in the same folder, with these arguments.
[[noreturn]] void become_sibling(const char* name, char** arguments);

/// Thrown where a run notices that it was asked to stop, so that destructors tidy up.
struct Interrupted {
    int signal = 0;
};

/// While it lives, Ctrl-C and other requests to end are noted instead of ending the program.
class InterruptWatch {
public:
    InterruptWatch();
    ~InterruptWatch();
    InterruptWatch(const InterruptWatch&) = delete;
    InterruptWatch& operator=(const InterruptWatch&) = delete;

    /// Throws Interrupted if a request has come.
    void check() const;

private:
    std::vector<void (*)(int)> old_handlers_;
};

}  // namespace rumple::cli
