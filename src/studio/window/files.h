// Opening, saving and exporting, and the dialogs on the way. One dialog is open at a time.
#pragma once

#include "studio/editing/export_job.h"
#include "studio/editing/recovery.h"
#include "studio/window/fields.h"
#include "studio/window/file_browser.h"

namespace rumple::studio {

class Files {
public:
    /// `on_open` is called whenever the workbench has been given another document.
    Files(Workbench& bench, cli::RunOptions options, std::function<void()> on_open);

    /// These ask first, if work would be lost.
    void new_scene();
    void open(const std::string& path_or_example);
    void quit();

    void show_start_screen();
    void browse_to_open();
    /// A mesh is added to the scene, and anything else is opened.
    void take(const std::string& path);
    void browse_for(const FieldRequest& request);
    void save(std::function<void()> then = {});
    void save_as(std::function<void()> then = {});
    void export_shot();

    /// Also keeps the recovery file up to date.
    void draw();
    void keep_recovery();

    [[nodiscard]] bool is_asking() const {
        return browser_ || if_not_lost_ || !orphans_.empty() || !examples_.empty();
    }
    [[nodiscard]] bool has_quit() const { return has_quit_; }
    /// Null unless an export is running.
    [[nodiscard]] ExportJob* export_job() { return export_ ? &*export_ : nullptr; }

private:
    struct Example {
        std::string name, description;
        bool is_classic = false;
    };

    void guard(std::function<void()> then);
    void load(FunctionRef<Document()> make);
    void browse(FileBrowser::Question question,
                std::function<void(const std::filesystem::path&)> then);
    [[nodiscard]] std::filesystem::path beside_scene(const std::string& name) const;

    // files_dialogs.cpp
    void draw_question();
    void draw_recovery();
    void draw_start_screen();

    Workbench& bench_;
    cli::RunOptions options_;
    std::function<void()> on_open_, if_not_lost_;
    std::optional<FileBrowser> browser_;
    std::function<void(const std::filesystem::path&)> on_chosen_;
    Recovery recovery_;
    std::vector<Recovery::Orphan> orphans_ = recovery_.orphans();
    double kept_at_ = 0;             ///< s.
    std::vector<Example> examples_;  ///< While the start screen is open.
    std::optional<ExportJob> export_;
    bool has_quit_ = false;
};

}  // namespace rumple::studio
