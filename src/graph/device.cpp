#include "graph/device.h"

#include <charconv>

#include "core/error.h"
#include "graph/value.h"

namespace rumple::graph {

Device parse_device(std::string_view text) {
    if (text == "auto") return Device::automatic;
    if (text == "cpu") return Device::cpu;
    if (text == "gpu") return Device::gpu;
    if (constexpr std::string_view prefix = "gpu:"; text.starts_with(prefix)) {
        std::size_t index = 0;
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data() + prefix.size(), end, index);
        if (error == std::errc() && stop == end) return {Device::gpu, index};
    }
    fail(
        R"(expected "auto", "cpu", "gpu" or "gpu:N" with an N that `rumple devices` lists, not {})",
        quote(text));
}

}  // namespace rumple::graph
