// core/workers.h on one thread. WebAssembly has no mode that flushes denormal numbers.
#include "core/workers.h"

#include "core/cancel.h"

namespace rumple {

struct Workers::Arena {};

Workers::Workers(int /*threads*/) {}

Workers::~Workers() = default;

void Workers::run(FunctionRef<void()> body) const {
    body();
}

// A check costs a look at the clock, which is more than a small task does.
void Workers::for_each(std::size_t count, FunctionRef<void(std::size_t)> task) const {
    constexpr std::size_t tasks_to_a_check = 32;
    for (std::size_t index = 0; index < count; ++index) {
        if (index % tasks_to_a_check == 0) check_cancelled();
        task(index);
    }
}

void Workers::for_each_uneven(std::size_t count, FunctionRef<void(std::size_t)> task) const {
    for_each(count, task);
}

}  // namespace rumple
