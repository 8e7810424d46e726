#include "gpu/adapters.h"

#include <fmt/ranges.h>
#include <wgpu.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <utility>

#if defined(__linux__)
#include <dlfcn.h>
#endif

#include "core/error.h"

namespace rumple::gpu {
namespace {

using Rank = std::pair<int, long>;

/// Higher is faster. Of two software drivers, such as the system's and the environment's, the
/// newer: Mesa 26 draws our pictures up to twice as fast as Mesa 22.
Rank rank(const WGPUAdapterInfo& info) {
    if (info.adapterType == WGPUAdapterType_DiscreteGPU) return {3, 0};
    if (info.adapterType == WGPUAdapterType_IntegratedGPU) return {2, 0};
    if (info.adapterType != WGPUAdapterType_CPU) return {1, 0};
    const std::string driver = to_string(info.description);
    const std::size_t version = std::min(driver.find_first_of("0123456789"), driver.size());
    return {0, std::strtol(driver.c_str() + version, nullptr, 10)};
}

const char* api_of(WGPUBackendType backend) {
    if (backend == WGPUBackendType_Vulkan) return "Vulkan";
    if (backend == WGPUBackendType_WebGPU) return "WebGPU";
    return backend == WGPUBackendType_Metal ? "Metal" : "Direct3D";
}

void prepare_vulkan() {
#if defined(__linux__)
    // Mesa's Vulkan layer asks the desktop which GPU to list first, and where there is no desktop
    // the Wayland library prints a complaint.
    const char* folder = std::getenv("XDG_RUNTIME_DIR");
    if (folder == nullptr || folder[0] != '/') setenv("NODEVICE_SELECT", "1", 0);
    // Not every build of the loader looks for the drivers that were installed along with it.
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(wgpuCreateInstance), &library) == 0) return;
    const auto drivers =
        std::filesystem::path(library.dli_fname).parent_path().parent_path() / "share/vulkan/icd.d";
    if (std::error_code ignored; is_directory(drivers, ignored))
        setenv("VK_ADD_DRIVER_FILES", drivers.c_str(), 0);
#endif
}

struct RankedAdapter : FoundAdapter {
    Rank rank;
};

/// The fastest first.
std::vector<RankedAdapter> find_adapters(WGPUInstance instance) {
    std::vector<WGPUAdapter> handles(wgpuInstanceEnumerateAdapters(instance, nullptr, nullptr));
    if (!handles.empty()) wgpuInstanceEnumerateAdapters(instance, nullptr, handles.data());
    std::vector<RankedAdapter> found;
    for (WGPUAdapter handle : handles) {
        WGPUAdapterInfo info{.adapterType = WGPUAdapterType_Unknown};
        WGPULimits limits{};
        wgpuAdapterGetInfo(handle, &info);
        wgpuAdapterGetLimits(handle, &limits);
        found.push_back({{decltype(FoundAdapter::handle)(handle),
                          {to_string(info.device), api_of(info.backendType),
                           info.adapterType == WGPUAdapterType_CPU,
                           std::min(limits.maxBufferSize, limits.maxStorageBufferBindingSize)}},
                         rank(info)});
        wgpuAdapterInfoFreeMembers(info);
    }
    std::ranges::stable_sort(found, std::greater(), &RankedAdapter::rank);
    return found;
}

}  // namespace

Instance make_instance() {
    prepare_vulkan();
    // OpenGL is left out: it wants a display.
    const WGPUInstanceExtras extras{
        .chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
        .backends = WGPUInstanceBackend_Primary};
    const WGPUInstanceDescriptor descriptor{.nextInChain = &extras.chain};
    return Instance(wgpuCreateInstance(&descriptor));
}

FoundAdapter find_adapter(const Instance& instance, std::size_t index) {
    std::vector<RankedAdapter> found = find_adapters(instance.get());
    if (found.empty()) {
        fail(ErrorKind::system,
             "found no GPU and no software Vulkan; install a Vulkan driver such as Mesa's "
             "lavapipe, and unset VK_DRIVER_FILES and VK_ICD_FILENAMES if they are set");
    }
    if (index < found.size()) return {std::move(found[index].handle), found[index].about};
    std::vector<std::string> choices;
    choices.reserve(found.size());
    for (const RankedAdapter& each : found)
        choices.push_back(fmt::format("gpu:{} ({})", choices.size(), each.about.name));
    fail("there is no gpu:{}; this machine has {}", index, fmt::join(choices, ", "));
}

}  // namespace rumple::gpu

std::vector<rumple::Adapter> rumple::list_adapters() {
    const gpu::Instance instance = gpu::make_instance();
    std::vector<Adapter> adapters;
    for (const gpu::RankedAdapter& found : gpu::find_adapters(instance.get()))
        adapters.push_back(found.about);
    return adapters;
}
