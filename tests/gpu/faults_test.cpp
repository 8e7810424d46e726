// A Device on the faulty driver of shims/. Each case runs in a new process, as the Vulkan loader
// reads the environment once, and must end in silence.
#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <numeric>
#include <thread>

#include "gpu/device.h"
#include "gpu/panics.h"
#include "support/assertions.h"

#ifdef RUMPLE_SHIMS

namespace rumple::gpu {
namespace {

/// The exit status is what `body` returns. Its expectations that fail are printed.
template <class Body, class Status>
void expect_on_faulty_driver(const char* variable, int value, const Body& body, Status status) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto run = [&] {
        setenv("VK_DRIVER_FILES", RUMPLE_SHIMS "/discrete.json", 1);
        setenv(variable, std::to_string(value).c_str(), 1);
        const int code = body();
        const auto& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
        for (int k = 0; k < result.total_part_count(); ++k)
            std::cerr << result.GetTestPartResult(k);
        std::exit(code);
    };
    EXPECT_EXIT(run(), status, "^$") << variable << "=" << value;
}

/// Doubles some numbers with a kernel, which takes one submission and one wait.
void double_numbers(Device& device, std::uint32_t first, std::uint32_t count = 64) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    const auto bytes = std::as_bytes(std::span(numbers));
    Buffer stored;
    device.upload(stored, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc, bytes);
    const Buffer copy =
        device.make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, bytes.size());
    const ShaderModule module = device.compile(R"(
        @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) k: vec3u) {
            numbers[k.x] *= 2u;
        })");
    const WGPUComputePipelineDescriptor def{
        .compute = {.module = module.get(), .entryPoint = string_view("main")}};
    const ComputePipeline pipeline(wgpuDeviceCreateComputePipeline(device.get(), &def));
    device.check();
    const BindGroupLayout layout(wgpuComputePipelineGetBindGroupLayout(pipeline.get(), 0));
    const WGPUBindGroupEntry entry{.buffer = stored.get(), .size = WGPU_WHOLE_SIZE};
    const WGPUBindGroupDescriptor bound{.layout = layout.get(), .entryCount = 1, .entries = &entry};
    const BindGroup group(wgpuDeviceCreateBindGroup(device.get(), &bound));
    CommandEncoder commands = device.begin_commands();
    const Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease> pass(
        wgpuCommandEncoderBeginComputePass(commands.get(), nullptr));
    wgpuComputePassEncoderSetPipeline(pass.get(), pipeline.get());
    wgpuComputePassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass.get(), count / 64, 1, 1);
    wgpuComputePassEncoderEnd(pass.get());
    wgpuCommandEncoderCopyBufferToBuffer(commands.get(), stored.get(), 0, copy.get(), 0,
                                         bytes.size());
    device.submit(std::move(commands));
    const std::vector<std::uint8_t> result = device.read(copy);
    for (std::uint32_t& number : numbers) number *= 2;
    EXPECT_EQ(std::memcmp(result.data(), bytes.data(), bytes.size()), 0);
}

/// Returns how many of three rounds were done before the device failed for this cause.
int rounds_before(std::string_view cause, std::uint32_t count = 64) {
    int done = 0;
    Buffer survivor;  // It is freed after the device.
    std::shared_ptr<Device> device;
    try {
        device = Device::shared();
        survivor = device->make_buffer(WGPUBufferUsage_Vertex, 4);
        for (; done < 3; ++done) double_numbers(*device, done, count);
    } catch (const DeviceFailure& failure) {
        EXPECT_EQ(failure.kind(), ErrorKind::system);
        EXPECT_EQ(failure.incident.body, "Faulty discrete");
        EXPECT_THAT(failure.incident.other_body, ::testing::HasSubstr(cause));
        if (!device) return done;
        EXPECT_TRUE(testing::fails_with(
            failure.what(), [&] { double_numbers(*device, 0); }, ErrorKind::system));
        const auto again = attempt([] { return Device::shared(); });
        EXPECT_TRUE(!again || again.value() != device);
    }
    return done;
}

using ::testing::ExitedWithCode;

TEST(FaultyDevice, IsLostInASubmissionOrInAWait) {
    const auto rounds = [] { return rounds_before("its driver lost it"); };
    for (const char* variable : {"TEST_GPU_SUBMITS", "TEST_GPU_WAITS"}) {
        // With 3 waits, it is the release that meets the loss.
        for (int count = 0; count <= 3; ++count)
            expect_on_faulty_driver(variable, count, rounds, ExitedWithCode(count));
    }
}

TEST(FaultyDevice, RunsOutOfMemory) {
    const auto rounds = [] { return rounds_before("memory", 1U << 21U); };
    const auto ends_cleanly = [](int status) {
        return WIFEXITED(status) && WEXITSTATUS(status) <= 3;
    };
    expect_on_faulty_driver("TEST_GPU_KB", 0, rounds, ExitedWithCode(0));
    for (int size = 1 << 12; size < 1 << 20; size *= 2)
        expect_on_faulty_driver("TEST_GPU_KB", size, rounds, ends_cleanly);
    expect_on_faulty_driver("TEST_GPU_KB", 1 << 22, rounds, ExitedWithCode(3));
}

TEST(FaultyDevice, DoesNotOpen) {
    expect_on_faulty_driver(
        "TEST_GPU_OPENS", 0, [] { return rounds_before(""); }, ExitedWithCode(0));
}

TEST(FaultyDevice, IsLostUnderSeveralThreads) {
    const auto race = [] {
        const std::shared_ptr<Device> device = Device::shared();
        std::atomic<int> done = 0;
        const auto work = [&](std::uint32_t first) {
            while (attempt([&] { double_numbers(*device, first); })) ++done;
        };
        {
            const std::jthread a(work, 1000), b(work, 2000), c(work, 3000);
        }
        return done >= 18 && done <= 20 ? 0 : 1;
    };
    expect_on_faulty_driver("TEST_GPU_SUBMITS", 20, race, ExitedWithCode(0));
}

TEST(CatchPanic, GivesTheMessageAndLeavesOtherAbortsAlone) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto panic = [] { wgpuBufferGetSize(nullptr); };
    EXPECT_EQ(catch_panic(panic), "invalid buffer");
    EXPECT_EQ(catch_panic([] {}), std::nullopt);
    EXPECT_DEATH(panic(), "invalid buffer");
}

}  // namespace
}  // namespace rumple::gpu

#endif
