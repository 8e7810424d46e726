// Work that goes on beside its owner's. It has a thread of its own, but in a browser it takes turns
// with the session: see web/background.cpp.
#pragma once

#include <functional>
#include <memory>

namespace rumple::studio {

class Background {
public:
    /// After each `wake`, `step` is called until it returns false. It must not throw.
    explicit Background(std::function<bool()> step);
    /// Waits for a step that has begun, and begins no other.
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    void wake();

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace rumple::studio
