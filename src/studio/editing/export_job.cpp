#include "studio/editing/export_job.h"

#include <sstream>

#include "cli/interrupt.h"

namespace rumple::studio {

ExportJob::ExportJob(graph::Scene scene, cli::RunOptions options)
    : thread_(&ExportJob::work, this, std::move(scene), std::move(options)) {}

ExportJob::~ExportJob() {
    cancel();
    thread_.join();
}

ExportJob::Progress ExportJob::progress() const {
    const std::scoped_lock held(lock_);
    return progress_;
}

void ExportJob::work(graph::Scene scene, const cli::RunOptions& options) {
    std::ostringstream said;
    const auto on_progress = [&](std::string_view task, int done, int total) {
        const std::scoped_lock held(lock_);
        progress_ = {std::string(task), done, total};
    };
    Progress end{.has_failed = true};
    try {
        cli::run_scene(std::move(scene), options, {said, said, false, &is_cancelled_, on_progress});
        std::string summary = said.str();
        summary.pop_back();
        end = {.outcome = std::move(summary)};
    } catch (const cli::Interrupted&) {
        end.outcome = "The export was stopped. Files that were finished are kept";
    } catch (const std::exception& error) {
        end.outcome = error.what();
    }
    const std::scoped_lock held(lock_);
    progress_ = std::move(end);
}

}  // namespace rumple::studio
