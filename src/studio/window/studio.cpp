#include "studio/window/studio.h"

#include <algorithm>
#include <chrono>
#include <ostream>

#include "cli/interrupt.h"
#include "formats/output_file.h"
#include "formats/paths.h"
#include "render/picture_files.h"
#include "studio/window/theme.h"
#include "studio/window/timeline.h"

namespace rumple::studio {
namespace {

constexpr double screen_interval = 1.0 / 60, idle_interval = 0.5, message_time = 12;  // s.

std::optional<Document> document_for(const cli::WindowRequest& request) {
    if (request.demo) return Document(*request.demo);
    if (request.options.scene.empty()) return {};
    Document document = Document::open(request.options.scene);
    document.edit(
        [&](graph::Scene& scene) { scene = cli::edited_scene(std::move(scene), request.options); });
    return document;
}

void write_ppm(const std::filesystem::path& path, const render::Image& image) {
    OutputFile file(path);
    file.write(fmt::format("P6\n{} {}\n255\n", image.size.width, image.size.height));
    file.write(std::span(&image.pixels[0].red, 3 * image.pixels.size()));
    file.commit();
}

}  // namespace

Studio::Studio(Window& window, std::optional<Document> document, const cli::WindowRequest& request,
               const cli::Console& console)
    : window_(window),
      console_(console),
      bench_({.threads = request.options.threads,
              .device = request.options.device,
              .cache = request.options.cache,
              .on_news = Window::wake}),
      files_(bench_, request.options, [this] { on_open(); }),
      shows_editor_(!request.demo),
      shows_plots_(!request.demo),
      prints_contacts_(request.options.debug) {
    if (!document) files_.show_start_screen();
    bench_.open(document ? std::move(*document) : Document());
    on_open();
    if (!request.demo) return;
    bench_.ending = Ending::go_on;
    bench_.play(true);
    print_state("start");
}

void Studio::on_open() {
    if (recording_) toggle_recording();
    canvas_.frame();
    viewport_.begin(bench_);
}

double Studio::patience() {
    if (bench_.is_playing() || ImGui::IsAnyMouseDown()) return 0;
    return viewport_.is_rough() || files_.export_job() ? 0.1 : idle_interval;
}

void Studio::run(const Action* action) {
    if (action) bench_.try_to(action->run);
}

void Studio::draw_menus(std::span<const Action> actions) {
    if (!ImGui::BeginMainMenuBar()) return;
    for (const char* menu : {"File", "Edit", "View", "Play", "Scene"}) {
        if (std::ranges::count(actions, menu, &Action::menu) == 0 || !ImGui::BeginMenu(menu))
            continue;
        run(draw_menu_items(actions, menu));
        ImGui::EndMenu();
    }
    if (ImGui::MenuItem("Keys (?)")) shows_keys_ = true;
    const std::string name = bench_.document().name() + (bench_.has_unsaved_work() ? "*" : "");
    ImGui::SetCursorPosX((ImGui::GetWindowWidth() - ImGui::CalcTextSize(name.c_str()).x) / 2);
    write(name, ink::faint);
    window_.set_title(name + (recording_ ? " (recording)" : "") + " - Rumple");
    ImGui::EndMainMenuBar();
}

void Studio::draw_editor(float height) {
    const float width = ImGui::GetWindowWidth();
    ImGui::SetNextWindowSizeConstraints({scaled(300), height},
                                        {std::max(width - scaled(300), scaled(300)), height});
    ImGui::BeginChild("editor", {0.46F * width, height}, ImGuiChildFlags_ResizeX,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    // It comes first, so that a value being typed is taken before a click selects another node.
    ImGui::SetNextWindowSizeConstraints({0, scaled(60)},
                                        {FLT_MAX, std::max(height - scaled(80), scaled(60))});
    ImGui::BeginChild("details", {0, 0.46F * height},
                      ImGuiChildFlags_ResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    if (const auto request = details_.draw(bench_)) take(*request);
    ImGui::EndChild();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ink::deep);
    ImGui::BeginChild("canvas", {}, 0,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleColor();
    canvas_.draw(bench_);
    ImGui::EndChild();
    ImGui::EndChild();
    ImGui::SameLine(0, scaled(4));
}

void Studio::draw_toolbar() {
    ViewOptions& options = viewport_.options;
    ImGui::SetNextItemWidth(scaled(112));
    if (int style = static_cast<int>(options.style);
        ImGui::Combo("##style", &style, "Lit\0Wireframe\0Position\0Normal\0Strain\0"))
        options.style = static_cast<Style>(style);
    if (options.style == Style::strain) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(scaled(64));
        constexpr double least = 0.01, most = 1000;
        if (const auto percent = entry_.number(bench_, "##range", 100 * options.strain_range,
                                               {options.strain_range, least, most}))
            options.strain_range = std::clamp(*percent, least, most) / 100;
        tooltip("The strain that takes the full colour, in per cent");
    }
    for (const auto& [label, flag] :
         {std::pair("Shadows", &options.shadows), std::pair("See-through", &options.translucent),
          std::pair("Pins", &options.pins), std::pair("Contacts", &options.contacts),
          std::pair("Boxes", &options.boxes), std::pair("Grain", &options.grains),
          std::pair("Axes", &options.axes)}) {
        ImGui::SameLine();
        ImGui::PushStyleColor(ImGuiCol_Button, *flag ? ImGui::GetColorU32(ImGuiCol_Header) : 0);
        ImGui::PushStyleColor(ImGuiCol_Text, *flag ? ink::text : ink::faint);
        if (ImGui::Button(label)) *flag = !*flag;
        ImGui::PopStyleColor(2);
    }
}

void Studio::draw_stage(float height) {
    constexpr ImGuiWindowFlags fixed =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::BeginChild("stage", {0, height}, 0, fixed);
    const float row = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y,
                gap = ImGui::GetStyle().ItemSpacing.y;
    const float below = row + (shows_plots_ ? std::min(scaled(140), 0.2F * height) : 0);
    ImGui::BeginChild("toolbar", {0, row - gap}, ImGuiChildFlags_AlwaysUseWindowPadding, fixed);
    draw_toolbar();
    ImGui::EndChild();
    viewport_.alert =
        recording_ ? fmt::format("RECORDING to {}: {} files so far. {} stops it",
                                 recording_->pattern.string(), recording_->count,
                                 bench_.heritage() == Heritage::jello ? "Space" : "Shift+F12")
                   : "";
    viewport_.draw(bench_, ImGui::GetContentRegionAvail() - ImVec2(0, below));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - gap);
    ImGui::BeginChild("time", {}, ImGuiChildFlags_AlwaysUseWindowPadding, fixed);
    draw_timeline(bench_, entry_);
    if (shows_plots_) draw_plots(bench_);
    ImGui::EndChild();
    ImGui::EndChild();
}

void Studio::draw_status() {
    if (std::exchange(messages_seen_, bench_.message_count()) != bench_.message_count())
        message_at_ = ImGui::GetTime();
    std::string figures = fmt::format("frames kept: {} of {} MB", bench_.state().bytes / 1'000'000,
                                      bench_.budget() / 1'000'000);
    if (bench_.is_playing())
        figures = fmt::format("{:.0f} pictures a second     {}", ImGui::GetIO().Framerate, figures);
    const float right =
        ImGui::GetWindowWidth() - ImGui::CalcTextSize(figures.c_str()).x - scaled(10);
    ImGui::PushClipRect(ImGui::GetCursorScreenPos(), {right - scaled(10), FLT_MAX}, true);
    ImGui::SetCursorPosX(scaled(10));
    ImGui::AlignTextToFramePadding();
    if (ExportJob* job = files_.export_job()) {
        const ExportJob::Progress progress = job->progress();
        ImGui::ProgressBar(
            static_cast<float>(progress.done) / static_cast<float>(std::max(progress.total, 1)),
            {scaled(200), 0}, "");
        ImGui::SameLine();
        if (ImGui::Button("Stop")) job->cancel();
        ImGui::SameLine();
        write(fmt::format("Exporting. {} {} of {}", progress.task, progress.done, progress.total));
    } else if (!bench_.messages.empty()) {
        const Message& latest = bench_.messages.back();
        std::string line = latest.text, recent;
        std::ranges::replace(line, '\n', ' ');
        const ImU32 color = latest.is_trouble ? ink::trouble : ink::text;
        write(line, ImGui::GetTime() - message_at_ < message_time ? color : ink::faint);
        for (const Message& message :
             std::span(bench_.messages).last(std::min<std::size_t>(bench_.messages.size(), 8)))
            recent += message.text + "\n";
        tooltip(recent);
    } else {
        write(bench_.heritage() == Heritage::jello
                  ? "P plays. Space records each frame to a file. ? lists the keys"
                  : "Space plays. Tab adds a node. ? lists the keys",
              ink::faint);
    }
    ImGui::PopClipRect();
    ImGui::SameLine(right);
    write(figures, ink::faint);
}

void Studio::report_to_terminal() {
    const int frame = bench_.shown() ? bench_.shown()->frame.number : 0;
    for (int due = contacts_printed_at_ / cli::debug_interval + 1;
         prints_contacts_ && due * cli::debug_interval <= frame; ++due) {
        for (const Figures& figures :
             bench_.cooker().figures(due * cli::debug_interval, due * cli::debug_interval))
            console_.out << cli::describe_self_contacts(due * cli::debug_interval,
                                                        figures.self_contacts)
                         << std::flush;
    }
    contacts_printed_at_ = frame;
    if (!prints_rate_ || ImGui::GetTime() - rate_printed_at_ < 1) return;
    rate_printed_at_ = ImGui::GetTime();
    const auto [width, height] = viewport_.picture_size();
    console_.out << fmt::format("{}x{}, {:.1f} frames a second\n", width, height,
                                ImGui::GetIO().Framerate)
                 << std::flush;
}

void Studio::take_pictures() {
    if (std::exchange(wants_picture_, false)) bench_.try_to([&] { save_picture(); });
    if (!recording_ || !bench_.shown() ||
        std::exchange(recording_->last, bench_.shown()) == bench_.shown())
        return;
    const std::filesystem::path path = numbered_path(recording_->pattern, recording_->count++);
    if (!bench_.try_to([&] {
            (extension_of(path) == ".ppm" ? write_ppm : render::write_png)(
                path, viewport_.take_picture());
        }))
        recording_.reset();
}

void Studio::draw() {
    const ImGuiIO& io = ImGui::GetIO();
    bench_.shows_every_frame = recording_.has_value();
    bench_.tick(io.DeltaTime);
    if (window_.take_close_request()) files_.quit();
    for (const std::string& path : window_.take_dropped_files()) files_.take(path);

    const std::vector<Action> all = actions();
    const bool has_keys = !io.WantTextInput && !viewport_.is_flying() &&
                          !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
    if (has_keys) {
        // Or ImGui would take Tab to the first field.
        ImGui::SetKeyOwner(ImGuiKey_Tab, ImHashStr("actions"));
        for (const Action* action : pressed_actions(all)) run(action);
    }
    draw_menus(all);

    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    ImGui::SetNextWindowPos(screen.WorkPos);
    ImGui::SetNextWindowSize(screen.WorkSize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("studio", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(2);
    const float height = screen.WorkSize.y - ImGui::GetFrameHeightWithSpacing() - scaled(3);
    if (shows_editor_) draw_editor(height);
    draw_stage(height);
    draw_status();
    if (canvas_.take_menu_request()) ImGui::OpenPopup("node");
    if (ImGui::BeginPopup("node")) {
        run(draw_menu_items(all, "Edit"));
        ImGui::EndPopup();
    }
    files_.draw();
    if (shows_keys_ && !files_.is_asking()) shows_keys_ = draw_key_list(all);
    ImGui::End();
    if (!ImGui::IsAnyItemActive()) bench_.end_gesture();
    report_to_terminal();
}

void run_studio(const cli::WindowRequest& request, const cli::Console& console) {
    std::optional<Document> document = document_for(request);
    const cli::InterruptWatch watch;
    std::optional<cli::InterruptDeadline> deadline;
    Window window;
    Studio studio(window, std::move(document), request, console);
    try {
        while (!studio.files().has_quit()) {
            const auto due =
                std::chrono::steady_clock::now() + std::chrono::duration<double>(screen_interval);
            watch.check();
            window.begin_frame();
            studio.draw();
            window.end_frame();
            studio.take_pictures();
            if (studio.bench().is_playing() || ImGui::IsAnyMouseDown())
                std::this_thread::sleep_until(due);
            window.wait(studio.patience());
        }
    } catch (...) {
        studio.files().keep_recovery();
        deadline.emplace(watch);  // Only now that the work is safe.
        throw;
    }
}

}  // namespace rumple::studio
