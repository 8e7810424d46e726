#include "studio/editing/workbench.h"

#include <algorithm>

#include "formats/paths.h"
#include "graph/arguments.h"

namespace rumple::studio {
namespace {

using Change = Cooker::Change;

constexpr std::size_t most_messages = 200;

void set_controls(graph::Scene& scene, const graph::Controls& controls) {
    scene.controls = controls;
    if (!scene.fps_control.is_null()) scene.set("fps", graph::Value(scene.fps_control));
}

/// A wind that is given a speed needs a direction too.
bool has_aimless_wind(const graph::Scene& scene) {
    return std::ranges::any_of(scene.nodes, [&](const graph::SceneNode& node) {
        if (node.type != "wind" || node.bypass) return false;
        const graph::Arguments arguments(scene, node);
        return arguments.is_given("speed") && arguments.vector("velocity") == Vec3{};
    });
}

}  // namespace

void Workbench::open(Document document) {
    document_ = std::move(document);
    opened_ = document_.scene();
    selected.clear();
    messages.clear();
    input_shown_.clear();
    shown_.reset();
    is_playing_ = false;
    ending = Ending::loop;
    if (heritage() == Heritage::jello || !scene().controls.all.empty()) ending = Ending::go_on;
    if (heritage() == Heritage::prox) ending = Ending::stop;
    for (const std::string& warning : scene().warnings) say(warning, true);
    restart();
}

Heritage Workbench::heritage() const {
    const std::string extension = scene().imported.empty() ? "" : extension_of(scene().imported[0]);
    if (extension == ".w") return Heritage::jello;
    return extension == ".cfg" ? Heritage::prox : Heritage::none;
}

const graph::SceneNode* Workbench::selected_node() const {
    return selected.size() == 1 ? find_node(scene(), *selected.begin()) : nullptr;
}

bool Workbench::has_unsaved_work() const {
    if (!document_.is_modified()) return false;
    if (!document_.path().empty() || document_.scene() == opened_) return true;
    graph::Scene untuned = scene();
    set_controls(untuned, opened_->controls);
    return untuned != *opened_;
}

bool Workbench::try_to(FunctionRef<void()> action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        say(error.what(), true);
        return false;
    }
}

void Workbench::say(std::string text, bool is_trouble) {
    if (messages.size() == most_messages) messages.erase(messages.begin());
    messages.push_back({std::move(text), is_trouble});
    ++message_count_;
}

bool Workbench::edit(FunctionRef<void(graph::Scene&)> change, std::string_view gesture) {
    const bool done = try_to([&] { document_.edit(change, gesture); });
    follow_document();
    return done;
}

void Workbench::undo() {
    document_.undo();
    follow_document();
}

void Workbench::redo() {
    document_.redo();
    follow_document();
}

bool Workbench::save(const std::filesystem::path& path) {
    return try_to([&] {
        const std::filesystem::path kept = document_.save(path);
        std::string text = "Saved " + path.string();
        if (!kept.empty()) text += "; the file as it was, with its comments, is " + kept.string();
        const bool has_faults = !state_.notes->faults.empty();
        say(text + (has_faults ? "; it will not run until its faults are mended" : ""), has_faults);
        // Its paths start from another folder now, but lead to the same files.
        cooking_ = scene_to_cook();
    });
}

void Workbench::tune(FunctionRef<void(graph::Controls&)> change, std::string_view gesture) {
    try_to([&] {
        document_.edit(
            [&](graph::Scene& edited) {
                graph::Controls controls = edited.controls;
                change(controls);
                set_controls(edited, controls);
                if (has_aimless_wind(edited) && !has_aimless_wind(scene())) edited = scene();
            },
            gesture);
    });
    follow_document(Change::retune);
}

bool Workbench::press(char key) {
    if (!graph::Controls(scene().controls).press(key)) return false;
    tune([&](graph::Controls& controls) { controls.press(key); });
    return true;
}

void Workbench::restore_controls() {
    tune([&](graph::Controls& controls) { controls = opened_->controls; });
}

std::vector<std::string> Workbench::overlay() const {
    const auto lines =
        attempt([&] { return scene().controls.lines_of(scene().overlay, in_force_); });
    return lines ? lines.value() : std::vector{lines.error().message};
}

void Workbench::show_input_of(const std::string& node) {
    input_shown_ = node;
    shown_.reset();
    is_playing_ = false;
    restart();
}

ScenePointer Workbench::scene_to_cook() const {
    const graph::SceneNode* node = find_node(scene(), input_shown_);
    graph::Controls controls = scene().controls;
    for (const graph::Control& control : in_force_.all) {
        if (control.on_reset) controls.set(control.name, {control.value});
    }
    if (!node && controls.all == scene().controls.all) return document_.scene();
    auto cooked = std::make_shared<graph::Scene>(scene());
    set_controls(*cooked, controls);
    if (node) cooked->output = selected_from(scene(), *node);
    return cooked;
}

void Workbench::follow_document(std::optional<Change> how) {
    std::erase_if(selected, [&](const std::string& name) { return !find_node(scene(), name); });
    const ScenePointer before = std::exchange(cooking_, scene_to_cook());
    if (how != Change::restart &&
        (before == cooking_ || (before && cook_alike(*before, *cooking_))))
        return;
    if (!how)
        how = before && !changes_simulation(*before, *cooking_) ? Change::downstream
                                                                : Change::restart;
    // Playback would otherwise stand still until the simulation had caught up.
    if (how == Change::restart && is_playing_) seek(0);
    if (how == Change::restart) warned_of_.clear();
    cooker_.load(cooking_, *how);
    state_.is_busy = true;
}

void Workbench::play(bool playing) {
    if (is_playing_ && !playing && shown_) seek(shown_->frame.number);
    if (playing && ending != Ending::go_on && playhead() >= scene().frames) seek(0);
    is_playing_ = playing;
}

void Workbench::seek(int frame) {
    clock_ = std::clamp(frame, 0, graph::max_frames);
    cooker_.want(playhead());
}

void Workbench::restart() {
    in_force_ = scene().controls;
    seek(0);
    follow_document(Change::restart);
}

void Workbench::halt() {
    is_playing_ = false;
    seek(shown_ ? shown_->frame.number : 0);
    cooker_.halt();
}

int Workbench::last_frame() const {
    return std::max({scene().frames, playhead(),
                     ending == Ending::go_on && !state_.runs.empty() ? state_.runs.back()[1] : 0});
}

void Workbench::touch(const graph::Touch& touch) {
    if (!shown_) return;
    cooker_.touch(touch, shown_->frame.number);
    if (touch.kind == graph::Touch::Kind::let_go) return;
    ending = Ending::go_on;
    is_playing_ = true;
}

// What goes on for many frames is said at the first of them.
void Workbench::warn(graph::Warning warning) {
    if (!warned_of_.insert(warning.subject.empty() ? warning.text : warning.subject).second) return;
    say(std::move(warning.text), true);
    messages.back().frame = warning.frame;
    messages.back().place = warning.place;
}

std::optional<std::string> Workbench::find_culprit() const {
    if (state_.has_failed) return state_.notes->failed_node;
    const Faults& faults = state_.notes->faults;
    if (!shown_ || faults.empty()) return {};
    const Names used = with_sources(*cooking_, {cooking_->output.begin(), cooking_->output.end()});
    const auto found = std::ranges::find_if(faults, [&](const auto& fault) {
        const graph::SceneNode* node = find_node(*cooking_, fault.first);
        // One that has lost its wires is being rebuilt, and its user wants to see the pieces.
        return node && !is_loose(*node) && (used.empty() || used.contains(node->name)) &&
               find_node(*shown_scene_, node->name) && !shown_notes_->faults.contains(node->name);
    });
    return found == faults.end() ? std::nullopt : std::optional(found->first);
}

void Workbench::tick(double seconds) {
    for (graph::Warning& warning : cooker_.take_warnings()) warn(std::move(warning));
    state_ = cooker_.state();
    if (state_.has_failed) is_playing_ = false;
    if (is_playing_ && state_.cooked) {
        // A simulation that is slower than the clock holds it back.
        const int ready = state_.cooked->frame.number;
        const double fps = cooking_->fps;
        clock_ = shows_every_frame
                     ? std::max(playhead(), shown_ == state_.cooked ? ready + 1 : ready)
                     : max(clock_, min(clock_ + seconds * fps, ready + 1 + playback_lead * fps));
        const int end = ending == Ending::go_on ? graph::max_frames : scene().frames;
        if (clock_ >= end + (ending == Ending::loop ? 1 : 0) && ready >= end) {
            is_playing_ = ending == Ending::loop;
            clock_ = is_playing_ ? 0 : end;
        }
        cooker_.want(std::min(playhead(), end));
        clock_ = min(clock_, end + 1.0 - (ready < end ? 1 : 0));
        state_ = cooker_.state();
    }
    culprit_ = find_culprit();
    is_stale_ = culprit_ && shown_ && !(state_.has_failed && state_.cooked);
    if (is_stale_ || !state_.cooked) return;
    shown_ = state_.cooked;
    shown_scene_ = cooking_;
    shown_notes_ = state_.notes;
}

}  // namespace rumple::studio
