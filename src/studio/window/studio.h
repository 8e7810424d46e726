// The panels, put together.
#pragma once

#include "studio/window/actions.h"
#include "studio/window/canvas.h"
#include "studio/window/details.h"
#include "studio/window/files.h"
#include "studio/window/viewport.h"
#include "studio/window/window.h"

namespace rumple::studio {

/// Until the window is closed. A scene that cannot be read fails before it opens.
void run_studio(const cli::WindowRequest& request, const cli::Console& console);

class Studio {
public:
    /// With no document, it shows the start screen.
    Studio(Window& window, std::optional<Document> document, const cli::WindowRequest& request,
           const cli::Console& console);

    /// Between the window's begin_frame and end_frame.
    void draw();

    /// After end_frame, as it replaces the picture that the frame shows.
    void take_pictures();

    [[nodiscard]] Workbench& bench() { return bench_; }
    [[nodiscard]] Files& files() { return files_; }
    /// s: until it must be drawn again, if nothing happens.
    [[nodiscard]] double patience();

private:
    struct Recording {
        std::filesystem::path pattern;
        std::uint64_t count = 0;
        CookedPointer last;
    };

    void on_open();
    void draw_menus(std::span<const Action> actions);
    void draw_editor(float height);
    void draw_stage(float height);
    void draw_toolbar();
    void draw_status();
    void run(const Action* action);
    void report_to_terminal();

    // studio_actions.cpp
    [[nodiscard]] std::vector<Action> actions();
    void add_edit_actions(std::vector<Action>& all);
    void add_view_actions(std::vector<Action>& all);
    void take(const FieldRequest& request);
    void step(int frames);
    void save_picture();
    void toggle_recording();
    void place_camera_node();

    // studio_classics.cpp
    void add_control_actions(std::vector<Action>& all);
    void add_jello_actions(std::vector<Action>& all);
    void add_prox_actions(std::vector<Action>& all);
    void print_state(std::string_view action);

    Window& window_;
    const cli::Console& console_;
    Workbench bench_;
    Canvas canvas_;
    Details details_;
    Entry entry_;
    Viewport viewport_;
    Files files_;
    std::optional<Recording> recording_;
    bool shows_editor_ = true, shows_plots_ = true, shows_keys_ = false;
    bool prints_contacts_ = false, prints_rate_ = false, wants_picture_ = false;
    int contacts_printed_at_ = 0;  ///< A frame.
    double rate_printed_at_ = 0;   ///< s.
    std::size_t messages_seen_ = 0;
    double message_at_ = 0;  ///< s.
};

}  // namespace rumple::studio
