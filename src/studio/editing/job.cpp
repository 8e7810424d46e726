#include "studio/editing/job.h"

#include "core/cancel.h"
#include "core/error.h"

namespace rumple::studio {

Job::Job(Work work, std::string if_stopped)
    : work_(std::move(work)), if_stopped_(std::move(if_stopped)) {
    background_.wake();
}

Job::Progress Job::progress() const {
    const std::scoped_lock held(lock_);
    return progress_;
}

bool Job::perform() {
    const auto on_progress = [&](std::string_view task, int done, int total) {
        const std::scoped_lock held(lock_);
        progress_ = {std::string(task), done, total};
    };
    Outcome outcome;
    try {
        const CancelScope scope(&is_stopped_);
        outcome = work_(is_stopped_, on_progress);
    } catch (...) {
        if (is_stopped_) {
            outcome = [text = if_stopped_] { fail("{}", text); };
        } else {
            outcome = [fault = std::current_exception()] { std::rethrow_exception(fault); };
        }
    }
    const std::scoped_lock held(lock_);
    progress_.outcome = std::move(outcome);
    return false;
}

}  // namespace rumple::studio
