// Lets another thread, or a signal, stop long work within moments, however deep in it is.
#pragma once

#include <atomic>

namespace rumple {

/// While it lives, check_cancelled() on this thread fails once the flag is set. Scopes nest, and
/// any of their flags counts.
class CancelScope {
public:
    /// The flag may be null. A thread that helps another gives that one's scope as `outer`.
    explicit CancelScope(const std::atomic<bool>* flag, const CancelScope* outer = innermost());
    ~CancelScope();
    CancelScope(const CancelScope&) = delete;
    CancelScope& operator=(const CancelScope&) = delete;

    /// For a thread that has other things to see to: check_cancelled() calls it. It may run
    /// other work, under a scope with no outer one.
    void (*take_turns)() = nullptr;

    /// Of this thread, or null.
    static const CancelScope* innermost();

private:
    friend void check_cancelled();

    const std::atomic<bool>* flag_;
    const CancelScope *outer_, *replaced_;
};

/// Workers call it before each task. A long loop that does not use them must call it itself.
void check_cancelled();

}  // namespace rumple
