// Writes a shot as `rumple run` would, on a thread of its own.
#pragma once

#include <mutex>
#include <thread>

#include "cli/commands.h"

namespace rumple::studio {

class ExportJob {
public:
    ExportJob(graph::Scene scene, cli::RunOptions options);
    /// Stops it. A file that is not complete is not left.
    ~ExportJob();
    ExportJob(const ExportJob&) = delete;
    ExportJob& operator=(const ExportJob&) = delete;

    struct Progress {
        std::string task = "Starting";
        int done = 0, total = 0;
        std::optional<std::string> outcome;  ///< Once it has ended.
        bool has_failed = false;
    };
    [[nodiscard]] Progress progress() const;
    void cancel() { is_cancelled_ = true; }

private:
    void work(graph::Scene scene, const cli::RunOptions& options);

    mutable std::mutex lock_;
    Progress progress_;
    std::atomic<bool> is_cancelled_ = false;
    std::thread thread_;
};

}  // namespace rumple::studio
