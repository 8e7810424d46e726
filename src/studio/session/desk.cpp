#include "studio/session/desk.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "studio/editing/platform.h"

namespace rumple::studio {

Desk::Desk(Host given) : host(std::move(given)), recovery(host.recovery_folder, process_number()) {
    bench.open(Document());
}

void Desk::open(Document document) {
    if (recording) toggle_recording();
    picker.reset();
    hand = {};
    bench.open(std::move(document));
    view = {.grid =
                std::ranges::count(bench.scene().nodes, "camera", &graph::SceneNode::type) == 0};
    if (bench.heritage() == Heritage::jello)
        view = {.style = Style::wireframe,
                .translucent = true,
                .grid = false,
                .springs = {true},
                .springs_only_in_wireframe = true};
    is_fresh = false;
    ++openings;
}

void Desk::end_picking() {
    if (std::exchange(picker, {})) Picker::end(bench);
}

void Desk::toggle_recording() {
    const auto announce = [&](const std::string& text) {
        bench.say(text);
        host.print(text);
    };
    bench.shows_every_frame = !recording;
    if (const auto ended = std::exchange(recording, {}))
        return announce(
            fmt::format("Recorded {} frames as {}", ended->count, ended->pattern.string()));
    recording = {output_path(bench.document().name() + "-frames") /
                 (bench.heritage() == Heritage::jello ? "pic####.ppm" : "####.png")};
    announce("Recording frames as " + recording->pattern.string());
    bench.play(true);
}

void Desk::print_state(std::string_view action) const {
    std::vector<std::string> parts = bench.overlay();
    parts.emplace_back(bench.is_playing() ? "running" : "paused");
    if (prints_contacts) parts.emplace_back("debug");
    host.print(fmt::format("{}: {}: {}", bench.document().name(), action, fmt::join(parts, "; ")));
}

std::filesystem::path Desk::beside_scene(const std::string& name) const {
    return bench.document().path().parent_path() / name;
}

std::filesystem::path Desk::output_path(const std::string& name) const {
    return unused_path(host.browser ? host.browser->downloads / name : beside_scene(name));
}

}  // namespace rumple::studio
