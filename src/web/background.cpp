#include "web/background.h"

#include <chrono>
#include <deque>

#include "core/cancel.h"
#include "studio/editing/background.h"
#include "web/browser.h"

namespace rumple {
namespace {

using Clock = std::chrono::steady_clock;

/// Half of a screen's frame.
constexpr std::chrono::milliseconds longest_turn{8};

std::deque<std::function<void()>> waiting_steps;
Clock::time_point turn_began;

void pause_if_due() {
    if (Clock::now() - turn_began < longest_turn) return;
    web::wait_for({"pause"});
    turn_began = Clock::now();
}

}  // namespace

struct studio::Background::State : std::enable_shared_from_this<State> {
    std::function<bool()> step;
    bool is_awake = false;

    void wake() {
        if (std::exchange(is_awake, true)) return;
        waiting_steps.emplace_back([own = weak_from_this()] {
            const std::shared_ptr<State> state = own.lock();
            if (!state) return;
            state->is_awake = false;
            if (state->step()) state->wake();
        });
    }
};

studio::Background::Background(std::function<bool()> step) : state_(std::make_shared<State>()) {
    state_->step = std::move(step);
}

// There is no step to wait for: the cooker lives as long as the worker, and a job until it has
// ended.
studio::Background::~Background() = default;

void studio::Background::wake() {
    state_->wake();
}

bool web::has_background_work() {
    return !waiting_steps.empty();
}

void web::take_background_step() {
    CancelScope scope(nullptr);
    scope.take_turns = pause_if_due;
    turn_began = Clock::now();
    const std::function<void()> step = std::move(waiting_steps.front());
    waiting_steps.pop_front();
    step();
}

}  // namespace rumple
