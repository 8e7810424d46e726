#include "studio/editing/export_job.h"

namespace rumple::studio {

ExportJob::ExportJob(ShotWriter write, ExportOrder order)
    : thread_(&ExportJob::work, this, std::move(write), std::move(order)) {}

ExportJob::~ExportJob() {
    cancel();
    thread_.join();
}

ExportJob::Progress ExportJob::progress() const {
    const std::scoped_lock held(lock_);
    return progress_;
}

void ExportJob::work(const ShotWriter& write, ExportOrder order) {
    const auto on_progress = [&](std::string_view task, int done, int total) {
        const std::scoped_lock held(lock_);
        progress_ = {std::string(task), done, total};
    };
    Progress end{.has_failed = true};
    try {
        end = {.outcome = write(std::move(order), is_cancelled_, on_progress)};
    } catch (const std::exception& error) {
        end.outcome = error.what();
    } catch (...) {
        end.outcome = "The export was stopped. Files that were finished are kept";
    }
    const std::scoped_lock held(lock_);
    progress_ = std::move(end);
}

}  // namespace rumple::studio
