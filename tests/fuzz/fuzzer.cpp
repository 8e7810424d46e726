// The entry point for libFuzzer. `tools/sanitize fuzz` runs it in a folder of its own, once for
// each extension, which it gives as FUZZ_FILE. Without libFuzzer it is only compiled, for the
// linters.
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "core/error.h"
#include "read_anything.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const char* const file = std::getenv("FUZZ_FILE");
    const std::filesystem::path path = file ? file : "input.json";
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    // These name other files, which must stay within the folder.
    if (path.extension() == ".cfg" && bytes.find('/') != std::string_view::npos) return -1;
    if (path.extension().string().starts_with(".gl") && bytes.find("..") != std::string_view::npos)
        return -1;
    std::ofstream(path, std::ios::binary) << bytes;
    static_cast<void>(rumple::attempt([&] { rumple::testing::read_anything(path); }));
    return 0;
}
