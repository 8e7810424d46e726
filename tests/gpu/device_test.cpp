#include "gpu/device.h"

#include <gmock/gmock.h>

#include <array>
#include <cstdlib>

#include "support/assertions.h"

namespace rumple::gpu {
namespace {

constexpr WGPUBufferUsage readable = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;

void expect_round_trip(Device& device) {
    const std::array<std::uint8_t, 4> bytes{3, 1, 4, 1};
    const Buffer buffer = device.make_buffer(readable, bytes.size());
    device.write(buffer, std::as_bytes(std::span(bytes)));
    device.submit(device.begin_commands());
    EXPECT_THAT(device.read(buffer), ::testing::ElementsAreArray(bytes));
}

TEST(Device, TurnsABadCallIntoAFailureThatStays) {
    const auto expect_failure = [](const auto& call) {
        const std::shared_ptr<Device> device = Device::shared();
        expect_round_trip(*device);
        const Buffer buffer = device->make_buffer(WGPUBufferUsage_Vertex, 4);
        const auto failure = attempt([&] { call(*device, buffer); });
        ASSERT_FALSE(failure);
        EXPECT_THAT(failure.error().message, ::testing::HasSubstr(device->name()));
        EXPECT_TRUE(testing::fails_with(
            failure.error().message, [&] { device->begin_commands(); }, ErrorKind::system));
        EXPECT_NE(Device::shared(), device);
    };
    expect_failure([](Device& device, const Buffer&) { device.compile("fn broken("); });
    expect_failure(
        [](Device& device, const Buffer&) { device.make_buffer(readable, std::size_t{1} << 50); });
    expect_failure([](Device& device, const Buffer& buffer) { device.read(buffer); });
    expect_failure([](Device& device, const Buffer& buffer) {
        CommandEncoder commands = device.begin_commands();
        wgpuCommandEncoderClearBuffer(commands.get(), buffer.get(), 0, 1024);
        device.submit(std::move(commands));
    });
}

/// Whether a device takes a kernel with so many storage buffers, shared words and threads.
bool takes_kernel(int buffers, int shared_words, int threads) {
    std::string declarations, body;
    for (int k = 0; k < buffers; ++k) {
        declarations +=
            fmt::format("@group(0) @binding({0}) var<storage, read_write> b{0}: array<u32>;", k);
        body += fmt::format("b{}[k] = words[k];", k);
    }
    Device device;
    return static_cast<bool>(attempt([&] {
        const ShaderModule module = device.compile(
            fmt::format("{} var<workgroup> words: array<u32, {}>; @compute @workgroup_size({}) "
                        "fn main(@builtin(local_invocation_index) k: u32) {{ {} }}",
                        declarations, shared_words, threads, body));
        const WGPUComputePipelineDescriptor def{
            .compute = {.module = module.get(), .entryPoint = string_view("main")}};
        const ComputePipeline pipeline(wgpuDeviceCreateComputePipeline(device.get(), &def));
        device.check();
    }));
}

TEST(Device, HoldsKernelsToTheDefaultLimits) {
    EXPECT_TRUE(takes_kernel(8, 4096, 256));
    EXPECT_FALSE(takes_kernel(9, 4096, 256));
    EXPECT_FALSE(takes_kernel(8, 4096, 257));
    // wgpu states this one, but does not check it. tests/python/test_shaders.py does.
    EXPECT_EQ(Device().limits().maxComputeWorkgroupStorageSize, 16384);
}

#if defined(__linux__)

// Each of these runs in a new process, whose Vulkan loader has not yet read the environment.
TEST(Device, StartsSilentlyWithoutADesktop) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto start = [] {
        for (const char* name : {"XDG_RUNTIME_DIR", "DISPLAY", "WAYLAND_DISPLAY"}) unsetenv(name);
        // Desktops set this, and it replaces the loader's usual list of folders.
        setenv("XDG_DATA_DIRS", "/usr/share", 1);
        Device device;
        expect_round_trip(device);
        std::_Exit(::testing::Test::HasFailure() ? 1 : 0);
    };
    EXPECT_EXIT(start(), ::testing::ExitedWithCode(0), "^$");
}

TEST(Device, SaysWhatToInstallWhenThereIsNoDriver) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto start = [] {
        setenv("VK_LOADER_DRIVERS_DISABLE", "*", 1);
        const auto result = attempt([] { const Device device; });
        if (!result) std::fputs(result.error().message.c_str(), stderr);
        std::_Exit(0);
    };
    EXPECT_EXIT(start(), ::testing::ExitedWithCode(0), "^found no GPU.*lavapipe");
}

#endif

}  // namespace
}  // namespace rumple::gpu
