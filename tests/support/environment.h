// What a test may ask of the run that it is part of.
#pragma once

#include <filesystem>
#include <optional>

namespace rumple::testing {

/// Whether heavy tests run at their full size, as under `./check --full` (RUMPLE_FULL=1).
bool full_size();

/// The folder of other people's sample files (RUMPLE_SAMPLES). Tests that need it skip without it.
std::optional<std::filesystem::path> samples();

}  // namespace rumple::testing
