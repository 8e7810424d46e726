// What the program needs of the operating system.
#pragma once

#include <filesystem>

namespace rumple::cli {

bool messages_go_to_terminal();

/// The file of the program that is running, or nothing where the system does not tell.
std::filesystem::path own_program();

/// Becomes the program of this name in the same folder, with these arguments.
[[noreturn]] void become_sibling(const char* name, char** arguments);

}  // namespace rumple::cli
