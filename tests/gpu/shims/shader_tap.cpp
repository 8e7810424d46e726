// Loaded with LD_PRELOAD, it copies each WGSL source that the program compiles into the folder that
// TEST_SHADER_FOLDER names. A file is named after its hash, so that each source is there once.
#include <dlfcn.h>
#include <webgpu.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming)
WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device,
                                              const WGPUShaderModuleDescriptor* descriptor) {
    const auto& code = reinterpret_cast<const WGPUShaderSourceWGSL*>(descriptor->nextInChain)->code;
    const std::string_view source(code.data, code.length);
    if (const char* folder = std::getenv("TEST_SHADER_FOLDER")) {
        const std::string name = std::to_string(std::hash<std::string_view>()(source)) + ".wgsl";
        std::ofstream(std::filesystem::path(folder) / name) << source;
    }
    return reinterpret_cast<WGPUProcDeviceCreateShaderModule>(dlsym(RTLD_NEXT, __func__))(
        device, descriptor);
}
