#include "formats/leftover.h"

#include <mutex>

namespace rumple {
namespace {

struct Register {
    std::mutex lock;
    std::list<std::function<void()>> discards;
};

/// One for the process, as it is the process that ends.
Register& the_register() {
    static Register all;
    return all;
}

}  // namespace

Leftover::Leftover(FunctionRef<void()> make, std::function<void()> discard) {
    Register& all = the_register();
    const std::scoped_lock held(all.lock);
    make();
    entry_ = all.discards.insert(all.discards.begin(), std::move(discard));
}

Leftover::~Leftover() {
    Register& all = the_register();
    const std::scoped_lock held(all.lock);
    all.discards.erase(entry_);
}

void discard_leftovers() {
    Register& all = the_register();
    all.lock.lock();
    for (const auto& discard : all.discards) discard();
}

}  // namespace rumple
