// The keys of a scene's controls, and of the programs whose files the studio opens.
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "core/error.h"
#include "formats/paths.h"
#include "studio/window/studio.h"

namespace rumple::studio {
namespace {

namespace fs = std::filesystem;

Action toggle(const char* label, char key, bool& flag) {
    return {"Scene", label, key, [&flag] { flag = !flag; }, true, flag};
}

Action toggle_wireframe(const char* label, char key, ViewOptions& options) {
    const bool is_on = options.style == Style::wireframe;
    return {"Scene", label,
            key,     [&options, is_on] { options.style = is_on ? Style::lit : Style::wireframe; },
            true,    is_on};
}

/// PROX keeps its scenes in one folder, as scene_01_NAME.cfg and so on.
fs::path prox_scene_beside(const fs::path& file, char digit) {
    const std::string start = fmt::format("scene_0{}", digit);
    std::vector<fs::path> found;
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(file.parent_path() / ".", ignored)) {
        if (path.filename().string().starts_with(start) && extension_of(path) == ".cfg")
            found.push_back(path.lexically_normal());
    }
    if (found.empty()) fail("there is no {}*.cfg beside {}", start, file.string());
    return std::ranges::min(found);
}

}  // namespace

void Studio::print_state(std::string_view action) {
    std::vector<std::string> parts = bench_.overlay();
    parts.emplace_back(bench_.is_playing() ? "running" : "paused");
    if (prints_contacts_) parts.emplace_back("debug");
    console_.out << fmt::format("{}: {}: {}\n", bench_.document().name(), action,
                                fmt::join(parts, "; "))
                 << std::flush;
}

void Studio::add_control_actions(std::vector<Action>& all) {
    const std::size_t first = all.size();
    const auto add = [&](const std::string& label, char key, const std::function<void()>& action) {
        all.push_back({"Scene", label, key, [this, label, action] {
                           action();
                           print_state(label);
                       }});
    };
    for (const graph::Control& control : bench_.scene().controls.all) {
        for (const char key : control.keys)
            add((key == control.keys[0] ? "Lower " : "Raise ") + control.name, key,
                [this, key] { bench_.press(key); });
    }
    if (all.size() == first) return;
    add("Restart", 'r', [this] { bench_.restart(); });
    add("Start-up values", 't', [this] { bench_.restore_controls(); });
    add("Pause or resume", 'p', [this] { bench_.play(!bench_.is_playing()); });
    add("Print self-contacts", 'd', [this] { prints_contacts_ = !prints_contacts_; });
}

void Studio::add_jello_actions(std::vector<Action>& all) {
    ViewOptions& options = viewport_.options;
    render::Camera& camera = viewport_.camera;
    constexpr double stride = 0.2;  // m.
    all.insert(all.end(),
               {
                   toggle_wireframe("Wireframe or surface", 'v', options),
                   toggle("Structural springs", 's', options.springs[0]),
                   toggle("Shear springs", 'h', options.springs[1]),
                   toggle("Bend springs", 'b', options.springs[2]),
                   toggle("Axes", 'c', options.axes),
                   toggle("Print the frame rate", 'f', prints_rate_),
                   {"Scene", "Pause or resume", 'p', [this] { bench_.play(!bench_.is_playing()); }},
                   {"Scene", "Nearer", 'z',
                    [&camera] { set_distance(camera, max(distance_of(camera) - stride, stride)); }},
                   {"Scene", "Farther", 'x',
                    [&camera] { set_distance(camera, distance_of(camera) + stride); }},
                   {"Scene", "The first angles, in wireframe", 'e',
                    [this] {
                        const double distance = distance_of(viewport_.camera);
                        viewport_.reset_camera(bench_);
                        set_distance(viewport_.camera, distance);
                        viewport_.options.style = Style::wireframe;
                    }},
                   {"Scene", "Record frames", ' ', [this] { toggle_recording(); }, true,
                    recording_.has_value()},
                   {"Scene", "Quit", ImGuiKey_Escape, [this] { files_.quit(); }},
               });
}

void Studio::add_prox_actions(std::vector<Action>& all) {
    for (const char digit : {'1', '2', '3', '4', '5'}) {
        all.push_back({"Scene", fmt::format("Open scene {}", digit), digit, [this, digit] {
                           files_.open(
                               prox_scene_beside(bench_.scene().imported.at(0), digit).string());
                       }});
    }
    ViewOptions& options = viewport_.options;
    all.insert(all.end(),
               {
                   {"Scene", "Debug view: no shadows", 'd',
                    [&options] { options.shadows = !options.shadows; }, true, !options.shadows},
                   toggle_wireframe("Wireframe", 'w', options),
                   toggle("Contacts", 'c', options.contacts),
                   toggle("Structure fields", 'x', options.grains),
                   toggle("Bounding boxes", 'a', options.boxes),
                   {"Scene", "On one frame", '+', [this] { step(1); }},
                   {"Scene", "Record frames", 'f', [this] { toggle_recording(); }, true,
                    recording_.has_value()},
                   {"Scene", "Quit", ImGuiKey_Escape, [this] { files_.quit(); }},
               });
}

}  // namespace rumple::studio
