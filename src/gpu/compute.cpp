#include "gpu/compute.h"

#include <fmt/format.h>

#include "core/blocks.h"
#include "core/cancel.h"
#include "core/error.h"
#include "gpu/kernel_clock.h"

namespace rumple::gpu {
namespace {

constexpr std::uint32_t plain_group_size = 64;
/// An axis takes at most 65,535 groups.
constexpr std::uint32_t groups_in_row = 32768;

/// Cuts them into tasks for several threads, as one alone copies far slower than the bus does.
template <class Byte>
std::vector<Transfer<Byte>> in_parts(std::span<const Transfer<Byte>> transfers) {
    constexpr std::size_t most = 512 << 10U;
    std::vector<Transfer<Byte>> parts;
    for (const auto& [buffer, offset, place] : transfers) {
        for (std::size_t first = 0; first < place.size(); first += most)
            parts.push_back({buffer, offset + first,
                             place.subspan(first, std::min(most, place.size() - first))});
    }
    return parts;
}

}  // namespace

struct Compute::Pipelines {
    std::mutex lock;
    std::map<std::string, Pipeline> by_source;
};

std::shared_ptr<Compute::Pipelines> Compute::pipelines_of(const Device& device) {
    static std::mutex lock;
    static std::map<const Device*, std::weak_ptr<Pipelines>> in_use;
    const std::scoped_lock held(lock);
    std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<Pipelines> pipelines = in_use[&device].lock();
    if (!pipelines) in_use[&device] = pipelines = std::make_shared<Pipelines>();
    return pipelines;
}

Compute::Compute(std::shared_ptr<Device> shared)
    : shared_(std::move(shared)),
      pipelines_(pipelines_of(device)),
      arguments_(device.make_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                    4 * slot_words * batch_size)) {}

Word group_number() {
    return Word::of(fmt::format("group.y * {}u + group.x", groups_in_row));
}

Word Compute::argument_word(std::uint32_t index) {
    return Word::of(fmt::format("arguments[{}][{}]", index / 4, index % 4));
}

Compute::Pipeline Compute::compile(const std::string& source,
                                   std::span<const Recording::Binding> bindings) {
    std::vector<WGPUBindGroupLayoutEntry> entries;
    for (std::uint32_t slot = 0; slot < Recording::first_binding + bindings.size(); ++slot) {
        const bool is_uniform =
            slot < Recording::first_binding || bindings[slot - Recording::first_binding].is_uniform;
        entries.push_back({.binding = slot,
                           .visibility = WGPUShaderStage_Compute,
                           .buffer = {.type = is_uniform ? WGPUBufferBindingType_Uniform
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
    const Word first = group_number() * size;
    const Word index = first + Word::of("thread");
    stop_if((grouped ? first : index) >= argument_word(0));
    body(index);
    recording.prune();
    const auto storage = static_cast<std::size_t>(
        std::ranges::count(recording.bindings, false, &Recording::Binding::is_uniform));
    if (const std::uint32_t most = device.limits().maxStorageBuffersPerShaderStage;
        storage > most) {
        throw DeviceFailure(
            device.name(),
            fmt::format("it gives a kernel {} buffers, and \"{}\" needs {}", most, name, storage));
    }
    const std::string source = fmt::format(
        "@group(0) @binding(0) var<uniform> arguments: array<vec4u, {}>;\n"
        "@group(0) @binding(1) var<uniform> constants: array<vec4u, {}>;\n"
        "{}@compute @workgroup_size({})\n"
        "fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: "
        "u32) {{\n{}}}\n",
        slot_words / 4, Recording::most_constants / 4, recording.declarations, size,
        recording.body());
    const std::scoped_lock held(pipelines_->lock);
    std::map<std::string, Pipeline>& compiled = pipelines_->by_source;
    auto found = compiled.find(source);
    if (found == compiled.end())
        found = compiled.emplace(source, compile(source, recording.bindings)).first;

    const Buffer constants = device.make_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                                4 * Recording::most_constants);
    device.write(constants, std::as_bytes(std::span(recording.constants)));
    std::vector<WGPUBindGroupEntry> entries{
        {.binding = 0, .buffer = arguments_.get(), .size = 4 * slot_words},
        {.binding = 1, .buffer = constants.get(), .size = WGPU_WHOLE_SIZE}};
    for (const Recording::Binding& binding : recording.bindings)
        entries.push_back({.binding = static_cast<std::uint32_t>(entries.size()),
                           .buffer = static_cast<WGPUBuffer>(binding.buffer),
                           .size = WGPU_WHOLE_SIZE});
    const WGPUBindGroupDescriptor bindings{.layout = found->second.layout.get(),
                                           .entryCount = entries.size(),
                                           .entries = entries.data()};
    Kernel kernel{&found->second, BindGroup(wgpuDeviceCreateBindGroup(device.get(), &bindings)),
                  recording.traffic(), std::string(name)};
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
    Load load{kernel->name};
    for (const Access& access : kernel->traffic)
        load.bytes += min(access.bytes * static_cast<double>(count), access.most);
    queued_.push_back({kernel, static_cast<std::uint32_t>(
                                   blocks_for(count, grouped ? group_size : plain_group_size))});
    ++work.dispatches;
    if (uncounted_) {
        uncounted_->push_back(std::move(load));
    } else {
        this->count(load);
    }
    words_.push_back(static_cast<std::uint32_t>(count));
    words_.resize(queued_.size() * slot_words);
    return &words_[words_.size() - slot_words + 1];
}

std::vector<Load> Compute::uncounted(FunctionRef<void()> queue) {
    uncounted_.emplace();
    queue();
    return *std::exchange(uncounted_, {});
}

void Compute::count(const Load& load, std::size_t times) {
    const double bytes = load.bytes * static_cast<double>(times);
    work.bytes += bytes;
    if (device.clock) device.clock->totals[load.kernel].bytes += bytes;
}

void Compute::flush() {
    if (!queued_.empty()) submit();
}

void Compute::submit(std::span<const Download> downloads, const Buffer& readback) {
    const auto queued = std::exchange(queued_, {});
    const auto words = std::exchange(words_, {});
    device.write(arguments_, std::as_bytes(std::span(words)));
    const auto passing = std::exchange(passing_, {});
    CommandEncoder commands = device.begin_commands();
    const std::size_t in_pass = device.clock ? 1 : queued.size();
    for (std::size_t first = 0; first < queued.size(); first += in_pass) {
        WGPUComputePassTimestampWrites stamps{};
        if (device.clock) stamps = device.clock->stamp(queued[first].kernel->name);
        const WGPUComputePassDescriptor described{.timestampWrites =
                                                      device.clock ? &stamps : nullptr};
        const Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease> pass(
            wgpuCommandEncoderBeginComputePass(commands.get(), &described));
        for (std::size_t k = first; k < first + in_pass; ++k) {
            const auto& [kernel, groups] = queued[k];
            const auto offset = static_cast<std::uint32_t>(4 * slot_words * k);
            wgpuComputePassEncoderSetPipeline(pass.get(), kernel->pipeline->pipeline.get());
            wgpuComputePassEncoderSetBindGroup(pass.get(), 0, kernel->bindings.get(), 1, &offset);
            wgpuComputePassEncoderDispatchWorkgroups(pass.get(), std::min(groups, groups_in_row),
                                                     blocks_for(groups, groups_in_row), 1);
        }
        wgpuComputePassEncoderEnd(pass.get());
    }
    std::size_t offset = 0;
    for (const auto& [buffer, from, place] : downloads) {
        wgpuCommandEncoderCopyBufferToBuffer(commands.get(), buffer->get(), from, readback.get(),
                                             offset, place.size());
        offset += place.size();
    }
    if (device.clock && !queued.empty()) {
        device.clock->submit(std::move(commands));
    } else {
        device.submit(std::move(commands));
    }
}

void Compute::forget_kernels() {
    flush();
    kernels_.clear();
}

std::size_t Compute::largest_storage() const {
    // A kernel's indices are words.
    return std::min<std::uint64_t>(
        {device.limits().maxStorageBufferBindingSize, device.limits().maxBufferSize, 1U << 31U});
}

Buffer Compute::make_storage(std::size_t bytes) {
    if (bytes > largest_storage())
        throw DeviceFailure(
            device.name(),
            fmt::format("this scene needs a buffer of {} MB, and it takes at most {} MB",
                        blocks_for(bytes, 1'000'000), largest_storage() / 1'000'000));
    return device.make_buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex |
                                  WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst,
                              bytes);
}

void Compute::write(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset) {
    flush();
    device.write(buffer, bytes, offset);
}

void Compute::write(std::span<const Upload> uploads, const Workers& workers) {
    flush();
    const std::vector<Upload> parts = in_parts(uploads);
    workers.for_each_uneven(parts.size(), [&](std::size_t k) {
        device.write(*parts[k].buffer, parts[k].place, parts[k].offset);
    });
}

void Compute::read(std::span<const Download> downloads,
                   FunctionRef<void(std::span<const std::uint8_t>)> use) {
    std::size_t size = 0;
    for (const Download& download : downloads) size += download.place.size();
    Buffer& readback = readbacks_[size > 256 ? 1 : 0];
    const std::size_t room = readback ? wgpuBufferGetSize(readback.get()) : 0;
    if (room <= size || room > 2 * size + 16) {
        readback = device.make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                      16 * (size / 14 + 1));
    }
    submit(downloads, readback);
    ++work.waits;
    device.read(readback, use);
}

void Compute::read(std::span<const Download> downloads, const Workers& workers) {
    read(downloads,
         [&](std::span<const std::uint8_t> bytes) { deliver(bytes, downloads, workers); });
}

std::vector<std::uint32_t> Compute::read(const Buffer& buffer) {
    std::vector<std::uint32_t> words(wgpuBufferGetSize(buffer.get()) / 4);
    const std::array all{Download{&buffer, 0, std::as_writable_bytes(std::span(words))}};
    read(all);
    return words;
}

void deliver(std::span<const std::uint8_t> bytes, std::span<const Download> downloads,
             const Workers& workers) {
    std::vector<Download> parts = in_parts(downloads);
    std::size_t offset = 0;
    for (Download& part : parts) part.offset = std::exchange(offset, offset + part.place.size());
    const CancelScope uninterrupted(nullptr, nullptr);
    workers.for_each_uneven(parts.size(), [&](std::size_t k) {
        std::memcpy(parts[k].place.data(), &bytes[parts[k].offset], parts[k].place.size());
    });
}

}  // namespace rumple::gpu
