// Opening, saving and exporting.
#include <cstring>
#include <sstream>

#include "core/error.h"
#include "formats/mesh_source.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "graph/scene_files.h"
#include "render/picture_files.h"
#include "studio/editing/dressing.h"
#include "studio/session/commands.h"
#include "studio/session/folders.h"

namespace rumple::studio {
namespace {

namespace fs = std::filesystem;

/// Unless the command "discards" it, work that would be lost stops it, and the page is told.
bool may_close(const Desk& desk, Command& command) {
    if (command.flag("discards") || !desk.bench.has_unsaved_work() ||
        desk.bench.scene().nodes.empty())
        return true;
    command.answer = "unsaved";
    return false;
}

/// A mesh is added to the scene, and anything else is opened.
void take_file(Desk& desk, Command& command, const fs::path& path) {
    if (!is_mesh_file(path)) {
        if (may_close(desk, command)) desk.open(Document::open(path.string()));
        return;
    }
    std::string name;
    if (!desk.bench.edit([&](graph::Scene& scene) {
            name = add_file_node(scene, path_in_scene(desk.bench.document(), path));
        }))
        return;
    desk.bench.selected = {name};
    desk.is_fresh = false;
    if (desk.bench.scene().nodes.size() == 1) ++desk.openings;
}

void open_new(Desk& desk, Command& command) {
    if (may_close(desk, command)) desk.open(Document());
}

void open_example(Desk& desk, Command& command) {
    const std::string& name = command.text("name");
    if (may_close(desk, command))
        desk.open(Document(graph::parse_scene(graph::find_example(name).text, name)));
}

/// From a link.
void open_text(Desk& desk, Command& command) {
    std::string name = fs::path(command.text("name")).filename().string();
    if (name.empty() || name.starts_with('.')) name.insert(0, "linked");
    if (may_close(desk, command))
        desk.open(Document(graph::parse_scene(command.text("text"), name + ".json")));
}

void open_prox_scene(Desk& desk, Command& command) {
    if (desk.bench.heritage() == Heritage::prox)
        take_file(desk, command,
                  prox_scene_beside(desk.bench.scene().imported[0], command.count("number", 99)));
}

void open_dressed(Desk& desk, Command& command) {
    if (desk.dressing_job || !may_close(desk, command)) return;
    const auto dress = [&desk, character = command.text("character"),
                        garment = command.text("garment"), before = desk.bench.document().scene()](
                           const std::atomic<bool>&, const OnProgress& on_progress) {
        return [&desk, before, scene = dressed_character(character, garment, on_progress)] {
            if (desk.bench.document().scene() != before)
                fail("The character was not dressed, as the scene was edited meanwhile");
            Document document(scene);
            document.mark_modified();
            desk.open(std::move(document));
            desk.bench.selected = {"garment"};
        };
    };
    desk.dressing_job.emplace(dress, "The dressing was stopped");
}

/// Answers with those that can be opened: the outermost scene if there is one, and otherwise the
/// meshes.
void keep_files(Desk& desk, Command& command) {
    std::vector<DroppedFile> files;
    std::string_view rest = command.body();
    for (const Command& file : command.parts("files")) {
        const std::size_t size = file.count("size", static_cast<int>(rest.size()));
        files.push_back({file.text("name"), rest.substr(0, size)});
        rest.remove_prefix(size);
    }
    const auto has = [&](const auto& test) {
        return std::ranges::any_of(files, test, &DroppedFile::name);
    };
    if (!has(is_scene_file) && !has(is_mesh_file))
        fail("Nothing there can be opened; drop a scene or a mesh, with any files that it names");
    std::vector<fs::path> paths = keep_dropped(desk.beside_scene(""), files);
    if (!desk.host.browser && paths[0] != desk.beside_scene(files[0].name))
        desk.bench.say("What was dropped has been copied to " + paths[0].parent_path().string());
    if (has(is_scene_file)) {
        std::erase_if(paths, std::not_fn(is_scene_file));
        paths = {std::ranges::min(
            paths, {}, [](const fs::path& path) { return std::ranges::distance(path); })};
    }
    if (!has(is_scene_file) && has(is_mesh_file)) std::erase_if(paths, std::not_fn(is_mesh_file));
    command.answer = list_of(paths, [](const fs::path& path) { return absolute(path).string(); });
}

void look_in_folder(Desk& desk, Command& command) {
    constexpr auto kinds = std::to_array<Word>({"all", "openable", "scenes", "meshes", "caches"});
    command.answer =
        look_at(command.has("folder") ? fs::path(command.text("folder")) : desk.beside_scene(""),
                command.text("name"), command.choice<Listed>("listed", kinds),
                desk.host.browser ? desk.host.browser->files : "");
}

/// With no path, where it came from. Answers with whether it is saved, or "unnamed".
void save_scene(Desk& desk, Command& command) {
    const fs::path path =
        command.has("path") ? fs::path(command.text("path")) : desk.bench.document().path();
    const bool is_saved = !path.empty() && desk.bench.save(path);
    command.answer = path.empty() ? Json("unnamed") : Json(is_saved);
    if (is_saved && desk.host.browser)
        desk.bench.messages.back().text +=
            "; it is in this browser, and the File menu downloads it";
}

void export_shot(Desk& desk, Command& command) {
    if (desk.export_job) fail("An export is running; let it finish, or stop it");
    const graph::Scene& scene = desk.bench.scene();
    Faults faults;
    graph::Scene working = working_part(scene, faults);
    if (!faults.empty())
        fail("Nothing was exported, as {} has a fault: {}", graph::quote(faults.begin()->first),
             faults.begin()->second);
    const Names only = command.names("only");
    const ExportOrder order{scene,
                            std::move(working),
                            desk.bench.document().path(),
                            command.text("path"),
                            {only.begin(), only.end()}};
    const auto write = [&desk, order](const std::atomic<bool>& stop,
                                      const OnProgress& on_progress) {
        return [&desk, summary = desk.host.write_shot(order, stop, on_progress)] {
            // What was written comes last, and so stays in the status line.
            std::istringstream lines(summary);
            for (std::string line; std::getline(lines, line);)
                desk.bench.say(line, line.starts_with("warning: "));
        };
    };
    desk.export_job.emplace(write, "The export was stopped. Files that were finished are kept");
}

/// The body has three bytes for each pixel, in rows from the top.
void write_picture(const fs::path& path, const Command& command) {
    const render::ImageSize size{command.count("width"), command.count("height")};
    render::check_image_size(size);
    if (command.body().size() != 3 * size.area()) fail("a picture from the page is cut short");
    if (extension_of(path) == ".ppm")
        return write_file(
            path, fmt::format("P6\n{} {}\n255\n{}", size.width, size.height, command.body()));
    render::Image image{size, std::vector<render::Pixel>(size.area())};
    std::memcpy(static_cast<void*>(image.pixels.data()), command.body().data(),
                command.body().size());
    render::write_png(path, image);
}

void save_picture(Desk& desk, Command& command) {
    const fs::path path = desk.output_path(desk.bench.document().name() + ".png");
    write_picture(path, command);
    desk.bench.say("Saved " + path.string());
}

void record_frame(Desk& desk, Command& command) {
    if (!desk.recording) return;
    const fs::path path = numbered_path(desk.recording->pattern, desk.recording->count);
    if (desk.bench.try_to([&] { write_picture(path, command); }))
        ++desk.recording->count;
    else
        desk.toggle_recording();
}

/// Any other work that is waiting is offered at the next start.
void answer_recovery(Desk& desk, Command& command) {
    if (desk.orphans.empty()) return;
    const Recovery::Orphan orphan = desk.orphans.back();
    desk.orphans.pop_back();
    if (std::error_code ignored; command.flag("discards")) fs::remove(orphan.file, ignored);
    if (!command.flag("recovers")) return;
    desk.orphans.clear();
    desk.open(desk.recovery.recover(orphan));
}

void quit_studio(Desk& desk, Command& command) {
    if (desk.host.browser) return desk.bench.say("To quit, close the tab. Your work is kept");
    desk.has_quit = may_close(desk, command);
    if (desk.has_quit) desk.recovery.forget();
}

}  // namespace

Commands file_commands() {
    return {
        {"new", open_new},
        {"open",
         [](Desk& desk, Command& command) { take_file(desk, command, command.text("path")); }},
        {"openExample", open_example},
        {"openText", open_text},
        {"openProx", open_prox_scene},
        {"dress", open_dressed},
        {"keepFiles", keep_files},
        {"look", look_in_folder},
        {"save", save_scene},
        {"export", export_shot},
        {"stopExport",
         [](Desk& desk, Command&) {
             if (desk.export_job) desk.export_job->stop();
         }},
        {"stopDressing",
         [](Desk& desk, Command&) {
             if (desk.dressing_job) desk.dressing_job->stop();
         }},
        {"savePicture", save_picture},
        {"record", [](Desk& desk, Command&) { desk.toggle_recording(); }},
        {"recordFrame", record_frame},
        {"answerRecovery", answer_recovery},
        {"complain",
         [](Desk& desk, Command& command) { desk.bench.say(command.text("text"), true); }},
        {"quit", quit_studio},
    };
}

}  // namespace rumple::studio
