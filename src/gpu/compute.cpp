#include "gpu/compute.h"

#include <fmt/format.h>

#include "core/blocks.h"
#include "core/error.h"
#include "gpu/kernel_clock.h"

namespace rumple::gpu {
namespace {

constexpr std::uint32_t plain_group_size = 64;
/// An axis takes at most 65,535 groups.
constexpr std::uint32_t groups_in_row = 32768;

}  // namespace

Compute::Compute(std::shared_ptr<Device> shared)
    : shared_(std::move(shared)),
      arguments_(device.make_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                    4 * slot_words * batch_size)) {}

std::uint32_t Compute::argument_word(std::uint32_t index, bool whole) {
    return Recording::current().define(
        fmt::format("bitcast<{}>(arguments[{}][{}])", whole ? "u32" : "f32", index / 4, index % 4),
        {});
}

Compute::Pipeline Compute::compile(const std::string& source, std::size_t buffer_count) {
    std::vector<WGPUBindGroupLayoutEntry> entries;
    for (std::uint32_t slot = 0; slot <= buffer_count; ++slot) {
        entries.push_back({.binding = slot,
                           .visibility = WGPUShaderStage_Compute,
                           .buffer = {.type = slot == 0 ? WGPUBufferBindingType_Uniform
                                                        : WGPUBufferBindingType_Storage,
                                      .hasDynamicOffset = slot == 0 ? 1U : 0U}});
    }
    const WGPUBindGroupLayoutDescriptor described{.entryCount = entries.size(),
                                                  .entries = entries.data()};
    Pipeline made{BindGroupLayout(wgpuDeviceCreateBindGroupLayout(device.get(), &described))};
    device.check();
    WGPUBindGroupLayout group = made.layout.get();
    const WGPUPipelineLayoutDescriptor groups{.bindGroupLayoutCount = 1,
                                              .bindGroupLayouts = &group};
    const Owned<WGPUPipelineLayout, wgpuPipelineLayoutRelease> layout(
        wgpuDeviceCreatePipelineLayout(device.get(), &groups));
    const ShaderModule module = device.compile(source);
    const WGPUComputePipelineDescriptor pipeline{
        .layout = layout.get(),
        .compute = {.module = module.get(), .entryPoint = string_view("main")}};
    made.pipeline.reset(wgpuDeviceCreateComputePipeline(device.get(), &pipeline));
    device.check();
    return made;
}

Compute::Kernel Compute::build(std::string_view name, bool grouped, FunctionRef<void(Word)> body) {
    Recording recording;
    const std::uint32_t size = grouped ? group_size : plain_group_size;
    const Word index =
        Word::of(fmt::format("(group.y * {}u + group.x) * {}u + thread", groups_in_row, size));
    stop_if((grouped ? Word::of("$ - thread", {index.id}) : index) >=
            std::bit_cast<Word>(argument_word(0, true)));
    body(index);
    if (const std::uint32_t most = device.limits().maxStorageBuffersPerShaderStage;
        recording.buffers.size() > most) {
        throw DeviceFailure(device.name(),
                            fmt::format("it gives a kernel {} buffers, and \"{}\" needs {}", most,
                                        name, recording.buffers.size()));
    }
    const std::string source = fmt::format(
        "@group(0) @binding(0) var<uniform> arguments: array<vec4u, {}>;\n{}@compute "
        "@workgroup_size({})\n"
        "fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: "
        "u32) {{\n{}}}\n",
        slot_words / 4, recording.declarations, size, recording.body);
    auto found = pipelines_.find(source);
    if (found == pipelines_.end())
        found = pipelines_.emplace(source, compile(source, recording.buffers.size())).first;

    std::vector<WGPUBindGroupEntry> entries{
        {.binding = 0, .buffer = arguments_.get(), .size = 4 * slot_words}};
    for (void* buffer : recording.buffers)
        entries.push_back({.binding = static_cast<std::uint32_t>(entries.size()),
                           .buffer = static_cast<WGPUBuffer>(buffer),
                           .size = WGPU_WHOLE_SIZE});
    const WGPUBindGroupDescriptor bindings{.layout = found->second.layout.get(),
                                           .entryCount = entries.size(),
                                           .entries = entries.data()};
    Kernel kernel{&found->second, BindGroup(wgpuDeviceCreateBindGroup(device.get(), &bindings)),
                  recording.bytes, 0, std::string(name)};
    for (void* buffer : recording.buffers)
        kernel.bound_bytes += wgpuBufferGetSize(static_cast<WGPUBuffer>(buffer));
    device.check();
    return kernel;
}

std::uint32_t* Compute::dispatch(std::string_view name, std::size_t count, Launch launch,
                                 FunctionRef<void(Word)> body) {
    if (queued_.size() == batch_size) flush();
    const bool grouped = launch == Launch::grouped;
    const Kernel* kernel = nullptr;
    if (launch == Launch::once) {
        kernel = &passing_.emplace_back(build(name, grouped, body));
    } else {
        auto found = kernels_.find(name);
        if (found == kernels_.end())
            found = kernels_.emplace(name, build(name, grouped, body)).first;
        kernel = &found->second;
    }
    queued_.push_back(
        {kernel, count,
         static_cast<std::uint32_t>(blocks_for(count, grouped ? group_size : plain_group_size))});
    ++work.dispatches;
    work.bytes += static_cast<double>(count * kernel->bytes);
    words_.push_back(static_cast<std::uint32_t>(count));
    words_.resize(queued_.size() * slot_words);
    return &words_[words_.size() - slot_words + 1];
}

// The device works on one batch while the next is queued.
void Compute::flush() {
    if (queued_.empty()) return;
    const auto queued = std::exchange(queued_, {});
    const auto words = std::exchange(words_, {});
    device.write(arguments_, std::as_bytes(std::span(words)));
    const auto passing = std::exchange(passing_, {});
    CommandEncoder commands = device.begin_commands();
    const std::size_t in_pass = device.clock ? 1 : queued.size();
    for (std::size_t first = 0; first < queued.size(); first += in_pass) {
        WGPUComputePassTimestampWrites stamps{};
        if (device.clock) {
            const Kernel& kernel = *queued[first].kernel;
            stamps = device.clock->stamp(
                kernel.name, static_cast<double>(std::min(queued[first].threads * kernel.bytes,
                                                          kernel.bound_bytes)));
        }
        const WGPUComputePassDescriptor described{.timestampWrites =
                                                      device.clock ? &stamps : nullptr};
        const Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease> pass(
            wgpuCommandEncoderBeginComputePass(commands.get(), &described));
        for (std::size_t k = first; k < first + in_pass; ++k) {
            const auto& [kernel, threads, groups] = queued[k];
            const auto offset = static_cast<std::uint32_t>(4 * slot_words * k);
            wgpuComputePassEncoderSetPipeline(pass.get(), kernel->pipeline->pipeline.get());
            wgpuComputePassEncoderSetBindGroup(pass.get(), 0, kernel->bindings.get(), 1, &offset);
            wgpuComputePassEncoderDispatchWorkgroups(pass.get(), std::min(groups, groups_in_row),
                                                     blocks_for(groups, groups_in_row), 1);
        }
        wgpuComputePassEncoderEnd(pass.get());
    }
    if (device.clock) {
        device.clock->submit(std::move(commands));
    } else {
        device.submit(std::move(commands));
    }
}

void Compute::forget_kernels() {
    flush();
    kernels_.clear();
}

Buffer Compute::make_storage(std::size_t bytes) {
    const std::uint64_t most =
        std::min(device.limits().maxStorageBufferBindingSize, device.limits().maxBufferSize);
    if (bytes > most)
        throw DeviceFailure(
            device.name(),
            fmt::format("this scene needs a buffer of {} MB, and it takes at most {} MB",
                        blocks_for(bytes, 1'000'000), most / 1'000'000));
    return device.make_buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex |
                                  WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst,
                              bytes);
}

void Compute::write(const Buffer& buffer, std::span<const std::uint32_t> words) {
    flush();
    device.write(buffer, std::as_bytes(words));
}

std::vector<std::uint32_t> Compute::read(const Buffer& buffer) {
    flush();
    const std::size_t size = wgpuBufferGetSize(buffer.get());
    const Buffer copy = device.make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, size);
    CommandEncoder commands = device.begin_commands();
    wgpuCommandEncoderCopyBufferToBuffer(commands.get(), buffer.get(), 0, copy.get(), 0, size);
    device.submit(std::move(commands));
    std::vector<std::uint32_t> words(size / 4);
    std::memcpy(words.data(), device.read(copy).data(), size);
    return words;
}

}  // namespace rumple::gpu
