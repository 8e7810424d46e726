// What the keeping of unsaved work needs of the operating system.
#pragma once

#include <filesystem>

namespace rumple::studio {

int process_number();
bool process_is_running(int number);

/// Empty if it is not set.
std::string environment_variable(const char* name);

/// Where the user's programs keep what is to outlast them.
std::filesystem::path state_folder();

}  // namespace rumple::studio
