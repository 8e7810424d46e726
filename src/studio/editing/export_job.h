// Writes a shot on a thread of its own.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

#include "graph/scene.h"

namespace rumple::studio {

struct ExportOrder {
    graph::Scene whole;    ///< No file that this names may be replaced...
    graph::Scene working;  ///< ...but only this part of it is simulated.
    std::filesystem::path scene_file, target;
    std::vector<std::string> only;  ///< The bodies to write; or none, for all.
};

using OnProgress = std::function<void(std::string_view task, int done, int total)>;

/// Writes as `rumple run` would, and returns what it has to say. It throws once `stop` is set.
using ShotWriter =
    std::function<std::string(ExportOrder, const std::atomic<bool>& stop, const OnProgress&)>;

class ExportJob {
public:
    ExportJob(ShotWriter write, ExportOrder order);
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
    void work(const ShotWriter& write, ExportOrder order);

    mutable std::mutex lock_;
    Progress progress_;
    std::atomic<bool> is_cancelled_ = false;
    std::thread thread_;
};

}  // namespace rumple::studio
