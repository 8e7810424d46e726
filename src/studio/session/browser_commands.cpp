// Work goes out of a browser as a download or as a link.
#include "core/error.h"
#include "formats/input_file.h"
#include "formats/mesh_source.h"
#include "formats/output_file.h"
#include "graph/scene_files.h"
#include "studio/session/commands.h"
#include "studio/session/folders.h"

namespace rumple::studio {
namespace {

namespace fs = std::filesystem;

const BrowserFolders& browser_folders(const Desk& desk) {
    if (!desk.host.browser) fail("only the studio that runs in a browser does that");
    return *desk.host.browser;
}

const graph::Scene& scene_to_send(const Desk& desk) {
    if (desk.bench.scene().nodes.empty()) fail("The scene is empty; add a node first");
    return desk.bench.scene();
}

/// Those that it reads, and that are there.
std::vector<fs::path> files_of_scene(const graph::Scene& scene) {
    std::vector<fs::path> files;
    for (const std::string& mesh : graph::files_named_by(scene)) {
        const auto own = attempt([&] { return files_of_model(mesh); });
        for (const fs::path& file : own ? own.value() : std::vector<fs::path>{mesh}) {
            if (is_regular_file(file)) files.push_back(absolute(file).lexically_normal());
        }
    }
    return files;
}

/// The scene as it stands, beside its files, so that it runs wherever they are put.
void download_scene(Desk& desk, Command& /*command*/) {
    const BrowserFolders& folders = browser_folders(desk);
    graph::Scene scene = scene_to_send(desk);
    const std::vector<fs::path> files = files_of_scene(scene);
    fs::path top = files.empty() ? folders.files : files[0].parent_path();
    for (const fs::path& file : files) {
        while (!lies_in(file, top)) top = top.parent_path();
    }
    graph::move_scene(scene, top);
    const std::string name = desk.bench.document().name();
    const fs::path folder = files.empty() ? folders.downloads : desk.output_path(name);
    for (const fs::path& file : files)
        write_file(folder / file.lexically_relative(top), read_bytes(file));
    write_file(unused_path(folder / (name + ".json")), graph::scene_text(scene));
}

/// Answers with the text for a link.
void tell_scene(Desk& desk, Command& command) {
    const graph::Scene& scene = scene_to_send(desk);
    if (const std::vector<std::string> files = graph::files_named_by(scene); !files.empty())
        fail("A link cannot hold the file {}; download the scene instead",
             graph::quote(fs::path(files[0]).filename().string()));
    command.answer = graph::scene_text(scene);
}

void remove_kept_file(Desk& desk, Command& command) {
    const fs::path& top = browser_folders(desk).files;
    const fs::path path = fs::path(command.text("path")).lexically_normal();
    if (!lies_in(path, top) || equivalent(path, top))
        fail("{} is not one of the files that this browser keeps", graph::quote(path.string()));
    std::vector<fs::path> used = files_of_scene(desk.bench.scene());
    used.push_back(desk.bench.document().path());
    if (std::ranges::any_of(used, [&](const fs::path& file) { return lies_in(file, path); }))
        fail("The scene that is open needs {}; open another first",
             graph::quote(path.filename().string()));
    remove_all(path);
}

}  // namespace

Commands browser_commands() {
    return {{"download", download_scene}, {"sceneText", tell_scene}, {"delete", remove_kept_file}};
}

}  // namespace rumple::studio
