// Runs kernels that are written with traced numbers, on arrays that stay on the device.
#pragma once

#include <cstring>
#include <list>
#include <map>
#include <optional>
#include <tuple>

#include "core/workers.h"
#include "gpu/device.h"
#include "gpu/group.h"

namespace rumple::gpu {

/// What a kernel sees of an argument.
template <class Host>
struct TracedAs {
    using Type = Traced<Host>;
};
template <template <class> class Struct>
struct TracedAs<Struct<float>> {
    using Type = Struct<Real>;
};

struct Work {
    std::size_t dispatches = 0;
    std::size_t waits = 0;  ///< Of the host, for the device.
    /// What must cross the memory bus: for each dispatch and each array, what its threads load and
    /// store, but no more than the whole array once each way.
    double bytes = 0;
};

/// What one dispatch moves.
struct Load {
    std::string kernel;
    double bytes = 0;
};

/// Some of a buffer, and its counterpart on the host.
template <class Byte>
struct Transfer {
    const Buffer* buffer = nullptr;
    std::size_t offset = 0;
    std::span<Byte> place;
};
using Upload = Transfer<const std::byte>;
using Download = Transfer<std::byte>;

/// Puts what Compute::read shows in its places. These may be just the first few.
void deliver(std::span<const std::uint8_t> bytes, std::span<const Download> downloads,
             const Workers& workers = Workers(1));

/// In a kernel. Barriers may follow a branch on it, as they may not one on the thread's index.
Word group_number();

/// One thread's work on the shared device.
class Compute {
    std::shared_ptr<Device> shared_;

public:
    /// Dispatches. The device works on one batch while the next is queued.
    static constexpr std::size_t batch_size = 64;

    Device& device = *shared_;
    Work work;  ///< Since it was last cleared.

    explicit Compute(std::shared_ptr<Device> shared = Device::shared());

    /// Queues body(index, arguments...) for each index below `count`. The body is recorded the
    /// first time that its name is seen, so whatever changes must be among the arguments.
    template <class Body, class... Args>
    void run(std::string_view name, std::size_t count, const Body& body, const Args&... arguments) {
        queue(name, count, Launch::plain, body, arguments...);
    }
    /// The same in whole groups, whose threads may share memory.
    template <class Body, class... Args>
    void run_groups(std::string_view name, std::size_t count, const Body& body,
                    const Args&... arguments) {
        queue(name, count, Launch::grouped, body, arguments...);
    }
    /// For arrays that come and go: the body is recorded every time, and compiled only if it is
    /// new.
    template <class Body, class... Args>
    void run_once(std::string_view name, std::size_t count, const Body& body,
                  const Args&... arguments) {
        queue(name, count, Launch::once, body, arguments...);
    }

    /// For kernels that the device may pass over: what `queue` queues is returned, and not counted
    /// in `work.bytes`. `count` is for when they are known to have run.
    std::vector<Load> uncounted(FunctionRef<void()> queue);
    void count(const Load& load, std::size_t times = 1);

    /// Submits what is queued, after which other threads may read what it writes.
    void flush();

    /// To be called when arrays have been replaced.
    void forget_kernels();

    /// Bytes.
    [[nodiscard]] std::size_t largest_storage() const;
    /// Fails, saying so, if the adapter cannot bind one of this size.
    Buffer make_storage(std::size_t bytes);
    void write(const Buffer& buffer, std::span<const std::byte> bytes, std::size_t offset = 0);
    void write(std::span<const Upload> uploads, const Workers& workers);
    // Each of these waits for all that is queued.
    void read(std::span<const Download> downloads, const Workers& workers = Workers(1));
    /// This leaves them to `use`, which is as in Device::read.
    void read(std::span<const Download> downloads,
              FunctionRef<void(std::span<const std::uint8_t>)> use);
    std::vector<std::uint32_t> read(const Buffer& buffer);

private:
    static constexpr std::size_t slot_words = 64;

    enum class Launch : std::uint8_t { plain, grouped, once };
    struct Pipeline {
        BindGroupLayout layout;
        ComputePipeline pipeline;
    };
    /// All that use one device at the same time share these.
    struct Pipelines;
    static std::shared_ptr<Pipelines> pipelines_of(const Device& device);
    struct Kernel {
        const Pipeline* pipeline = nullptr;
        BindGroup bindings;
        std::vector<Access> traffic;
        std::string name;
    };
    struct Queued {
        const Kernel* kernel = nullptr;
        std::uint32_t groups = 0;
    };

    template <class Host>
    static auto traced_argument(std::uint32_t& next) {
        using Type = typename TracedAs<Host>::Type;
        Ids<Type> ids = ids_of(Type{});
        for (std::uint32_t& id : ids) id = from_bits(argument_word(next++), id);
        return std::bit_cast<Type>(ids);
    }
    static Word argument_word(std::uint32_t index);

    template <class Body, class... Args>
    void queue(std::string_view name, std::size_t count, Launch launch, const Body& body,
               const Args&... arguments) {
        static_assert((sizeof(Args) + ... + 4) <= 4 * slot_words);
        if (count == 0) return;
        const auto record = [&](Word index) {
            [[maybe_unused]] std::uint32_t next = 1;
            std::apply([&](const auto&... traced) { body(index, traced...); },
                       std::tuple{traced_argument<Args>(next)...});
        };
        [[maybe_unused]] std::uint32_t* words = dispatch(name, count, launch, record);
        ((std::memcpy(words, &arguments, sizeof(Args)), words += Ids<Args>().size()), ...);
    }

    /// Returns the place for its arguments.
    std::uint32_t* dispatch(std::string_view name, std::size_t count, Launch launch,
                            FunctionRef<void(Word)> body);
    /// Submits what is queued, and then the copies to `readback`.
    void submit(std::span<const Download> downloads = {}, const Buffer& readback = {});
    Kernel build(std::string_view name, bool grouped, FunctionRef<void(Word)> body);
    Pipeline compile(const std::string& source, std::span<const Recording::Binding> bindings);

    std::shared_ptr<Pipelines> pipelines_;
    Buffer arguments_;
    /// For a few words, and for more. A read of each kind in turn then makes neither anew.
    std::array<Buffer, 2> readbacks_;
    std::map<std::string, Kernel, std::less<>> kernels_;
    std::list<Kernel> passing_;  ///< Those that run once.
    std::optional<std::vector<Load>> uncounted_;
    std::vector<Queued> queued_;
    std::vector<std::uint32_t> words_;
};

}  // namespace rumple::gpu
