#include "support/environment.h"

#include <cstdlib>
#include <string_view>

namespace rumple::testing {

bool full_size() {
    const char* value = std::getenv("RUMPLE_FULL");
    return value != nullptr && std::string_view(value) == "1";
}

std::optional<std::filesystem::path> samples() {
    const char* value = std::getenv("RUMPLE_SAMPLES");
    if (value == nullptr || !std::filesystem::is_directory(value)) return std::nullopt;
    return value;
}

}  // namespace rumple::testing
