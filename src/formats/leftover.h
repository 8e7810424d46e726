// What must not outlive the process, such as a partial file, even if that has to end at once.
#pragma once

#include <functional>
#include <list>

#include "core/function_ref.h"

namespace rumple {

/// Its owner tidies up in the usual way. This is for when there is no time to unwind.
class Leftover {
public:
    /// Runs `make`, so that discard_leftovers() comes wholly before or after it.
    Leftover(FunctionRef<void()> make, std::function<void()> discard);
    ~Leftover();
    Leftover(const Leftover&) = delete;
    Leftover& operator=(const Leftover&) = delete;

private:
    std::list<std::function<void()>>::iterator entry_;
};

/// From any thread, and the latest first. The process must then end: whoever makes or drops a
/// Leftover waits for ever.
void discard_leftovers();

}  // namespace rumple
