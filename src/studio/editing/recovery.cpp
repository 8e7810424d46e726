// A file is a scene, whose first line is a comment that holds [name, path, folder].
#include "studio/editing/recovery.h"

#include <algorithm>
#include <chrono>

#include "core/error.h"
#include "formats/input_file.h"
#include "formats/output_file.h"
#include "formats/text.h"
#include "graph/scene_files.h"
#include "studio/editing/platform.h"

namespace rumple::studio {
namespace {

namespace fs = std::filesystem;

std::array<std::string, 3> heading_of(std::string_view text) {
    const graph::Value heading = graph::parse_json(
        text.substr(0, text.find('\n')).substr(std::min<std::size_t>(2, text.find('\n'))));
    const auto* list = heading.as<graph::Value::List>();
    std::array<std::string, 3> words;
    for (std::size_t k = 0; k < words.size(); ++k) {
        if (!list || list->size() <= k || !(*list)[k].as<std::string>())
            fail("this is not a recovery file");
        words[k] = *(*list)[k].as<std::string>();
    }
    return words;
}

}  // namespace

// Numbers of processes come round again, so the name has the time too.
Recovery::Recovery(const fs::path& folder, int owner)
    : file_(folder / fmt::format("{}.{}.json", owner,
                                 std::chrono::system_clock::now().time_since_epoch().count())) {}

void Recovery::keep(const Document& document) {
    if (!document.is_modified() || document.scene()->nodes.empty()) return forget();
    if (std::exchange(kept_, document.scene()) == document.scene()) return;
    graph::Scene scene = *kept_;
    graph::move_scene(scene, std::nullopt);
    const fs::path path = document.path().empty() ? fs::path() : fs::absolute(document.path());
    write_file(file_,
               fmt::format("// [{}, {}, {}]\n{}", graph::quote(document.name()),
                           graph::quote(path.string()), graph::quote(path.parent_path().string()),
                           graph::scene_text(scene)));
}

void Recovery::forget() {
    std::error_code ignored;
    if (std::exchange(kept_, {})) fs::remove(file_, ignored);
}

std::vector<Recovery::Orphan> Recovery::orphans() const {
    std::vector<Orphan> found;
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(file_.parent_path(), ignored)) {
        const auto owner = parse_integer(file.stem().stem().string());
        if (file.extension() != ".json" || !owner || file == file_) continue;
        if (*owner != process_number() && process_is_running(static_cast<int>(*owner))) continue;
        if (const auto heading = attempt([&] { return heading_of(read_text(file)); }))
            found.push_back({file, heading.value()[0], static_cast<int>(*owner)});
    }
    std::ranges::sort(found, {}, &Orphan::file);
    return found;
}

Document Recovery::recover(const Orphan& orphan) {
    const std::string text = read_text(orphan.file);
    const auto [name, path, folder] = heading_of(text);
    Document document(graph::parse_scene(text, name + ".json", folder), path);
    document.mark_modified();
    keep(document);
    std::error_code ignored;
    fs::remove(orphan.file, ignored);
    return document;
}

}  // namespace rumple::studio
