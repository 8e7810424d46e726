// All that the studio is, apart from how it is drawn: a document, its frames, and the time.
#pragma once

#include "studio/editing/cooker.h"
#include "studio/editing/nodes.h"

namespace rumple::studio {

/// Whose keys and views a scene comes with.
enum class Heritage : std::uint8_t { none, jello, prox };

enum class Ending : std::uint8_t { loop, stop, go_on };

struct Message {
    std::string text;
    bool is_trouble = false;
    std::optional<int> frame;   ///< At which a warning came up.
    std::optional<Vec3> place;  ///< m: where, if it says.
};

class Workbench {
public:
    Names selected;
    Ending ending = Ending::loop;
    bool shows_every_frame = false;  ///< Then playback does not follow the clock.
    std::vector<Message> messages;   ///< The latest is last.

    explicit Workbench(CookerSettings settings)
        : budget_(settings.budget), cooker_(std::move(settings)) {}

    /// Paused, at frame 0.
    void open(Document document);
    [[nodiscard]] const Document& document() const { return document_; }
    [[nodiscard]] const graph::Scene& scene() const { return *document_.scene(); }
    [[nodiscard]] Heritage heritage() const;
    /// Null unless just one is.
    [[nodiscard]] const graph::SceneNode* selected_node() const;
    /// Whether closing it would lose work. Playing with an example's controls is none.
    [[nodiscard]] bool has_unsaved_work() const;

    /// Runs it, and turns its failure into a message. Returns whether it succeeded.
    bool try_to(FunctionRef<void()> action);
    void say(std::string text, bool is_trouble = false);
    /// Of all that there have been.
    [[nodiscard]] std::size_t message_count() const { return message_count_; }

    /// As Document's, but a failure becomes a message.
    bool edit(FunctionRef<void(graph::Scene&)> change, std::string_view gesture = {});
    void end_gesture() { document_.end_gesture(); }
    void undo();
    void redo();
    bool save(const std::filesystem::path& path);

    /// An edit of the scene's controls. Simulations go on, and those `on_reset` wait for `restart`.
    void tune(FunctionRef<void(graph::Controls&)> change, std::string_view gesture = {});
    /// Returns whether it is one of the scene's keys.
    bool press(char key);
    /// To the values that they had when the scene was opened.
    void restore_controls();
    [[nodiscard]] std::vector<std::string> overlay() const;

    /// Shows this node's input in place of the output, until it is called with no name.
    void show_input_of(const std::string& node);

    [[nodiscard]] bool is_playing() const { return is_playing_; }
    void play(bool playing);
    void seek(int frame);
    /// To frame 0, with pending controls applied, and with what hands did forgotten.
    void restart();
    /// Pauses at the frame that is shown, and gives up the one that is being cooked.
    void halt();
    /// The frame that is asked for, which may not be ready.
    [[nodiscard]] int playhead() const { return static_cast<int>(clock_); }
    /// s: of that.
    [[nodiscard]] double time() const { return playhead() / scene().fps; }
    /// The scene's last, or the latest that playback has gone on to.
    [[nodiscard]] int last_frame() const;

    void touch(const graph::Touch& touch);

    /// Lets `seconds` pass on the clock, and takes the cooker's news.
    void tick(double seconds);
    [[nodiscard]] const Cooker::State& state() const { return state_; }
    /// It stays until an edit has given another. Null if there is none.
    [[nodiscard]] const CookedPointer& shown() const { return shown_; }
    /// Whether that is the last good frame, from before a node failed.
    [[nodiscard]] bool is_stale() const { return is_stale_; }
    /// The node at which cooking failed, or one that had a part in that frame and has a fault now.
    [[nodiscard]] const std::optional<std::string>& culprit() const { return culprit_; }
    /// Frame 0, or else the one that is shown, which there must be.
    [[nodiscard]] const Cooked& first() const { return state_.first ? *state_.first : *shown_; }
    [[nodiscard]] const Cooker& cooker() const { return cooker_; }
    [[nodiscard]] std::size_t budget() const { return budget_; }

private:
    [[nodiscard]] ScenePointer scene_to_cook() const;
    /// Hands the cooker what has changed.
    void follow_document(std::optional<Cooker::Change> how = {});
    void warn(graph::Warning warning);
    [[nodiscard]] std::optional<std::string> find_culprit() const;

    std::size_t budget_, message_count_ = 0;
    Document document_;
    ScenePointer opened_ = document_.scene(), cooking_;
    graph::Controls in_force_;
    std::string input_shown_;
    Cooker cooker_;
    Cooker::State state_ = cooker_.state();
    CookedPointer shown_;
    ScenePointer shown_scene_;  ///< What that came from, and with which faults.
    std::shared_ptr<const NodeNotes> shown_notes_;
    std::optional<std::string> culprit_;
    Names warned_of_;   ///< The subjects of warnings, since the last restart.
    double clock_ = 0;  ///< In frames.
    bool is_playing_ = false, is_stale_ = false;
};

}  // namespace rumple::studio
