// The rumple program with its studio. The plain one becomes this when it is asked for that.
#include <iostream>

#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/platform.h"
#include "cli/shot_writer.h"
#include "studio/editing/platform.h"
#include "studio/server/serve.h"

namespace rumple::cli {
namespace {

std::optional<studio::Document> document_for(const StudioRequest& request) {
    if (request.demo) return studio::Document(*request.demo);
    if (request.options.scene.empty()) return {};
    studio::Document document = studio::Document::open(request.options.scene);
    document.edit(
        [&](graph::Scene& scene) { scene = edited_scene(std::move(scene), request.options); });
    return document;
}

/// A scene that cannot be read fails before anything is served.
void run_studio(const StudioRequest& request, const Console& console) {
    const RunOptions& options = request.options;
    std::optional<studio::Document> document = document_for(request);
    studio::Host host{
        .cooking = {.threads = options.threads, .device = options.device, .cache = options.cache},
        .recovery_folder = studio::state_folder() / "rumple/recovery",
        .write_shot = shot_writer(options),
        .print = [&](const std::string& line) { console.out << line << '\n'
                                                            << std::flush; },
        .print_contacts =
            [&](int frame, const SelfContactReport& counts) {
                if (frame % debug_interval == 0)
                    console.out << describe_self_contacts(frame, counts) << std::flush;
            }};
    const auto set_up = [&](studio::Desk& desk) {
        console.messages
            << "The studio is at that address, until you quit it or press Ctrl+C here.\n";
        desk.prints_contacts = options.debug;
        if (document) desk.open(std::move(*document));
        if (!request.demo) return;
        desk.is_demo = true;
        desk.bench.ending = studio::Ending::go_on;
        desk.bench.play(true);
        desk.print_state("start");
    };
    const InterruptWatch watch;
    const InterruptDeadline deadline(watch);
    studio::serve(std::move(host), {request.page.port, !request.page.no_browser}, set_up,
                  watch.flag());
    watch.check();
}

}  // namespace
}  // namespace rumple::cli

int main(int count, char** words) {
    using namespace rumple::cli;
    Console console{std::cout, std::cerr, messages_go_to_terminal()};
    console.open_studio = [&](const StudioRequest& request) { run_studio(request, console); };
    return run_program({words + 1, words + count}, console);
}
