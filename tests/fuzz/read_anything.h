// Gives a file to the parser that its extension names, as the fuzzer and the test of its cases do.
#pragma once

#include <filesystem>

namespace rumple::testing {

/// It throws Failure on bad input. Anything else that it throws, and any crash, is a fault.
void read_anything(const std::filesystem::path& path);

}  // namespace rumple::testing
