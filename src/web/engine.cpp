// The studio's engine in a browser: what its worker calls. See studio/src/web/worker.ts.
#include <algorithm>

#include "cli/shot_writer.h"
#include "core/error.h"
#include "graph/simulation/devices.h"
#include "studio/editing/platform.h"
#include "verify/reports.h"
#include "web/background.h"
#include "web/browser.h"

#include "studio/session/session.h"

namespace rumple::web {
namespace {

/// Of frames. WebAssembly has 4 GB in all, and a phone gives it less.
constexpr std::size_t frame_budget = 500'000'000;

std::optional<studio::Session> session;
std::optional<studio::Background> checker;
bool has_received = false;

void print(const std::string& text) {
    ask({"print", text});
}

/// A tab that is reloaded goes on with its work, and asks no question.
void resume(studio::Desk& desk) {
    const auto own =
        std::ranges::find(desk.orphans, studio::process_number(), &studio::Recovery::Orphan::owner);
    if (own == desk.orphans.end()) return;
    desk.bench.try_to([&] { desk.open(desk.recovery.recover(*own)); });
    desk.orphans.clear();
}

void start(const Json& settings) {
    const graph::Device device = graph::parse_device(settings["device"].get<std::string>());
    const studio::BrowserFolders folders{settings["files"].get<std::string>(),
                                         settings["downloads"].get<std::string>()};
    std::filesystem::current_path(folders.files);
    session.emplace(studio::Host{.cooking = {.device = device, .budget = frame_budget},
                                 .recovery_folder = settings["recovery"].get<std::string>(),
                                 .write_shot = cli::shot_writer({.device = device}),
                                 .print = print,
                                 .print_contacts =
                                     [](int frame, const SelfContactReport& counts) {
                                         if (frame % cli::debug_interval == 0)
                                             print(cli::describe_self_contacts(frame, counts));
                                     },
                                 .browser = folders,
                                 .can_draw = !graph::adapters().empty()});
    resume(session->desk());
    session->greet();
}

/// As `rumple verify PREFIX` does.
void check_physics(const std::string& prefix, graph::Device device) {
    std::vector<verify::Outcome> outcomes;
    const std::vector<verify::Check> checks = verify::chosen_checks({prefix}, device);
    print(verify::table_heading());
    for (const verify::Check& check : checks) {
        outcomes.push_back({check, run_check(check, {.device = device})});
        print(table_rows(outcomes.back()));
    }
    print(verify::summary_of(outcomes) + '\n');
}

void start_checks(const Json& settings) {
    const graph::Device device = graph::parse_device(settings["device"].get<std::string>());
    checker.emplace([prefix = settings["verify"].get<std::string>(), device] {
        if (const auto done = attempt([&] { check_physics(prefix, device); }); !done)
            print(done.error().message);
        return false;
    });
    checker->wake();
}

}  // namespace
}  // namespace rumple::web

// A `size` is that of the bytes that the worker holds out.
extern "C" {
using namespace rumple::web;

void rumple_start(std::size_t size) {
    const Json settings = Json::parse(take_bytes(size));
    const auto started = rumple::attempt(
        [&] { settings["verify"].is_null() ? start(settings) : start_checks(settings); });
    if (!started) ask({"giveUp", started.error().message});
}

void rumple_receive(std::size_t size) {
    if (!session) return;
    session->desk().bench.try_to([&] { session->receive(take_bytes(size)); });
    has_received = true;
}

/// Returns the seconds until it should be called again.
double rumple_tick(double seconds) {
    if (!session) return 1;
    // A tab is closed without warning, so work is kept at once.
    if (std::exchange(has_received, false)) session->keep_work();
    if (const auto news = session->tick(seconds)) ask({"send"}, *news);
    if (const rumple::studio::Desk& desk = session->desk(); !desk.export_job && !desk.recording)
        ask({"handOver"});
    return session->patience();
}

bool rumple_has_work() {
    return has_background_work();
}

void rumple_work() {
    take_background_step();
}
}
