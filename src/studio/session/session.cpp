#include "studio/session/session.h"

#include "core/error.h"
#include "studio/session/topics.h"

namespace rumple::studio {
namespace {

// All in s.
constexpr double screen_interval = 1.0 / 60, speaking_interval = 0.1, leisure_interval = 0.25;
/// The most work that a crash can lose.
constexpr double recovery_interval = 1;

}  // namespace

Session::Session(Host host) : desk_(std::move(host)) {
    for (const auto some : {node_commands, value_commands, time_commands, view_commands,
                            file_commands, browser_commands})
        commands_.merge(some());
}

void Session::greet() {
    part();
    page_.emplace();
}

void Session::part() {
    page_.reset();
    desk_.hand.let_go(desk_.bench);
    desk_.bench.end_gesture();
    desk_.shows_handles = false;
    if (desk_.recording) desk_.toggle_recording();
    keep_work();
}

void Session::perform(Command& command) {
    const std::string& name = command.text("do");
    if (name == "drawn") return page_->pictures.note_drawn();
    if (name == "detail") return page_->pictures.ask_for_detail();
    if (name == "drawsSlowly") {
        page_->pictures.is_drawn_slowly = true;
        return;
    }
    has_acted_ = true;
    const auto found = commands_.find(name);
    if (found == commands_.end()) fail("there is no command {}", graph::quote(name));
    found->second(desk_, command);
}

void Session::receive(std::string_view packet) {
    if (!page_) return;
    Workbench& bench = desk_.bench;
    bench.try_to([&] {
        const auto [head, body] = unpack(packet);
        Command command(head, body);
        const bool is_done = bench.try_to([&] { perform(command); });
        if (command.has("id"))
            page_->answers.push_back(object(
                {{"id", command.number("id")}, {"isDone", is_done}, {"value", command.answer}}));
    });
    if (desk_.picker && !find_node(bench.scene(), desk_.picker->node())) desk_.end_picking();
}

void Session::keep_work() {
    kept_at_ = now_;
    if (desk_.has_quit) return;
    Workbench& bench = desk_.bench;
    bench.try_to([&] {
        bench.has_unsaved_work() ? desk_.recovery.keep(bench.document()) : desk_.recovery.forget();
    });
}

void Session::follow_jobs() {
    Workbench& bench = desk_.bench;
    for (std::optional<Job>* job : {&desk_.export_job, &desk_.dressing_job}) {
        const Job::Outcome outcome = *job ? (*job)->progress().outcome : nullptr;
        if (!outcome) continue;
        job->reset();
        bench.try_to(outcome);
        has_acted_ = true;
    }
    const int shown = bench.shown() ? bench.shown()->frame.number : 0;
    int frame = std::exchange(contacts_printed_at_, shown) + 1;
    if (desk_.prints_contacts && frame <= shown) {
        for (const Figures& figures : bench.cooker().figures(frame, shown))
            desk_.host.print_contacts(frame++, figures.self_contacts);
    }
    if (now_ - kept_at_ > recovery_interval) keep_work();
}

std::string Session::changed_topics() {
    const ScenePointer& scene = desk_.bench.document().scene();
    const bool has_new_scene = std::exchange(page_->scene, scene) != scene;
    const bool is_at_leisure = std::exchange(has_acted_, false) || has_new_scene ||
                               now_ - page_->leisure_at > leisure_interval;
    if (is_at_leisure) page_->leisure_at = now_;
    std::string members;
    for (const auto& [name, pace, describe] : topics()) {
        std::string& sent = page_->topics[name];
        if (!sent.empty() && (pace == Pace::once || (pace == Pace::with_scene && !has_new_scene) ||
                              (pace == Pace::at_leisure && !is_at_leisure)))
            continue;
        std::string text = graph::to_json(describe(desk_).value);
        if (text == sent) continue;
        members += fmt::format("{}\"{}\": {}", members.empty() ? "" : ", ", name, text);
        sent = std::move(text);
    }
    return members;
}

std::optional<std::string> Session::tick(double seconds) {
    now_ += seconds;
    Workbench& bench = desk_.bench;
    // A recording waits for the page to have drawn each frame.
    if (page_ && !(desk_.recording && page_->pictures.is_awaited())) bench.tick(seconds);
    follow_jobs();
    if (!page_) return {};

    PacketBody body;
    Json picture;
    bench.try_to([&] { picture = page_->pictures.write(desk_, body); });
    // In playback the time goes with the pictures, so that a slow page is not flooded.
    const bool is_due = !picture.value.is_null() || !page_->answers.empty();
    if (!is_due && bench.is_playing() && now_ - page_->spoken_at < speaking_interval) return {};
    const std::string members = changed_topics();
    if (!is_due && members.empty()) return {};
    page_->spoken_at = now_;
    return pack(fmt::format(R"({{"topics": {{{}}}, "answers": {}, "picture": {}}})", members,
                            graph::to_json(Json(std::exchange(page_->answers, {})).value),
                            graph::to_json(picture.value)),
                body.bytes());
}

double Session::patience() const {
    return page_ && desk_.bench.is_playing() ? screen_interval : speaking_interval;
}

}  // namespace rumple::studio
