// All that the page's commands act on. It outlives any page, so that none holds work of its own.
#pragma once

#include "studio/editing/hand.h"
#include "studio/editing/job.h"
#include "studio/editing/picker.h"
#include "studio/editing/recovery.h"
#include "studio/editing/view.h"

namespace rumple::studio {

struct ExportOrder {
    graph::Scene whole;    ///< No file that this names may be replaced...
    graph::Scene working;  ///< ...but only this part of it is simulated.
    std::filesystem::path scene_file, target;
    std::vector<std::string> only;  ///< The bodies to write; or none, for all.
};

/// Writes as `rumple run` would, and returns the lines that it prints. It throws once `stop` is
/// set.
using ShotWriter =
    std::function<std::string(ExportOrder, const std::atomic<bool>& stop, const OnProgress&)>;

/// A browser shows a page no disk. So its engine has folders of its own, which its worker sees to.
struct BrowserFolders {
    std::filesystem::path files;      ///< It is kept in the browser, and dialogs stay within it.
    std::filesystem::path downloads;  ///< What is written here is handed to the user.
};

/// What the program that the studio is in does for it.
struct Host {
    CookerSettings cooking;
    std::filesystem::path recovery_folder;
    ShotWriter write_shot;
    /// A line, for the terminal.
    std::function<void(const std::string&)> print = [](const std::string&) {};
    /// Is given each frame that is played while self-contacts are asked for.
    std::function<void(int frame, const SelfContactReport&)> print_contacts =
        [](int, const SelfContactReport&) {};
    std::optional<BrowserFolders> browser;
    bool can_draw = true;  ///< Whether an export can be pictures.
};

struct Recording {
    std::filesystem::path pattern;
    std::uint64_t count = 0;
};

struct Desk {
    Host host;
    Workbench bench{host.cooking};
    Recovery recovery;
    std::vector<Recovery::Orphan> orphans = recovery.orphans();

    ViewOptions view;
    Hand hand;
    std::optional<Picker> picker;
    std::optional<Job> export_job, dressing_job;
    std::optional<Recording> recording;

    int openings = 0;      ///< How many documents it has been given.
    bool is_demo = false;  ///< Then the viewport fills the page.
    bool is_fresh = true;  ///< Whether the start screen has yet to be answered.
    bool shows_handles = false, prints_contacts = false, has_quit = false;

    explicit Desk(Host given);

    void open(Document document);
    void end_picking();
    void toggle_recording();
    /// As the classic demos do after each key.
    void print_state(std::string_view action) const;
    /// Where files go that are given no folder.
    [[nodiscard]] std::filesystem::path beside_scene(const std::string& name) const;
    /// For a picture or a recording. It is not taken.
    [[nodiscard]] std::filesystem::path output_path(const std::string& name) const;
};

}  // namespace rumple::studio
