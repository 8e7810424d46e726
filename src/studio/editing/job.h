// Long work other than cooking, such as an export. It shows its progress, and can be stopped.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

#include "studio/editing/background.h"

namespace rumple::studio {

using OnProgress = std::function<void(std::string_view task, int done, int total)>;

class Job {
public:
    /// What is left for the job's owner to do on its own thread. It throws if the work failed.
    using Outcome = std::function<void()>;
    /// It runs in a CancelScope of `stop`, and throws once that is set.
    using Work = std::function<Outcome(const std::atomic<bool>& stop, const OnProgress&)>;

    /// `if_stopped` is the message of its failure then.
    Job(Work work, std::string if_stopped);
    /// Stops it.
    ~Job() { stop(); }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    struct Progress {
        std::string task = "Starting";
        int done = 0, total = 0;
        Outcome outcome;  ///< Once it has ended.
    };
    [[nodiscard]] Progress progress() const;
    void stop() { is_stopped_ = true; }

private:
    bool perform();

    Work work_;
    std::string if_stopped_;
    mutable std::mutex lock_;
    Progress progress_;
    std::atomic<bool> is_stopped_ = false;
    Background background_{[this] { return perform(); }};
};

}  // namespace rumple::studio
