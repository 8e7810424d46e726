// The one window, with Dear ImGui in it.
#pragma once

#include <optional>

#include "studio/window/painter.h"
#include "studio/window/surface.h"

namespace rumple::studio {

class Window {
public:
    /// It fills the screen. Fails if the display cannot be reached.
    Window();
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// For an event or `wake`, or at most so long. It returns at once while input is still queued.
    void wait(double seconds);
    /// From any thread.
    static void wake();

    void begin_frame();
    void end_frame();

    void set_title(const std::string& title);
    /// Each of these is told once.
    bool take_close_request();
    std::vector<std::string> take_dropped_files() { return std::exchange(dropped_, {}); }

private:
    struct Library {
        Library();
        ~Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
    };

    void choose_format();

    Library library_;
    GLFWwindow* window_ = nullptr;  ///< It ends with the library.
    std::shared_ptr<gpu::Device> device_ = gpu::Device::shared();
    Surface surface_;
    WGPUSurfaceConfiguration configuration_{};
    std::optional<Painter> painter_;
    float scale_ = 0;
    int frames_due_ = 3;  ///< ImGui takes a frame or two to settle after input.
    std::string title_;
    std::vector<std::string> dropped_;
};

}  // namespace rumple::studio
