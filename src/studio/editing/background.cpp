#include "studio/editing/background.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace rumple::studio {

struct Background::State {
    std::mutex lock;
    std::condition_variable changed;
    bool is_awake = false, is_ending = false;
    std::thread thread;

    void work(const std::function<bool()>& step) {
        for (std::unique_lock held(lock);;) {
            changed.wait(held, [&] { return is_ending || is_awake; });
            if (is_ending) return;
            is_awake = false;
            held.unlock();
            const bool has_more = step();
            held.lock();
            is_awake |= has_more;
        }
    }

    void raise(bool& flag) {
        const std::scoped_lock held(lock);
        flag = true;
        changed.notify_one();
    }
};

Background::Background(std::function<bool()> step) : state_(std::make_shared<State>()) {
    state_->thread = std::thread(&State::work, state_.get(), std::move(step));
}

Background::~Background() {
    state_->raise(state_->is_ending);
    state_->thread.join();
}

void Background::wake() {
    state_->raise(state_->is_awake);
}

}  // namespace rumple::studio
