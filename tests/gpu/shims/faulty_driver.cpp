// A Vulkan driver for tests. It has lavapipe do the work, poses as a real GPU, and has the faults
// that these environment variables give it:
//
//   TEST_GPU_SUBMITS  It is lost at the submission after so many.
//   TEST_GPU_WAITS    It is lost while the host waits for it, after so many waits.
//   TEST_GPU_KB       Its memory.
//   TEST_GPU_BUFFERS  The storage buffers that a kernel may bind.
//   TEST_GPU_OPENS    It refuses to open after so many devices.
//   TEST_GPU_RESETS   If it is set, to open a device mends a loss, and the counts start again.
//
// As on real hardware, a lost device then fails every submission and every wait.
#include <dlfcn.h>
#include <vulkan/vulkan.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace {

std::uint64_t allowance(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? UINT64_MAX : std::strtoull(value, nullptr, 10);
}

std::atomic<std::uint64_t> submits, waits, bytes, opens;

bool is_lost() {
    return submits > allowance("TEST_GPU_SUBMITS") || waits > allowance("TEST_GPU_WAITS");
}

/// Lavapipe's function, in place of which ours was handed out.
template <auto ours>
decltype(ours) theirs = nullptr;

void pose(VkPhysicalDeviceProperties& about) {
    about.deviceType = TEST_GPU_TYPE;
    std::ranges::copy(TEST_GPU_NAME, about.deviceName);
    std::uint32_t& buffers = about.limits.maxPerStageDescriptorStorageBuffers;
    buffers = std::min<std::uint64_t>(buffers, allowance("TEST_GPU_BUFFERS"));
}

void describe(VkPhysicalDevice adapter, VkPhysicalDeviceProperties* about) {
    theirs<describe>(adapter, about);
    pose(*about);
}

void describe_more(VkPhysicalDevice adapter, VkPhysicalDeviceProperties2* about) {
    theirs<describe_more>(adapter, about);
    pose(about->properties);
}

VkResult open(VkPhysicalDevice adapter, const VkDeviceCreateInfo* def,
              const VkAllocationCallbacks* allocator, VkDevice* device) {
    if (++opens > allowance("TEST_GPU_OPENS")) return VK_ERROR_INITIALIZATION_FAILED;
    if (std::getenv("TEST_GPU_RESETS") != nullptr) submits = waits = 0;
    return theirs<open>(adapter, def, allocator, device);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* def,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    if ((bytes + def->allocationSize) / 1024 >= allowance("TEST_GPU_KB"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    bytes += def->allocationSize;
    return theirs<allocate>(device, def, allocator, memory);
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
    ++submits;
    return is_lost() ? VK_ERROR_DEVICE_LOST : theirs<submit>(queue, count, batches, fence);
}

/// The work is let finish, as lavapipe would otherwise go on in memory that has been freed.
VkResult wait(VkDevice device, const VkSemaphoreWaitInfo* awaited, std::uint64_t timeout) {
    const VkResult result = theirs<wait>(device, awaited, timeout);
    ++waits;
    return is_lost() ? VK_ERROR_DEVICE_LOST : result;
}

VkResult ask(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
    return is_lost() ? VK_ERROR_DEVICE_LOST : theirs<ask>(device, semaphore, value);
}

PFN_vkVoidFunction look_up(VkDevice device, const char* name);

template <auto ours>
PFN_vkVoidFunction in_place_of(PFN_vkVoidFunction function) {
    theirs<ours> = reinterpret_cast<decltype(ours)>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(ours);
}

PFN_vkVoidFunction hand_out(std::string_view name, PFN_vkVoidFunction function) {
    if (function == nullptr) return nullptr;
    if (name.ends_with("KHR")) name.remove_suffix(3);
    if (name == "vkGetPhysicalDeviceProperties") return in_place_of<describe>(function);
    if (name == "vkGetPhysicalDeviceProperties2") return in_place_of<describe_more>(function);
    if (name == "vkCreateDevice") return in_place_of<open>(function);
    if (name == "vkAllocateMemory") return in_place_of<allocate>(function);
    if (name == "vkQueueSubmit") return in_place_of<submit>(function);
    if (name == "vkWaitSemaphores") return in_place_of<wait>(function);
    if (name == "vkGetSemaphoreCounterValue") return in_place_of<ask>(function);
    if (name == "vkGetDeviceProcAddr") return in_place_of<look_up>(function);
    return function;
}

PFN_vkVoidFunction look_up(VkDevice device, const char* name) {
    return hand_out(name, theirs<look_up>(device, name));
}

template <class Function>
Function of_lavapipe(const char* name) {
    static void* const lavapipe = dlopen(LAVAPIPE, RTLD_NOW);
    return reinterpret_cast<Function>(dlsym(lavapipe, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the Vulkan loader asks for these.
extern "C" {

/// Later versions have the loader ask for more functions than the next.
VkResult vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
    *version = std::min(*version, 5U);
    return of_lavapipe<VkResult (*)(std::uint32_t*)>(__func__)(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
    return hand_out(name, of_lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}
}
// NOLINTEND(readability-identifier-naming)
